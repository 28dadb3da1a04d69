"""Splits WARC files, extracts their parts, and finds a site's pages among the results."""

from typing import Any

from functions.shared.batch import process_batch
from functions.shared.service import QueueSettings
from functions.shared.telemetry import count, logger, metrics
from pagepith.cloud.aws.messages import Delivery
from pagepith.cloud.extraction.archives import Archives
from pagepith.cloud.extraction.records import ArchiveLine
from pagepith.cloud.extraction.results import Outcome
from pagepith.cloud.extraction.serving import is_degraded
from pagepith.cloud.extraction.sweeps import Sweeps


class ArchiveSettings(QueueSettings):
    archive_queue: str
    ingest_queue: str
    part_pages: int


def count_page(line: ArchiveLine) -> None:
    degraded = line.result is not None and is_degraded(line.result.warnings)
    count(ArchivePages=1, ArchivePagesFailed=line.error is not None, Degraded=degraded)


settings = ArchiveSettings.from_environment()
archives = Archives(settings.service(), settings.archive_queue, settings.part_pages, count_page)
sweeps = Sweeps(archives.service.results, settings.archive_queue, settings.ingest_queue)


def step(delivery: Delivery) -> Outcome:
    pointer = delivery.pointer
    outcome = sweeps(pointer, pointer.sweep) if pointer.sweep else archives(delivery)
    if outcome.written and (record := outcome.record) and record.status != "pending":
        count(ArchivesFailed=record.status == "failed" or bool(record.archive and record.archive.damage))
    return outcome


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    archives.service.corrections.look_again()
    return process_batch(event, step, settings.attempts())
