"""The page-type model: logistic regression over the page's shape, the rules' votes and its tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pagepith.options import PAGE_TYPES, PageType
from pagepith_training.export import module_to_onnx
from pagepith_training.scorer.vocabulary import build_vocabulary

_LEAST_SITES = 6
_FEATURE_SCALE = 0.2
_PENALTY = 0.25
_ITERATIONS = 80


class TypedPage(NamedTuple):
    inputs: dict[str, np.ndarray]
    site: str
    page_type: PageType
    weight: float


class TypeModel(nn.Module):
    vocabulary: Tensor
    centre: Tensor
    scale: Tensor

    def __init__(self, vocabulary: np.ndarray, features: Tensor) -> None:
        super().__init__()
        self.register_buffer("vocabulary", torch.from_numpy(vocabulary))
        self.register_buffer("centre", features.mean(0))
        self.register_buffer("scale", _FEATURE_SCALE / (features.std(0, correction=0) + 0.15))
        self.by_feature = nn.Parameter(torch.zeros(features.shape[1], len(PAGE_TYPES)))
        self.by_token = nn.Parameter(torch.zeros(int(vocabulary.max()) + 1, len(PAGE_TYPES)))
        self.bias = nn.Parameter(torch.zeros(len(PAGE_TYPES)))

    def logits(self, features: Tensor, from_tokens: Tensor) -> Tensor:
        return ((features - self.centre) * self.scale) @ self.by_feature + from_tokens + self.bias

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        ids = self.vocabulary[inputs["tokens"]].long()
        from_tokens = (inputs["weights"] * (ids > 0)) @ self.by_token[ids]
        return self.logits(inputs["features"], from_tokens).softmax(0)


def train_type_model(pages: Sequence[TypedPage]) -> bytes:
    vocabulary = build_vocabulary(((page.site, page.inputs["tokens"]) for page in pages), _LEAST_SITES)
    features = torch.from_numpy(np.array([page.inputs["features"] for page in pages]))
    ids = torch.from_numpy(vocabulary[np.concatenate([page.inputs["tokens"] for page in pages])]).long()
    token_weights = torch.from_numpy(np.concatenate([page.inputs["weights"] for page in pages]))
    owner = torch.arange(len(pages)).repeat_interleave(torch.tensor([len(p.inputs["tokens"]) for p in pages]))
    ids, token_weights, owner = ids[ids > 0], token_weights[ids > 0, None], owner[ids > 0]
    targets = torch.tensor([PAGE_TYPES.index(page.page_type) for page in pages])
    weights = torch.tensor([page.weight for page in pages])
    model = TypeModel(vocabulary, features)
    optimiser = torch.optim.LBFGS(
        model.parameters(), max_iter=_ITERATIONS, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        each = model.by_token.index_select(0, ids) * token_weights
        logits = model.logits(features, torch.zeros(len(pages), len(PAGE_TYPES)).index_add(0, owner, each))
        errors = nn.functional.cross_entropy(logits, targets, reduction="none") @ weights
        total = errors + _PENALTY * sum(parameter.square().sum() for parameter in model.parameters())
        total.backward()
        return total.detach()

    optimiser.step(loss)
    return module_to_onnx(model, pages[0].inputs)
