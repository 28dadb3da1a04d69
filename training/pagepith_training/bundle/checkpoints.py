"""Finished models of a run, kept on disk so that a stopped run does not train them again."""

import json
import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from pagepith.errors import DataError
from pagepith_training.files import write_atomically

FORMAT_VERSION = 1
_RUN_FILE = "run.json"

log = logging.getLogger(__name__)


class Checkpoints:
    def __init__(self, folder: Path, identity: dict[str, object], resume: bool) -> None:
        """`identity` says what the models depend on. A run resumes only from its own checkpoints."""
        self.folder = folder
        self._models = folder / "models"
        run = json.loads(json.dumps({"format_version": FORMAT_VERSION, **identity}))
        if resume and (folder / _RUN_FILE).is_file():
            self._check(run)
        else:
            shutil.rmtree(self._models, ignore_errors=True)
        self._models.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / _RUN_FILE, json.dumps(run, indent=2).encode())

    def model(self, name: str, train: Callable[[], bytes]) -> bytes:
        path = self._models / f"{name}.onnx"
        if path.is_file():
            log.info("%s: resumed from its checkpoint", name)
        else:
            write_atomically(path, train())
        return path.read_bytes()

    def _check(self, run: dict[str, object]) -> None:
        try:
            earlier = dict(json.loads((self.folder / _RUN_FILE).read_bytes()))
        except (ValueError, TypeError) as error:
            raise DataError(f"cannot resume: {self.folder / _RUN_FILE} is damaged") from error
        if changed := [key.replace("_", " ") for key in run if earlier.get(key) != run[key]]:
            raise DataError(
                f"cannot resume from {self.folder}: that run had another {' and '.join(changed)}; "
                "leave out --resume to start again"
            )
