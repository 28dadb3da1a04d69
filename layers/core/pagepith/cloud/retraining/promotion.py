"""What happens when a training job ends: the gate, a report, and perhaps a new model in service."""

import tarfile
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import AwareDatetime, Field

from pagepith import Extractor
from pagepith.cloud.aws.buckets import Bucket, split_address
from pagepith.cloud.aws.clients import client
from pagepith.cloud.documents import Document, now
from pagepith.cloud.model_loading import load_extractor, load_release
from pagepith.cloud.model_store import Current, ModelStore
from pagepith.cloud.retraining.gate import Gate, Measurement, measure
from pagepith.cloud.training_data import TrainingData
from pagepith.errors import BundleError, DataError
from pagepith.scoring.provenance import trained_on

BUNDLE_FOLDER = "bundle"


class GateReport(Document):
    job: str
    verdict: Literal["promoted", "unchanged", "refused", "job_failed"]
    reasons: list[str] = Field(default_factory=list)
    candidate: Measurement | None = None
    current: Measurement | None = None
    decided_at: AwareDatetime = Field(default_factory=now)


def report_key(job: str) -> str:
    return f"reports/{job}.json"


@dataclass(frozen=True)
class Promotion:
    training: TrainingData
    models: ModelStore
    gate: Gate

    def __call__(self, job_name: str) -> GateReport | None:
        """None if there is nothing to decide. A repeated event must not undo a rollback made since."""
        if self.training.bucket.head(report_key(job_name)):
            return None
        job = client("sagemaker").describe_training_job(TrainingJobName=job_name)
        status = job["TrainingJobStatus"]
        if status in ("Failed", "Stopped"):
            reason = job.get("FailureReason") or job.get("SecondaryStatus") or status
            report = GateReport(job=job_name, verdict="job_failed", reasons=[reason])
        elif status == "Completed":
            report = self._judge(job)
        else:
            return None
        self.training.bucket.put(report_key(job_name), report.to_bytes(), ContentType="application/json")
        return report

    def _judge(self, job: dict[str, Any]) -> GateReport:
        report = GateReport(job=job["TrainingJobName"], verdict="refused")
        current, etag = self.models.current()
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            try:
                bundle = _unpack(job["ModelArtifacts"]["S3ModelArtifacts"], scratch / "job")
                candidate, serving = load_extractor(bundle), self._serving(current)
                if candidate.model_version == serving.model_version:
                    return report.model_copy(update={"verdict": "unchanged"})
                pages = self.training.download_holdout(scratch / "holdout")
                if seen := sum(trained_on(bundle, {page.site for page in pages})):
                    raise DataError(f"it was trained on {seen} of the gate's sites")
                report.candidate, report.current = measure([candidate, serving], pages)
                report.reasons = self.gate.objections(report.candidate, report.current)
                if not report.reasons:
                    # If another model went into service meanwhile, this fails and the event is judged again.
                    self.models.promote(
                        self.models.publish(bundle), f"passed the gate: {report.job}", current, etag
                    )
                    report.verdict = "promoted"
            except (BundleError, DataError) as error:
                report.reasons = [str(error)]
        return report

    def _serving(self, current: Current | None) -> Extractor:
        if current is None or current.release is None:
            return Extractor()
        try:
            return load_release(self.models, current.release)
        except BundleError as error:
            raise BundleError(
                f"the bundle in service cannot be compared with; roll it back: {error}"
            ) from error


def _unpack(address: str, folder: Path) -> Path:
    bucket, key = split_address(address)
    found = Bucket(bucket).open(key)
    if found is None:
        raise BundleError(f"the job left nothing at {address}")
    try:
        with tarfile.open(fileobj=found["Body"], mode="r|gz") as archive:
            for member in archive:
                if member.isfile() and Path(member.name).parent == Path(BUNDLE_FOLDER):
                    archive.extract(member, folder, filter="data")
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise BundleError(f"{address} cannot be unpacked: {error}") from error
    return folder / BUNDLE_FOLDER
