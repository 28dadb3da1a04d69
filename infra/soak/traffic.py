"""The uploads of a soak, and the duplication and reordering of their events."""

import gzip
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Literal

from infra.local.events import s3_event_body
from infra.soak.faults import FAULTS, Faults
from pagepith.cloud.aws.clients import client
from pagepith.cloud.aws.messages import SQS_BATCH, send_batch
from pagepith.cloud.aws.stack import Stack

Kind = Literal["page", "empty", "binary", "poison"]
OVERWRITTEN_SHARE = 0.15
DUPLICATED_SHARE = 0.10
DELETED_SHARE = 0.01
UNREADABLE_SHARE = 0.01
ALONE_SHARE = 0.10
UPLOADS_PER_POISON = 1000
UPLOADS_PER_FAULTS = 400
UPLOADS_PER_SHUFFLE = 25
MARKER = re.compile(rb"soak\d+x")
_RECENT = 20
_KEYS = ("pages/{}.html", "with space/a+b {}.html", "страницы/页面 {}.html", "100%/{}?x=1&y#z")
_UNREADABLE: dict[Kind, bytes] = {"empty": b"", "binary": b"%PDF-1.7\n" + bytes(range(256))}


@dataclass
class Upload:
    url: str
    kind: Kind
    file: Path
    marker: str
    """In its URL and its HTML, and in no other upload's."""
    is_alone: bool
    """On a site of its own, so that a correction of it changes no other page."""
    correction: str | None = None
    """The text of its newest correction, unless that was withdrawn."""
    correction_id: str | None = None

    @property
    def body(self) -> bytes:
        if self.kind in _UNREADABLE:
            return _UNREADABLE[self.kind]
        page, comment = self.file.read_bytes(), f"<!-- {self.marker} -->".encode()
        return page + (gzip.compress(comment, mtime=0) if page.startswith(b"\x1f\x8b") else comment)


@dataclass
class History:
    """What was done to one key."""

    uploads: list[Upload] = field(default_factory=list)
    deleted: list[Upload] = field(default_factory=list)
    """Its uploads up to its last deletion for good. They are no longer among `uploads`."""
    fate: Literal["kept", "deleted in S3", "deleted for good"] = "kept"


class Traffic:
    def __init__(self, stack: Stack, files: list[Path], seed: int, faults: Faults) -> None:
        self.histories: dict[str, History] = {}
        self.counts: Counter[str] = Counter()
        self._bucket, self._queue, self._faults = stack.bucket("Pages"), stack["IngestQueue"], faults
        self._files, self._random = files, random.Random(seed)
        self._keys: list[str] = []
        self._held: list[str] = []
        self._serial = count()

    def upload(self, number: int) -> None:
        if (turn := number % UPLOADS_PER_FAULTS) < len(FAULTS):
            self._faults.plan(key := f"planned-{number}.html", FAULTS[turn])
            self.put(key, self.new_upload(number))
            return
        upload = self.new_upload(number, self._kind(number), self._random.random() < ALONE_SHARE)
        self.put(key := self._key(number), upload)
        if self._random.random() < DUPLICATED_SHARE:
            self.send_late(key)
        if self._random.random() < DELETED_SHARE:
            self._bucket.delete(key)
            self.histories[key].fate = "deleted in S3"
            self.counts["deletions in S3"] += 1
        if number % UPLOADS_PER_SHUFFLE == len(FAULTS):
            self.release_events()
            self._hold_events()

    def new_upload(self, number: int, kind: Kind = "page", is_alone: bool = False) -> Upload:
        """The URL differs for each upload, so a result shows which one it came from."""
        marker = f"soak{(serial := next(self._serial))}x"
        url = f"https://{f'alone{serial}' if is_alone else f'site{number % 50}'}.example/{kind}/{marker}"
        return Upload(url, kind, self._random.choice(self._files), marker, is_alone)

    def recent_keys(self, how_many: int) -> list[str]:
        return [key for key in self._keys[-how_many:] if self.histories[key].fate == "kept"]

    def note_deletion(self, key: str) -> None:
        history = self.histories[key]
        history.deleted, history.uploads = history.deleted + history.uploads, []
        history.fate = "deleted for good"
        self.counts["deletions for good"] += 1
        self.send_late(key)

    def put(self, key: str, upload: Upload) -> None:
        self._bucket.put(key, upload.body, Metadata={"url": upload.url, "kind": upload.kind})
        self.note(key, upload)

    def note(self, key: str, upload: Upload) -> None:
        history = self.histories.setdefault(key, History())
        history.uploads.append(upload)
        history.fate = "kept"
        self.counts["uploads"] += 1
        if upload.kind != "page":
            self.counts[f"{upload.kind} uploads"] += 1

    def send_late(self, key: str) -> None:
        self._held.append(s3_event_body(self._bucket.name, key))
        self.counts["duplicated events"] += 1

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
