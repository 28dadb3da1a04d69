"""What a user chooses about training a bundle and its policy. Importing this does not import torch."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pagepith.errors import OptionError
from pagepith_training.recipe import RECIPE, Effort

ALGORITHMS = ("dqn", "ppo", "sac", "td3", "rainbow")
DEFAULT_EPISODES = RECIPE.policy.episodes
MIN_PAGES = 10
"""The fewest pages with text that a policy is trained on."""


@dataclass(frozen=True, kw_only=True)
class PolicySettings:
    algorithm: str = RECIPE.policy.algorithm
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


QUICK = Effort(folds=2, epochs=2, least_steps=60, trees=60, fallback_networks=0)


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    policy: PolicySettings = field(default_factory=PolicySettings)
    """Its `seed` and `resume` hold for the whole run."""
    effort: Effort = RECIPE.effort
    start_from: Path | None = None
    """A bundle to fine-tune. Without one, every model is trained from scratch."""
    hold_out: tuple[str, ...] = ()
    """Corpora that are scored but never trained on."""
    cross_validate: bool = False
    """Also train a policy for each fold, and write each fold's bundle."""
    lock_sites: bool = False
    """Keep a fixed fifth of the sites out of the folds' models and scores, to confirm a final recipe on."""
