"""Training the scorer network."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from pagepith.scoring.graph import FUSED, Graph
from pagepith_training.data.labels import Labels
from pagepith_training.export import module_to_onnx, with_half_precision
from pagepith_training.recipe import RECIPE, Effort
from pagepith_training.scorer.batches import join, with_gaps
from pagepith_training.scorer.fused_network import FusedNetwork
from pagepith_training.scorer.network import ScorerNetwork, Tensors
from pagepith_training.scorer.vocabulary import build_vocabulary
from pagepith_training.scorer.weights import block_weights

_NETWORK = RECIPE.network


class LabelledGraph(NamedTuple):
    graph: Graph
    labels: Labels
    site: str
    weight: float


class Ensemble(nn.Module):
    def __init__(self, members: list[FusedNetwork]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, graph: Tensors) -> Tensor:
        return torch.stack([member(graph) for member in self.members])


def train_network(pages: Sequence[LabelledGraph], effort: Effort, seed: int, example: Graph) -> bytes:
    """`example` is any page's fused graph."""
    return module_to_onnx(FusedNetwork(fit(pages, effort, seed).cpu()), example, {FUSED: "true"})


def train_ensemble(pages: Sequence[LabelledGraph], effort: Effort, seed: int, example: Graph) -> bytes:
    """Further networks in one file, which gives a row of log-odds for each."""
    members = [fit(pages, effort, seed + 1 + member).cpu() for member in range(effort.fallback_networks)]
    ensemble = Ensemble(list(map(FusedNetwork, members)))
    return with_half_precision(module_to_onnx(ensemble, example, {FUSED: "true"}))


def fit(pages: Sequence[LabelledGraph], effort: Effort, seed: int) -> ScorerNetwork:
    """A running average of the weights, which varies less from run to run than the last ones do."""
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network = _new_network(pages).to(device)
    average = copy.deepcopy(network).eval().requires_grad_(False)
    weights = np.array([page.weight for page in pages])
    steps = max(int(effort.epochs * weights.sum()) // _NETWORK.pages_per_step, effort.least_steps)
    # Each page is drawn in proportion to its weight, to within one draw.
    marks = (
        (np.arange(steps * _NETWORK.pages_per_step) + 0.5) * weights.sum() / (steps * _NETWORK.pages_per_step)
    )
    batches = rng.permutation(np.searchsorted(np.cumsum(weights), marks)).reshape(steps, -1)
    optimiser = torch.optim.AdamW(
        network.parameters(), _NETWORK.learning_rate, weight_decay=_NETWORK.weight_decay, fused=True
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.1 * steps), 1.1 - step / steps)
    )
    for chosen in tqdm(batches, "Training a scorer", unit="step", leave=False, disable=None):
        batch = [pages[index] for index in chosen]
        graph = join([with_gaps(page.graph, rng) for page in batch])
        loss = _loss(network({name: torch.from_numpy(a).to(device) for name, a in graph.items()}), batch)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        schedule.step()
        for mean, latest in zip(average.parameters(), network.parameters(), strict=True):
            mean.lerp_(latest.detach(), min(8 / steps, 1))
    return average


def _new_network(pages: Sequence[LabelledGraph]) -> ScorerNetwork:
    def vocabulary(bags: tuple[str, ...], least_sites: int) -> Tensor:
        tokens = ((page.site, page.graph[bag]) for page in pages for bag in bags)
        return torch.from_numpy(build_vocabulary(tokens, least_sites))

    graph = pages[0].graph
    names = vocabulary(("block_names", "region_names"), _NETWORK.least_name_sites)
    words = vocabulary(("words",), _NETWORK.least_word_sites)
    return ScorerNetwork(
        graph["blocks"].shape[1], graph["regions"].shape[1], names, words, _NETWORK.width, _NETWORK.rounds
    )


def _loss(logits: Tensor, batch: list[LabelledGraph]) -> Tensor:
    """Cross-entropy keeps scores calibrated; soft F1 is the metric, and limits a bad label's effect."""
    total = logits.new_zeros(())
    for page, own in zip(batch, logits.split([len(b.labels.tokens) for b in batch]), strict=True):
        labels = page.labels
        content, weights, matched, tokens = own.new_tensor(
            np.array([labels.content, block_weights(labels), labels.matched, labels.tokens])
        )
        loss = nn.functional.binary_cross_entropy_with_logits(own, content, weights, reduction="sum")
        if labels.complete:
            scores = own.sigmoid()
            loss = loss + _NETWORK.f1_loss_weight * (
                1 - 2 * scores @ matched / (scores @ tokens + labels.reference_tokens)
            )
        total = total + loss
    return total / len(batch)
