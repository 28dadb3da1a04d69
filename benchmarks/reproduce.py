"""Train the default bundle again from its seed, and print its cross-validated figures."""

import os
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path

RUN = Path(__file__).parent.parent / ".cache" / "default-bundle"
NEVER_TRAINED_ON = ("multilingual", "products")
RECIPE = (
    "--from-scratch --cross-validate --lock-sites --weight news=2 --weight snippets=1.4 --seed 0"
    + "".join(f" --hold-out {corpus}" for corpus in NEVER_TRAINED_ON)
)


def add_fold_arguments(parser: ArgumentParser) -> None:
    """For the benchmarks that score pages out of fold."""
    parser.add_argument("--data-dir", type=Path, required=True)
    parser.add_argument(
        "--folds", type=Path, default=RUN / "folds", help="the bundles that `make bundle` wrote"
    )


def main() -> int:
    parser = ArgumentParser(
        description=__doc__, epilog="Other arguments, such as --resume, go to `pagepith train`."
    )
    parser.add_argument("--data-dir", required=True, help="the folder that holds the corpora")
    parser.add_argument("--ship", action="store_true", help="then put the bundle into the package")
    args, others = parser.parse_known_args()
    # Floating-point sums are reproducible only with the same number of threads.
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from pagepith.cli.main import main as pagepith
    from pagepith.scoring.bundle import DEFAULT_BUNDLE, MANIFEST, read_manifest

    (RUN / MANIFEST).unlink(missing_ok=True)
    status = pagepith(
        ["train", "--data-dir", args.data_dir, "--models-dir", str(RUN), *RECIPE.split(), *others]
    )
    if status == 0 and args.ship:
        for old in DEFAULT_BUNDLE.glob("*.onnx"):
            old.unlink()
        for name in (*read_manifest(RUN)["files"], MANIFEST):
            shutil.copy(RUN / name, DEFAULT_BUNDLE)
    return status


if __name__ == "__main__":
    sys.exit(main())
