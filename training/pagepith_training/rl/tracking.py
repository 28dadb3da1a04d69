"""Recording a run in MLflow, which is imported only when asked for."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from pagepith.errors import OptionError

EXPERIMENT = "pagepith"


def import_mlflow() -> ModuleType:
    # MLflow reports its use to its makers unless it is told not to before the import.
    os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
    return import_module("mlflow")


class Tracker:
    """Records nothing."""

    def metrics(self, values: Mapping[str, float], episodes: int) -> None:
        pass

    def file(self, path: Path) -> None:
        pass


class MlflowTracker(Tracker):
    def __init__(self, location: str, parameters: Mapping[str, Any]) -> None:
        mlflow = import_mlflow()
        if "://" not in location:
            location = Path(location).resolve().as_uri()
            os.environ.setdefault("MLFLOW_ALLOW_FILE_STORE", "true")
        try:
            self.client = mlflow.MlflowClient(location)
            known = self.client.get_experiment_by_name(EXPERIMENT)
            experiment = known.experiment_id if known else self.client.create_experiment(EXPERIMENT)
            self.run = self.client.create_run(experiment).info.run_id
        except mlflow.MlflowException as error:
            raise OptionError(f"cannot start a run in MLflow: {error}") from error
        for name, value in parameters.items():
            self.client.log_param(self.run, name, value)

    def metrics(self, values: Mapping[str, float], episodes: int) -> None:
        for name, value in values.items():
            self.client.log_metric(self.run, name, value, step=episodes)

    def file(self, path: Path) -> None:
        self.client.log_artifact(self.run, str(path))


@contextmanager
def tracked(location: str | None, parameters: Mapping[str, Any]) -> Iterator[Tracker]:
    """`location` is a folder or a tracking URI."""
    if location is None:
        yield Tracker()
        return
    tracker = MlflowTracker(location, parameters)
    status = "FAILED"
    try:
        yield tracker
        status = "FINISHED"
    finally:
        tracker.client.set_terminated(tracker.run, status)
