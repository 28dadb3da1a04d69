"""The five algorithms, by name."""

from collections.abc import Mapping
from typing import Any

import torch
from pydantic import ValidationError

from pagepith.errors import OptionError
from pagepith_training.rl.agent import Agent
from pagepith_training.rl.algorithms.dqn import Dqn
from pagepith_training.rl.algorithms.ppo import Ppo
from pagepith_training.rl.algorithms.rainbow import Rainbow
from pagepith_training.rl.algorithms.sac import Sac
from pagepith_training.rl.algorithms.td3 import Td3
from pagepith_training.rl.hyperparameters import Hyperparameters

AGENTS: dict[str, type[Agent]] = {"dqn": Dqn, "ppo": Ppo, "sac": Sac, "td3": Td3, "rainbow": Rainbow}


def make_config(algorithm: str, values: Mapping[str, Any]) -> Hyperparameters:
    if algorithm not in AGENTS:
        raise OptionError(f"the algorithm must be one of {', '.join(AGENTS)}, not {algorithm!r}")
    try:
        return AGENTS[algorithm].Config.model_validate(values)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise OptionError(f"bad hyperparameters for {algorithm}: {faults}") from error


def make_agent(algorithm: str, values: Mapping[str, Any], device: torch.device | None = None) -> Agent:
    """A fresh agent, on CUDA when there is one and no device is given."""
    config = make_config(algorithm, values)
    return AGENTS[algorithm](config, device or torch.device("cuda" if torch.cuda.is_available() else "cpu"))
