"""The API's requests that are copying a page, for which a deletion waits.

A queue delivers a killed worker's message again, and the next worker takes back what was written after a
deletion. Nothing repeats a killed request. So a request takes a lease and then looks for a tombstone, and a
deletion writes its tombstone and then looks for leases: at least one of them finds the other.
"""

import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from email.utils import parsedate_to_datetime

from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.errors import ConflictError
from pagepith.cloud.extraction.results import ResultStore

LEASE_SECONDS = 35
"""Longer than the API's function can run."""
_POLL_SECONDS = 0.25


@contextmanager
def leased(results: ResultStore, *pointers: Pointer) -> Iterator[None]:
    with ExitStack() as releases:
        for pointer in pointers:
            results.bucket.put(key := _prefix(results, pointer) + uuid.uuid4().hex, b"")
            releases.callback(results.bucket.delete, key)
        yield


def wait_for_leases(results: ResultStore, pointer: Pointer, most_seconds: float) -> None:
    deadline = time.monotonic() + most_seconds
    for lease in list(results.bucket.objects(_prefix(results, pointer))):
        while _is_held(results, lease["Key"]):
            if time.monotonic() >= deadline:
                raise ConflictError("a request to the API is still copying the page; delete it again")
            time.sleep(_POLL_SECONDS)


def _is_held(results: ResultStore, key: str) -> bool:
    """By S3's clock, as the caller's may be wrong."""
    if (lease := results.bucket.head(key)) is None:
        return False
    age = parsedate_to_datetime(lease["ResponseMetadata"]["HTTPHeaders"]["date"]) - lease["LastModified"]
    return age.total_seconds() < LEASE_SECONDS


def _prefix(results: ResultStore, pointer: Pointer) -> str:
    return results.scratch_key(f"leases {pointer.bucket}/{pointer.key}") + "/"
