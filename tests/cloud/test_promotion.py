import io
import json
import tarfile

import pytest

from pagepith import Extractor, Options
from pagepith.cli.main import main
from pagepith.cloud.aws.buckets import split_address
from pagepith.cloud.errors import ConflictError
from pagepith.cloud.model_store import ModelStore
from pagepith.cloud.retraining.gate import Gate, Measurement, measure
from pagepith.cloud.training_data import TrainingData
from pagepith.scoring.provenance import site_digest
from tests.cloud.harness import bundle_named, writes
from tests.cloud.retraining import ready_to_train
from tests.realistic.expectations import PAGES

CURRENT = Measurement(
    model_version="a", pages=9, f1=0.8, f1_by_type={"article": 0.9, "forum": 0.7}, cpu_ms=10, whole=0.8
)


@pytest.mark.parametrize(
    ("change", "objection"),
    [
        ({}, None),
        ({"f1": 0.81, "f1_by_type": {"article": 0.95, "forum": 0.685}, "cpu_ms": 14.9}, None),
        ({"f1": 0.7999}, "F1 falls"),
        ({"f1": 0.85, "f1_by_type": {"article": 0.99, "forum": 0.675}}, "forum"),
        ({"cpu_ms": 15.1}, "CPU time"),
        ({"f1": 0.85, "whole": 0.79}, "lose no part"),
    ],
)
def test_the_gates_rules(change, objection):
    found = Gate(max_type_drop=0.02, max_latency_ratio=1.5).objections(
        CURRENT.model_copy(update=change), CURRENT
    )
    assert [objection in text for text in found] == ([True] if objection else [])


def test_each_model_gets_its_own_score():
    pages = [page for page in PAGES if page.name == "documentation-help-centre"]
    right, wrong = measure([Extractor(), Extractor(options=Options(exclude="body"))], pages)
    assert (right.f1_by_type["documentation"], right.whole, right.right) == (pytest.approx(1, abs=0.1), 1, 1)
    assert (wrong.f1, wrong.pages) == (0, 1)


def test_a_bundle_that_loses_more_parts_is_refused_whatever_its_f1():
    current, candidate = measure([Extractor(), Extractor(options=Options(recall=0.1))], PAGES)
    flattered = candidate.model_copy(update={"f1": 1, "f1_by_type": current.f1_by_type})
    (objection,) = Gate(max_type_drop=0.02, max_latency_ratio=1000).objections(flattered, current)
    assert objection.startswith("pages that lose no part fall from")


class Job:
    def __init__(self, aws, folder):
        # Two pages are too few to time.
        aws.local.environment["MAX_LATENCY_RATIO"] = "1000"
        self.service, self.training = ready_to_train(aws, folder), aws.stack.bucket("Training")
        self.name = self.service.fire_schedule("2030-01-06T03:00:00Z")["detail"]
        self.store = ModelStore(aws.stack.bucket("Models"))
        self.output = split_address(self.service.jobs[self.name]["ModelArtifacts"]["S3ModelArtifacts"])[1]

    def leave(self, bundle):
        packed = io.BytesIO()
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            archive.add(bundle, "bundle")
        self.training.put(self.output, packed.getvalue())

    def end(self, status="Completed", reason=None):
        self.service.end(self.name, status, reason)
        return json.loads(self.training.read(f"reports/{self.name}.json")[0])

    @property
    def serving(self):
        current = self.store.current()[0]
        return current and current.release and current.release.model_version


@pytest.fixture
def job(aws, tmp_path):
    return Job(aws, tmp_path)


def test_a_candidate_as_good_is_promoted_once(job, tmp_path, capsys):
    job.leave(bundle_named(tmp_path, "candidate"))
    report = job.end()
    assert (report["verdict"], report["candidate"]["pages"], job.serving) == ("promoted", 2, "candidate")
    assert '"RetrainingProblems":[0.0]' in capsys.readouterr().out
    main(["models", "rollback"])
    assert (job.end(), job.serving) == (report, None)


def test_a_candidate_that_was_trained_on_the_gates_sites_is_refused(job, tmp_path):
    bundle = bundle_named(tmp_path, "candidate")
    manifest = json.loads((bundle / "manifest.json").read_text())
    manifest["site_digests"] = site_digest(TrainingData(job.training).holdout().sites[0])
    (bundle / "manifest.json").write_text(json.dumps(manifest))
    job.leave(bundle)
    assert (job.end()["reasons"], job.serving) == (["it was trained on 1 of the gate's sites"], None)


def test_an_objection_publishes_nothing(aws, job, tmp_path, capsys):
    aws.local.environment["MAX_LATENCY_RATIO"] = "0"
    job.leave(bundle_named(tmp_path, "candidate"))
    assert (job.end()["verdict"], job.serving, job.store.versions()) == ("refused", None, {})
    assert '"RetrainingProblems":[1.0]' in capsys.readouterr().out


@pytest.mark.parametrize("damage", ["file", "archive", "absent"])
def test_a_damaged_candidate_is_refused(job, tmp_path, damage):
    bundle = bundle_named(tmp_path, "candidate")
    (bundle / "quality.onnx").write_bytes(b"damaged")
    if damage == "file":
        job.leave(bundle)
    elif damage == "archive":
        job.training.put(job.output, b"not an archive")
    report = job.end()
    assert (report["verdict"], len(report["reasons"]), job.serving) == ("refused", 1, None)


@pytest.mark.parametrize(("status", "reason"), [("Failed", "too little data"), ("Stopped", None)])
def test_a_failed_job_leaves_a_report_and_raises_the_alarm(job, capsys, status, reason):
    report = job.end(status, reason)
    assert (report["verdict"], report["reasons"]) == ("job_failed", [reason or status])
    assert '"RetrainingProblems":[1.0]' in capsys.readouterr().out


def test_a_model_promoted_meanwhile_is_not_replaced_unjudged(aws, job, tmp_path):
    job.leave(bundle_named(tmp_path, "candidate"))
    other = job.store.publish(bundle_named(tmp_path, "other"))
    aws.once_before(writes("current.json"), lambda: job.store.promote(other, "by hand", None, None))
    with pytest.raises(ConflictError):
        job.end()
    assert job.serving == "other"
    assert job.end()["current"]["model_version"] == "other"
