"""The results bucket.

Events may come twice, late or out of order, so none is trusted to say which state of an object is the
newest. A writer reads the record, then the object, and writes only if the record has not changed
meanwhile. Whatever it replaces was therefore made from a state no newer than its own.

A deletion writes a tombstone first, and a writer checks for one last. So either the deletion removes what
was written, or the writer finds the tombstone and removes its own record.
"""

import hashlib
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from pagepith.chunks.packing import identified
from pagepith.cloud.aws.buckets import MAX_KEY_BYTES, Bucket
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.aws.stack import Stack
from pagepith.cloud.errors import ConflictError, FormatError, VersionError
from pagepith.cloud.extraction.announcements import Announcements
from pagepith.cloud.extraction.api_keys import EXPIRING_PREFIX
from pagepith.cloud.extraction.records import ErrorDetail, PageRecord, Source, Tombstone
from pagepith.cloud.extraction.sources import open_source
from pagepith.record import ResultRecord

RESERVED_PREFIX = "_pagepith/"
SCRATCH_PREFIX = f"{RESERVED_PREFIX}scratch/"
_OTHER_BUCKETS = f"{RESERVED_PREFIX}buckets/"
_PART = re.compile(r"[0-9a-f]{12}/\d{6}\.jsonl")
_ATTEMPTS = 5

Change = Callable[[PageRecord | None], PageRecord | None]
"""Gives the record to write in place of the stored one, or None to leave that as it is."""


def _chunk_lines(result: ResultRecord, key: str) -> str:
    """The ids follow from the record's key, as in an export, since two objects may have one URL."""
    return "".join(f"{chunk.as_line()}\n" for chunk in identified(result.chunks(), key))


COMPANIONS: dict[str, tuple[str, str, Callable[[ResultRecord, str], str]]] = {
    "markdown": (".md", "text/markdown; charset=utf-8", lambda result, key: result.markdown),
    "chunks": (".chunks.jsonl", "application/jsonl", _chunk_lines),
}
"""The files that may be written beside K.json: each one's suffix, type and text."""


@dataclass(frozen=True)
class Outcome:
    record: PageRecord | None
    written: bool


@dataclass(frozen=True)
class ResultStore:
    bucket: Bucket
    pages_bucket: str
    companions: Collection[str] = ("markdown",)
    announce: Announcements | None = None

    @classmethod
    def of(cls, stack: Stack) -> Self:
        return cls(stack.bucket("Results"), stack["PagesBucket"])

    def key(self, pointer: Pointer, suffix: str) -> str:
        """The object's key plus `suffix`, except where that is too long or could be another's."""
        own = pointer.bucket == self.pages_bucket
        stem = pointer.key if own else f"{_OTHER_BUCKETS}{pointer.bucket}/{pointer.key}"
        # K.json and K.md must share a stem, so the longer suffix decides for both.
        too_long = len(stem.encode()) + max(len(suffix), len(".json")) > MAX_KEY_BYTES
        if too_long or (own and stem.startswith(RESERVED_PREFIX)):
            name = pointer.key if own else f"s3://{pointer.bucket}/{pointer.key}"
            stem = f"{RESERVED_PREFIX}{'hashed' if own else 'hashed-buckets'}/{_digest(name)}"
        return stem + suffix

    def pointer_of(self, key: str) -> Pointer:
        """For a record that names no source. A hashed key cannot be reversed, and is used as it is."""
        stem = key.removesuffix(".json")
        if not stem.startswith(_OTHER_BUCKETS):
            return Pointer(bucket=self.pages_bucket, key=stem)
        bucket, _, name = stem.removeprefix(_OTHER_BUCKETS).partition("/")
        return Pointer(bucket=bucket, key=name)

    def scratch_key(self, name: str) -> str:
        """A key under the prefix that the bucket's lifecycle rule empties."""
        return SCRATCH_PREFIX + _digest(name)

    def answers_prefix(self, name: str) -> str:
        """Where the API leaves, for a day, the answers for an ID that are too large to send."""
        return f"{RESERVED_PREFIX}answers/{_digest(name)}/"

    def part_key(self, pointer: Pointer, split: str, number: int) -> str:
        return self.key(pointer, f".parts/{split[:12]}/{number:06}.jsonl")

    def part_keys(self, pointer: Pointer) -> list[str]:
        """Those of every split of a WARC file, whether or not its manifest lists them."""
        prefix = self.part_key(pointer, "0" * 12, 0).rsplit("/", 2)[0] + "/"
        keys = (item["Key"] for item in self.bucket.objects(prefix))
        return [key for key in keys if _PART.fullmatch(key.removeprefix(prefix))]

    def expires(self, pointer: Pointer) -> bool:
        return pointer.bucket == self.pages_bucket and pointer.key.startswith(EXPIRING_PREFIX)

    def labels_prefix(self, pointer: Pointer) -> str:
        return f"{RESERVED_PREFIX}labels/{_digest(f'{pointer.bucket}/{pointer.key}')}/"

    def note_label(self, pointer: Pointer, name: str) -> None:
        """So that deleting the page also deletes its copy in the training data."""
        self.bucket.put(self.labels_prefix(pointer) + name, b"")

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

    def records(self, prefix: str = "", after: str = "") -> Iterator[dict[str, Any]]:
        return (item for item in self.bucket.objects(prefix, after) if is_kept_record(item["Key"]))

    def record_keys(self, prefix: str = "", after: str = "") -> Iterator[str]:
        return (item["Key"] for item in self.records(prefix, after))

    def read_key(self, key: str) -> PageRecord | None:
        return self._read_key(key)[0]

    def create(self, pointer: Pointer, record: PageRecord) -> None:
        self._write(pointer, record, None)

    def update(self, pointer: Pointer, change: Change, retried: bool = False) -> Outcome:
        """Apply `change`, which reads the object itself, again and again until no other writer intervenes.

        An attempt before a `retried` one may have died after its write, and before its event.
        """
        for _ in range(_ATTEMPTS):
            stored, etag = self._read(pointer)
            record = change(stored)
            if record is not None:
                may_be_deleted = record.source is None or pointer.bucket != self.pages_bucket
                if stored is None and may_be_deleted and self._is_buried(pointer, record):
                    record = None
                else:
                    try:
                        etag = self._write(pointer, record, etag)
                    except ConflictError:
                        continue
            if (latest := record or stored) is None:
                if retried:
                    # An earlier attempt may have written K.md after a deletion, and died.
                    self._mirror(pointer, None, etag, replaces=True)
                return Outcome(None, written=False)
            # Also when nothing changed: the last writer may have died between K.json and K.md.
            self._mirror(pointer, latest, etag, replaces=bool(record and stored))
            if self._is_buried(pointer, latest):
                self.remove(pointer, IfMatch=etag or "")
                return Outcome(None, written=False)
            if self.announce and (record or retried):
                self.announce(pointer, latest, self.bucket.name, self.key(pointer, ".json"))
            return Outcome(latest, written=record is not None)
        raise ConflictError(f"the result was changed by other writers {_ATTEMPTS} times running")

    def bury(self, pointer: Pointer, revision: str | None) -> None:
        self.bucket.put(self._tombstone_key(pointer), Tombstone(revision=revision).to_bytes())

    def tombstone(self, pointer: Pointer) -> Tombstone | None:
        raw = self.bucket.read(self._tombstone_key(pointer))[0]
        return None if raw is None else Tombstone.parse(raw)

    def is_deleted(self, pointer: Pointer) -> bool:
        """Whether a deletion has begun, and nothing has been uploaded to the key since."""
        if (tombstone := self.tombstone(pointer)) is None:
            return False
        page = open_source(pointer, with_body=False)
        return page is None or page.source.revision == tombstone.revision

    def is_current(self, pointer: Pointer, source: Source) -> bool:
        """Whether the object is still in this state, and no deletion of it has begun.

        Whoever has copied a page asks this afterwards, and takes the copy back if not.
        """
        tombstone, page = self.tombstone(pointer), open_source(pointer, with_body=False)
        is_deleted = tombstone is not None and tombstone.revision == source.revision
        return page is not None and page.source == source and not is_deleted

    def remove(self, pointer: Pointer, **condition: str) -> None:
        """The companions go before the record, and again after it, as a writer may be running."""
        self._write_companions(pointer, None, COMPANIONS)
        with suppress(ConflictError):
            self.bucket.delete(self.key(pointer, ".json"), **condition)
        self._mirror(pointer, *self._read(pointer), replaces=True)

    def _is_buried(self, pointer: Pointer, record: PageRecord) -> bool:
        """Whether the page was deleted. A result of a later upload to its key removes the tombstone."""
        key = self._tombstone_key(pointer)
        raw, etag = self.bucket.read(key)
        if raw is None:
            return False
        page = open_source(pointer, with_body=False)
        if (
            page is None
            or page.source != record.source
            or page.source.revision == Tombstone.parse(raw).revision
        ):
            return True
        try:
            self.bucket.delete(key, IfMatch=etag or "")
        except ConflictError:
            return self._is_buried(pointer, record)
        return False

    def _tombstone_key(self, pointer: Pointer) -> str:
        return f"{RESERVED_PREFIX}deleted/{_digest(f'{pointer.bucket}/{pointer.key}')}"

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

    def _mirror(self, pointer: Pointer, record: PageRecord | None, etag: str | None, replaces: bool) -> None:
        """Write the companions until K.json stays the same, so that they match the last record.

        A record that `replaces` another also clears the companions that the stack no longer writes.
        """
        kinds = COMPANIONS if replaces else self.companions
        while kinds:
            self._write_companions(pointer, record.result if record else None, kinds)
            latest = self.bucket.head(self.key(pointer, ".json"))
            if (latest and latest["ETag"]) == etag:
                return
            record, etag = self._read(pointer)

    def _write_companions(
        self, pointer: Pointer, result: ResultRecord | None, kinds: Collection[str]
    ) -> None:
        for kind in kinds:
            suffix, content_type, text_of = COMPANIONS[kind]
            if result and kind in self.companions:
                text = text_of(result, self.key(pointer, ".json"))
                self.bucket.put(self.key(pointer, suffix), text.encode(), ContentType=content_type)
            else:
                self.bucket.delete(self.key(pointer, suffix))


def is_kept_record(key: str) -> bool:
    """Results that expire are no part of the corpus: they are not listed, exported or redone."""
    return key.endswith(".json") and not key.startswith(EXPIRING_PREFIX)


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode()).hexdigest()
