"""The forecast: what each slot's edit would gain.

A step reveals one action's reward, but every edit's can be worked out. So gains are first learned by plain
regression on all twelve slots, which takes far fewer pages than trial and error. The agents then see the
forecast beside the state, and the served policy makes no edit whose forecast is under the margin.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pagepith.policy.actions import ADD, CANDIDATES, DROP, PARAMETERS
from pagepith.policy.episode import Episode
from pagepith.policy.state import (
    BLOCK_COLUMNS,
    CONTEXT_SIZE,
    EXPECTED_F1_COLUMN,
    KEPT_COLUMNS,
    SLOT_COLUMNS,
    SLOT_SIZE,
)
from pagepith_training.rl.environment import Task
from pagepith_training.rl.networks import split_state

_FEATURES = CONTEXT_SIZE + SLOT_SIZE + len(BLOCK_COLUMNS) + 4
_MEMBERS, _WIDTH = 6, 16
_UPDATES, _BATCH, _LEARNING_RATE = 400, 256, 5e-3
# Both penalties are fixed amounts, so that a few pages move the forecast a little and many move it far.
_RIDGE_PENALTY = 15.0
_NETWORK_PENALTY = 0.7
_MAX_RATE = 1.2
_EDGE = 0.005


class Edits(NamedTuple):
    """A row for each slot of each state. A gain is its edit's size times a rate."""

    features: Tensor
    adding: Tensor
    sizes: Tensor
    expected_rates: Tensor
    """What the scorer itself expects."""
    doubts: Tensor
    """How unsure the scorer is, from 0 to 1. Corrections are scaled by it."""


def read_edits(states: Tensor) -> Edits:
    context, slots = split_state(states)
    context, slots = context[:, None].expand(-1, slots.shape[1], -1).flatten(0, 1), slots.flatten(0, 1)
    direction, size, share, score, position = (
        slots[:, SLOT_COLUMNS.index(name), None]
        for name in ("direction", "size", "share", "score", "position")
    )
    adding = (direction > 0).float()
    # How the edit's blocks differ from the rest of the selection, which the context blends them with.
    rest = (1 - share * (1 - adding)).clamp(min=0.1)
    contrast = (slots[:, -len(BLOCK_COLUMNS) :] - context[:, KEPT_COLUMNS]) / rest
    place = [(position < _EDGE).float(), (position > 1 - _EDGE).float(), (2 * position - 1).abs()]
    return Edits(
        features=torch.cat([context, slots, contrast, size.clamp(min=1e-3).log() / 4 + 1, *place], 1),
        adding=adding,
        # An edit that would empty the page is never made.
        sizes=(size * ((share < 0.999).float() + adding).clamp(max=1))[:, 0],
        expected_rates=(direction * (2 * score - context[:, EXPECTED_F1_COLUMN, None]))[:, 0],
        doubts=(4 * score * (1 - score))[:, 0],
    )


class Forecast(nn.Module):
    """The gain that the scorer expects, corrected by a ridge regression and an ensemble of small networks."""

    ridge: Tensor
    centre: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("ridge", torch.zeros(2 * _FEATURES))
        self.register_buffer("centre", torch.zeros(_FEATURES))
        self.hidden = nn.Parameter(0.15 * torch.randn(_MEMBERS, _FEATURES, _WIDTH))
        self.hidden_bias = nn.Parameter(torch.zeros(_MEMBERS, 1, _WIDTH))
        self.output = nn.Parameter(torch.zeros(_MEMBERS, _WIDTH, 1))

    def members(self, features: Tensor) -> Tensor:
        """(members, edits) from ([members,] edits, features)."""
        return (((features - self.centre) @ self.hidden + self.hidden_bias).relu() @ self.output)[:, :, 0]

    def forward(self, states: Tensor) -> Tensor:
        """The agents' views: each state, followed by its slots' forecast gains."""
        edits = read_edits(states)
        correction = (_by_direction(edits) @ self.ridge + self.members(edits.features).mean(0)) / 2
        gains = edits.sizes * (edits.expected_rates + edits.doubts * correction)
        return torch.cat([states, gains.reshape(states.shape[0], -1)], 1)


def _by_direction(edits: Edits) -> Tensor:
    return torch.cat([edits.features * edits.adding, edits.features * (1 - edits.adding)], 1)


def fit_forecast(forecast: Forecast, tasks: Sequence[Task], rng: np.random.Generator) -> None:
    """A fresh forecast is held towards no correction, and a trained one towards what it already knows."""
    moments = [(task, episode) for task in tasks for episode in (task.start, _after_an_edit(task.start, rng))]
    edits = read_edits(torch.from_numpy(np.stack([episode.state() for _, episode in moments])))
    gains = torch.from_numpy(np.stack([task.slot_gains(episode) for task, episode in moments]))
    page_weights = torch.tensor([task.page.weight / 2 for task, _ in moments])
    rates = (gains.flatten() / edits.sizes.clamp(min=1e-6)).clamp(-_MAX_RATE, _MAX_RATE)
    errors = rates - edits.expected_rates
    # Large edits matter most, but weighting by size itself would leave the fit to a few of them.
    weights = page_weights.repeat_interleave(gains.shape[1]) * edits.sizes.sqrt()
    if weights.sum() > 0:
        _fit_ridge(forecast, edits, errors, weights)
        _fit_members(forecast, edits, errors, weights, _NETWORK_PENALTY / float(page_weights.sum()), rng)


def _after_an_edit(start: Episode, rng: np.random.Generator) -> Episode:
    """Second edits are forecast too, so the forecast must have seen what a first one leaves."""
    episode = start.fork()
    for choices in (np.arange(CANDIDATES), np.array([ADD, DROP])):
        if len(legal := choices[episode.legal[choices]]):
            episode.step(int(rng.choice(legal)), np.zeros(PARAMETERS, np.float32))
    return episode


def _fit_ridge(forecast: Forecast, edits: Edits, errors: Tensor, weights: Tensor) -> None:
    inputs = _by_direction(edits) * edits.doubts[:, None]
    weighted = inputs.T * weights
    gram = (weighted @ inputs).double() + _RIDGE_PENALTY * torch.eye(inputs.shape[1])
    forecast.ridge += torch.linalg.solve(
        gram, (weighted @ (errors - inputs @ forecast.ridge)).double()
    ).float()


def _fit_members(
    forecast: Forecast,
    edits: Edits,
    errors: Tensor,
    weights: Tensor,
    penalty: float,
    rng: np.random.Generator,
) -> None:
    trained = bool(forecast.output.any())
    if not trained:
        forecast.centre.copy_(edits.features[weights > 0].mean(0))
    anchors = [weight.detach() * trained for weight in forecast.parameters()]
    chances = weights.double().numpy()
    batches = rng.choice(len(chances), (_UPDATES, _MEMBERS, _BATCH), p=chances / chances.sum())
    optimiser = torch.optim.Adam(forecast.parameters(), fused=True)
    for update, rows in enumerate(torch.from_numpy(batches)):
        loss = (forecast.members(edits.features[rows]) * edits.doubts[rows] - errors[rows]).square().mean()
        for weight, anchor in zip(forecast.parameters(), anchors, strict=True):
            loss = loss + penalty / 2 * (weight - anchor).square().sum()
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - update / _UPDATES)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
