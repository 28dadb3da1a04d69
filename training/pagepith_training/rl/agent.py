"""What the trainer needs of an algorithm, and the loop that the four replaying ones share."""

import copy
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from typing import ClassVar, TypeVar

import numpy as np
import torch
from torch import Tensor, nn

from pagepith.policy.actions import ADD, DROP, STOP
from pagepith_training.rl.hyperparameters import Hyperparameters, ReplayHyperparameters
from pagepith_training.rl.networks import strain
from pagepith_training.rl.replay import Batch, Replay, Trajectory
from pagepith_training.rl.tensors import Tensors, nest, unnest

MAX_GRADIENT_NORM = 10.0
# A random episode edits and stops more often than a uniform choice would, or it would mostly wander.
RANDOM_ACTION_WEIGHTS = {ADD: 4.0, DROP: 4.0, STOP: 4.0}

Losses = dict[str, float]
Network = TypeVar("Network", bound=nn.Module)


class Agent(nn.Module, ABC):
    name: ClassVar[str]
    Config: ClassVar[type[Hyperparameters]]

    def __init__(self, config: Hyperparameters, device: torch.device) -> None:
        super().__init__()
        self.config, self.device = config, device
        self.optimisers: dict[str, torch.optim.Optimizer] = {}
        self.updates = 0

    @abstractmethod
    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        """What is served: a preference for each action, and the parameters of adding and of dropping."""

    @abstractmethod
    def explore(self, views: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
        """A legal action and its parameters for each view, as played in training."""

    @abstractmethod
    def learn(self, episodes: list[Trajectory], progress: float, rng: np.random.Generator) -> Losses:
        """Learn from episodes that were just played. `progress` runs from 0 to 1."""

    def optimise(self, **groups: Iterable[nn.Parameter]) -> None:
        """Move to the device, and give each group of weights its optimiser."""
        self.to(self.device).eval()
        for name, weights in groups.items():
            self.optimisers[name] = torch.optim.Adam(weights, self.config.learning_rate, fused=True)

    def descend(self, group: str, loss: Tensor) -> float:
        optimiser = self.optimisers[group]
        weights = optimiser.param_groups[0]["params"]
        optimiser.zero_grad()
        loss.backward(inputs=weights)
        nn.utils.clip_grad_norm_(weights, MAX_GRADIENT_NORM, foreach=True)
        optimiser.step()
        return loss.item()

    def snapshot(self) -> Tensors:
        """All that training needs beyond the weights in order to carry on."""
        tensors = {"updates": torch.tensor(self.updates)}
        for group, optimiser in self.optimisers.items():
            for index, state in optimiser.state_dict()["state"].items():
                tensors |= nest(f"{group}/{index}", state)
        return tensors

    def restore(self, tensors: Tensors) -> None:
        self.updates = int(tensors["updates"])
        for group, optimiser in self.optimisers.items():
            state: dict[int, Tensors] = defaultdict(dict)
            for name, tensor in unnest(group, tensors).items():
                index, key = name.split("/")
                state[int(index)][key] = tensor
            optimiser.load_state_dict(optimiser.state_dict() | {"state": state})


class ReplayAgent(Agent):
    config: ReplayHyperparameters

    def __init__(self, config: ReplayHyperparameters, device: torch.device, horizon: int = 1) -> None:
        super().__init__(config, device)
        self.replay = Replay(config.replay_size, config.gamma, horizon, config.priority_alpha)

    @abstractmethod
    def update(self, batch: Batch) -> tuple[Losses, Tensor]:
        """One step of learning. Also returns each sample's error, which becomes its priority."""

    def learn(self, episodes: list[Trajectory], progress: float, rng: np.random.Generator) -> Losses:
        self.replay.add(episodes)
        beta = self.config.priority_beta + (1 - self.config.priority_beta) * progress
        history = []
        self.train()
        for _ in range(max(1, round(len(episodes) * self.config.updates_per_episode))):
            rows, batch = self.replay.sample(self.config.batch_size, beta, rng, self.device)
            self.updates += 1
            losses, errors = self.update(batch)
            self.replay.reprioritise(rows, errors)
            history.append(losses)
        self.eval()
        return mean_losses(history)

    def with_noise(self, parameters: Tensor) -> Tensor:
        return (parameters + self.config.parameter_noise * torch.randn_like(parameters)).clamp(-1, 1)

    def parameter_loss(self, values: Tensor, parameters: Tensor, legal: Tensor) -> Tensor:
        """P-DQN's actor loss: each legal edit's parameters climb the critic's value of that edit."""
        edits = slice(ADD, DROP + 1)
        penalty = self.config.parameter_penalty * strain(parameters).sum(2)
        return ((penalty - values[:, edits]) * legal[:, edits]).mean()

    def snapshot(self) -> Tensors:
        return super().snapshot() | nest("replay", self.replay.snapshot())

    def restore(self, tensors: Tensors) -> None:
        super().restore(tensors)
        self.replay.restore(unnest("replay", tensors))


def mean_losses(history: list[Losses]) -> Losses:
    names = dict.fromkeys(name for losses in history for name in losses)
    return {name: float(np.mean([losses[name] for losses in history if name in losses])) for name in names}


def random_actions(legal: Tensor) -> Tensor:
    weights = legal.float()
    for action, weight in RANDOM_ACTION_WEIGHTS.items():
        weights[:, action] *= weight
    return torch.multinomial(weights, 1)[:, 0]


def sometimes_random(actions: Tensor, legal: Tensor, epsilon: float) -> Tensor:
    return torch.where(
        torch.rand(len(actions), device=actions.device) < epsilon, random_actions(legal), actions
    )


def target_copy(network: Network) -> Network:
    """A copy that takes no gradient and no dropout."""
    target = copy.deepcopy(network).requires_grad_(False)
    for module in target.modules():
        if isinstance(module, nn.Dropout):
            module.p = 0.0
    return target


@torch.no_grad()
def follow(target: nn.Module, online: nn.Module, rate: float = 1.0) -> None:
    for behind, ahead in zip(target.parameters(), online.parameters(), strict=True):
        behind.lerp_(ahead, rate)
