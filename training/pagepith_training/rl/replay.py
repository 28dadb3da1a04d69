"""Played episodes, and prioritised replay of their steps."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pagepith.policy.actions import ACTIONS, PARAMETERS
from pagepith_training.rl.networks import VIEW_SIZE

_MIN_PRIORITY = 0.01


class Trajectory(NamedTuple):
    """One whole episode, with a row for each step."""

    views: np.ndarray
    legal: np.ndarray
    actions: np.ndarray
    parameters: np.ndarray
    rewards: np.ndarray


class Batch(NamedTuple):
    views: Tensor
    legal: Tensor
    actions: Tensor
    parameters: Tensor
    """(batch, 1, PARAMETERS), as a critic takes them."""
    returns: Tensor
    """The discounted rewards up to the next view."""
    discounts: Tensor
    """What the next view's value is multiplied by: 0 where the episode ended."""
    next_views: Tensor
    next_legal: Tensor
    weights: Tensor


class Replay:
    """A ring of steps. Episodes lie in order, so the view `horizon` steps on is not stored a second time."""

    def __init__(self, capacity: int, gamma: float, horizon: int, alpha: float) -> None:
        self.capacity, self.gamma, self.horizon, self.alpha = capacity, gamma, horizon, alpha
        self.added = 0
        self.columns: dict[str, np.ndarray] = {
            "views": np.zeros((capacity, VIEW_SIZE), np.float32),
            "legal": np.ones((capacity, ACTIONS), bool),
            "actions": np.zeros(capacity, np.int64),
            "parameters": np.zeros((capacity, 1, PARAMETERS), np.float32),
            "returns": np.zeros(capacity, np.float32),
            "discounts": np.zeros(capacity, np.float32),
            "priorities": np.zeros(capacity),
        }

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def add(self, episodes: list[Trajectory]) -> None:
        priority = self.columns["priorities"].max() or 1.0
        decay = self.gamma ** np.arange(self.horizon)
        for episode in episodes:
            steps = np.arange(len(episode.actions))
            rows = (self.added + steps) % self.capacity
            values = {
                "views": episode.views,
                "legal": episode.legal,
                "actions": episode.actions,
                "parameters": episode.parameters[:, None],
                "returns": np.convolve(episode.rewards, decay[::-1])[self.horizon - 1 :],
                "discounts": (steps + self.horizon < len(steps)) * self.gamma**self.horizon,
                "priorities": priority,
            }
            for name, value in values.items():
                self.columns[name][rows] = value
            self.added += len(steps)

    def sample(
        self, size: int, beta: float, rng: np.random.Generator, device: torch.device
    ) -> tuple[np.ndarray, Batch]:
        priorities = self.columns["priorities"][: len(self)]
        totals = priorities.cumsum()
        rows = totals.searchsorted(rng.random(size) * totals[-1])
        weights = priorities[rows] ** -beta
        following = (rows + self.horizon) % self.capacity
        arrays = {name: column[rows] for name, column in self.columns.items() if name != "priorities"}
        arrays |= {
            "next_views": self.columns["views"][following],
            "next_legal": self.columns["legal"][following],
            "weights": (weights / weights.max()).astype(np.float32),
        }
        return rows, Batch(**{name: torch.from_numpy(array).to(device) for name, array in arrays.items()})

    def reprioritise(self, rows: np.ndarray, errors: Tensor) -> None:
        self.columns["priorities"][rows] = (errors.detach().abs().cpu().numpy() + _MIN_PRIORITY) ** self.alpha

    def snapshot(self) -> dict[str, Tensor]:
        filled = {name: torch.from_numpy(column[: len(self)]) for name, column in self.columns.items()}
        return filled | {"added": torch.tensor(self.added)}

    def restore(self, tensors: dict[str, Tensor]) -> None:
        self.added = int(tensors["added"])
        for name, column in self.columns.items():
            column[: len(self)] = tensors[name].numpy()
