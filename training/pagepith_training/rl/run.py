"""One run of learning: rounds of play and updates, and the checkpoint that lets it carry on."""

import copy
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
import torch

from pagepith.errors import OptionError
from pagepith.policy.state import STATE_VERSION
from pagepith_training.rl.algorithms import make_agent
from pagepith_training.rl.curriculum import Schedule
from pagepith_training.rl.environment import ExtractionEnv
from pagepith_training.rl.forecast import Forecast, fit_forecast
from pagepith_training.rl.networks import REWARD_SCALE
from pagepith_training.rl.play import explore, mean_score
from pagepith_training.rl.served import Policy
from pagepith_training.rl.split import Split
from pagepith_training.rl.tensors import load_tensors, nest, save_tensors, unnest
from pagepith_training.settings import PolicySettings

ROUND_EPISODES = 64
_VALIDATIONS = 10
_KIND = "checkpoint"

Record = dict[str, float]


def learn_forecast(split: Split, seed: int, start: Policy | None = None) -> Forecast:
    torch.manual_seed(seed)
    forecast = copy.deepcopy(start.forecast).cpu() if start else Forecast()
    fit_forecast(forecast, split.training, np.random.default_rng(seed))
    return forecast


class Run:
    """A round plays whole episodes, so between rounds there is no episode to save."""

    def __init__(
        self, split: Split, settings: PolicySettings, forecast: Forecast, start: Policy | None = None
    ) -> None:
        self.split, self.settings = split, settings
        torch.manual_seed(settings.seed)
        self.rng = np.random.default_rng(settings.seed)
        same_kind = start.agent if start and start.agent.name == settings.algorithm else None
        inherited = same_kind.config.model_dump() if same_kind else {}
        self.agent = make_agent(settings.algorithm, inherited | dict(settings.hyperparameters))
        self.inherits_agent = same_kind is not None and _shapes(same_kind) == _shapes(self.agent)
        if same_kind and self.inherits_agent:
            self.agent.load_state_dict(same_kind.state_dict())
        self.policy = Policy(forecast, self.agent, self.agent.config.margin)
        self.episodes = self.steps = 0
        self.history: list[Record] = []
        self._schedule = Schedule(split.training, settings.curriculum)
        shaping = self.agent.config.gamma if settings.shaped_reward else None
        self._envs = [ExtractionEnv(split.training, shaping) for _ in range(ROUND_EPISODES)]

    @property
    def finished(self) -> bool:
        return self.episodes >= self.settings.episodes

    def play_round(self) -> Record:
        total, earlier = self.settings.episodes, self.episodes
        tasks = self._schedule.draw(min(ROUND_EPISODES, total - earlier), earlier / total, self.rng)
        played = explore(self.agent, self.policy.forecast, self._envs, tasks.tolist())
        self.episodes += len(played)
        self.steps += sum(len(episode.actions) for episode in played)
        reward = float(np.mean([episode.rewards.sum() for episode in played])) / REWARD_SCALE
        record = {"episodes": self.episodes, "reward": reward}
        record |= self.agent.learn(played, self.episodes / total, self.rng)
        if self.episodes * _VALIDATIONS // total > earlier * _VALIDATIONS // total:
            record["validation"] = mean_score(self.policy, self.split.validation)
        self.history.append(record)
        return record

    def save(self, path: Path) -> None:
        tensors = nest("weights", self.policy.state_dict()) | nest("agent", self.agent.snapshot())
        tensors["random/cpu"] = torch.get_rng_state()
        if self.agent.device.type == "cuda":
            tensors["random/cuda"] = torch.cuda.get_rng_state()
        progress = {"episodes": self.episodes, "steps": self.steps, "history": self.history}
        save_tensors(
            path, _KIND, tensors, progress | {"run": self._identity(), "rng": self.rng.bit_generator.state}
        )

    def restore(self, path: Path) -> None:
        """A version 1 run had another state and reward, so only its agent's weights and its history stay."""
        tensors, header = load_tensors(path, _KIND)
        is_current, earlier, identity = (
            header["state_version"] == STATE_VERSION,
            header["run"],
            self._identity(),
        )
        if not is_current:
            # Defaults have changed with the reward, so only what shapes the weights must be the same.
            shapes = {name: earlier["hyperparameters"][name] for name in ("layer_sizes", "layer_norm")}
            earlier |= {"pages": identity["pages"], "hyperparameters": identity["hyperparameters"] | shapes}
        if changed := [name for name, value in identity.items() if earlier.get(name) != value]:
            raise OptionError(
                f"cannot resume from {path}, which was made with other {' and '.join(changed)}: "
                "give the same, or start afresh without --resume"
            )
        weights = unnest("weights", tensors)
        if is_current:
            self.policy.load_state_dict(weights)
            self.agent.restore(unnest("agent", tensors))
        else:
            self.agent.load_state_dict({name: weights[f"agent.{name}"] for name in self.agent.state_dict()})
            fit_forecast(self.policy.forecast, self.split.training, self.rng)
        self.episodes, self.steps, self.history = header["episodes"], header["steps"], header["history"]
        self.rng.bit_generator.state = header["rng"]
        torch.set_rng_state(tensors["random/cpu"])
        if self.agent.device.type == "cuda" and "random/cuda" in tensors:
            torch.cuda.set_rng_state(tensors["random/cuda"])

    def _identity(self) -> dict[str, Any]:
        """What must be the same for a checkpoint to belong to this run. The number of episodes may grow."""
        settings = self.settings
        return {
            "pages": fingerprint(self.split),
            "algorithm settings": [settings.algorithm, settings.curriculum, settings.shaped_reward],
            "hyperparameters": self.agent.config.model_dump(mode="json"),
            "seed": settings.seed,
        }


def fingerprint(split: Split) -> str:
    digest = sha256()
    for task in split.training + split.validation:
        page = task.page
        digest.update(
            repr((page.name, page.site, page.weight, len(page.scored.keep))).encode(errors="replace")
        )
        if page.target:
            digest.update(page.target.matched.tobytes())
    return digest.hexdigest()


def _shapes(module: torch.nn.Module) -> dict[str, torch.Size]:
    return {name: tensor.shape for name, tensor in module.state_dict().items()}
