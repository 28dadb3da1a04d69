"""Deliberate breaks of the service, each of which the audit must catch.

A worker imports this before its handler, and the break that $SOAK_BREAK names takes effect.
"""

import os
from collections.abc import Callable
from typing import Any
from unittest.mock import patch

from pagepith import Extractor
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.corrections import BucketCorrections
from pagepith.cloud.extraction import ingest
from pagepith.cloud.extraction.announcements import Announcements
from pagepith.cloud.extraction.attempts import Attempts
from pagepith.cloud.extraction.results import ResultStore


def _extracting(html: bytes) -> Any:
    extract = Extractor.extract
    return patch.object(
        Extractor, "extract", lambda self, _, url=None, **named: extract(self, html, url, **named)
    )


def _put_without_condition(bucket: Bucket, key: str, body: bytes, etag: str | None, **named: Any) -> str:
    return bucket.put(key, body, **named)


def _never_deleting(part_of_key: str) -> Any:
    delete = Bucket.delete
    return patch.object(
        Bucket,
        "delete",
        lambda self, key, **named: None if part_of_key in key else delete(self, key, **named),
    )


BREAKS: dict[str, Callable[[], Any]] = {
    "reject-every-page": lambda: _extracting(b"%PDF-1.7\n\0"),
    "other-text": lambda: _extracting(
        b"<h1>Other</h1><p>This paragraph was on none of the pages that were sent."
    ),
    "unconditional-write": lambda: patch.object(Bucket, "replace", _put_without_condition),
    "no-markdown": lambda: patch.object(ResultStore, "_mirror", lambda *_, **__: None),
    "no-fallback": lambda: patch.object(ingest, "send", lambda *_: None),
    "no-tombstone": lambda: patch.object(ResultStore, "_is_buried", lambda *_: False),
    "give-up-untried": lambda: patch.object(Attempts, "begin", lambda *_: False),
    "no-events": lambda: patch.object(Announcements, "__call__", lambda *_: None),
    "training-copy-left": lambda: _never_deleting("corrections/html/"),
    "warc-part-left": lambda: _never_deleting(".parts/"),
    "correction-lost": lambda: patch.object(BucketCorrections, "update", lambda *_: None),
    "correction-not-applied": lambda: patch.object(BucketCorrections, "load", lambda *_: None),
}

if chosen := os.environ.get("SOAK_BREAK"):
    import infra.soak.poison  # noqa: F401

    BREAKS[chosen]().start()
