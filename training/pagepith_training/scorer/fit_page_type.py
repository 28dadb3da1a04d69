"""The page-type model: logistic regression over the page's shape, the rules' votes and its tokens."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from pagepith.options import PAGE_TYPES, PageType
from pagepith_training.export import module_to_onnx
from pagepith_training.recipe import RECIPE
from pagepith_training.scorer.vocabulary import build_vocabulary

_MODEL = RECIPE.page_type
_FEATURE_SCALE = 0.2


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
    vocabulary = build_vocabulary(((page.site, page.inputs["tokens"]) for page in pages), _MODEL.least_sites)
    features = torch.from_numpy(np.array([page.inputs["features"] for page in pages]))
    tokens = _token_matrix(pages, vocabulary)
    targets = torch.tensor([PAGE_TYPES.index(page.page_type) for page in pages])
    weights = torch.tensor([page.weight * _MODEL.type_weights.get(page.page_type, 1) for page in pages])
    model = TypeModel(vocabulary, features)
    optimiser = torch.optim.LBFGS(
        model.parameters(), max_iter=_MODEL.iterations, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> Tensor:
        optimiser.zero_grad()
        # scipy's sparse products are several times faster than torch's, so scipy computes this gradient.
        from_tokens = torch.from_numpy(tokens @ model.by_token.detach().numpy()).requires_grad_()
        logits = model.logits(features, from_tokens)
        errors = nn.functional.cross_entropy(logits, targets, reduction="none") @ weights
        total = errors + _MODEL.penalty * sum(parameter.square().sum() for parameter in model.parameters())
        total.backward()
        model.by_token.backward(torch.from_numpy(tokens.T @ np.asarray(from_tokens.grad)))
        return total.detach()

    optimiser.step(loss)
    return module_to_onnx(model, pages[0].inputs)


def _token_matrix(pages: Sequence[TypedPage], vocabulary: np.ndarray) -> sparse.csr_array:
    """Each page's weight for each known token."""
    ids = vocabulary[np.concatenate([page.inputs["tokens"] for page in pages])]
    weights = np.concatenate([page.inputs["weights"] for page in pages]) * (ids > 0)
    ends = np.cumsum([0, *(len(page.inputs["tokens"]) for page in pages)])
    matrix = sparse.csr_array((weights, ids, ends), shape=(len(pages), int(vocabulary.max()) + 1))
    matrix.eliminate_zeros()
    return matrix
