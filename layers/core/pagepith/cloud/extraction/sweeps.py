"""Queueing a site's pages again. No index says which they are, so the results are read, in ranges."""

from dataclasses import dataclass
from itertools import islice, takewhile

from pagepith.cloud.aws.messages import Pointer, Sweep, send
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
            after, last = sweep.keys
            keys = takewhile(last.__ge__, self.results.record_keys(after=after))
            send(
                self.ingest_queue,
                (
                    Pointer(
                        bucket=record.source.bucket, key=record.source.key, redo_before=pointer.redo_before
                    )
                    for record in map(self.results.read_key, keys)
                    if record and record.source and record.result and site_of(record.result.url) == sweep.site
                ),
            )
        return Outcome(None, written=False)

    def _divide(self, pointer: Pointer, sweep: Sweep) -> None:
        keys, after = self.results.record_keys(), ""
        while found := list(islice(keys, RANGE_RESULTS)):
            ranged = Sweep(site=sweep.site, keys=(after, found[-1]))
            send(self.own_queue, [pointer.model_copy(update={"sweep": ranged})])
            after = found[-1]
