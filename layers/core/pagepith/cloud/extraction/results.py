"""The results bucket.

Events may come twice, late or out of order, so none is trusted to say which state of an object is the
newest. A writer reads the record, then the object, and writes only if the record has not changed
meanwhile. Whatever it replaces was therefore made from a state no newer than its own.
"""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Self

from pagepith.cloud.aws.buckets import MAX_KEY_BYTES, Bucket
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.aws.stack import Stack
from pagepith.cloud.errors import ConflictError, FormatError, VersionError
from pagepith.cloud.extraction.records import ErrorDetail, PageRecord

RESERVED_PREFIX = "_pagepith/"
SCRATCH_PREFIX = f"{RESERVED_PREFIX}scratch/"
_ATTEMPTS = 5

Change = Callable[[PageRecord | None], PageRecord | None]
"""Gives the record to write in place of the stored one, or None to leave that as it is."""


@dataclass(frozen=True)
class Outcome:
    record: PageRecord | None
    written: bool


@dataclass(frozen=True)
class ResultStore:
    bucket: Bucket
    pages_bucket: str

    @classmethod
    def of(cls, stack: Stack) -> Self:
        return cls(stack.bucket("Results"), stack["PagesBucket"])

    def key(self, pointer: Pointer, suffix: str) -> str:
        """The object's key plus `suffix`, except where that is too long or could be another's."""
        own = pointer.bucket == self.pages_bucket
        stem = pointer.key if own else f"{RESERVED_PREFIX}buckets/{pointer.bucket}/{pointer.key}"
        # K.json and K.md must move together, so the longer suffix decides for both.
        too_long = len(stem.encode()) + max(len(suffix), len(".json")) > MAX_KEY_BYTES
        if too_long or (own and stem.startswith(RESERVED_PREFIX)):
            name = pointer.key if own else f"s3://{pointer.bucket}/{pointer.key}"
            folder = "hashed" if own else "hashed-buckets"
            stem = f"{RESERVED_PREFIX}{folder}/{hashlib.sha256(name.encode()).hexdigest()}"
        return stem + suffix

    def scratch_key(self, name: str) -> str:
        """A key under the prefix that the bucket's lifecycle rule empties."""
        return SCRATCH_PREFIX + hashlib.sha256(name.encode()).hexdigest()

    def read(self, pointer: Pointer) -> PageRecord | None:
        return self._read(pointer)[0]

    def failures(self, prefix: str) -> Iterator[tuple[str, ErrorDetail]]:
        """Each failed record's key and error. Only records with no K.md beside them need reading."""
        keys = {item["Key"] for item in self.bucket.objects(prefix)}
        for key in sorted(keys):
            if key.endswith(".json") and f"{key.removesuffix('.json')}.md" not in keys:
                record = self._read_key(key)[0]
                if record and record.error:
                    yield key, record.error

    def record_keys(self, prefix: str = "", after: str = "") -> Iterator[str]:
        return (item["Key"] for item in self.bucket.objects(prefix, after) if item["Key"].endswith(".json"))

    def read_key(self, key: str) -> PageRecord | None:
        return self._read_key(key)[0]

    def create(self, pointer: Pointer, record: PageRecord) -> None:
        self._write(pointer, record, None)

    def update(self, pointer: Pointer, change: Change) -> Outcome:
        """Apply `change`, which reads the object itself, again and again until no other writer intervenes."""
        for _ in range(_ATTEMPTS):
            stored, etag = self._read(pointer)
            record = change(stored)
            if record is not None:
                try:
                    etag = self._write(pointer, record, etag)
                except ConflictError:
                    continue
            # Also when nothing changed: the last writer may have died between K.json and K.md.
            self._mirror_markdown(pointer, record or stored, etag)
            return Outcome(record or stored, written=record is not None)
        raise ConflictError(f"the result was changed by other writers {_ATTEMPTS} times running")

    def _read(self, pointer: Pointer) -> tuple[PageRecord | None, str | None]:
        return self._read_key(self.key(pointer, ".json"))

    def _read_key(self, key: str) -> tuple[PageRecord | None, str | None]:
        raw, etag = self.bucket.read(key)
        try:
            return (None if raw is None else PageRecord.parse(raw)), etag
        except VersionError:
            raise
        except FormatError:
            return None, etag  # A damaged record can be made again from its page.

    def _write(self, pointer: Pointer, record: PageRecord, etag: str | None) -> str:
        key = self.key(pointer, ".json")
        return self.bucket.replace(key, record.to_bytes(), etag, ContentType="application/json")

    def _mirror_markdown(self, pointer: Pointer, record: PageRecord | None, etag: str | None) -> None:
        """Write K.md, then check that K.json has not moved on: the last to write leaves the two in step."""
        key = self.key(pointer, ".md")
        while record is not None:
            if record.result is None:
                self.bucket.delete(key)
            else:
                markdown = record.result.markdown.encode()
                self.bucket.put(key, markdown, ContentType="text/markdown; charset=utf-8")
            latest = self.bucket.head(self.key(pointer, ".json"))
            if latest is None or latest["ETag"] == etag:
                return
            record, etag = self._read(pointer)
