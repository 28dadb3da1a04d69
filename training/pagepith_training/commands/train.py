"""`pagepith train`: fine-tune a bundle, or train one from scratch."""

import math
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from pagepith.errors import OptionError
from pagepith.evaluation.corpus import read_corpora
from pagepith.scoring.bundle import DEFAULT_BUNDLE
from pagepith_training.recipe import RECIPE
from pagepith_training.rl.arguments import add_policy_arguments, data_folders, policy_settings
from pagepith_training.settings import QUICK, TrainingSettings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--data-dir",
        type=Path,
        action="append",
        metavar="DIR",
        help="a folder of pages, labelled or not, or a folder of such folders; may be repeated",
    )
    parser.add_argument(
        "--models-dir",
        type=Path,
        default=Path("models"),
        metavar="DIR",
        help="the bundle goes here (default: models)",
    )
    start = parser.add_mutually_exclusive_group()
    start.add_argument(
        "--model",
        type=Path,
        default=DEFAULT_BUNDLE,
        metavar="DIR",
        help="fine-tune this (default: the shipped bundle)",
    )
    start.add_argument(
        "--from-scratch", action="store_true", help="train every model anew, on labelled pages"
    )
    parser.add_argument(
        "--hold-out",
        action="append",
        default=[],
        metavar="NAME",
        help="score the folder of this name, but never train on it",
    )
    parser.add_argument(
        "--weight",
        type=_weight,
        action="append",
        default=[],
        metavar="NAME=W",
        help="count that folder's pages W times",
    )
    parser.add_argument(
        "--cross-validate",
        action="store_true",
        help="with --from-scratch: also write and score each fold's bundle",
    )
    parser.add_argument(
        "--lock-sites",
        action="store_true",
        help="with --from-scratch: keep a fixed fifth of the sites out of the folds and their scores",
    )
    parser.add_argument("--quick", action="store_true", help="small models and two folds, to try things out")
    add_policy_arguments(parser)


def run(args: Namespace) -> int:
    for flag, given in (("--cross-validate", args.cross_validate), ("--lock-sites", args.lock_sites)):
        if given and not args.from_scratch:
            raise OptionError(f"{flag} goes with --from-scratch")
    settings = TrainingSettings(
        policy=policy_settings(args),
        effort=QUICK if args.quick else RECIPE.effort,
        start_from=None if args.from_scratch else args.model,
        hold_out=tuple(args.hold_out),
        cross_validate=args.cross_validate,
        lock_sites=args.lock_sites,
    )
    pages = read_corpora(data_folders(args))
    weights = dict(args.weight)
    corpora = {page.corpus for page in pages}
    if unknown := {*weights, *args.hold_out} - corpora:
        raise OptionError(f"there is no folder named {min(unknown)}; there are {', '.join(sorted(corpora))}")
    from pagepith_training.bundle.run import train_bundle

    pages = [replace(page, weight=weights.get(page.corpus, 1.0)) for page in pages]
    print(train_bundle(pages, args.models_dir, settings).summary)
    return 0


def _weight(argument: str) -> tuple[str, float]:
    name, _, number = argument.rpartition("=")
    try:
        weight = float(number)
    except ValueError:
        weight = math.nan
    if not name or not 0 < weight < math.inf:
        raise ArgumentTypeError(f"{argument!r} is not a folder's name and a positive number, as in news=3")
    return name, weight
