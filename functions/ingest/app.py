"""Extracts the pages named in S3 events, which come through SQS or directly."""

from typing import Any

from functions.shared.batch import process_batch, run_step
from functions.shared.service import QueueSettings
from functions.shared.telemetry import count, logger, metrics
from pagepith.cloud.aws.messages import Delivery, pointers_in_s3_event
from pagepith.cloud.extraction.ingest import Ingest
from pagepith.cloud.extraction.results import Outcome
from pagepith.cloud.extraction.serving import is_degraded


class IngestSettings(QueueSettings):
    fallback_queue: str
    archive_queue: str


settings = IngestSettings.from_environment()
ingest = Ingest(settings.service(), settings.fallback_queue, settings.archive_queue)


def step(delivery: Delivery) -> Outcome:
    outcome = ingest(delivery)
    if outcome.written and (record := outcome.record):
        count(
            Pages=1,
            Routed=record.status == "provisional",
            Failed=record.status == "failed",
            Degraded=record.result is not None and is_degraded(record.result.warnings),
        )
    return outcome


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: Any) -> dict[str, Any] | None:
    ingest.service.corrections.look_again()
    if any(record.get("eventSource") == "aws:sqs" for record in event.get("Records", ())):
        return process_batch(event, step, settings.attempts())
    for pointer in pointers_in_s3_event(event):
        run_step(step, Delivery(pointer))
    return None
