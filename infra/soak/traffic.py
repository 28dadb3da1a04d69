"""The uploads of a soak, and the mischief done to their events."""

import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from infra.local.events import s3_event_body
from pagepith.cloud.aws.clients import client
from pagepith.cloud.aws.messages import SQS_BATCH, send_batch
from pagepith.cloud.aws.stack import Stack

Kind = Literal["page", "empty", "binary", "poison"]
OVERWRITTEN_SHARE = 0.15
DUPLICATED_SHARE = 0.10
DELETED_SHARE = 0.01
UNREADABLE_SHARE = 0.01
UPLOADS_PER_POISON = 1000
UPLOADS_PER_SHUFFLE = 25
_RECENT = 20
_KEYS = ("pages/{}.html", "with space/a+b {}.html", "страницы/页面 {}.html", "100%/{}?x=1&y#z")
_UNREADABLE: dict[Kind, bytes] = {"empty": b"", "binary": b"%PDF-1.7\n" + bytes(range(256))}


@dataclass
class Upload:
    url: str
    kind: Kind
    deleted: bool = False


class Traffic:
    def __init__(self, stack: Stack, files: list[Path], seed: int) -> None:
        self.newest: dict[str, Upload] = {}
        self.counts: Counter[str] = Counter()
        self._bucket, self._queue = stack.bucket("Pages"), stack["IngestQueue"]
        self._files, self._random = files, random.Random(seed)
        self._keys: list[str] = []
        self._held: list[str] = []

    def upload(self, number: int) -> None:
        key, kind = self._key(number), self._kind(number)
        body = _UNREADABLE[kind] if kind in _UNREADABLE else self._random.choice(self._files).read_bytes()
        # The URL differs for each upload, so a result shows which one it came from.
        self.newest[key] = Upload(f"https://site{number % 50}.example/{kind}/{number}", kind)
        self._bucket.put(key, body, Metadata={"url": self.newest[key].url})
        self.counts["uploads"] += 1
        self.counts[f"{kind} uploads"] += kind != "page"
        if self._random.random() < DUPLICATED_SHARE:
            self._held.append(s3_event_body(self._bucket.name, key))
            self.counts["duplicated events"] += 1
        if self._random.random() < DELETED_SHARE:
            self._bucket.delete(key)
            self.newest[key].deleted = True
            self.counts["deletions"] += 1
        if number % UPLOADS_PER_SHUFFLE == 0:
            self.release_events()
            self._hold_events()

    def release_events(self) -> None:
        self._random.shuffle(self._held)
        while self._held:
            send_batch(self._queue, self._held[:SQS_BATCH])
            del self._held[:SQS_BATCH]

    def _hold_events(self) -> None:
        """Take events off the queue, to put them back later behind newer ones."""
        sqs = client("sqs")
        for message in sqs.receive_message(QueueUrl=self._queue, MaxNumberOfMessages=5).get("Messages", ()):
            sqs.delete_message(QueueUrl=self._queue, ReceiptHandle=message["ReceiptHandle"])
            self._held.append(message["Body"])
            self.counts["reordered events"] += 1

    def _key(self, number: int) -> str:
        if self._keys and self._random.random() < OVERWRITTEN_SHARE:
            self.counts["overwrites"] += 1
            return self._random.choice(self._keys[-_RECENT:])
        key = self._random.choice(_KEYS).format(number)
        self._keys.append(key.rjust(1024, "k") if key.isascii() and number % 97 == 0 else key)
        return self._keys[-1]

    def _kind(self, number: int) -> Kind:
        if number % UPLOADS_PER_POISON == 10:
            return "poison"
        return self._random.choice(list(_UNREADABLE)) if self._random.random() < UNREADABLE_SHARE else "page"
