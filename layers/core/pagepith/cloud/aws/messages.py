"""The queues' messages. They point to objects, and never hold HTML."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import unquote_plus

from pydantic import AwareDatetime, BaseModel

from pagepith.cloud.aws.clients import client
from pagepith.cloud.documents import Document
from pagepith.cloud.errors import CloudError, FormatError

SQS_BATCH = 10
_SEND_ATTEMPTS = 3


class Sweep(BaseModel):
    """A search of the results for one site's pages."""

    site: str
    keys: tuple[str, str] | None = None
    """The results after the first key, up to the second. Without them, the search is yet to be divided."""


class Pointer(Document):
    """Asks a function to bring an object's result up to date, whatever the object holds by then."""

    bucket: str
    key: str
    redo_before: AwareDatetime | None = None
    """Redo a result written before this time, even though the object has not changed."""
    part: str | None = None
    """For a WARC file: the key of the one part to write."""
    sweep: Sweep | None = None
    """Asks instead that every page of a site be brought up to date."""


@dataclass(frozen=True)
class Delivery:
    pointer: Pointer
    retried: bool = False
    give_up: bool = False
    """Only record the failure, without touching the page, which may be what kills the function."""


def pointers_in_s3_event(event: dict[str, Any]) -> list[Pointer]:
    """The test event that S3 sends when a notification is set up gives none."""
    if event.get("Event") == "s3:TestEvent":
        return []
    try:
        return [
            Pointer(bucket=record["s3"]["bucket"]["name"], key=unquote_plus(record["s3"]["object"]["key"]))
            for record in event["Records"]
            if record["eventName"].startswith("ObjectCreated:")
        ]
    except (KeyError, TypeError, AttributeError, ValueError) as error:
        raise FormatError("not an S3 event") from error


def pointers_in_message(body: str) -> list[Pointer]:
    try:
        document = json.loads(body)
    except ValueError:
        raise FormatError("the message is not JSON") from None
    if isinstance(document, dict) and "schema_version" not in document:
        return pointers_in_s3_event(document)
    return [Pointer.parse(body)]


def send(queue_url: str, pointers: Iterable[Pointer]) -> None:
    bodies = (pointer.to_message() for pointer in pointers)
    while batch := list(islice(bodies, SQS_BATCH)):
        send_batch(queue_url, batch)


def send_batch(queue_url: str, bodies: list[str]) -> None:
    """SQS can refuse part of a batch and still answer 200, so send that part again."""
    entries = [{"Id": str(number), "MessageBody": body} for number, body in enumerate(bodies)]
    for _ in range(_SEND_ATTEMPTS):
        failed = client("sqs").send_message_batch(QueueUrl=queue_url, Entries=entries).get("Failed")
        if not failed:
            return
        refused = {failure["Id"] for failure in failed}
        entries = [entry for entry in entries if entry["Id"] in refused]
    raise CloudError(f"SQS refused {len(entries)} of {len(bodies)} messages: {failed[0]['Code']}")
