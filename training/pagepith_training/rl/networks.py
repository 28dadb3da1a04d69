"""The parts that every algorithm's networks are made of.

A state describes twelve possible edits in slots of one layout. Each slot goes through the same weights,
so that every edit on every page teaches the same small network.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import torch
from torch import Tensor, nn

from pagepith.policy.actions import ADD, CANDIDATES, DROP, PARAMETERS
from pagepith.policy.state import CONTEXT_SIZE, SLOT_COLUMNS, SLOT_SIZE, SLOTS, STATE_SIZE
from pagepith_training.rl.hyperparameters import Hyperparameters

REWARD_SCALE = 10.0
"""Agents count in tenths of F1, which suits a freshly initialised network."""
VIEW_SIZE = STATE_SIZE + SLOTS
"""An agent's view is the state, followed by the forecast gain of each slot."""
RULED_OUT = -1e9
_SIZE = SLOT_COLUMNS.index("size")
# However few its words, an edit can gain or lose a part.
_LEAST_STAKE = 0.01

LinearLayer = Callable[[int, int], nn.Module]


def split_state(states: Tensor) -> tuple[Tensor, Tensor]:
    """The context, (batch, CONTEXT_SIZE), and the slots, (batch, SLOTS, SLOT_SIZE)."""
    return states[:, :CONTEXT_SIZE], states[:, CONTEXT_SIZE:STATE_SIZE].reshape(-1, SLOTS, SLOT_SIZE)


def by_action(slots: Tensor, moves: Tensor, stop: Tensor) -> Tensor:
    """Values for the twelve slots, the three moves and stopping, put in the order of the actions."""
    return torch.cat([slots[:, :CANDIDATES], moves, slots[:, CANDIDATES:], stop], 1)


def only_legal(values: Tensor, legal: Tensor) -> Tensor:
    return values.masked_fill(~legal, RULED_OUT)


def at_action(values: Tensor, actions: Tensor) -> Tensor:
    return values[torch.arange(len(actions), device=actions.device), actions]


def for_action(per_edit: Tensor, actions: Tensor) -> Tensor:
    """From a row for adding and one for dropping, (batch, 2, n), the row that goes with each action."""
    return torch.where((actions == DROP)[:, None], per_edit[:, 1], per_edit[:, 0])


def is_edit(actions: Tensor) -> Tensor:
    return (actions == ADD) | (actions == DROP)


def strain(parameters: Tensor) -> Tensor:
    """Like a square near zero, but steep enough near 1 to pull a parameter off tanh's flat end."""
    return -(1 - parameters.square() + 1e-6).log()


class Encoding(NamedTuple):
    slots: Tensor
    summary: Tensor
    stakes: Tensor
    forecast: Tensor


class Encoder(nn.Module):
    def __init__(self, config: Hyperparameters) -> None:
        super().__init__()
        first, self.width = config.layer_sizes[0], config.layer_sizes[-1]
        self.context = nn.Linear(CONTEXT_SIZE, first)
        self.slot = nn.Linear(SLOT_SIZE + 1, first, bias=False)
        layers = self._activation(first, config)
        for inputs, outputs in pairwise(config.layer_sizes):
            layers += [nn.Linear(inputs, outputs), *self._activation(outputs, config)]
        self.layers = nn.Sequential(*layers)
        self.summary = nn.Sequential(nn.Linear(3 * self.width + SLOTS, self.width), nn.ReLU())

    @staticmethod
    def _activation(size: int, config: Hyperparameters) -> list[nn.Module]:
        return [
            nn.LayerNorm(size) if config.layer_norm else nn.Identity(),
            nn.ReLU(),
            nn.Dropout(config.dropout),
        ]

    def forward(self, views: Tensor) -> Encoding:
        context, slots = split_state(views)
        forecast = views[:, STATE_SIZE:, None] * REWARD_SCALE
        # The sign of a small forecast matters as much as that of a large one.
        hint = torch.tanh(forecast * REWARD_SCALE)
        hidden = self.layers(self.slot(torch.cat([slots, hint], 2)) + self.context(context)[:, None])
        pooled = [hidden[:, :CANDIDATES].mean(1), hidden[:, CANDIDATES:].flatten(1), hint[:, :, 0].relu()]
        return Encoding(
            hidden, self.summary(torch.cat(pooled, 1)), slots[:, :, _SIZE, None] + _LEAST_STAKE, forecast
        )


class ActionHead(nn.Module):
    """`outputs` numbers for each action. A critic's head also reads the parameters of the two edits."""

    def __init__(
        self, width: int, outputs: int, parameters: int = 0, linear: LinearLayer = nn.Linear
    ) -> None:
        super().__init__()
        self.outputs = outputs
        self.focus = linear(width, outputs)
        self.edit = nn.Sequential(linear(width + parameters, width), nn.ReLU(), linear(width, outputs))
        self.others = linear(width, 4 * outputs)

    def forward(self, encoding: Encoding, parameters: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        edits = encoding.slots[:, CANDIDATES:]
        if parameters is not None:
            edits = torch.cat([edits, parameters.expand(-1, 2, -1)], 2)
        slots = torch.cat([self.focus(encoding.slots[:, :CANDIDATES]), self.edit(edits)], 1)
        others = self.others(encoding.summary).reshape(-1, 4, self.outputs)
        return slots, others[:, :3], others[:, 3:]


class ParameterHead(nn.Module):
    """`outputs` numbers for each parameter of adding and of dropping. All start at zero."""

    def __init__(self, width: int, outputs: int = 1) -> None:
        super().__init__()
        last = nn.Linear(width, outputs * PARAMETERS)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        self.layers = nn.Sequential(nn.Linear(width, width), nn.ReLU(), last)

    def forward(self, slots: Tensor) -> Tensor:
        return self.layers(slots[:, CANDIDATES:])


def dueling(value: Tensor, advantages: Tensor) -> Tensor:
    """Q = V + A - the mean of A, for (batch, n) and (batch, actions, n).

    Stopping stands apart. It has no future and every choice is measured against it, so V must not move it.
    """
    going_on = advantages[:, :-1]
    return torch.cat([value[:, None] + going_on - going_on.mean(1, keepdim=True), advantages[:, -1:]], 1)


def forecast_values(encoding: Encoding) -> Tensor:
    """What each action is worth by the forecast alone."""
    forecast = encoding.forecast[:, :, 0]
    # A candidate that would lose need not be edited, so focusing on it loses nothing.
    slots = torch.cat([forecast[:, :CANDIDATES].relu(), forecast[:, CANDIDATES:]], 1)
    return by_action(slots, torch.zeros_like(forecast[:, :3]), torch.zeros_like(forecast[:, :1]))


class Critic(nn.Module):
    """A dueling Q(view, parameters) for each action. It starts as the forecast and learns the rest."""

    def __init__(self, config: Hyperparameters) -> None:
        super().__init__()
        self.encoder = Encoder(config)
        self.value = nn.Linear(self.encoder.width, 1)
        self.advantage = ActionHead(self.encoder.width, 1, PARAMETERS)
        for layer in (self.value, self.advantage.focus, self.advantage.edit[-1], self.advantage.others):
            for weight in layer.parameters():
                nn.init.zeros_(weight)

    def values(self, encoding: Encoding, parameters: Tensor) -> Tensor:
        slots, moves, stop = self.advantage(encoding, parameters)
        # What an edit can win or lose grows with its size.
        advantages = by_action(slots * encoding.stakes * REWARD_SCALE, moves, stop)
        return forecast_values(encoding) + dueling(self.value(encoding.summary), advantages)[:, :, 0]

    def forward(self, views: Tensor, parameters: Tensor) -> Tensor:
        return self.values(self.encoder(views), parameters)


class TwinCritics(nn.Module):
    def __init__(self, config: Hyperparameters) -> None:
        super().__init__()
        self.first, self.second = Critic(config), Critic(config)

    def forward(self, views: Tensor, parameters: Tensor) -> Tensor:
        """Both estimates: (batch, actions, 2)."""
        return torch.stack([self.first(views, parameters), self.second(views, parameters)], 2)


class Actor(nn.Module):
    """A preference for each action, and `outputs` numbers for each parameter of the two edits."""

    def __init__(self, config: Hyperparameters, outputs: int = 1) -> None:
        super().__init__()
        self.encoder = Encoder(config)
        self.preference = ActionHead(self.encoder.width, 1)
        self.parameter = ParameterHead(self.encoder.width, outputs)

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        encoding = self.encoder(views)
        return by_action(*self.preference(encoding))[:, :, 0], self.parameter(encoding.slots)
