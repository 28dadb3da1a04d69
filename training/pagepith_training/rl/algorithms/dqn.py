"""Dueling double DQN with prioritised replay.

The action is the legal one with the highest Q. The parameters come from a head that climbs the gradient
of Q, which takes them as input (P-DQN).
"""

import torch
from torch import Tensor

from pagepith_training.rl.agent import Losses, ReplayAgent, follow, sometimes_random, target_copy
from pagepith_training.rl.hyperparameters import Count, NotNegative, Positive, ReplayHyperparameters, Share
from pagepith_training.rl.networks import (
    Critic,
    Encoding,
    ParameterHead,
    at_action,
    for_action,
    forecast_values,
    only_legal,
)
from pagepith_training.rl.replay import Batch


class DqnConfig(ReplayHyperparameters):
    learning_rate: Positive = 3e-4
    gamma: Share = 0.98
    parameter_noise: NotNegative = 0.25
    epsilon_decay: Share = 0.995
    """The share of random actions starts at 1, and each update multiplies it by this."""
    epsilon_end: Share = 0.1
    target_update: Count = 100
    """Updates between copies to the target network."""
    forecast_anchor: NotNegative = 30.0
    """Holds Q near the forecast. Rewards vary far more than edits gain, so unheld it learns their noise."""


def double_q_targets(batch: Batch, next_online: Tensor, next_target: Tensor) -> Tensor:
    """The online network chooses the next action, and the target network says what it is worth."""
    chosen = only_legal(next_online, batch.next_legal).argmax(1)
    return batch.returns + batch.discounts * at_action(next_target, chosen)


class Dqn(ReplayAgent):
    name = "dqn"
    Config = DqnConfig
    config: DqnConfig

    def __init__(self, config: DqnConfig, device: torch.device) -> None:
        super().__init__(config, device)
        self.critic = Critic(config)
        self.target = target_copy(self.critic)
        self.actor = ParameterHead(self.critic.encoder.width)
        self.optimise(critic=self.critic.parameters(), actor=self.actor.parameters())

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        return self._best_values(self.critic.encoder(views))

    def _best_values(self, encoding: Encoding) -> tuple[Tensor, Tensor]:
        parameters = self.actor(encoding.slots).tanh()
        return self.critic.values(encoding, parameters), parameters

    def explore(self, views: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
        values, parameters = self(views)
        epsilon = max(self.config.epsilon_end, self.config.epsilon_decay**self.updates)
        actions = sometimes_random(only_legal(values, legal).argmax(1), legal, epsilon)
        return actions, self.with_noise(for_action(parameters, actions))

    def update(self, batch: Batch) -> tuple[Losses, Tensor]:
        with torch.no_grad():
            next_online, next_parameters = self(batch.next_views)
            next_target = self.target(batch.next_views, next_parameters)
            targets = double_q_targets(batch, next_online, next_target)
        encoding = self.critic.encoder(batch.views)
        values = self.critic.values(encoding, batch.parameters)
        errors = at_action(values, batch.actions) - targets
        drift = ((values - forecast_values(encoding)).square() * batch.legal).sum(1)
        # Squared, not Huber: an edit's worth is its mean gain, and the rare large ones decide that.
        losses = errors.square() + self.config.forecast_anchor * drift
        value_loss = self.descend("critic", (batch.weights * losses).mean())

        values, parameters = self._best_values(Encoding(*(part.detach() for part in encoding)))
        actor_loss = self.descend("actor", self.parameter_loss(values, parameters, batch.legal))
        if self.updates % self.config.target_update == 0:
            follow(self.target, self.critic)
        return {"value": value_loss, "actor": actor_loss}, errors
