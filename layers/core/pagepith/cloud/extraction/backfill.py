"""Sending objects that are already in a bucket through the ingest queue."""

from collections.abc import Iterator
from itertools import islice

from pydantic import AwareDatetime

from pagepith.cloud.aws.buckets import Bucket, split_address
from pagepith.cloud.aws.messages import Pointer, send
from pagepith.cloud.aws.stack import Stack
from pagepith.cloud.documents import Document, now
from pagepith.cloud.errors import CloudError
from pagepith.cloud.extraction.results import ResultStore

CHECKPOINT_OBJECTS = 500


class Progress(Document):
    last_key: str = ""
    sent: int = 0
    redo_before: AwareDatetime | None = None


class Backfill:
    """Progress is kept in the results bucket, so any machine can carry on. Sending twice is harmless."""

    def __init__(self, stack: Stack, address: str, *, redo: bool = False, restart: bool = False) -> None:
        self._stack, self._results = stack, ResultStore.of(stack)
        self._bucket, self._prefix = split_address(address)
        if self._bucket not in (stack["PagesBucket"], stack.outputs.get("BackfillBucket")):
            raise CloudError(
                f"the stack may not read {self._bucket}: deploy it with BackfillBucket={self._bucket}, "
                f"or copy the objects to {stack['PagesBucket']}"
            )
        self._key = self._results.scratch_key(f"backfill {address} redo={redo}")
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
        while batch := list(islice(pointers, CHECKPOINT_OBJECTS)):
            send(self._stack["IngestQueue"], batch)
            self.progress.last_key = batch[-1].key
            self.progress.sent += len(batch)
            self._results.bucket.put(self._key, self.progress.to_bytes())
            yield len(batch)
        self._results.bucket.delete(self._key)
