"""The pages whose results a stack holds, those inside WARC files included."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.extraction.records import ArchiveLine, ErrorDetail, PageRecord, Part, Status
from pagepith.cloud.extraction.results import ResultStore
from pagepith.record import ResultRecord
from pagepith.sites.names import site_of

Given = TypeVar("Given")
Read = TypeVar("Read")
_READ_AT_ONCE = 8


class StoredPage(NamedTuple):
    source: str
    """The key of its record or, with `#` and the line's number, of its part."""
    pointer: Pointer
    record: PageRecord
    """For a page of a WARC file, the file's."""
    line: ArchiveLine | None = None

    @property
    def result(self) -> ResultRecord | None:
        return (self.line or self.record).result

    @property
    def error(self) -> ErrorDetail | None:
        return (self.line or self.record).error

    @property
    def status(self) -> Status:
        return self.record.status if self.line is None else "failed" if self.line.error else "final"

    @property
    def url(self) -> str | None:
        if addressed := self.result or self.line:
            return addressed.url
        return (self.record.submission and self.record.submission.url) or self.record.metadata.get("url")


@dataclass(frozen=True)
class Filters:
    """A page must pass all that are given."""

    status: str | None = None
    quality_below: float | None = None
    min_quality: float | None = None
    warning: str | None = None
    site: str | None = None
    model: str | None = None
    not_model: str | None = None

    def __call__(self, page: StoredPage) -> bool:
        result = page.result
        quality, model = (result.quality_score, result.model_version) if result else (None, None)
        return (
            self.status in (None, page.status)
            and (self.quality_below is None or (quality is not None and quality < self.quality_below))
            and (self.min_quality is None or (quality is not None and quality >= self.min_quality))
            and self.warning in (None, page.error and page.error.code, *(result.warnings if result else ()))
            and (self.site is None or (site_of(self.site) or self.site) == site_of(page.url))
            and self.model in (None, model)
            and (self.not_model is None or (result is not None and model != self.not_model))
        )


def stored_pages(results: ResultStore, prefix: str) -> Iterator[StoredPage]:
    for key, record in read_ahead(results.record_keys(prefix), results.read_key):
        if record:
            yield from pages_of(results, key, record)


def page_of(results: ResultStore, key: str, record: PageRecord) -> StoredPage:
    source = record.source
    pointer = Pointer(bucket=source.bucket, key=source.key) if source else results.pointer_of(key)
    return StoredPage(key, pointer, record)


def pages_of(
    results: ResultStore, key: str, record: PageRecord, is_known: Callable[[Part], bool] = lambda _: False
) -> Iterator[StoredPage]:
    """A WARC file counts as a page itself only while it is unfinished."""
    whole = page_of(results, key, record)
    if record.archive is None or record.status != "final":
        yield whole
    for part in record.archive.parts if record.archive else ():
        if not is_known(part) and (found := results.bucket.open(part.key)):
            for number, line in enumerate(found["Body"].iter_lines(1 << 20)):
                yield StoredPage(f"{part.key}#{number}", whole.pointer, record, ArchiveLine.parse(line))


def read_ahead(given: Iterable[Given], read: Callable[[Given], Read]) -> Iterator[tuple[Given, Read]]:
    """Each with what was read for it, in order. Only a few are in memory at once."""
    waiting = iter(given)
    with ThreadPoolExecutor(_READ_AT_ONCE) as threads:
        while batch := list(islice(waiting, 4 * _READ_AT_ONCE)):
            yield from zip(batch, threads.map(read, batch), strict=True)
