"""Starts a training job when the schedule fires."""

from dataclasses import asdict
from datetime import datetime
from typing import Any

from functions.shared.settings import Settings
from functions.shared.telemetry import logger
from pagepith.cloud.retraining.launch import launch
from pagepith.cloud.retraining.training_job import JobSettings


class LaunchSettings(Settings):
    job_settings: str


settings = LaunchSettings.from_environment()


@logger.inject_lambda_context
def handler(event: dict[str, Any], context: Any) -> dict[str, str]:
    scheduled = datetime.fromisoformat(event["scheduled_time"])
    launched = asdict(launch(JobSettings.load(settings.job_settings), scheduled))
    logger.info("schedule fired", extra=launched)
    return launched
