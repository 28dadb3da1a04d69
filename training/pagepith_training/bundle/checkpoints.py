"""Finished models of a run, kept on disk so that a stopped run does not train them again."""

import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pagepith.errors import DataError
from pagepith.files import write_atomically

FORMAT_VERSION = 2
_FIRST_NEEDS = {"format_version": 1, "feature_version": 1}
_RUN_FILE = "run.json"

log = logging.getLogger(__name__)


class Checkpoints:
    def __init__(
        self, folder: Path, identity: dict[str, object], needs: dict[str, Any], resume: bool
    ) -> None:
        """`identity` says what the models depend on. A run resumes only from its own checkpoints."""
        self.folder = folder
        self.needs = needs
        """What the models need of the code that serves them. A resumed run keeps what it began with."""
        self._models = folder / "models"
        if resume and (folder / _RUN_FILE).is_file():
            self.needs = self._earlier_run(json.loads(json.dumps(identity))).get("needs", _FIRST_NEEDS)
        else:
            shutil.rmtree(self._models, ignore_errors=True)
        self._models.mkdir(parents=True, exist_ok=True)
        run = {"format_version": FORMAT_VERSION, **identity, "needs": self.needs}
        write_atomically(folder / _RUN_FILE, json.dumps(run, indent=2).encode())

    def model(self, name: str, train: Callable[[], bytes]) -> bytes:
        path = self._models / f"{name}.onnx"
        if path.is_file():
            log.info("%s: resumed from its checkpoint", name)
        else:
            write_atomically(path, train())
        return path.read_bytes()

    def _earlier_run(self, run: dict[str, object]) -> dict[str, Any]:
        try:
            earlier = dict(json.loads((self.folder / _RUN_FILE).read_bytes()))
        except (ValueError, TypeError) as error:
            raise DataError(f"cannot resume: {self.folder / _RUN_FILE} is damaged") from error
        if (version := earlier.get("format_version")) not in range(1, FORMAT_VERSION + 1):
            raise DataError(f"cannot resume: {self.folder / _RUN_FILE} has the unknown version {version!r}")
        if changed := [key.replace("_", " ") for key in run if earlier.get(key) != run[key]]:
            raise DataError(
                f"cannot resume from {self.folder}: that run had another {' and '.join(changed)}; "
                "leave out --resume to start again"
            )
        return earlier
