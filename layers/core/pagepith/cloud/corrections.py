"""A stack's corrections: hashed verdicts in the results bucket, and the pages in the training bucket."""

import hashlib
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import aws_errors
from pagepith.cloud.documents import Document, now
from pagepith.cloud.errors import ConflictError

_PREFIX = "_pagepith/corrections/"
_INDEX = f"{_PREFIX}index"
_ATTEMPTS = 8
_CACHED_SITES = 32


class Index(Document):
    """The sites that have corrections, so that other sites' pages need no look-up."""

    revisions: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)


class BucketCorrections:
    """The index is read once after each `look_again`, which every invocation begins with."""

    def __init__(self, results: Bucket, training: Bucket | None = None) -> None:
        self._results, self._training_bucket = results, training
        self._index: Index | None = None
        self.as_of = now()
        """Every correction that was made before this time is seen."""
        self._site = lru_cache(_CACHED_SITES)(self._read_site)

    def look_again(self) -> None:
        self._index, self.as_of = None, now()

    def load(self, site: str) -> str | None:
        with aws_errors("read the corrections"):
            if self._index is None:
                raw = self._results.read(_INDEX)[0]
                self._index = Index.parse(raw) if raw else Index()
            revision = self._index.revisions.get(_name(site))
            return self._site(site, revision) if revision else None

    def update(self, site: str, change: Callable[[str | None], str]) -> None:
        def with_new_revision(text: str | None) -> str:
            revisions = Index.parse(text).revisions if text else {}
            return Index(revisions=revisions | {_name(site): uuid.uuid4().hex[:12]}).model_dump_json()

        self._replace(_PREFIX + _name(site), change)
        self._replace(_INDEX, with_new_revision)
        self.look_again()

    def read(self, key: str) -> bytes | None:
        return self._training.read(key)[0]

    def write(self, key: str, data: bytes) -> None:
        self._training.put(key, data)

    def delete(self, key: str) -> None:
        self._training.delete(key)

    def files(self, prefix: str, after: str = "") -> Iterator[tuple[str, float]]:
        return (
            (item["Key"], item["LastModified"].timestamp()) for item in self._training.objects(prefix, after)
        )

    @property
    def _training(self) -> Bucket:
        assert self._training_bucket, "only the API and the command line keep corrected pages"
        return self._training_bucket

    def _read_site(self, site: str, revision: str) -> str | None:
        raw = self._results.read(_PREFIX + _name(site))[0]
        return raw.decode(errors="replace") if raw else None

    def _replace(self, key: str, change: Callable[[str | None], str]) -> None:
        for _ in range(_ATTEMPTS):
            raw, etag = self._results.read(key)
            with suppress(ConflictError):
                self._results.replace(
                    key, change(raw.decode(errors="replace") if raw else None).encode(), etag
                )
                return
        raise ConflictError(f"the corrections were changed by other writers {_ATTEMPTS} times running")


def _name(site: str) -> str:
    return hashlib.sha256(site.encode(errors="replace")).hexdigest()[:24]
