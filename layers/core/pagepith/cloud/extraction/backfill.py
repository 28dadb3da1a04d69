"""Sending objects that are already in a bucket through the ingest queue."""

from collections.abc import Iterator
from itertools import islice

from pydantic import AwareDatetime

from pagepith.cloud.aws.buckets import Bucket, split_address
from pagepith.cloud.aws.messages import Pointer, send
from pagepith.cloud.aws.stack import Stack
from pagepith.cloud.documents import Document, now
from pagepith.cloud.errors import CloudError
from pagepith.cloud.extraction.listing import Filters, pages_of, read_ahead
from pagepith.cloud.extraction.results import ResultStore

CHECKPOINT_OBJECTS = 500


class Progress(Document):
    last_key: str = ""
    sent: int = 0
    redo_before: AwareDatetime | None = None


class Backfill:
    """Progress is kept in the results bucket, so any machine can carry on. Sending twice is harmless."""

    def __init__(
        self,
        stack: Stack,
        address: str,
        *,
        redo: bool = False,
        restart: bool = False,
        filters: Filters | None = None,
    ) -> None:
        """`filters` choose among the pages that have a record, and those are redone."""
        self._filters = None if filters == Filters() else filters
        redo = redo or self._filters is not None
        self._stack, self._results = stack, ResultStore.of(stack)
        self._bucket, self._prefix = split_address(address)
        if self._bucket not in (stack["PagesBucket"], stack.outputs.get("BackfillBucket")):
            raise CloudError(
                f"the stack may not read {self._bucket}: deploy it with BackfillBucket={self._bucket}, "
                f"or copy the objects to {stack['PagesBucket']}"
            )
        self._key = self._results.scratch_key(f"backfill {address} redo={redo}{self._filters or ''}")
        saved = None if restart else self._results.bucket.read(self._key)[0]
        self.progress = Progress.parse(saved) if saved else Progress(redo_before=now() if redo else None)

    def run(self) -> Iterator[int]:
        """Yields the number of objects sent at each checkpoint."""
        found = Bucket(self._bucket).objects(self._prefix, after=self.progress.last_key)
        pointers = (
            Pointer(bucket=self._bucket, key=item["Key"], redo_before=self.progress.redo_before)
            for item in found
            if item["Size"] or not item["Key"].endswith("/")
        )
        while seen := list(islice(pointers, CHECKPOINT_OBJECTS)):
            batch = [each for each, passes in read_ahead(seen, self._passes) if passes]
            send(self._stack["IngestQueue"], batch)
            self.progress.last_key = seen[-1].key
            self.progress.sent += len(batch)
            self._results.bucket.put(self._key, self.progress.to_bytes())
            yield len(batch)
        self._results.bucket.delete(self._key)

    def _passes(self, pointer: Pointer) -> bool:
        """A WARC file is redone whole if any of its pages passes."""
        if self._results.expires(pointer):
            return False
        if self._filters is None:
            return True
        record = self._results.read(pointer)
        return record is not None and any(map(self._filters, pages_of(self._results, pointer.key, record)))
