"""A stack's current results as Parquet files or as chunks. Each run brings the folder up to date."""

import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import cache, partial
from pathlib import Path
from typing import Any

from pagepith.batch.changes import CHUNKS_NAME, Changes
from pagepith.batch.formats import chunk_lines
from pagepith.batch.ledger import Done, Ledger, Version, naming_ledger_errors
from pagepith.batch.lines_file import LinesFile
from pagepith.batch.output import Writer
from pagepith.batch.rows import Row, row_of
from pagepith.chunks.model import Cutting
from pagepith.cloud.extraction.listing import StoredPage, pages_of, read_ahead
from pagepith.cloud.extraction.records import Part
from pagepith.cloud.extraction.results import ResultStore
from pagepith.record import ResultRecord


def export_table(results: ResultStore, prefix: str, folder: Path) -> Counter[str]:
    from pagepith.batch.parquet_parts import ParquetParts  # needs an extra

    folder.mkdir(parents=True, exist_ok=True)
    parts = folder / "results"
    with naming_ledger_errors(folder), closing(Ledger(folder)) as ledger:
        ledger.open([f"export {results.bucket.address(prefix)}"], parts if parts.exists() else None)
        return _Export(results, ledger, ParquetParts(parts, ledger, export_schema()), _row).run(prefix)


def export_chunks(
    results: ResultStore, prefix: str, folder: Path, cutting: Cutting
) -> tuple[Counter[str], Changes]:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / CHUNKS_NAME
    with naming_ledger_errors(folder), closing(Ledger(folder)) as ledger:
        settings = f"export chunks {cutting.size} {cutting.overlap} {results.bucket.address(prefix)}"
        ledger.open([settings], path if path.exists() else None)
        counts = _Export(results, ledger, LinesFile(path, "", ledger), partial(_lines, cutting)).run(prefix)
        changes = Changes(folder, ledger)
        changes.publish()
        return counts, changes


@cache
def export_schema() -> Any:
    import pyarrow as pa

    from pagepith.batch.parquet_parts import SCHEMA

    of_service = {
        **dict.fromkeys(("bucket", "key", "status"), pa.string()),
        "updated_at": pa.timestamp("ms", "UTC"),
        "metadata": pa.map_(pa.string(), pa.string()),
    }
    return pa.schema([*SCHEMA, *pa.schema(of_service)])


def _row(page: StoredPage, result: ResultRecord) -> Row:
    row = row_of(page.source, result) | {
        "bucket": page.pointer.bucket,
        "key": page.pointer.key,
        "status": page.status,
        "updated_at": page.record.updated_at,
        "metadata": page.record.metadata,
    }
    return row | (
        {"warc_record_id": page.line.record_id, "http_status": page.line.http_status} if page.line else {}
    )


def _lines(cutting: Cutting, page: StoredPage, result: ResultRecord) -> str:
    """The ids follow from the result's key, since two objects may have one URL."""
    return chunk_lines(result, cutting, page.source, page.source)


class _Export:
    def __init__(
        self,
        results: ResultStore,
        ledger: Ledger,
        writer: Writer,
        written: Callable[[StoredPage, ResultRecord], Any],
    ) -> None:
        self._results, self._ledger, self._writer, self._written = results, ledger, writer, written
        self._counts = Counter({"written": 0})
        self._versions: dict[str, Version] = {}
        ledger.execute("CREATE TEMP TABLE current (source TEXT PRIMARY KEY)")

    def run(self, prefix: str) -> Counter[str]:
        try:
            for key, record in read_ahead(self._changed(prefix), self._results.read_key):
                version = self._versions.pop(key)
                for page in pages_of(self._results, key, record, self._has_part) if record else ():
                    self._add(page, version)
            query = "SELECT source FROM done WHERE source NOT IN current ORDER BY line_end LIMIT 10000"
            while gone := [source for (source,) in self._ledger.execute(query)]:
                self._writer.remove(gone)
                self._counts["removed"] += len(gone)
        finally:
            self._writer.finish()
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
        self._writer.add(page.source, Done(version), self._written(page, page.result))
        self._keep([page.source], "written")

    def _keep(self, sources: list[str], how: str) -> None:
        for source in sources:
            self._ledger.execute("REPLACE INTO current VALUES (?)", (source,))
        self._counts[how] += len(sources)
