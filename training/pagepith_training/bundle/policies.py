"""A bundle's policy and, to cross-validate it, one for each fold."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from pagepith.arrays import Indexes
from pagepith.scoring.spec import Spec
from pagepith_training.data.examples import Example
from pagepith_training.data.folds import WHOLE
from pagepith_training.rl.pages import EpisodePage
from pagepith_training.rl.remembering import with_site_memory
from pagepith_training.rl.report import PolicyReport
from pagepith_training.rl.served import ONNX_FILE, WEIGHTS_FILE
from pagepith_training.rl.trainer import train_policy
from pagepith_training.settings import TrainingSettings


class Policies:
    def __init__(
        self, examples: list[Example], folds: Indexes, spec: Spec, settings: TrainingSettings, folder: Path
    ) -> None:
        self._examples, self._folds, self._spec = examples, folds, spec
        self._settings, self._folder = settings, folder
        self.pages: list[EpisodePage] = []
        self.reports: dict[int, PolicyReport] = {}

    def train(self, pages: list[EpisodePage], start_from: Path | None = None) -> None:
        """`pages` are the examples, scored out of fold."""
        self.pages = with_site_memory(pages, [example.source for example in self._examples], self._spec)
        folds = np.unique(self._folds).tolist() if self._settings.cross_validate else []
        for part in (WHOLE, *folds):
            candidates = zip(self.pages, self._examples, self._folds, strict=True)
            chosen = [
                page for page, example, fold in candidates if example.weight and example.trains(part, fold)
            ]
            settings = self._settings.policy
            settings = settings if part == WHOLE else replace(settings, mlflow_uri=None)
            self.reports[part] = train_policy(chosen, self.folder_of(part), settings, start_from)

    def folder_of(self, part: int) -> Path:
        return self._folder / f"policy{part}"

    def files(self, part: int) -> dict[str, bytes]:
        return {name: (self.folder_of(part) / name).read_bytes() for name in (ONNX_FILE, WEIGHTS_FILE)}

    def model_for(self, fold: int) -> bytes:
        return self.files(fold if fold in self.reports else WHOLE)[ONNX_FILE]
