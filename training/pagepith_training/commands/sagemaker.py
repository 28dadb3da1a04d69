"""`pagepith sagemaker`: start the stack's training job by hand, or give it new training code."""

from __future__ import annotations

import os
import time
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from pagepith.cli.stack_option import add_stack_option, open_stack
from pagepith.errors import OptionError

if TYPE_CHECKING:
    from pagepith.cloud.aws.stack import Stack

POLL_SECONDS = 15
_ENDED = ("Completed", "Failed", "Stopped")


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    for name, action, summary in [
        ("submit", _submit, "start the job that the schedule starts, and follow its status"),
        ("push-code", _push_code, "upload this installation's training code for all later jobs"),
    ]:
        command = actions.add_parser(name, help=summary, description=summary)
        command.set_defaults(action=action)
        add_stack_option(command)
    submit = actions.choices["submit"]
    submit.add_argument("--tune", action="store_true", help="search for the policy's hyperparameters instead")
    submit.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a hyperparameter; may be repeated"
    )
    submit.add_argument("--instance-type", help="default: the stack's")
    submit.add_argument("--on-demand", action="store_true", help="do not use spot capacity")
    submit.add_argument("--no-wait", action="store_true", help="return as soon as the job is created")


def run(args: Namespace) -> int:
    with open_stack(args, "use SageMaker") as stack:
        return int(args.action(stack, args))


def _push_code(stack: Stack, args: Namespace) -> int:
    from pagepith.cloud.retraining.training_job import SOURCE_KEY
    from pagepith_training.sagemaker.source import source_archive

    bucket = stack.bucket("Training")
    bucket.put(SOURCE_KEY, source_archive())
    print(f"uploaded {bucket.address(SOURCE_KEY)}")
    return 0


def _submit(stack: Stack, args: Namespace) -> int:
    from pagepith.cloud.documents import now
    from pagepith.cloud.errors import CloudError
    from pagepith.cloud.retraining.launch import running_job, training_jobs
    from pagepith.cloud.retraining.promotion import report_key
    from pagepith.cloud.retraining.training_job import JobSettings, find_inputs, job_request
    from pagepith_training.sagemaker.hyperparameters import parse_hyperparameters

    if not all("=" in pair for pair in args.set):
        raise OptionError("--set takes NAME=VALUE")
    settings = JobSettings.load(stack["TrainingJobSettings"])
    settings.hyperparameters |= dict(pair.split("=", 1) for pair in args.set)
    settings.instance_type = args.instance_type or settings.instance_type
    settings.spot = not args.on_demand
    parse_hyperparameters(settings.hyperparameters)
    if not args.tune and (running := running_job(training_jobs(settings))):
        raise CloudError(f"{running} is still running")

    bucket = stack.bucket("Training")
    job = _create(job_request(settings, "tune" if args.tune else "train", now(), find_inputs(bucket)))
    print(f"started {job.training_job_name}; it carries on if you stop this command", flush=True)
    if args.no_wait:
        return 0
    _follow(job)
    if job.training_job_status != "Completed":
        raise CloudError(
            f"the job ended as {job.training_job_status}: {job.failure_reason or job.secondary_status}"
        )
    print(f"its output is {job.model_artifacts.s3_model_artifacts}")
    if not args.tune:
        print(f"the gate's verdict will be in {bucket.address(report_key(job.training_job_name))}")
    return 0


def _create(request: dict[str, Any]) -> Any:
    """The SDK's TrainingJob takes a request as it is, where ModelTrainer would rename and rewrite it."""
    os.environ.setdefault("LOG_LEVEL", "WARNING")
    from sagemaker.core.resources import TrainingJob
    from sagemaker.core.utils.code_injection.codec import transform

    return TrainingJob.create(**transform(request, "CreateTrainingJobRequest"))


def _follow(job: Any) -> None:
    shown = None
    while True:
        if (status := f"{job.training_job_status}: {job.secondary_status}") != shown:
            print(shown := status, flush=True)
        if job.training_job_status in _ENDED:
            return
        time.sleep(POLL_SECONDS)
        job.refresh()
