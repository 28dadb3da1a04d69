"""recipe.toml, which holds every choice that goes into the shipped bundle."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from pagepith.scoring.bundle import FORMAT_VERSION
from pagepith.scoring.features import FEATURE_VERSION
from pagepith.scoring.spec import Spec


@dataclass(frozen=True)
class Data:
    seed: int
    hold_out: tuple[str, ...]
    lock_sites: bool
    weights: dict[str, float]


@dataclass(frozen=True)
class Variants:
    masked_weight: float
    crops: int
    cropped_weight: float
    splices: int
    spliced_weight: float
    plain_splices: int
    plain_weight: float


@dataclass(frozen=True, kw_only=True)
class Effort:
    folds: int
    epochs: int
    least_steps: int
    """A small corpus gets more epochs, up to this many updates."""
    trees: int
    fallback_networks: int
    """With none, the bundle has no heavier models."""


@dataclass(frozen=True)
class PageTypeModel:
    least_sites: int
    """A token that fewer sites have is unknown."""
    penalty: float
    iterations: int
    type_weights: dict[str, float]


@dataclass(frozen=True)
class Network:
    width: int
    rounds: int
    pages_per_step: int
    learning_rate: float
    weight_decay: float
    f1_loss_weight: float
    least_name_sites: int
    least_word_sites: int


@dataclass(frozen=True)
class Policy:
    algorithm: str
    episodes: int
    other_recall_weight: float
    """Of each page's copy at a random `recall`."""
    variants_per_page: int


@dataclass(frozen=True)
class Quality:
    lost_parts_penalty: float


@dataclass(frozen=True)
class Recipe:
    data: Data
    variants: Variants
    effort: Effort
    page_type: PageTypeModel
    network: Network
    trees: dict[str, dict[str, Any]]
    policy: Policy
    quality: Quality
    spec: dict[str, Any]

    def requirements(self) -> dict[str, Any]:
        """The part of a manifest that says what its models need."""
        columns = {model: names.split() for model, names in self.spec["columns"].items()}
        spec = Spec.parse(self.spec | {"columns": columns}).to_document()
        return {"format_version": FORMAT_VERSION, "feature_version": FEATURE_VERSION, "spec": spec}


RECIPE = TypeAdapter(Recipe).validate_python(
    tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
)
