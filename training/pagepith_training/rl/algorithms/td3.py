"""TD3: a deterministic actor, twin critics, a smoothed target and delayed updates of the actor.

TD3's actions are continuous, so the actor gives a preference in [-1, 1] for each of the sixteen actions
beside the parameters, and the legal action with the highest preference is taken. For the actor's gradient
that choice is relaxed to a softmax.
"""

import torch
from torch import Tensor

from pagepith_training.rl.agent import Losses, ReplayAgent, follow, sometimes_random, target_copy
from pagepith_training.rl.hyperparameters import Count, NotNegative, Positive, ReplayHyperparameters, Share
from pagepith_training.rl.networks import Actor, TwinCritics, at_action, for_action, only_legal
from pagepith_training.rl.replay import Batch

# Keeps the preferences off the flat ends of tanh, from where no gradient would bring them back.
_SATURATION_PENALTY = 0.01


class Td3Config(ReplayHyperparameters):
    priority_alpha: Share = 0.0
    tau: Share = 0.02
    """How far the target networks follow at each update of the actor."""
    policy_delay: Count = 2
    preference_noise: NotNegative = 0.3
    target_noise: NotNegative = 0.1
    target_noise_clip: NotNegative = 0.25
    temperature: Positive = 0.25
    """Of the softmax that stands in for the choice."""
    epsilon_decay: Share = 0.995
    """The share of wholly random actions starts at 1, and each update multiplies it by this."""


def clipped_double_targets(batch: Batch, next_preferences: Tensor, next_twins: Tensor) -> Tensor:
    """The lower of the two critics' values for the action that the target actor prefers."""
    chosen = only_legal(next_preferences, batch.next_legal).argmax(1)
    return batch.returns + batch.discounts * at_action(next_twins, chosen).amin(1)


class Td3(ReplayAgent):
    name = "td3"
    Config = Td3Config
    config: Td3Config

    def __init__(self, config: Td3Config, device: torch.device) -> None:
        super().__init__(config, device)
        self.actor, self.critics = Actor(config), TwinCritics(config)
        self.target_actor, self.target_critics = target_copy(self.actor), target_copy(self.critics)
        self.optimise(critic=self.critics.parameters(), actor=self.actor.parameters())

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        preferences, parameters = self.actor(views)
        return preferences.tanh(), parameters.tanh()

    def explore(self, views: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
        preferences, parameters = self(views)
        noisy = preferences + self.config.preference_noise * torch.randn_like(preferences)
        actions = sometimes_random(
            only_legal(noisy, legal).argmax(1), legal, self.config.epsilon_decay**self.updates
        )
        return actions, self.with_noise(for_action(parameters, actions))

    def smoothed(self, outputs: Tensor) -> Tensor:
        limit = self.config.target_noise_clip
        noise = (self.config.target_noise * torch.randn_like(outputs)).clamp(-limit, limit)
        return (outputs.tanh() + noise).clamp(-1, 1)

    def update(self, batch: Batch) -> tuple[Losses, Tensor]:
        with torch.no_grad():
            preferences, parameters = map(self.smoothed, self.target_actor(batch.next_views))
            next_twins = self.target_critics(batch.next_views, parameters)
            targets = clipped_double_targets(batch, preferences, next_twins)
        twins = at_action(self.critics(batch.views, batch.parameters), batch.actions)
        errors = twins - targets[:, None]
        losses = {"value": self.descend("critic", (batch.weights[:, None] * errors.square()).mean())}
        if self.updates % self.config.policy_delay == 0:
            losses["actor"] = self.descend("actor", self._actor_loss(batch))
            follow(self.target_actor, self.actor, self.config.tau)
            follow(self.target_critics, self.critics, self.config.tau)
        return losses, errors.abs().mean(1)

    def _actor_loss(self, batch: Batch) -> Tensor:
        preferences, parameters = self.actor(batch.views)
        parameters = parameters.tanh()
        values = self.critics.first(batch.views, parameters)
        choice = only_legal(preferences.tanh() / self.config.temperature, batch.legal).softmax(1)
        choice_loss = (
            _SATURATION_PENALTY * preferences.square().mean() - (choice * values.detach()).sum(1).mean()
        )
        return choice_loss + self.parameter_loss(values, parameters, batch.legal)
