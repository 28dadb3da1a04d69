"""One run of `extract-batch`, after which the output says what the archive holds."""

import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pagepith.batch.archive_pages import ArchivePages
from pagepith.batch.files import list_files
from pagepith.batch.formats import Form, Outcome
from pagepith.batch.guidance import Guidance
from pagepith.batch.items import Failure
from pagepith.batch.ledger import Done
from pagepith.batch.output import BatchOutput
from pagepith.batch.pool import Setup, run_all
from pagepith.batch.sources import Source, read_pages
from pagepith.chunks.page_ids import PageIds


@dataclass(frozen=True)
class Archive:
    path: Path
    max_pages: int | None = None
    is_only_one: bool = False
    """All of the output's pages count as this archive's."""
    keeps_missing: bool = False


class ArchiveRun:
    def __init__(self, archive: Archive, setup: Setup, form: Form, output: BatchOutput) -> None:
        self._archive, self._setup, self._form, self._output = archive, setup, form, output
        self.pages = ArchivePages(output.ledger, archive.path, output.folder, archive.is_only_one)
        self._guidance, self._page_ids = Guidance(setup, form.filters), PageIds()
        self._in_flight: deque[Done] = deque()
        self._has_read_all = False

    def run(self, workers: int | None, on_page: Callable[[Outcome | None], None]) -> None:
        """`on_page` gets None for a page that was done before."""
        with closing(run_all(self._unfinished(on_page), self._setup, workers, self._form)) as outcomes:
            for outcome in outcomes:
                self._output.add(outcome, self._in_flight.popleft())
                if isinstance(outcome, Failure):
                    self.pages.failed(outcome)
                else:
                    self.pages.found(outcome.source)
                on_page(outcome)
        self._output.remove(self.pages.stale(self._has_read_all and not self._archive.keeps_missing))

    def _sources(self) -> Iterator[Source | Failure]:
        for entry in list_files(self._archive.path, self._output.folder.resolve()):
            self.pages.claim_file(entry.name)
            yield from read_pages(entry, self._setup.options.max_bytes, self._output.skip)
        self._has_read_all = True

    def _unfinished(self, on_page: Callable[[None], None]) -> Iterator[Source | Failure]:
        for source in islice(self._sources(), self._archive.max_pages):
            done = Done()
            if isinstance(source, Source):
                done = self._done(source)
                if self._output.is_done(source.name, done):
                    self.pages.found(source.name)
                    self._output.keep(source.name)
                    on_page(None)
                    continue
                source = self.pages.clash(source.name, done.version.html) or source._replace(
                    page_id=done.page_id
                )
            self._in_flight.append(done)
            yield source

    def _done(self, source: Source) -> Done:
        assert isinstance(source.html, bytes)
        # A new capture with the same bytes has another id and date, which its record holds.
        capture = f"{source.warc_record_id}{source.warc_date}{source.status}" if source.warc_record_id else ""
        version = self._guidance.version_of(zlib.crc32(source.html), source.url)
        # A ledger from before version 3 has the checksum without them, and its page is kept.
        if capture and not self._output.ledger.has(source.name, version):
            version = version._replace(url=zlib.crc32(capture.encode(errors="replace"), version.url))
        if self._form.name != "chunks":
            return Done(version, self.pages.number)
        page_id = self.pages.own_id(self._page_ids.next(source.url, source.name), source.name)
        return Done(version, self.pages.number, page_id)
