"""Soft actor-critic with twin critics and tuned entropy.

The actor has a categorical distribution over the legal actions and a squashed Gaussian over each edit's
parameters. Expectations over actions are exact sums; the parameters are reparameterised samples. Each of
the two distributions has a temperature, tuned towards its own target entropy.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from pagepith.policy.actions import ADD, PARAMETERS
from pagepith_training.rl.agent import Losses, ReplayAgent, follow, random_actions, target_copy
from pagepith_training.rl.hyperparameters import Count, Positive, ReplayHyperparameters, Share
from pagepith_training.rl.networks import Actor, TwinCritics, at_action, for_action, only_legal, strain
from pagepith_training.rl.replay import Batch

_FIRST_LOG_DEVIATION = -0.7
_LOG_DEVIATIONS = (-4.0, 0.5)
# Temperatures are learned as logarithms, and must cross orders of magnitude within a short run.
_TEMPERATURE_LEARNING_RATE = 0.01


class SacConfig(ReplayHyperparameters):
    priority_alpha: Share = 0.0
    tau: Share = 0.01
    """How far the target critics follow at each update."""
    random_updates: Count = 100
    """Actions are random until this many updates. An edit that is never tried could never look good."""
    action_temperature: Positive = 0.3
    parameter_temperature: Positive = 0.02
    """Where the two temperatures start."""
    action_entropy: Share = 0.3
    """The target, as a share of the entropy of a uniform choice among the legal actions."""
    parameter_entropy: float = 0.0
    """The target for each parameter, in nats."""


class Draw(NamedTuple):
    log_choice: Tensor
    parameters: Tensor
    log_density: Tensor
    """Of the parameters of adding and of dropping: (batch, 2)."""


def _for_each_action(per_edit: Tensor) -> Tensor:
    """Only the two edits have parameters, and they stand last but for stopping."""
    return nn.functional.pad(per_edit, (ADD, 1))


def soft_values(draw: Draw, twins: Tensor, temperatures: Tensor) -> Tensor:
    """The expected value of the lower critic, plus the entropy bonuses."""
    log_density = _for_each_action(draw.log_density)
    worth = twins.amin(2) - temperatures[0] * draw.log_choice - temperatures[1] * log_density
    return (draw.log_choice.exp() * worth).sum(1)


class Sac(ReplayAgent):
    name = "sac"
    Config = SacConfig
    config: SacConfig

    def __init__(self, config: SacConfig, device: torch.device) -> None:
        super().__init__(config, device)
        self.actor, self.critics = Actor(config, outputs=2), TwinCritics(config)
        self.target = target_copy(self.critics)
        self.log_temperatures = nn.Parameter(
            torch.tensor([config.action_temperature, config.parameter_temperature]).log()
        )
        self.optimise(
            critic=self.critics.parameters(),
            actor=self.actor.parameters(),
            temperature=[self.log_temperatures],
        )
        self.optimisers["temperature"].param_groups[0]["lr"] = _TEMPERATURE_LEARNING_RATE

    def forward(self, views: Tensor) -> tuple[Tensor, Tensor]:
        logits, gaussian = self.actor(views)
        return logits, gaussian[:, :, :PARAMETERS].tanh()

    def draw(self, views: Tensor, legal: Tensor) -> Draw:
        logits, gaussian = self.actor(views)
        mean, log_deviation = gaussian.chunk(2, 2)
        normal = torch.distributions.Normal(
            mean, (log_deviation + _FIRST_LOG_DEVIATION).clamp(*_LOG_DEVIATIONS).exp(), False
        )
        unsquashed = normal.rsample()
        parameters = unsquashed.tanh()
        log_density = normal.log_prob(unsquashed) + strain(parameters)
        # Counted from the target, so that an edit earns no bonus merely for having parameters.
        log_density = (log_density + self.config.parameter_entropy).sum(2)
        return Draw(only_legal(logits, legal).log_softmax(1), parameters, log_density)

    def explore(self, views: Tensor, legal: Tensor) -> tuple[Tensor, Tensor]:
        draw = self.draw(views, legal)
        actions = torch.multinomial(draw.log_choice.exp(), 1)[:, 0]
        if self.updates < self.config.random_updates:
            actions = random_actions(legal)
        return actions, for_action(draw.parameters, actions)

    def update(self, batch: Batch) -> tuple[Losses, Tensor]:
        temperatures = self.log_temperatures.detach().exp()
        with torch.no_grad():
            draw = self.draw(batch.next_views, batch.next_legal)
            next_twins = self.target(batch.next_views, draw.parameters)
            targets = batch.returns + batch.discounts * soft_values(draw, next_twins, temperatures)
        twins = at_action(self.critics(batch.views, batch.parameters), batch.actions)
        errors = twins - targets[:, None]
        value_loss = self.descend("critic", (batch.weights[:, None] * errors.square()).mean())

        draw = self.draw(batch.views, batch.legal)
        twins = self.critics(batch.views, draw.parameters)
        choice = draw._replace(log_density=draw.log_density.detach())
        choice_loss = -soft_values(choice, twins.detach(), temperatures).mean()
        # An edit's parameters learn however unlikely the edit is, or a poor start could never be mended.
        worth = twins.amin(2) - temperatures[1] * _for_each_action(draw.log_density)
        actor_loss = self.descend(
            "actor", choice_loss + self.parameter_loss(worth, draw.parameters, batch.legal)
        )

        self.descend("temperature", self.log_temperatures @ self._excess_entropy(draw, batch.legal))
        follow(self.target, self.critics, self.config.tau)
        losses = {"value": value_loss, "actor": actor_loss, "temperature": float(temperatures[0])}
        return losses, errors.abs().mean(1)

    @torch.no_grad()
    def _excess_entropy(self, draw: Draw, legal: Tensor) -> Tensor:
        entropy = -(draw.log_choice.exp() * draw.log_choice).sum(1)
        wanted = self.config.action_entropy * legal.sum(1).log()
        return torch.stack([(entropy - wanted).mean(), -draw.log_density.mean()])
