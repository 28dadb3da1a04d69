"""Reading the object that a pointer names."""

import hashlib
import json
from dataclasses import dataclass
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from typing import Any

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.extraction.records import GAVE_UP, PAGE_DELETED, PageRecord, Source, Status
from pagepith.errors import TooLargeError


@dataclass(frozen=True)
class SourceObject:
    source: Source
    metadata: dict[str, str]
    content_type: str | None
    body: Any

    @property
    def url(self) -> str | None:
        return self.metadata.get("url") or None

    def record(self, status: Status, **fields: Any) -> PageRecord:
        return PageRecord(status=status, source=self.source, metadata=self.metadata, **fields)

    def read(self, max_bytes: int) -> bytes:
        if self.source.size > max_bytes:
            raise TooLargeError(f"the object has {self.source.size:,} bytes; the limit is {max_bytes:,}")
        return self.body.read()

    def is_settled_by(self, record: PageRecord | None, pointer: Pointer) -> bool:
        """Whether `record` already answers this pointer, so that the event is a duplicate or late."""
        if record is None or record.source != self.source or record.gave_up:
            return False
        return pointer.redo_before is None or (record.as_of or record.updated_at) >= pointer.redo_before

    def given_up(self, stored: PageRecord | None) -> PageRecord:
        """The record for an object that keeps failing. A result of this very state is kept in it."""
        if stored and stored.source == self.source:
            return stored.changed(status="failed", error=GAVE_UP)
        submission = stored.submission if stored else None
        return self.record("failed", submission=submission, error=GAVE_UP)

    def __enter__(self) -> "SourceObject":
        return self

    def __exit__(self, *_: object) -> None:
        if self.body:
            self.body.close()


def open_source(pointer: Pointer, *, with_body: bool = True) -> SourceObject | None:
    """The object as it is now, not as it was at the event. None if it has been deleted."""
    bucket = Bucket(pointer.bucket)
    found = bucket.open(pointer.key) if with_body else bucket.head(pointer.key)
    if found is None:
        return None
    metadata = {name: _metadata_text(value) for name, value in found["Metadata"].items()}
    # The ETag alone would mistake old bytes that were uploaded again for a duplicate event.
    identity = json.dumps([found.get("VersionId"), str(found["LastModified"]), found["ETag"]])
    source = Source(
        bucket=pointer.bucket,
        key=pointer.key,
        etag=found["ETag"],
        size=found["ContentLength"],
        revision=hashlib.sha256(identity.encode()).hexdigest()[:16],
    )
    return SourceObject(source, metadata, found.get("ContentType"), found.get("Body"))


def after_deletion(stored: PageRecord | None) -> PageRecord | None:
    """A result stays when its object is deleted. An object with no result gets `page_deleted`."""
    if stored is None:
        return PageRecord(status="failed", error=PAGE_DELETED)
    if stored.status == "pending" or stored.gave_up:
        return stored.changed(status="failed", error=PAGE_DELETED)
    return None


def _metadata_text(value: str) -> str:
    """S3 returns metadata that is not ASCII in RFC 2047's encoding."""
    if not value.startswith("=?"):
        return value
    try:
        return str(make_header(decode_header(value)))
    except (HeaderParseError, LookupError, ValueError):
        return value
