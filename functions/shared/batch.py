"""From an SQS batch to one step for each pointer, with failures reported message by message."""

from collections.abc import Callable
from typing import Any

from botocore.exceptions import ClientError

from functions.shared.telemetry import count, log_error, logger
from pagepith.cloud.aws.clients import error_code
from pagepith.cloud.aws.messages import Delivery, pointers_in_message
from pagepith.cloud.errors import FormatError, GaveUpError
from pagepith.cloud.extraction.attempts import Attempts
from pagepith.cloud.extraction.results import Outcome

Step = Callable[[Delivery], Outcome]


def process_batch(event: dict[str, Any], step: Step, attempts: Attempts) -> dict[str, Any]:
    failures = []
    for message in event["Records"]:
        deliveries = int(message["attributes"]["ApproximateReceiveCount"])
        try:
            _process(message, step, attempts, retried=deliveries > 1)
        except Exception as error:
            log_error("message failed", error, message_id=message["messageId"], deliveries=deliveries)
            failures.append({"itemIdentifier": message["messageId"]})
    count(FailedMessages=len(failures))
    return {"batchItemFailures": failures}


def _process(message: dict[str, Any], step: Step, attempts: Attempts, retried: bool) -> None:
    give_up = retried and not attempts.begin(message["messageId"])
    try:
        for pointer in pointers_in_message(message["body"]):
            run_step(step, Delivery(pointer, retried, give_up))
    except (GaveUpError, FormatError, ClientError) as error:
        if not (isinstance(error, GaveUpError) or (give_up and _is_lasting(error))):
            raise
        log_error("message set aside", error, message_id=message["messageId"])
        attempts.set_aside(message["body"])


def _is_lasting(error: FormatError | ClientError) -> bool:
    """Not even the failure can be recorded, as for a bucket that the role may not read."""
    return isinstance(error, FormatError) or error_code(error) in ("AccessDenied", "403", "NoSuchBucket")


def run_step(step: Step, delivery: Delivery) -> None:
    logger.append_keys(bucket=delivery.pointer.bucket, key=delivery.pointer.key)
    if delivery.retried:
        logger.info("retrying")  # If the page kills the function, this line names it.
    outcome = step(delivery)
    record = outcome.record
    if record is None:
        return
    logger.info(
        "written" if outcome.written else "unchanged",
        extra={
            "status": record.status,
            "error": record.error and record.error.code,
            "quality_score": record.result and record.result.quality_score,
            "model_version": record.result and record.result.model_version,
            "warnings": record.result and record.result.warnings,
        },
    )
    if delivery.give_up and outcome.written and (record.gave_up or record.fallback_gave_up):
        raise GaveUpError("the failure is on record; the message goes to the dead letters")
