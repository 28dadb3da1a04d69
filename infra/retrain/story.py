"""The steps of the retraining scenario. Each checks its own outcome."""

import json
import tarfile
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

from infra.local.container import Container
from infra.local.stack import LocalStack
from infra.local.training_service import TrainingService
from infra.retrain.scenario import StoryPage, write_corpus
from pagepith.cli.main import main as pagepith_command
from pagepith.cloud.aws.buckets import split_address
from pagepith.cloud.aws.messages import Pointer
from pagepith.errors import PagepithError


class StepFailedError(PagepithError):
    pass


class Story:
    def __init__(self, local: LocalStack, pages: list[StoryPage], scratch: Path) -> None:
        self._local, self._scratch = local, scratch
        self._gate_pages, self._pages = pages[: len(pages) // 3], pages[len(pages) // 3 :]
        self._sagemaker = TrainingService(local)
        self._started = time.monotonic()
        self._week = self._containers = 0

    def play(self) -> None:
        first = self._first_deployment()
        better = self._learn_from_corrections()
        self._refuse_scrambled_labels(better)
        self._command("models", "rollback")
        self._expect_serving(first, "the rollback takes effect")

    def _first_deployment(self) -> str:
        self._expect_launch("not_set_up", "with no data, the schedule starts nothing")
        gate = write_corpus(self._gate_pages, StoryPage.right, self._scratch / "gate")
        self._command("data", "push", str(gate), "--holdout", "1")
        self._command(
            "data", "push", str(write_corpus(self._pages, StoryPage.cut_short, self._scratch / "base"))
        )
        self._command("sagemaker", "push-code")
        job = self._expect_launch(
            "started", "the schedule starts a job on a corpus whose labels are cut short"
        )
        self._expect_launch("already_started", "the same event again starts no second job", weeks_later=0)
        self._expect_launch("job_running", "nor does the next one while that job runs")
        version = self._complete(job, "refused", "the gate prefers the shipped model")["candidate"][
            "model_version"
        ]
        self._expect_launch("no_new_data", "with no new data, the schedule starts nothing")
        self._command("models", "publish", str(self._unpack(job) / "bundle"))
        self._command("models", "promote", version)
        self._expect_serving(version, "promoted by hand, that poor model is the one to beat")
        return version

    def _learn_from_corrections(self) -> str:
        self._correct(StoryPage.right)
        job = self._expect_launch(
            "started", f"after {len(self._pages)} corrections, the schedule starts a job"
        )
        container = self._run(job)
        while container.process.poll() is None and not any(container.checkpoints.rglob("network-*.onnx")):
            time.sleep(0.05)
        container.process.terminate()
        self._check(
            container.finish() == "exit status 143", "SIGTERM stops it, with no failure file", container.log
        )
        report = self._complete(job, "promoted", "it finishes on a new container, and the gate promotes it")
        resumed = self._log(self._containers).read_text().count("resumed from its checkpoint")
        self._check(resumed > 0, f"that run took {resumed} models from the first one's checkpoints")
        left = {path.name for path in self._unpack(job).iterdir()}
        self._check(
            left >= {"bundle", "report.json", "plots", "site-profiles"},
            f"the job left {', '.join(sorted(left))}",
        )
        self._expect_serving(report["candidate"]["model_version"], "the warm function's next result names it")
        return str(report["candidate"]["model_version"])

    def _refuse_scrambled_labels(self, serving: str) -> None:
        self._correct(StoryPage.scrambled)
        job = self._expect_launch("started", "after the labels are scrambled, the schedule starts a job")
        self._complete(job, "refused", "the gate refuses its model")
        alarms = (self._local.logs / "PromoteFunction.log").read_text().count('"RetrainingProblems":[1.0]')
        self._check(alarms == 2, "each of the two refusals set the metric that raises the alarm")
        self._expect_serving(serving, "the good model stays in service")

    def _correct(self, label: Callable[[StoryPage], str]) -> None:
        for page in self._pages:
            source = page.source
            body = {"html": page.html, "url": source.url, "text": label(page), "page_type": source.page_type}
            urlopen(
                Request(f"{self._local.api_url}/corrections", json.dumps(body).encode()), timeout=60
            ).close()

    def _run(self, job: str) -> Container:
        self._containers += 1
        root = self._scratch / f"container-{self._containers}"
        return Container(self._sagemaker.jobs[job], root, self._log(self._containers))

    def _log(self, container: int) -> Path:
        return self._local.logs / f"container-{container}.log"

    def _complete(self, job: str, verdict: str, claim: str) -> dict[str, Any]:
        container = self._run(job)
        failure = container.finish()
        report = self._sagemaker.end(job, "Failed" if failure else "Completed", failure) or {}
        if compared := report.get("candidate"):
            claim += f" (F1 {compared['f1']:.3f} against {report['current']['f1']:.3f})"
        self._check(
            report.get("verdict") == verdict and compared is not None, claim, f"{report}; {container.log}"
        )
        return report

    def _unpack(self, job: str) -> Path:
        _, key = split_address(self._sagemaker.jobs[job]["ModelArtifacts"]["S3ModelArtifacts"])
        self._local.stack.bucket("Training").download(key, self._scratch / "model.tar.gz")
        with tarfile.open(self._scratch / "model.tar.gz") as archive:
            archive.extractall(self._scratch / job, filter="data")
        return self._scratch / job

    def _expect_launch(self, outcome: str, claim: str, weeks_later: int = 1) -> str:
        self._week += weeks_later
        moment = datetime(2030, 1, 6, 3) + timedelta(weeks=self._week)
        launched = self._sagemaker.fire_schedule(f"{moment.isoformat()}Z")
        self._check(launched["outcome"] == outcome, claim, launched)
        return launched["detail"]

    def _expect_serving(self, version: str, claim: str) -> None:
        """One worker serves every page of the scenario, so after the first it is warm."""
        pages = self._local.stack.bucket("Pages")
        pages.put("page.html", self._pages[0].html.encode())
        while self._local.pollers()["IngestQueue"].poll():
            pass
        record = self._local.results.read(Pointer(bucket=pages.name, key="page.html"))
        served = record and record.result and record.result.model_version
        self._check(served == version, f"{claim}: {version}", served)

    def _command(self, *arguments: str) -> None:
        print(f"{'':10}$ pagepith {' '.join(arguments).replace(f'{self._scratch}/', '')}", flush=True)
        if pagepith_command(arguments):
            raise StepFailedError(f"`pagepith {arguments[0]}` failed")

    def _check(self, holds: bool, claim: str, evidence: object = None) -> None:
        if not holds:
            raise StepFailedError(f"not so: {claim}\n{evidence or ''}")
        print(f"{time.monotonic() - self._started:4.0f} s ok {claim}", flush=True)
