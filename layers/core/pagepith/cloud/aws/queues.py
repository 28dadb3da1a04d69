"""Looking into a stack's queues, and retrying their dead letters."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from pagepith.cloud.aws.clients import client
from pagepith.cloud.aws.messages import SQS_BATCH, Pointer, pointers_in_message, send_batch
from pagepith.cloud.errors import FormatError

DEAD_LETTER_QUEUES = {
    "IngestDeadLetters": "IngestQueue",
    "FallbackDeadLetters": "FallbackQueue",
    "ArchiveDeadLetters": "ArchiveQueue",
}
"""Each dead-letter queue's stack output, and that of the queue where its messages began."""
WORK_QUEUES = ("IngestQueue", "RetryQueue", "FallbackQueue", "ArchiveQueue")
_HOLD_SECONDS = 60


class Depth(NamedTuple):
    waiting: int
    in_flight: int


def depth(queue_url: str) -> Depth:
    names = ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"]
    found = client("sqs").get_queue_attributes(QueueUrl=queue_url, AttributeNames=names)["Attributes"]
    return Depth(*(int(found[name]) for name in names))


def peek(queue_url: str, limit: int) -> list[Pointer]:
    """What up to `limit` messages point at. They stay in the queue."""
    batches = list(_receive(queue_url, limit))
    pointers = []
    for batch in batches:
        entries = [{**entry, "VisibilityTimeout": 0} for entry in _entries(batch)]
        client("sqs").change_message_visibility_batch(QueueUrl=queue_url, Entries=entries)
        for message in batch:
            with suppress(FormatError):
                pointers += pointers_in_message(message["Body"])
    return pointers


def redrive(dead_letters_url: str, queue_url: str, limit: int | None = None) -> int:
    """Move as many as are dead now, so that this ends. Each is sent before it is deleted."""
    waiting = depth(dead_letters_url).waiting
    moved = 0
    for batch in _receive(dead_letters_url, waiting if limit is None else min(waiting, limit)):
        send_batch(queue_url, [message["Body"] for message in batch])
        client("sqs").delete_message_batch(QueueUrl=dead_letters_url, Entries=_entries(batch))
        moved += len(batch)
    return moved


def _receive(queue_url: str, count: int) -> Iterator[list[dict[str, Any]]]:
    while count > 0:
        # A short poll samples only some of SQS's servers, and can come back empty from a full queue.
        batch = (
            client("sqs")
            .receive_message(
                QueueUrl=queue_url,
                MaxNumberOfMessages=min(count, SQS_BATCH),
                VisibilityTimeout=_HOLD_SECONDS,
                WaitTimeSeconds=1,
            )
            .get("Messages")
        )
        if not batch:
            return
        count -= len(batch)
        yield batch


def _entries(batch: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [{"Id": str(number), "ReceiptHandle": item["ReceiptHandle"]} for number, item in enumerate(batch)]
