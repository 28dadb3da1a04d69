"""Train the default bundle again from recipe.toml, and print its cross-validated figures."""

import shutil
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path

from pagepith.evaluation.corpus import read_corpus
from pagepith.scoring.bundle import DEFAULT_BUNDLE, MANIFEST, read_manifest
from pagepith_training.recipe import RECIPE
from pagepith_training.settings import PolicySettings, TrainingSettings

RUN = Path(__file__).parent.parent / ".cache" / "default-bundle"


def add_fold_arguments(parser: ArgumentParser) -> None:
    """For the benchmarks that score pages out of fold."""
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument(
        "--folds", type=Path, default=RUN / "folds", help="the bundles that `make bundle` wrote"
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True, help="the folder that holds the corpora")
    parser.add_argument("--resume", action="store_true", help="carry on after an interrupt")
    parser.add_argument("--ship", action="store_true", help="then put the bundle into the package")
    args = parser.parse_args()
    from pagepith_training.bundle.run import train_bundle

    data = RECIPE.data
    pages = [
        replace(page, weight=weight)
        for corpus, weight in data.weights.items()
        for page in read_corpus(args.data_dir / corpus)
    ]
    settings = TrainingSettings(
        policy=PolicySettings(seed=data.seed, resume=args.resume),
        hold_out=data.hold_out,
        cross_validate=True,
        lock_sites=data.lock_sites,
    )
    (RUN / MANIFEST).unlink(missing_ok=True)
    print(train_bundle(pages, RUN, settings).summary)
    if args.ship:
        for old in DEFAULT_BUNDLE.glob("*.onnx"):
            old.unlink()
        for name in (*read_manifest(RUN)["files"], MANIFEST):
            shutil.copy(RUN / name, DEFAULT_BUNDLE)


if __name__ == "__main__":
    main()
