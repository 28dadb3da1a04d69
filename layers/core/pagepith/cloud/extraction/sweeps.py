"""Queueing a site's pages again. No index says which they are, so the results are read, in ranges."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise, takewhile

from pagepith.cloud.aws.messages import Pointer, Sweep, send
from pagepith.cloud.extraction.listing import pages_of
from pagepith.cloud.extraction.records import PageRecord
from pagepith.cloud.extraction.results import Outcome, ResultStore
from pagepith.sites.names import site_of

RANGE_RESULTS = 2000


@dataclass(frozen=True)
class Sweeps:
    results: ResultStore
    own_queue: str
    ingest_queue: str

    def __call__(self, pointer: Pointer, sweep: Sweep) -> Outcome:
        if sweep.keys is None:
            self._divide(pointer, sweep)
        else:
            send(self.ingest_queue, self._search(pointer, sweep.site, *sweep.keys))
        return Outcome(None, written=False)

    def _search(self, pointer: Pointer, site: str, after: str, last: str) -> Iterator[Pointer]:
        keys = list(takewhile(last.__ge__, self.results.record_keys(after=after)))
        for before, key in pairwise([after, *keys]):
            record = self.results.read_key(key)
            if record and record.archive and len(keys) > 1:
                # A WARC file's results take long to read, so each gets an invocation of its own.
                self._send_range(pointer, site, before, key)
            elif record and (source := record.source) and self._has_site(key, record, site):
                yield Pointer(bucket=source.bucket, key=source.key, redo_before=pointer.redo_before)

    def _has_site(self, key: str, record: PageRecord, site: str) -> bool:
        """A WARC file is redone whole if any of its pages is of the site."""
        results = (page.result for page in pages_of(self.results, key, record))
        return any(result and site_of(result.url, result.canonical_url) == site for result in results)

    def _divide(self, pointer: Pointer, sweep: Sweep) -> None:
        keys, after = self.results.record_keys(), ""
        while found := list(islice(keys, RANGE_RESULTS)):
            self._send_range(pointer, sweep.site, after, found[-1])
            after = found[-1]

    def _send_range(self, pointer: Pointer, site: str, after: str, last: str) -> None:
        send(self.own_queue, [pointer.model_copy(update={"sweep": Sweep(site=site, keys=(after, last))})])
