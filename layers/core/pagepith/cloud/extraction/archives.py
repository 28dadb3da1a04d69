"""WARC files: one invocation finds where to cut, and one more for each part extracts its byte range."""

import json
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import IO

from pagepith import Options
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.messages import Delivery, Pointer, send
from pagepith.cloud.documents import Document, now
from pagepith.cloud.errors import ConflictError
from pagepith.cloud.extraction.archive_ranges import find_ranges, pages_by_start
from pagepith.cloud.extraction.records import (
    GAVE_UP,
    ArchiveLine,
    ArchiveManifest,
    ErrorDetail,
    PageRecord,
    Part,
    Source,
    Submission,
)
from pagepith.cloud.extraction.results import Outcome
from pagepith.cloud.extraction.service import PAGE_ERRORS, Service
from pagepith.cloud.extraction.sources import after_deletion, open_source
from pagepith.errors import naming_memory_errors
from pagepith.record import ResultRecord
from pagepith.result import with_status
from pagepith.source.warc import WarcError, WarcPage

KILLED_WORKER = ErrorDetail(code="killed_worker", message="two attempts at this part ended at this page")
_STRIKES = 2


class Suspects(Document):
    """For each failed attempt at a part, the number of the page that it had reached."""

    pages: list[int]


def is_archive(key: str) -> bool:
    return key.lower().endswith((".warc", ".warc.gz"))


@dataclass(frozen=True)
class Archives:
    service: Service
    queue: str
    part_pages: int
    on_line: Callable[[ArchiveLine], None] = lambda line: None
    """Called for each page, for the metrics."""

    def __call__(self, delivery: Delivery) -> Outcome:
        if delivery.pointer.part is None:
            return self._split(delivery.pointer, delivery.give_up, delivery.retried)
        return self._extract_part(delivery.pointer, delivery.give_up, delivery.retried)

    def _split(self, pointer: Pointer, give_up: bool, retried: bool = False) -> Outcome:
        replaced: list[Part] = []

        def change(stored: PageRecord | None) -> PageRecord | None:
            replaced[:] = _parts(stored)
            return self._plan(pointer, stored, give_up)

        outcome = self.service.results.update(pointer, change, retried)
        parts = _parts(outcome.record)
        if outcome.record and outcome.record.status == "pending":
            send(self.queue, (Pointer(bucket=pointer.bucket, key=pointer.key, part=p.key) for p in parts))
        for key in {part.key for part in replaced} - {part.key for part in parts}:
            self._bucket.delete(key)
        return outcome

    def _plan(self, pointer: Pointer, stored: PageRecord | None, give_up: bool) -> PageRecord | None:
        archive = open_source(pointer, with_body=False)
        if archive is None:
            return after_deletion(stored)
        if archive.is_settled_by(stored, pointer):
            return None
        if give_up:
            return archive.given_up(stored)
        common = {"as_of": now(), "submission": stored.submission if stored else None}
        with _open_range(archive.source) as stream:
            ranges, damage = find_ranges(stream, archive.source.size, self.part_pages)
        if damage and not ranges:
            return archive.record("failed", error=damage, **common)
        # A folder for each split, so that a slow part of an earlier one cannot land among these.
        split = uuid.uuid4().hex
        parts = [
            Part(key=self.service.results.part_key(pointer, split, number), start=start, end=end)
            for number, (start, end) in enumerate(ranges)
        ]
        manifest = ArchiveManifest(parts=parts, damage=damage)
        return archive.record("pending" if parts else "final", archive=manifest, **common)

    def _extract_part(self, pointer: Pointer, give_up: bool, retried: bool) -> Outcome:
        record = self.service.results.read(pointer)
        part = next((part for part in _parts(record) if part.key == pointer.part), None)
        if record is None or record.source is None or part is None:
            # An earlier attempt may have written it, and died before it saw that the file had gone.
            self._bucket.delete(pointer.part or "")
            return Outcome(None, written=False)
        done = self._bucket.head(part.key) is not None
        if not done and not give_up:
            try:
                self._write_part(record.source, part, (record.submission or Submission()).options, retried)
            except ConflictError:
                return self._split(Pointer(bucket=pointer.bucket, key=pointer.key), give_up=False)
            done = True
        outcome = self.service.results.update(pointer, lambda stored: self._conclude(stored, part, done))
        if part.key not in {listed.key for listed in _parts(outcome.record)}:
            self._bucket.delete(part.key)
        return outcome

    def _write_part(self, source: Source, part: Part, options: Options, retried: bool) -> None:
        pages = failed = 0
        with tempfile.TemporaryFile() as lines:
            with _open_range(source, Range=f"bytes={part.start}-{part.end - 1}") as stream:
                for line in self._lines(stream, part, options, retried):
                    # Escaped to ASCII: some readers also break lines at U+2028 and U+0085.
                    lines.write(json.dumps(line.model_dump(mode="json")).encode() + b"\n")
                    self.on_line(line)
                    pages += 1
                    failed += line.error is not None
            lines.seek(0)
            counts = {"pages": str(pages), "failed": str(failed)}
            self._bucket.put(part.key, lines, ContentType="application/jsonl", Metadata=counts)

    def _lines(self, stream: IO[bytes], part: Part, options: Options, retried: bool) -> Iterator[ArchiveLine]:
        """A retry records each page's number first, so that a page that kills the function is skipped."""
        notes = self.service.results.scratch_key(part.key)
        noted = self._bucket.read(notes)[0] if retried else None
        suspects = Suspects.parse(noted).pages if noted else []
        for number, page in enumerate(self._pages(stream)):
            line = ArchiveLine(record_id=page.record_id, url=page.url, http_status=page.status)
            if suspects.count(number) >= _STRIKES:
                line.error = KILLED_WORKER
            else:
                if retried:
                    self._bucket.put(notes, Suspects(pages=[*suspects, number]).to_bytes())
                try:
                    line.result = self._extract(page, options)
                except PAGE_ERRORS as error:
                    line.error = ErrorDetail.of(error)
            yield line

    @naming_memory_errors()
    def _extract(self, page: WarcPage, options: Options) -> ResultRecord:
        result = self.service.extract(page.body, page.url, page.content_type, replace(options, fallback=True))
        result.warc_record_id, result.warc_date = page.record_id, page.date
        return with_status(result, page.status, page.warnings).to_record()

    def _pages(self, stream: IO[bytes]) -> Iterator[WarcPage]:
        # The split met the same damage, and the manifest reports it.
        with suppress(WarcError):
            yield from (page for _, page in pages_by_start(stream, self.service.max_bytes))

    def _conclude(self, stored: PageRecord | None, part: Part, done: bool) -> PageRecord | None:
        """Make the manifest final once every part exists."""
        if stored is None or stored.archive is None or part not in stored.archive.parts:
            return None
        if not done:
            return stored.changed(status="failed", error=GAVE_UP)
        written = {item["Key"] for item in self._bucket.objects(part.key.rpartition("/")[0] + "/")}
        if any(listed.key not in written for listed in stored.archive.parts):
            return None
        parts = [self._counted(listed) for listed in stored.archive.parts]
        return stored.changed(
            status="final", error=None, archive=stored.archive.model_copy(update={"parts": parts})
        )

    def _counted(self, part: Part) -> Part:
        found = self._bucket.head(part.key)
        if found is None:
            raise ConflictError("the archive was split again")
        return Part.model_validate({**part.model_dump(), **found["Metadata"]})

    @property
    def _bucket(self) -> Bucket:
        return self.service.results.bucket


def _parts(record: PageRecord | None) -> list[Part]:
    return record.archive.parts if record and record.archive else []


def _open_range(source: Source, **bytes_wanted: str) -> closing[IO[bytes]]:
    found = Bucket(source.bucket).open(source.key, IfMatch=source.etag, **bytes_wanted)
    if found is None:
        raise ConflictError("the archive was deleted")
    return closing(found["Body"])
