"""Rainbow: distributional, noisy, n-step, double, dueling and prioritised Q-learning.

The action is the legal one whose return has the highest mean. The parameters come from a head that climbs
the gradient of that mean (P-DQN). Noise in the weights, not epsilon, explores the actions.
"""

from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor, nn

from pagepith.policy.actions import PARAMETERS
from pagepith_training.rl.agent import Losses, ReplayAgent, follow, random_actions, target_copy
from pagepith_training.rl.hyperparameters import Count, Positive, ReplayHyperparameters
from pagepith_training.rl.networks import (
    ActionHead,
    Encoder,
    Encoding,
    ParameterHead,
    at_action,
    by_action,
    dueling,
    for_action,
    only_legal,
)
from pagepith_training.rl.replay import Batch


class RainbowConfig(ReplayHyperparameters):
    atoms: Annotated[int, Field(ge=2)] = 31
    max_return: Positive = 5.0
    """The atoms span this much to either side of zero, in tenths of F1."""
    n_step: Count = 3
    weight_noise: Positive = 0.5
    target_update: Count = 100
    warm_up: Count = 100
    """Actions are random until this many updates are done."""


class NoisyLinear(nn.Linear):
    """A linear layer with factorised Gaussian noise of learned size, drawn anew at each call in training."""

    def __init__(self, inputs: int, outputs: int, noise: float) -> None:
        super().__init__(inputs, outputs)
        self.weight_noise = nn.Parameter(torch.full_like(self.weight, noise / inputs**0.5))
        self.bias_noise = nn.Parameter(torch.full_like(self.bias, noise / inputs**0.5))

    def forward(self, inputs: Tensor) -> Tensor:
        if not self.training:
            return super().forward(inputs)
        draw = torch.randn(self.in_features + self.out_features, device=inputs.device)
        draw = draw.sign() * draw.abs().sqrt()
        into, out = draw[: self.in_features], draw[self.in_features :]
        weight = self.weight + self.weight_noise * out.outer(into)
        return nn.functional.linear(inputs, weight, self.bias + self.bias_noise * out)


class DistributionCritic(nn.Module):
    def __init__(self, config: RainbowConfig) -> None:
        super().__init__()

        def noisy(inputs: int, outputs: int) -> NoisyLinear:
            return NoisyLinear(inputs, outputs, config.weight_noise)

        self.encoder = Encoder(config)
        self.value = noisy(self.encoder.width, config.atoms)
        self.advantage = ActionHead(self.encoder.width, config.atoms, PARAMETERS, noisy)

    def forward(self, encoding: Encoding, parameters: Tensor) -> Tensor:
        """Logits over the atoms: (batch, actions, atoms)."""
        return dueling(self.value(encoding.summary), by_action(*self.advantage(encoding, parameters)))


def project(returns: Tensor, discounts: Tensor, next_probabilities: Tensor, atoms: Tensor) -> Tensor:
    """The distribution of return + discount * next value, with each mass shared by its two nearest atoms."""
    moved = (returns[:, None] + discounts[:, None] * atoms).clamp(atoms[0], atoms[-1])
    nearness = (1 - (moved[:, :, None] - atoms).abs() / (atoms[1] - atoms[0])).relu()
    return (next_probabilities[:, :, None] * nearness).sum(1)


class Rainbow(ReplayAgent):
    name = "rainbow"
    Config = RainbowConfig
    config: RainbowConfig
    atoms: Tensor

    def __init__(self, config: RainbowConfig, device: torch.device) -> None:
        super().__init__(config, device, config.n_step)
        self.register_buffer("atoms", torch.linspace(-config.max_return, config.max_return, config.atoms))
        self.critic = DistributionCritic(config)
        self.target = target_copy(self.critic)
        self.actor = ParameterHead(self.critic.encoder.width)
        self.optimise(critic=self.critic.parameters(), actor=self.actor.parameters())

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        return self._best_values(self.critic.encoder(views))

    def _best_values(self, encoding: Encoding) -> tuple[Tensor, Tensor]:
        parameters = self.actor(encoding.slots).tanh()
        return self.critic(encoding, parameters).softmax(2) @ self.atoms, parameters

    def explore(self, views: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
        values, parameters = self.train()(views)
        self.eval()
        warm = self.updates >= self.config.warm_up
        actions = only_legal(values, legal).argmax(1) if warm else random_actions(legal)
        return actions, self.with_noise(for_action(parameters, actions))

    @torch.no_grad()
    def targets(self, batch: Batch) -> Tensor:
        values, parameters = self(batch.next_views)
        chosen = only_legal(values, batch.next_legal).argmax(1)
        logits = self.target(self.target.encoder(batch.next_views), parameters)
        return project(batch.returns, batch.discounts, at_action(logits, chosen).softmax(1), self.atoms)

    def update(self, batch: Batch) -> tuple[Losses, Tensor]:
        targets = self.targets(batch)
        encoding = self.critic.encoder(batch.views)
        logits = at_action(self.critic(encoding, batch.parameters), batch.actions)
        divergence = nn.functional.kl_div(logits.log_softmax(1), targets, reduction="none").sum(1)
        value_loss = self.descend("critic", (batch.weights * divergence).mean())

        values, parameters = self._best_values(Encoding(*(part.detach() for part in encoding)))
        actor_loss = self.descend("actor", self.parameter_loss(values, parameters, batch.legal))
        if self.updates % self.config.target_update == 0:
            follow(self.target, self.critic)
        return {"value": value_loss, "actor": actor_loss}, divergence
