"""The hyperparameters that algorithms share. Each algorithm's module adds its own."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Share = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
NotNegative = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1)]


class Hyperparameters(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    learning_rate: Positive = 1e-3
    batch_size: Count = 128
    gamma: Share = 0.95
    layer_sizes: Annotated[tuple[Count, ...], Field(min_length=1)] = (48, 32)
    layer_norm: bool = True
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.0
    parameter_penalty: NotNegative = 0.1
    """Pulls an edit's parameters towards zero, where it moves its whole region."""
    margin: NotNegative = 0.0005
    """The served policy makes an edit only if its forecast gain in reward is above this."""


class ReplayHyperparameters(Hyperparameters):
    replay_size: Annotated[int, Field(ge=100)] = 100_000
    updates_per_episode: Annotated[float, Field(gt=0, le=64)] = 0.125
    priority_alpha: Share = 0.6
    """How strongly replay favours surprising steps. At 0 it is uniform."""
    priority_beta: Share = 0.4
    """How much of that bias is corrected at first. It rises to 1 by the end of the run."""
    parameter_noise: NotNegative = 0.5
    """The deviation of the noise that explores the parameters."""
