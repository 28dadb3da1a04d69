"""Splits WARC files and extracts their parts."""

from typing import Any

from functions.shared.batch import process_batch
from functions.shared.service import ServiceSettings
from functions.shared.telemetry import logger, metrics
from pagepith.cloud.extraction.archives import Archives


class ArchiveSettings(ServiceSettings):
    archive_queue: str
    max_attempts: int
    part_pages: int


settings = ArchiveSettings.from_environment()
archives = Archives(settings.service(), settings.archive_queue, settings.part_pages)


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    return process_batch(event, archives, settings.max_attempts)
