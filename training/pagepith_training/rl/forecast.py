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
from pagepith.policy.state import CONTEXT_SIZE, EXPECTED_F1_COLUMN, SIZE_COLUMN, SLOT_COLUMNS, SLOT_SIZE
from pagepith_training.rl.environment import Task
from pagepith_training.rl.networks import split_state

_MEMBERS = 4
_WIDTH = 32
_INPUTS = CONTEXT_SIZE + SLOT_SIZE
_DIRECTION, _SCORE = (CONTEXT_SIZE + SLOT_COLUMNS.index(name) for name in ("direction", "score"))
_SIZE = CONTEXT_SIZE + SIZE_COLUMN
_UPDATES = 1000
_BATCH = 128
_LEARNING_RATE = 3e-3
_DECAY = 1e-3
_NEUTRAL = np.zeros(PARAMETERS, np.float32)


class Edits(NamedTuple):
    inputs: Tensor
    """For each edit, its context and its slot."""
    gains: Tensor
    weights: Tensor


def edit_inputs(states: Tensor) -> Tensor:
    context, slots = split_state(states)
    return torch.cat([context[:, None].expand(-1, slots.shape[1], -1), slots], 2)


class Forecast(nn.Module):
    """An ensemble of small networks that correct the gain which the scorer itself expects."""

    def __init__(self) -> None:
        super().__init__()
        self.hidden = nn.Parameter(torch.randn(_MEMBERS, _INPUTS, _WIDTH) * 2 / _INPUTS**0.5)
        self.hidden_bias = nn.Parameter(torch.zeros(_MEMBERS, 1, _WIDTH))
        self.output = nn.Parameter(torch.zeros(_MEMBERS, _WIDTH, 1))

    def rates(self, inputs: Tensor) -> Tensor:
        """Each member's gain for a unit of size: (members, edits) from ([members,] edits, inputs)."""
        correction = ((inputs @ self.hidden + self.hidden_bias).relu() @ self.output)[:, :, 0]
        return (
            inputs[..., _DIRECTION] * (2 * inputs[..., _SCORE] - inputs[..., EXPECTED_F1_COLUMN]) + correction
        )

    def forward(self, states: Tensor) -> Tensor:
        """The agents' views: each state, followed by its slots' forecast gains."""
        inputs = edit_inputs(states)
        rates = self.rates(inputs.flatten(0, 1)).mean(0).reshape(-1, inputs.shape[1])
        return torch.cat([states, rates * inputs[:, :, _SIZE]], 1)


def collect_edits(tasks: Sequence[Task], rng: np.random.Generator) -> Edits:
    """Every edit on offer at each page's start, beside a random candidate, and after editing that."""
    states, gains, weights = [], [], []
    for task in tasks:
        episode = task.start.fork()
        moments = [episode.fork()]
        if len(choices := np.flatnonzero(episode.legal[:CANDIDATES])):
            episode.step(int(rng.choice(choices)), _NEUTRAL)
            episode.step(ADD if episode.legal[ADD] else DROP, _NEUTRAL)
            moments.append(episode)
        for moment in moments:
            states.append(moment.state())
            gains.append(task.slot_gains(moment))
            weights.append(np.full_like(gains[-1], task.page.weight))
    inputs = edit_inputs(torch.from_numpy(np.stack(states))).flatten(0, 1)
    real = inputs[:, _SIZE] > 0
    return Edits(inputs[real], *(torch.from_numpy(np.concatenate(part))[real] for part in (gains, weights)))


def fit_forecast(forecast: Forecast, edits: Edits, rng: np.random.Generator) -> None:
    if not len(edits.gains):
        return
    sizes = edits.inputs[:, _SIZE]
    rates = (edits.gains / sizes).clamp(-2, 2)
    chances = (edits.weights * sizes.sqrt()).double().numpy()
    batches = rng.choice(len(rates), (_UPDATES, _MEMBERS, _BATCH), p=chances / chances.sum())
    optimiser = torch.optim.Adam(forecast.parameters(), _LEARNING_RATE, fused=True, weight_decay=_DECAY)
    for update, rows in enumerate(torch.from_numpy(batches)):
        optimiser.param_groups[0]["lr"] = _LEARNING_RATE * (1 - update / _UPDATES)
        optimiser.zero_grad()
        (forecast.rates(edits.inputs[rows]) - rates[rows]).square().mean().backward()
        optimiser.step()
