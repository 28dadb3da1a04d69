"""What runs in the training container: SageMaker's contract around the training pipeline."""

import gc
import logging
import signal
import sys
import traceback
from pathlib import Path

from pagepith.errors import PagepithError

STOPPED = 128 + signal.SIGTERM
FAILURE_CHARACTERS = 1024


def main(root: Path) -> int:
    # The container's first process ignores a signal that it has no handler for.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(STOPPED))
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # With Python's default, collecting garbage is a quarter of the time that torch takes to load.
    gc.set_threshold(50_000)
    try:
        # Imported here, so that a broken environment is reported like any other failure.
        from pagepith_training.sagemaker.hyperparameters import read_hyperparameters

        given = read_hyperparameters(root)
        from pagepith_training.sagemaker.tasks import run_task

        return 0 if run_task(root, given) else STOPPED
    except Exception as error:
        traceback.print_exc()
        reason = str(error) if isinstance(error, PagepithError) else f"{type(error).__name__}: {error}"
        (root / "output" / "failure").write_text(reason[:FAILURE_CHARACTERS], encoding="utf-8")
        return 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
