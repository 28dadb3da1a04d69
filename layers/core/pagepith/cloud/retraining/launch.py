"""What the schedule does: start a training job if there is a reason to."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from botocore.exceptions import ClientError

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import client, error_code
from pagepith.cloud.retraining.training_job import FINGERPRINT, JobSettings, find_inputs, job_request
from pagepith.errors import DataError

_RUNNING = {"InProgress", "Stopping"}


@dataclass(frozen=True)
class Launch:
    outcome: Literal["started", "already_started", "job_running", "no_new_data", "not_set_up"]
    detail: str


def launch(settings: JobSettings, scheduled: datetime) -> Launch:
    name = settings.job_name("train", scheduled)
    statuses = training_jobs(settings)
    if name in statuses:
        return Launch("already_started", name)
    if running := running_job(statuses):
        return Launch("job_running", running)
    try:
        inputs = find_inputs(Bucket(settings.bucket))
    except DataError as error:
        return Launch("not_set_up", str(error))
    # A failed job does not count, so its data is tried again next time.
    last = max((job for job, status in statuses.items() if status == "Completed"), default=None)
    if last:
        used = client("sagemaker").describe_training_job(TrainingJobName=last).get("HyperParameters", {})
        if used.get(FINGERPRINT) == inputs.fingerprint:
            return Launch("no_new_data", last)
    try:
        client("sagemaker").create_training_job(**job_request(settings, "train", scheduled, inputs))
    except ClientError as error:
        if error_code(error) == "ResourceInUse":
            return Launch("already_started", name)
        raise
    return Launch("started", name)


def training_jobs(settings: JobSettings) -> dict[str, str]:
    """The status of each of this stack's training jobs, by name. Names sort by time."""
    start = settings.name_start("train")
    pages = client("sagemaker").get_paginator("list_training_jobs").paginate(NameContains=start)
    jobs = (job for page in pages for job in page["TrainingJobSummaries"])
    return {
        job["TrainingJobName"]: job["TrainingJobStatus"]
        for job in jobs
        if job["TrainingJobName"].startswith(start)
    }


def running_job(statuses: dict[str, str]) -> str | None:
    return next((job for job, status in statuses.items() if status in _RUNNING), None)
