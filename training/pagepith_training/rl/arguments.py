"""The command-line options for training a policy, and the hyperparameter files that they name."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from pagepith.errors import OptionError
from pagepith.settings import path_setting
from pagepith_training.settings import ALGORITHMS, DEFAULT_EPISODES, PolicySettings

HYPERPARAMETERS_VERSION = 1
DEFAULT_RESULTS = Path("results")


def best_hyperparameters_file(algorithm: str) -> str:
    return f"best_hyperparams_{algorithm}.json"


def results_folder() -> Path:
    return path_setting("OUTPUT_DIR") or DEFAULT_RESULTS


def add_policy_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("policy")
    group.add_argument("--algorithm", choices=ALGORITHMS, default="dqn", help="default: %(default)s")
    group.add_argument(
        "--episodes", type=int, default=DEFAULT_EPISODES, metavar="N", help="default: %(default)s"
    )
    group.add_argument("--improved", action="store_true", help="use the curriculum and the shaped reward")
    source = group.add_mutually_exclusive_group()
    source.add_argument("--hyperparams", type=Path, metavar="FILE", help="a JSON file of hyperparameters")
    source.add_argument(
        "--auto-hyperparams",
        action="store_true",
        help="use the file that `tune` wrote to the models folder, the output folder or this one",
    )
    group.add_argument("--resume", action="store_true", help="carry on from the last checkpoint")
    group.add_argument("--seed", type=int, default=0, help="default: %(default)s")
    group.add_argument(
        "--mlflow",
        nargs="?",
        const="mlruns",
        metavar="STORE",
        help="track the run in MLflow, in a folder (default: %(const)s) or at a tracking URI",
    )


def add_search_arguments(parser: ArgumentParser) -> None:
    """The options that `tune` and `compare` share."""
    parser.add_argument(
        "--data-dir", type=Path, action="append", metavar="DIR", help="a folder of pages; may be repeated"
    )
    parser.add_argument(
        "--model",
        type=Path,
        metavar="DIR",
        help="score the pages with this bundle, which must not have been trained on them",
    )
    parser.add_argument(
        "--output-dir", type=Path, default=results_folder(), metavar="DIR", help="default: %(default)s"
    )
    parser.add_argument("--improved", action="store_true", help="use the curriculum and the shaped reward")
    parser.add_argument("--seed", type=int, default=0, help="default: %(default)s")


def data_folders(args: Namespace) -> list[Path]:
    if args.data_dir:
        return list(args.data_dir)
    if folder := path_setting("DATA_DIR"):
        return [folder]
    raise OptionError("name the pages with --data-dir or PAGEPITH_DATA_DIR")


def policy_settings(args: Namespace) -> PolicySettings:
    """Checked now, so that a slip is reported before any training starts."""
    from pagepith_training.rl.algorithms import make_config

    path = _find_tuned(args) if args.auto_hyperparams else args.hyperparams
    hyperparameters = read_hyperparameters(path, args.algorithm) if path else {}
    make_config(args.algorithm, hyperparameters)
    if args.mlflow:
        from pagepith_training.rl.tracking import import_mlflow

        import_mlflow()
    return PolicySettings(
        algorithm=args.algorithm,
        episodes=args.episodes,
        hyperparameters=hyperparameters,
        curriculum=args.improved,
        shaped_reward=args.improved,
        seed=args.seed,
        resume=args.resume,
        mlflow_uri=args.mlflow,
    )


def read_hyperparameters(path: Path, algorithm: str) -> dict[str, Any]:
    """A file that `tune` wrote, or a plain JSON object of names and values."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise OptionError(f"cannot read hyperparameters from {path}: {error}") from error
    if isinstance(document, dict) and "format_version" in document:
        if (version := document["format_version"]) != HYPERPARAMETERS_VERSION:
            raise OptionError(
                f"{path} has format version {version}; this pagepith reads {HYPERPARAMETERS_VERSION}"
            )
        if document.get("algorithm") != algorithm:
            raise OptionError(f"{path} was tuned for {document.get('algorithm')}, not {algorithm}")
        document = document.get("hyperparameters")
    if not isinstance(document, dict):
        raise OptionError(f"{path} must hold a JSON object of hyperparameters")
    return document


def _find_tuned(args: Namespace) -> Path:
    name = best_hyperparameters_file(args.algorithm)
    folders = [
        Path(folder) for folder in (getattr(args, "models_dir", None), results_folder(), ".") if folder
    ]
    for folder in folders:
        if (folder / name).is_file():
            return folder / name
    raise OptionError(f"found no {name} in {', '.join(map(str, folders))}: run `pagepith tune` first")
