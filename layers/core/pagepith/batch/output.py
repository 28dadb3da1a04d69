"""The output folder of a batch or a crawl."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol, Self

from pagepith.batch.changes import CHUNKS_NAME, Changes
from pagepith.batch.filters import Filters
from pagepith.batch.formats import Filtered, Form, Format, Outcome
from pagepith.batch.items import Failure
from pagepith.batch.ledger import Done, Ledger, OutputError, naming_ledger_errors
from pagepith.batch.lines_file import LinesFile
from pagepith.batch.page_files import PageFiles, write_whole
from pagepith.batch.rows import COLUMNS, csv_line

FAILED_NAME, SKIPPED_NAME, DUPLICATES_NAME = "failed.jsonl", "skipped.jsonl", "duplicates.jsonl"
_SUFFIXES = {"json": ".json", "markdown": ".md", "text": ".txt", "tei": ".xml"}
_NAMES = {"jsonl": "results.jsonl", "chunks": CHUNKS_NAME, "csv": "results.csv", "parquet": "results"}


class Writer(Protocol):
    def has(self, source: str) -> bool: ...
    def add(self, source: str, done: Done, data: Any, /) -> None: ...
    def remove(self, sources: Iterable[str]) -> None: ...
    def finish(self) -> None: ...


class BatchOutput:
    """Each result is written and then entered in the ledger, so a kill costs only the pages in flight."""

    def __init__(self, folder: Path, form: Form, settings: list[str]) -> None:
        if form.marks_duplicates:
            import pagepith.batch.duplicates  # noqa: F401 (a missing extra fails here, and not for each page)
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self._form = folder, form
        self.counts = Counter({"extracted": 0, "done before": 0, "removed": 0, "failed": 0})
        self.skipped: Counter[str] = Counter()
        """By reason."""
        path = folder / _NAMES.get(form.name, "")
        with naming_ledger_errors(folder), ExitStack() as unless_opened:
            self.ledger = Ledger(folder)
            unless_opened.callback(self.ledger.close)
            accepted = [f"{form.name} {each}" for each in settings]
            self.ledger.open(accepted, path if form.name in _NAMES and path.exists() else None)
            self.ledger.execute("CREATE TEMP TABLE skipped (source TEXT, reason TEXT)")
            self._writer = self._open_writer(form.name, path)
            self.changes = Changes(folder, self.ledger) if form.name == "chunks" else None
            if self.changes:
                self.changes.redo_pages_that_share_ids()
            unless_opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, stopped: BaseException | None, _traceback: object) -> None:
        try:
            self._list(FAILED_NAME, "failed", ("source", "code", "message"))
            self._list(SKIPPED_NAME, "skipped", ("source", "reason"))
            if stopped is None:
                self._drop_filtered()
            self._writer.finish()
            if stopped is None:
                self._mark_duplicates()
                # Last, so that a run that is stopped leaves its changes to the next.
                if self.changes:
                    self.changes.publish()
        except (OSError, sqlite3.Error) as error:
            stopped = stopped or error
        finally:
            self.ledger.close()
        if self._moved:
            self.counts["written under hashed names"] = self._moved
        if isinstance(stopped, OSError | sqlite3.Error) and not isinstance(stopped, BrokenPipeError):
            cause = getattr(stopped, "strerror", None) or stopped
            raise OutputError(
                f"stopped writing to {self.folder}: {cause}. Run the same command again to carry on"
            ) from stopped

    def is_done(self, source: str, done: Done) -> bool:
        """Whether this version of the page was written or filtered out."""
        query = "SELECT 1 FROM filtered WHERE source = ? AND checksum = ? AND url_checksum = ?"
        if self.ledger.execute(query, (source, *done.version)).fetchone():
            return True
        # Version 1 of the ledger has no checksum that would tell of new filters.
        query = "SELECT 1 FROM done WHERE source = ? AND url_checksum IS NULL"
        if self._form.filters != Filters() and self.ledger.execute(query, (source,)).fetchone():
            return False
        if not (self.ledger.has(source, done.version) and self._writer.has(source)):
            return False
        query = "SELECT page_id, signature FROM done WHERE source = ?"
        page_id, signature = self.ledger.execute(query, (source,)).fetchone()
        return page_id in (None, done.page_id) and not (self._form.marks_duplicates and signature is None)

    def keep(self, source: str) -> None:
        """Counts a page that `is_done`."""
        if filtered := self.ledger.execute(
            "SELECT reason FROM filtered WHERE source = ?", (source,)
        ).fetchone():
            self.skip(source, filtered[0])
        else:
            self.counts["done before"] += 1

    def add(self, outcome: Outcome, done: Done) -> None:
        execute, source = self.ledger.execute, outcome.source
        if isinstance(outcome, Failure):
            message = outcome.message.encode(errors="backslashreplace").decode()
            execute("REPLACE INTO failed VALUES (?, ?, ?)", (source, outcome.code, message))
            self.counts["failed"] += 1
        elif isinstance(outcome, Filtered):
            self.ledger.mark_stale(source)
            execute(
                "REPLACE INTO filtered VALUES (?, ?, ?, ?, ?)",
                (source, *done.version, done.archive, outcome.reason),
            )
            self.skip(source, outcome.reason)
        else:
            execute("DELETE FROM filtered WHERE source = ?", (source,))
            self._writer.add(source, done._replace(signature=outcome.signature), outcome.data)
            self.counts["extracted"] += 1

    def skip(self, source: str, reason: str) -> None:
        self.ledger.execute("INSERT INTO skipped VALUES (?, ?)", (source, reason))
        self.skipped[reason] += 1

    def remove(self, sources: list[str]) -> None:
        self._remove_written(sources)
        for source in sources:
            self.ledger.execute("DELETE FROM filtered WHERE source = ?", (source,))

    def _remove_written(self, sources: list[str]) -> None:
        query = "SELECT 1 FROM done WHERE source = ?"
        written = [source for source in sources if self.ledger.execute(query, (source,)).fetchone()]
        self._writer.remove(written)
        self.counts["removed"] += len(written)

    def _drop_filtered(self) -> None:
        """All at once, since each removal from Parquet rewrites a part."""
        query = "SELECT source FROM filtered JOIN done USING (source)"
        self._remove_written([source for (source,) in self.ledger.execute(query)])

    @property
    def _moved(self) -> int:
        return self._writer.moved if isinstance(self._writer, PageFiles) else 0

    def _open_writer(self, form: Format, path: Path) -> Writer:
        if form in _SUFFIXES:
            return PageFiles(self.folder, _SUFFIXES[form], self.ledger)
        if form == "parquet":
            from pagepith.batch.parquet_parts import ParquetParts  # needs an extra

            return ParquetParts(path, self.ledger)
        # Without the byte order mark, Excel reads UTF-8 in the system's old encoding.
        return LinesFile(path, f"\ufeff{csv_line(COLUMNS)}" if form == "csv" else "", self.ledger)

    def _mark_duplicates(self) -> None:
        """Anew after each run, since an original may have changed or gone."""
        path = self.folder / DUPLICATES_NAME
        if not self._form.marks_duplicates:
            return path.unlink(missing_ok=True)
        from pagepith.batch.duplicates import duplicate_lines

        query = "SELECT source, signature FROM done WHERE length(signature) ORDER BY length(source), source"
        write_whole(path, self._counted(duplicate_lines(self.ledger.execute(query))), self.folder)

    def _counted(self, duplicates: Iterable[str]) -> Iterator[str]:
        for line in duplicates:
            self.counts["marked as duplicates"] += 1
            yield line

    def _list(self, name: str, table: str, columns: tuple[str, ...]) -> None:
        if not self.ledger.execute(f"SELECT 1 FROM {table}").fetchone():
            return (self.folder / name).unlink(missing_ok=True)
        rows = self.ledger.execute(f"SELECT * FROM {table} ORDER BY rowid")
        lines = ({"schema_version": 1, **dict(zip(columns, row, strict=True))} for row in rows)
        write_whole(self.folder / name, (json.dumps(line, ensure_ascii=False) for line in lines), self.folder)
