"""One run of a training job as a subprocess, on a folder shaped like SageMaker's /opt/ml."""

import io
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any

from pagepith.cloud.aws.buckets import Bucket, split_address
from pagepith.cloud.retraining.training_job import ML_ROOT, NEEDS_GPU
from pagepith_build.extensions import work_folder


class Container:
    def __init__(self, job: dict[str, Any], root: Path, log: Path) -> None:
        """Configured from the job's request alone. `root` is a new folder, like a new spot instance's."""
        self._job, self._root, self.log = job, root, log
        self.checkpoints = Path(self._localised(job["CheckpointConfig"]["LocalPath"]))
        for folder in (root / "input" / "config", root / "model", root / "output", self.checkpoints):
            folder.mkdir(parents=True)
        (root / "input" / "config" / "hyperparameters.json").write_text(json.dumps(job["HyperParameters"]))
        for channel in job["InputDataConfig"]:
            _download(
                channel["DataSource"]["S3DataSource"]["S3Uri"],
                root / "input" / "data" / channel["ChannelName"],
            )
        _download(job["CheckpointConfig"]["S3Uri"] + "/", self.checkpoints)
        command = [self._localised(word) for word in job["AlgorithmSpecification"]["ContainerEntrypoint"]]
        # This environment stands in for the image, so the job's `pip install` must find nothing to do.
        image = {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PIP_NO_INDEX": "1",
            "PIP_NO_DEPS": "1",  # Following the installed packages' own requirements takes seconds.
            # Source that this checkout has compiled already is not compiled again.
            "PAGEPITH_BUILD_DIR": str(work_folder()),
        }
        no_gpu = {NEEDS_GPU: ""}  # This machine stands in for any type of instance.
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                command,
                cwd=root,
                env={**os.environ, **image, **job["Environment"], **no_gpu},
                stdout=output,
                stderr=output,
            )

    def finish(self) -> str | None:
        """Wait, and upload what SageMaker would. Returns the reason for a failure."""
        status = self.process.wait()
        bucket, prefix = split_address(self._job["CheckpointConfig"]["S3Uri"])
        for path in filter(Path.is_file, self.checkpoints.rglob("*")):
            Bucket(bucket).put(f"{prefix}/{path.relative_to(self.checkpoints)}", path.read_bytes())
        if status:
            failure = self._root / "output" / "failure"
            return failure.read_text() if failure.exists() else f"exit status {status}"
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            for path in (self._root / "model").iterdir():
                archive.add(path, path.name)
        bucket, key = split_address(self._job["ModelArtifacts"]["S3ModelArtifacts"])
        Bucket(bucket).put(key, packed.getvalue())
        return None

    def _localised(self, text: str) -> str:
        return text.replace(ML_ROOT, str(self._root))


def _download(address: str, folder: Path) -> None:
    name, prefix = split_address(address)
    parent = prefix[: prefix.rfind("/") + 1]
    for item in Bucket(name).objects(prefix):
        Bucket(name).download(item["Key"], folder / item["Key"].removeprefix(parent))
