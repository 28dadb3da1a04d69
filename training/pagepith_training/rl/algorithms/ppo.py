"""Proximal policy optimisation with generalised advantage estimation.

The actor has a categorical distribution over the legal actions and a Gaussian over each edit's parameters.
A step's probability is that of its action, times that of its parameters when the action is an edit.
"""

import math

import numpy as np
import torch
from torch import Tensor, nn

from pagepith.policy.actions import PARAMETERS
from pagepith_training.rl.agent import Agent, Losses, mean_losses
from pagepith_training.rl.hyperparameters import Count, Hyperparameters, NotNegative, Positive, Share
from pagepith_training.rl.networks import Actor, Encoder, for_action, is_edit, only_legal, strain
from pagepith_training.rl.replay import Trajectory

Categorical, Normal = torch.distributions.Categorical, torch.distributions.Normal


class PpoConfig(Hyperparameters):
    gae_lambda: Share = 0.9
    clip: Positive = 0.2
    epochs: Count = 3
    entropy_bonus: NotNegative = 0.03
    initial_deviation: Positive = 0.5


def advantages_of(rewards: np.ndarray, values: np.ndarray, gamma: float, gae_lambda: float) -> np.ndarray:
    """Generalised advantage estimates for one whole episode."""
    advantages = rewards + gamma * np.append(values[1:], 0) - values
    for step in reversed(range(len(rewards) - 1)):
        advantages[step] += gamma * gae_lambda * advantages[step + 1]
    return advantages.astype(np.float32)


def clipped_loss(ratios: Tensor, advantages: Tensor, clip: float) -> Tensor:
    return -torch.minimum(ratios * advantages, ratios.clamp(1 - clip, 1 + clip) * advantages).mean()


class Ppo(Agent):
    name = "ppo"
    Config = PpoConfig
    config: PpoConfig

    def __init__(self, config: PpoConfig, device: torch.device) -> None:
        super().__init__(config, device)
        self.actor, self.encoder = Actor(config), Encoder(config)
        self.value = nn.Linear(self.encoder.width, 1)
        self.log_deviation = nn.Parameter(torch.full((PARAMETERS,), math.log(config.initial_deviation)))
        self.optimise(
            critic=[*self.encoder.parameters(), *self.value.parameters()],
            actor=[*self.actor.parameters(), self.log_deviation],
        )

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        logits, means = self.actor(views)
        return logits, means.tanh()

    def explore(self, views: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
        logits, means = self(views)
        actions = Categorical(logits=only_legal(logits, legal), validate_args=False).sample()
        # Left unclipped, so that their probability can be worked out again. The environment clips them.
        return actions, Normal(for_action(means, actions), self.log_deviation.exp(), False).sample()

    def _values(self, views: Tensor) -> Tensor:
        return self.value(self.encoder(views).summary)[:, 0]

    def _judge(
        self, views: Tensor, legal: Tensor, actions: Tensor, parameters: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The steps' log probabilities, and the regulariser: less entropy or larger parameters cost more."""
        logits, means = self(views)
        choice = Categorical(logits=only_legal(logits, legal), validate_args=False)
        density = Normal(for_action(means, actions), self.log_deviation.exp(), False).log_prob(parameters)
        penalty = self.config.parameter_penalty * strain(means).mean()
        return (
            choice.log_prob(actions) + density.sum(1) * is_edit(actions),
            penalty - self.config.entropy_bonus * choice.entropy().mean(),
        )

    def learn(self, episodes: list[Trajectory], progress: float, rng: np.random.Generator) -> Losses:
        config = self.config
        *steps, _ = (
            torch.from_numpy(np.concatenate(part)).to(self.device) for part in zip(*episodes, strict=True)
        )
        views = steps[0]
        with torch.no_grad():
            old_log_probabilities, _ = self._judge(*steps)
            values = self._values(views)
        estimates = [
            advantages_of(episode.rewards, part.cpu().numpy(), config.gamma, config.gae_lambda)
            for episode, part in zip(episodes, values.split([len(e.actions) for e in episodes]), strict=True)
        ]
        advantages = torch.from_numpy(np.concatenate(estimates)).to(self.device)
        returns = advantages + values
        advantages = (advantages - advantages.mean()) / (advantages.std(correction=0) + 1e-6)

        history = []
        self.train()
        for _epoch in range(config.epochs):
            order = torch.from_numpy(rng.permutation(len(views))).to(self.device)
            for rows in order.tensor_split(math.ceil(len(views) / config.batch_size)):
                log_probabilities, regulariser = self._judge(*(part[rows] for part in steps))
                ratios = (log_probabilities - old_log_probabilities[rows]).exp()
                actor_loss = self.descend(
                    "actor", clipped_loss(ratios, advantages[rows], config.clip) + regulariser
                )
                value_loss = self.descend(
                    "critic", (self._values(views[rows]) - returns[rows]).square().mean()
                )
                history.append({"value": value_loss, "actor": actor_loss})
                self.updates += 1
        self.eval()
        return mean_losses(history)
