"""A job's hyperparameters, which SageMaker passes as strings. Importing this does not import torch."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, Json, ValidationError, field_validator

from pagepith.errors import OptionError
from pagepith_training.settings import ALGORITHMS, DEFAULT_EPISODES


class Hyperparameters(BaseModel):
    model_config = ConfigDict(extra="forbid")

    task: Literal["train", "tune"] = "train"
    data_fingerprint: str = ""
    effort: Literal["full", "quick"] = "full"
    algorithm: str = "dqn"
    episodes: int = Field(DEFAULT_EPISODES, ge=1, description="For tuning, in each trial.")
    policy: Json[dict[str, Any]] = Field(default_factory=dict, description="The algorithm's own, as JSON.")
    trials: int = Field(20, ge=1)
    improved: bool = False
    seed: int = Field(0, ge=0)
    model_label_weight: float = Field(0.3, ge=0, le=1, description="A corrected page counts 1.")

    @field_validator("algorithm")
    @classmethod
    def _known(cls, name: str) -> str:
        if name not in ALGORITHMS:
            raise ValueError(f"must be one of {', '.join(ALGORITHMS)}")
        return name


def parse_hyperparameters(given: Mapping[str, str]) -> Hyperparameters:
    ours = {name: value for name, value in given.items() if not name.startswith(("sagemaker_", "_"))}
    try:
        return Hyperparameters.model_validate(ours)
    except ValidationError as error:
        problem = error.errors()[0]
        raise OptionError(f"hyperparameter {problem['loc'][0]}: {problem['msg']}") from None


def read_hyperparameters(root: Path) -> Hyperparameters:
    return parse_hyperparameters(json.loads((root / "input/config/hyperparameters.json").read_bytes()))
