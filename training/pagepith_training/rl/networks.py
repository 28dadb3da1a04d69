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
from pagepith.policy.state import CONTEXT_SIZE, SIZE_COLUMN, SLOT_SIZE, SLOTS, STATE_SIZE
from pagepith_training.rl.hyperparameters import Hyperparameters

REWARD_SCALE = 10.0
"""Agents count in tenths of F1, which suits a freshly initialised network."""
VIEW_SIZE = STATE_SIZE + SLOTS
"""An agent's view is the state, followed by the forecast gain of each slot."""
RULED_OUT = -1e9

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


class Encoding(NamedTuple):
    slots: Tensor
    summary: Tensor
    sizes: Tensor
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
        return Encoding(hidden, self.summary(torch.cat(pooled, 1)), slots[:, :, SIZE_COLUMN, None], forecast)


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


def dueling(value: Tensor, advantages: Tensor, legal: Tensor) -> Tensor:
    """Q = V + A - the mean of A over the legal actions, for (batch, n) and (batch, actions, n)."""
    weights = legal[:, :, None].float()
    mean = (advantages * weights).sum(1, keepdim=True) / weights.sum(1, keepdim=True)
    return value[:, None] + advantages - mean


class Critic(nn.Module):
    """A dueling Q(view, parameters) for each action. An edit's advantage starts from its forecast."""

    def __init__(self, config: Hyperparameters) -> None:
        super().__init__()
        self.encoder = Encoder(config)
        self.value = nn.Linear(self.encoder.width + 1, 1)
        self.advantage = ActionHead(self.encoder.width, 1, PARAMETERS)
        for layer in (self.value, self.advantage.focus, self.advantage.edit[-1], self.advantage.others):
            for weight in layer.parameters():
                nn.init.zeros_(weight)

    def values(self, encoding: Encoding, legal: Tensor, parameters: Tensor) -> Tensor:
        slots, moves, stop = self.advantage(encoding, parameters)
        # What an edit can win or lose grows with its size.
        advantages = by_action(encoding.forecast + slots * encoding.sizes * REWARD_SCALE, moves, stop)
        # The value includes the mean advantage, and so is told the mean forecast.
        expected = by_action(encoding.forecast, torch.zeros_like(moves), torch.zeros_like(stop))[:, :, 0]
        mean_forecast = (expected * legal).sum(1, keepdim=True) / legal.float().sum(1, keepdim=True)
        value = mean_forecast + self.value(torch.cat([encoding.summary, mean_forecast], 1))
        return dueling(value, advantages, legal)[:, :, 0]

    def forward(self, views: Tensor, legal: Tensor, parameters: Tensor) -> Tensor:
        return self.values(self.encoder(views), legal, parameters)


class TwinCritics(nn.Module):
    def __init__(self, config: Hyperparameters) -> None:
        super().__init__()
        self.first, self.second = Critic(config), Critic(config)

    def forward(self, views: Tensor, legal: Tensor, parameters: Tensor) -> Tensor:
        """Both estimates: (batch, actions, 2)."""
        return torch.stack([self.first(views, legal, parameters), self.second(views, legal, parameters)], 2)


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
