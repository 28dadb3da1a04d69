"""The forecast: what each slot's edit would gain.

A step reveals one action's reward, but every edit's can be worked out. So gains are first learned by plain
regression on all twelve slots, which takes far fewer pages than trial and error. The agents then see the
forecast beside the state, and the served policy makes no edit whose forecast is under the margin.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pagepith.policy.actions import ADD, CANDIDATES, DROP, PARAMETERS
from pagepith.policy.episode import Episode
from pagepith.policy.state import CONTEXT_COLUMNS, CONTEXT_SIZE, SLOT_COLUMNS, SLOT_SIZE, SLOTS
from pagepith_training.rl.environment import Task
from pagepith_training.rl.networks import split_state

_MEMBERS, _WIDTH = 4, 24
_MOST_UPDATES, _LEAST_UPDATES, _BATCH, _LEARNING_RATE = 2500, 300, 512, 6e-3
# A fixed amount, so that a few pages move the forecast a little and many move it far.
_PENALTY = 0.3
_MAX_RATE = 1.2
_EDITS_SHOWN = 2
_SMALL = 1e-3


def _column(slots: Tensor, name: str) -> Tensor:
    index = SLOT_COLUMNS.index(name)
    return slots[..., index : index + 1]


class Gains(NamedTuple):
    rate: Tensor
    """What an edit does to the F-score beyond what the scorer expects, for each unit of its size."""
    wholeness: Tensor
    """The log-odds of how far it moves the wholeness, which is from 0 to 1."""


class Forecast(nn.Module):
    """The gain that the scorer expects, corrected by an ensemble of small networks."""

    def __init__(self) -> None:
        super().__init__()
        self.context = nn.Linear(CONTEXT_SIZE, _MEMBERS * _WIDTH)
        self.slot = nn.Linear(SLOT_SIZE + 2, _MEMBERS * _WIDTH, bias=False)
        self.output = nn.Parameter(torch.zeros(_MEMBERS, _WIDTH, 2))

    def hidden(self, context: Tensor, slots: Tensor) -> tuple[Tensor, Tensor]:
        """Also the log-odds of the change in wholeness that the scorer expects."""
        size = (_column(slots, "size") + _SMALL).log()
        expected = (_column(slots, "whole_change").abs() + _SMALL).log()
        scales = [size / 3 + 1, expected / 3 + 1]
        return (self.context(context) + self.slot(torch.cat([slots, *scales], -1))).relu(), expected

    def members(self, context: Tensor, slots: Tensor) -> Gains:
        """For a row of each, a column for each member."""
        hidden, expected = self.hidden(context, slots)
        rate, wholeness = torch.einsum("bmw,mwk->kbm", hidden.unflatten(1, (_MEMBERS, _WIDTH)), self.output)
        return Gains(rate, wholeness + expected)

    def forward(self, states: Tensor) -> Tensor:
        """The agents' views: each state, followed by its slots' forecast gains."""
        context, slots = split_state(states)
        hidden, expected = self.hidden(context[:, None], slots)
        rate, wholeness = (hidden @ (self.output.flatten(0, 1) / _MEMBERS)).chunk(2, 2)
        column = CONTEXT_COLUMNS.index("part_weight")
        part_weight = context[:, None, column : column + 1] / 10
        gains = _column(slots, "f_change") + _column(slots, "size") * rate
        gains = gains + part_weight * _column(slots, "direction") * (wholeness + expected).sigmoid()
        return torch.cat([states, gains.flatten(1)], 1)


def fit_forecast(forecast: Forecast, tasks: Sequence[Task], rng: np.random.Generator) -> None:
    """A fresh forecast is held towards no correction, and a trained one towards what it already knows."""
    moments = [(task, episode) for task in tasks for episode in _random_edits(task.start, rng)]
    context, slots = split_state(torch.from_numpy(np.stack([episode.state() for _, episode in moments])))
    slots = slots.flatten(0, 1)
    gains = np.stack([task.slot_gains_by_term(episode) for task, episode in moments], 1)
    text, wholeness = torch.from_numpy(gains).reshape(2, -1, 1)
    sizes = _column(slots, "size")
    rates = ((text - _column(slots, "f_change")) / sizes.clamp(min=1e-6)).clamp(-_MAX_RATE, _MAX_RATE)
    page_weights = np.array([task.page.weight for task, _ in moments])
    chances = page_weights.repeat(SLOTS) * (_column(slots, "direction")[:, 0] != 0).numpy()
    if not chances.any():
        return
    # Large edits matter most, but weighting by size itself would leave the fit to a few of them.
    rate_weights = sizes.sqrt() / sizes[chances > 0].sqrt().mean()
    trained = bool(forecast.output.any())
    anchors = [weight.detach() * trained for weight in forecast.parameters()]
    updates = int(np.clip(len(moments) // 10, _LEAST_UPDATES, _MOST_UPDATES))
    batches = rng.choice(len(chances), (updates, _BATCH), p=chances / chances.sum())
    optimiser = torch.optim.Adam(forecast.parameters(), fused=True)
    for update, rows in enumerate(torch.from_numpy(batches)):
        forecasts = forecast.members(context[rows // SLOTS], slots[rows])
        loss = (rate_weights[rows] * (forecasts.rate - rates[rows]).square()).mean()
        moved = wholeness[rows].abs().expand_as(forecasts.wholeness)
        loss = loss + nn.functional.binary_cross_entropy_with_logits(forecasts.wholeness, moved)
        drift = sum(
            (w - anchor).square().sum() for w, anchor in zip(forecast.parameters(), anchors, strict=True)
        )
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - update / updates)
        optimiser.zero_grad()
        (loss + _PENALTY / page_weights.sum() * drift).backward()
        optimiser.step()


def _random_edits(start: Episode, rng: np.random.Generator) -> Iterator[Episode]:
    """The start, and what small edits leave. Later edits are forecast too."""
    episode = start
    yield episode
    for _ in range(_EDITS_SHOWN):
        sizes = episode.state()[CONTEXT_SIZE + SLOT_COLUMNS.index("size") :: SLOT_SIZE][:CANDIDATES]
        if not (chances := episode.legal[:CANDIDATES] / (sizes.astype(float) + 0.01)).any():
            return
        episode = episode.fork()
        episode.step(int(rng.choice(CANDIDATES, p=chances / chances.sum())), np.zeros(PARAMETERS, np.float32))
        episode.step(ADD if episode.legal[ADD] else DROP, np.zeros(PARAMETERS, np.float32))
        yield episode
