"""A batch's output folder."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Protocol, Self

from pagepith.batch.formats import Format, Written
from pagepith.batch.items import Failure
from pagepith.batch.ledger import LEDGER_NAME, Ledger, OutputError, Version
from pagepith.batch.lines_file import LinesFile
from pagepith.batch.page_files import PageFiles, write_whole
from pagepith.batch.rows import COLUMNS, csv_line

_SUFFIXES = {"json": ".json", "markdown": ".md", "text": ".txt", "tei": ".xml"}
_NAMES = {"jsonl": "results.jsonl", "chunks": "chunks.jsonl", "csv": "results.csv", "parquet": "results"}


class Writer(Protocol):
    def has(self, source: str) -> bool: ...
    def add(self, source: str, version: Version, data: Any, /) -> None: ...
    def finish(self) -> None: ...


class BatchOutput:
    """Each result is written and then entered in the ledger, so a kill costs only the pages in flight."""

    def __init__(self, folder: Path, form: Format, settings: list[str]) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self.failures_path = folder / "failed.jsonl"
        path = folder / _NAMES.get(form, "")
        try:
            with ExitStack() as unless_opened:
                self._ledger = Ledger(folder)
                unless_opened.callback(self._ledger.close)
                accepted = [f"{form} {each}" for each in settings]
                self._ledger.open(accepted, path if form in _NAMES and path.exists() else None)
                self._writer = self._open_writer(form, path)
                unless_opened.pop_all()
        except sqlite3.DatabaseError as error:
            cause = "another run is writing there" if "locked" in str(error) else f"{LEDGER_NAME}: {error}"
            raise OutputError(f"cannot use {folder}: {cause}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, stopped: BaseException | None, _traceback: object) -> None:
        try:
            self._list_failures()
            self._writer.finish()
        except (OSError, sqlite3.Error) as error:
            stopped = stopped or error
        finally:
            self._ledger.close()
        if isinstance(stopped, OSError | sqlite3.Error) and not isinstance(stopped, BrokenPipeError):
            cause = getattr(stopped, "strerror", None) or stopped
            raise OutputError(
                f"stopped writing to {self._folder}: {cause}. Run the same command again to carry on"
            ) from stopped

    @property
    def moved(self) -> int:
        return self._writer.moved if isinstance(self._writer, PageFiles) else 0

    def is_done(self, source: str, version: Version) -> bool:
        return self._ledger.has(source, version) and self._writer.has(source)

    def add(self, page: Written, version: Version) -> None:
        self._writer.add(page.source, version, page.data)

    def add_failure(self, failure: Failure) -> None:
        message = failure.message.encode(errors="backslashreplace").decode()
        self._ledger.execute("REPLACE INTO failed VALUES (?, ?, ?)", (failure.source, failure.code, message))

    def _open_writer(self, form: Format, path: Path) -> Writer:
        if form in _SUFFIXES:
            return PageFiles(self._folder, _SUFFIXES[form], self._ledger)
        if form == "parquet":
            from pagepith.batch.parquet_parts import ParquetParts  # needs an extra

            return ParquetParts(path, self._ledger)
        # Without the byte order mark, Excel reads UTF-8 in the system's old encoding.
        return LinesFile(path, f"\ufeff{csv_line(COLUMNS)}" if form == "csv" else "", self._ledger)

    def _list_failures(self) -> None:
        if self._ledger.execute("SELECT 1 FROM failed").fetchone():
            write_whole(self.failures_path, self._failure_lines(), self._folder)
        else:
            self.failures_path.unlink(missing_ok=True)

    def _failure_lines(self) -> Iterator[str]:
        for source, code, message in self._ledger.execute("SELECT * FROM failed ORDER BY rowid"):
            line = {"schema_version": 1, "source": source, "code": code, "message": message}
            yield json.dumps(line, ensure_ascii=False)
