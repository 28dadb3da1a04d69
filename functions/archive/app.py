"""The long jobs: it splits WARC files, extracts their parts, and finds a site's pages among the results."""

from typing import Any

from functions.shared.batch import process_batch
from functions.shared.service import ServiceSettings
from functions.shared.telemetry import logger, metrics
from pagepith.cloud.aws.messages import Delivery
from pagepith.cloud.extraction.archives import Archives
from pagepith.cloud.extraction.results import Outcome
from pagepith.cloud.extraction.sweeps import Sweeps


class ArchiveSettings(ServiceSettings):
    archive_queue: str
    ingest_queue: str
    max_attempts: int
    part_pages: int


settings = ArchiveSettings.from_environment()
archives = Archives(settings.service(), settings.archive_queue, settings.part_pages)
sweeps = Sweeps(archives.service.results, settings.archive_queue, settings.ingest_queue)


def step(delivery: Delivery) -> Outcome:
    pointer = delivery.pointer
    return sweeps(pointer, pointer.sweep) if pointer.sweep else archives(delivery)


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    archives.service.corrections.look_again()
    return process_batch(event, step, settings.max_attempts)
