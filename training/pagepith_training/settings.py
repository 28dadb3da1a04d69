"""What a user chooses about training a bundle. Importing this does not import torch."""

from dataclasses import dataclass, field
from pathlib import Path

from pagepith_training.rl.settings import PolicySettings


@dataclass(frozen=True, kw_only=True)
class Effort:
    folds: int = 4
    epochs: int = 5
    least_steps: int = 300
    """A small corpus gets more epochs, up to this many updates."""
    trees: int = 250
    fallback_networks: int = 3
    """With none, the bundle has no heavier tier."""


QUICK = Effort(folds=2, epochs=2, least_steps=60, trees=60, fallback_networks=0)


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    policy: PolicySettings = field(default_factory=PolicySettings)
    """Its `seed` and `resume` hold for the whole run."""
    effort: Effort = field(default_factory=Effort)
    start_from: Path | None = None
    """A bundle to fine-tune. Without one, every model is trained from scratch."""
    hold_out: tuple[str, ...] = ()
    """Corpora that are scored but never trained on."""
    cross_validate: bool = False
    """Also train a policy for each fold, and write each fold's bundle."""
