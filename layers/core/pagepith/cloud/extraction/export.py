"""A stack's current results as a folder of Parquet files. Each run brings the folder up to date."""

import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pyarrow as pa

from pagepith.batch.ledger import Ledger, OutputError, Version
from pagepith.batch.parquet_parts import SCHEMA, ParquetParts
from pagepith.batch.rows import row_of
from pagepith.cloud.extraction.listing import StoredPage, pages_of, read_ahead
from pagepith.cloud.extraction.records import Part
from pagepith.cloud.extraction.results import ResultStore

_OF_SERVICE = {
    **dict.fromkeys(("bucket", "key", "status", "warc_record_id"), pa.string()),
    "http_status": pa.int64(),
    "updated_at": pa.timestamp("ms", "UTC"),
    "metadata": pa.map_(pa.string(), pa.string()),
}
EXPORT_SCHEMA = pa.schema([*SCHEMA, *pa.schema(_OF_SERVICE)])


def export(results: ResultStore, prefix: str, folder: Path) -> Counter[str]:
    folder.mkdir(parents=True, exist_ok=True)
    parts = folder / "results"
    try:
        with closing(Ledger(folder)) as ledger:
            ledger.open([f"export {results.bucket.address(prefix)}"], parts if parts.exists() else None)
            return _Export(results, ledger, ParquetParts(parts, ledger, EXPORT_SCHEMA)).run(prefix)
    except sqlite3.Error as error:
        raise OutputError(f"cannot use {folder}: {error}") from error


class _Export:
    def __init__(self, results: ResultStore, ledger: Ledger, parts: ParquetParts) -> None:
        self._results, self._ledger, self._parts = results, ledger, parts
        self._counts = Counter({"written": 0})
        self._versions: dict[str, Version] = {}
        ledger.execute("CREATE TEMP TABLE current (source TEXT PRIMARY KEY)")

    def run(self, prefix: str) -> Counter[str]:
        try:
            for key, record in read_ahead(self._changed(prefix), self._results.read_key):
                version = self._versions.pop(key)
                for page in pages_of(self._results, key, record, self._has_part) if record else ():
                    self._add(page, version)
        finally:
            self._parts.finish()
        query = "SELECT source FROM done WHERE source NOT IN current ORDER BY line_end LIMIT 10000"
        while gone := [source for (source,) in self._ledger.execute(query)]:
            self._parts.remove(gone)
            self._counts["removed"] += len(gone)
        return self._counts

    def _changed(self, prefix: str) -> Iterator[str]:
        for item in self._results.records(prefix):
            etag = item["ETag"].encode()
            if self._ledger.has(item["Key"], version := Version(zlib.crc32(etag), zlib.adler32(etag))):
                self._keep([item["Key"]], "unchanged")
            else:
                self._versions[item["Key"]] = version
                yield item["Key"]

    def _has_part(self, part: Part) -> bool:
        """A part never changes, so it is read only if some of its rows are missing."""
        query = "SELECT source FROM done WHERE source > ? AND source < ? AND checksum IS NOT NULL"
        rows = [source for (source,) in self._ledger.execute(query, (f"{part.key}#", f"{part.key}$"))]
        if part.pages is None or len(rows) != part.pages - (part.failed or 0):
            return False
        self._keep(rows, "unchanged")
        return True

    def _add(self, page: StoredPage, version: Version) -> None:
        if page.result is None:
            self._counts["without a result"] += 1
            return
        line, record = page.line, page.record
        own = page.pointer.bucket, page.pointer.key, page.status, line and line.record_id
        values = (*own, line and line.http_status, record.updated_at, record.metadata)
        row = row_of(page.source, page.result) | dict(zip(_OF_SERVICE, values, strict=True))
        self._parts.add(page.source, version, row)
        self._keep([page.source], "written")

    def _keep(self, sources: list[str], how: str) -> None:
        for source in sources:
            self._ledger.execute("REPLACE INTO current VALUES (?)", (source,))
        self._counts[how] += len(sources)
