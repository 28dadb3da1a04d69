"""An event source mapping. moto's own deletes messages without running any code."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from infra.local.resolve import Resource
from infra.local.worker import InvocationError
from pagepith.cloud.aws.clients import client

_IDLE_SECONDS = (0.02, 0.5)


@dataclass(frozen=True)
class Poller:
    mapping: Resource
    queue_url: str
    invoke: Callable[[dict[str, Any]], Any]

    def run(self, stopping: threading.Event) -> None:
        pause = _IDLE_SECONDS[0]
        while not stopping.is_set():
            if self.poll():
                pause = _IDLE_SECONDS[0]
            else:
                stopping.wait(pause)
                pause = min(pause * 2, _IDLE_SECONDS[1])

    def poll(self) -> int:
        """Deliver one batch. Returns its size."""
        sqs, settings = client("sqs"), self.mapping.properties
        messages = sqs.receive_message(
            QueueUrl=self.queue_url,
            MaxNumberOfMessages=settings["BatchSize"],
            MessageSystemAttributeNames=["All"],
        ).get("Messages", [])
        if not messages:
            return 0
        try:
            answer = self.invoke({"Records": [self._record(message) for message in messages]})
            partial = "ReportBatchItemFailures" in settings.get("FunctionResponseTypes", ())
            failed = {item["itemIdentifier"] for item in answer["batchItemFailures"]} if partial else set()
        except InvocationError:
            failed = {message["MessageId"] for message in messages}
        entries = [
            {"Id": message["MessageId"], "ReceiptHandle": message["ReceiptHandle"]} for message in messages
        ]
        if done := [entry for entry in entries if entry["Id"] not in failed]:
            sqs.delete_message_batch(QueueUrl=self.queue_url, Entries=done)
        # AWS waits out the visibility timeout, which is many minutes. Here a failed message returns at once.
        if again := [{**entry, "VisibilityTimeout": 0} for entry in entries if entry["Id"] in failed]:
            sqs.change_message_visibility_batch(QueueUrl=self.queue_url, Entries=again)
        return len(messages)

    def _record(self, message: dict[str, Any]) -> dict[str, Any]:
        return {
            "messageId": message["MessageId"],
            "receiptHandle": message["ReceiptHandle"],
            "body": message["Body"],
            "attributes": message["Attributes"],
            "eventSource": "aws:sqs",
            "eventSourceARN": self.mapping.properties["EventSourceArn"],
        }
