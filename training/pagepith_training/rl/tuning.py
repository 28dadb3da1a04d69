"""Searching for hyperparameters with Optuna."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import optuna
from optuna.storages.journal import JournalFileBackend
from optuna.trial import TrialState
from tqdm import tqdm

from pagepith.errors import OptionError
from pagepith.files import write_atomically
from pagepith_training.rl.algorithms import AGENTS
from pagepith_training.rl.arguments import HYPERPARAMETERS_VERSION, best_hyperparameters_file
from pagepith_training.rl.play import mean_score
from pagepith_training.rl.run import Run, fingerprint, learn_forecast
from pagepith_training.rl.split import Split
from pagepith_training.settings import PolicySettings

STUDY_VERSION = 1
# A grid tries these values. TPE searches the whole range between the floats' ends.
SPACE: dict[str, list[Any]] = {
    "learning_rate": [1e-4, 1e-3, 3e-3],
    "batch_size": [64, 128, 512],
    "gamma": [0.8, 0.95, 0.99],
    "epsilon_decay": [0.98, 0.995, 0.999],
    "priority_alpha": [0.0, 0.6],
    "priority_beta": [0.4, 0.8],
    "layer_sizes": ["32", "48-32", "128-64-32"],
    "layer_norm": [True, False],
    "dropout": [0.0, 0.2],
}


def search_space(algorithm: str) -> dict[str, list[Any]]:
    return {name: values for name, values in SPACE.items() if name in AGENTS[algorithm].Config.model_fields}


def tune(split: Split, settings: PolicySettings, trials: int, grid: bool, folder: Path) -> dict[str, Any]:
    """Bring the study to `trials` finished trials. After each, the best so far is written to `folder`."""
    space = search_space(settings.algorithm)
    study = _open_study(split, settings, grid, folder)
    forecast = learn_forecast(split, settings.seed)

    def objective(trial: optuna.Trial) -> float:
        for name, values in space.items():
            if isinstance(values[0], float):
                trial.suggest_float(name, values[0], values[-1], log=name == "learning_rate")
            else:
                trial.suggest_categorical(name, values)
        run = Run(split, replace(settings, hyperparameters=_hyperparameters(trial.params)), forecast)
        while not run.finished:
            run.play_round()
        return run.history[-1]["validation"]

    def finished() -> int:
        return len(study.get_trials(deepcopy=False, states=[TrialState.COMPLETE]))

    with tqdm(desc="Tuning", total=trials, initial=finished(), unit="trial", disable=None) as bar:
        while finished() < trials:
            # Seeded by the trial's number, so that a resumed search does not draw its first trials again.
            seed = (settings.seed + finished()) % 2**32
            study.sampler = (
                optuna.samplers.GridSampler(space, settings.seed)
                if grid
                else optuna.samplers.TPESampler(seed=seed)
            )
            study.optimize(objective, n_trials=1)
            _write_best(study, split, settings, folder)
            bar.set_postfix(best=f"{study.best_value:.4f}", refresh=False)
            bar.update()
    return _write_best(study, split, settings, folder)


def _open_study(split: Split, settings: PolicySettings, grid: bool, folder: Path) -> optuna.Study:
    path = folder / f"study_{settings.algorithm}.log"
    if path.exists() and not settings.resume:
        raise OptionError(
            f"{path} holds an earlier search: carry on with --resume, or choose another --output-dir"
        )
    folder.mkdir(parents=True, exist_ok=True)
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    storage = optuna.storages.JournalStorage(JournalFileBackend(str(path)))
    study = optuna.create_study(
        storage=storage, study_name="policy", direction="maximize", load_if_exists=True
    )
    identity = {
        "format version": STUDY_VERSION,
        "pages": fingerprint(split),
        "episodes per trial": settings.episodes,
        "search settings": [grid, settings.curriculum, settings.seed],
    }
    earlier = study.user_attrs.get("identity", identity)
    if changed := [name for name, value in identity.items() if earlier.get(name) != value]:
        raise OptionError(f"cannot resume {path}, which was made with other {' and '.join(changed)}")
    study.set_user_attr("identity", identity)
    return study


def _hyperparameters(chosen: Mapping[str, Any]) -> dict[str, Any]:
    return {**chosen, "layer_sizes": [int(size) for size in chosen["layer_sizes"].split("-")]}


def _write_best(study: optuna.Study, split: Split, settings: PolicySettings, folder: Path) -> dict[str, Any]:
    best = {
        "format_version": HYPERPARAMETERS_VERSION,
        "algorithm": settings.algorithm,
        "hyperparameters": _hyperparameters(study.best_params),
        "measure": split.measure,
        "score": study.best_value,
        "without_policy": mean_score(None, split.validation),
        "trials": len(study.get_trials(deepcopy=False, states=[TrialState.COMPLETE])),
    }
    write_atomically(
        folder / best_hyperparameters_file(settings.algorithm), json.dumps(best, indent=2).encode()
    )
    return best
