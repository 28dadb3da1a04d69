"""What a user chooses about training a policy. Importing this does not import torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pagepith.errors import OptionError

ALGORITHMS = ("dqn", "ppo", "sac", "td3", "rainbow")
DEFAULT_EPISODES = 10_000


@dataclass(frozen=True, kw_only=True)
class PolicySettings:
    algorithm: str = "dqn"
    episodes: int = DEFAULT_EPISODES
    hyperparameters: Mapping[str, Any] = field(default_factory=dict)
    """Changes to the algorithm's defaults."""
    curriculum: bool = False
    shaped_reward: bool = False
    seed: int = 0
    resume: bool = False
    """Carry on from the checkpoint in the run's folder, if there is one."""
    mlflow_uri: str | None = None

    def __post_init__(self) -> None:
        if self.episodes < 1:
            raise OptionError(f"the number of episodes must be 1 or more, not {self.episodes}")
        if not 0 <= self.seed < 2**32:
            raise OptionError(f"the seed must be from 0 to {2**32 - 1}, not {self.seed}")
