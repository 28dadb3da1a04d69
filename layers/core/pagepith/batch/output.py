"""A batch's output folder, with the ledger that lets a run carry on where the last one stopped."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from pagepith.batch.items import Extracted, Failure
from pagepith.errors import PagepithError

Format = Literal["json", "markdown", "text", "jsonl"]
LEDGER_VERSION = 1
LEDGER_NAME = ".pagepith-batch.sqlite"
_SUFFIXES = {"json": ".json", "markdown": ".md", "text": ".txt"}
_MAX_NAME_BYTES = 240


class OutputError(PagepithError):
    """The output folder belongs to another run."""

    code = "bad_output"


class BatchOutput:
    """Each result is written and then entered in the ledger, so a kill costs only the pages in flight."""

    def __init__(self, folder: Path, form: Format, settings: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._form = folder, form
        self.failures_path = folder / "failed.jsonl"
        self._lines_path = folder / "results.jsonl"
        self._ledger = sqlite3.connect(folder / LEDGER_NAME, timeout=2, isolation_level=None)
        try:
            self._open_ledger(f"{form} {settings}")
        except sqlite3.DatabaseError as error:
            self._ledger.close()
            cause = "another run is writing there" if "locked" in str(error) else f"{LEDGER_NAME}: {error}"
            raise OutputError(f"cannot use {folder}: {cause}") from error
        except OutputError:
            self._ledger.close()
            raise
        if form == "jsonl":
            self._drop_unrecorded_lines()

    def is_done(self, source: str, checksum: int) -> bool:
        found = self._ledger.execute(
            "SELECT 1 FROM done WHERE source = ? AND checksum = ?", (source, checksum)
        )
        return found.fetchone() is not None and (self._form == "jsonl" or self._path(source).exists())

    def add(self, page: Extracted, checksum: int) -> None:
        record, end = page.record, 0
        if self._form == "jsonl":
            line = json.dumps({"source": page.source, **record.model_dump(mode="json")}, ensure_ascii=False)
            with self._lines_path.open("ab") as lines:
                lines.write(f"{line}\n".encode())
                end = lines.tell()
        elif self._form == "json":
            self._write(self._path(page.source), [record.model_dump_json(indent=2)])
        else:
            self._write(
                self._path(page.source), [record.content if self._form == "text" else record.markdown]
            )
        self._ledger.execute("REPLACE INTO done VALUES (?, ?, ?)", (page.source, checksum, end))

    def add_failure(self, failure: Failure) -> None:
        self._ledger.execute(
            "REPLACE INTO failed VALUES (?, ?, ?)", (failure.source, failure.code, failure.message)
        )

    def close(self) -> None:
        if self._ledger.execute("SELECT 1 FROM failed").fetchone():
            self._write(self.failures_path, self._failure_lines())
        else:
            self.failures_path.unlink(missing_ok=True)
        self._ledger.close()

    def _open_ledger(self, settings: str) -> None:
        ledger = self._ledger
        # The exclusive lock lasts until the process ends, however it ends, and keeps a second run out.
        ledger.executescript(
            "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
        )
        (version,) = ledger.execute("PRAGMA user_version").fetchone()
        if version not in (0, LEDGER_VERSION):
            raise OutputError(
                f"{LEDGER_NAME} has version {version}, and this pagepith reads {LEDGER_VERSION}"
            )
        if version == 0 and self._form == "jsonl" and self._lines_path.exists():
            raise OutputError(f"{self._lines_path} is not from a run that can be resumed: move it away")
        ledger.executescript(
            f"""BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS run (settings TEXT);
            CREATE TABLE IF NOT EXISTS done (source TEXT PRIMARY KEY, checksum INTEGER, line_end INTEGER);
            CREATE TABLE IF NOT EXISTS failed (source TEXT PRIMARY KEY, code TEXT, message TEXT);
            PRAGMA user_version = {LEDGER_VERSION};
            COMMIT;"""
        )
        if not ledger.execute("SELECT 1 FROM done").fetchone():
            ledger.execute("REPLACE INTO run (rowid, settings) VALUES (1, ?)", (settings,))
        elif ledger.execute("SELECT settings FROM run").fetchone() != (settings,):
            raise OutputError(
                f"{self._folder} holds a run with another format, model or options: "
                "use the same ones to carry on, or another --output-dir"
            )
        # Failed pages are tried again, so the list is always this run's.
        ledger.execute("DELETE FROM failed")

    def _drop_unrecorded_lines(self) -> None:
        """Makes the file and the ledger agree, whichever of them got further."""
        self._lines_path.touch()
        self._ledger.execute("DELETE FROM done WHERE line_end > ?", (self._lines_path.stat().st_size,))
        (end,) = self._ledger.execute("SELECT coalesce(max(line_end), 0) FROM done").fetchone()
        os.truncate(self._lines_path, end)

    def _failure_lines(self) -> Iterator[str]:
        for source, code, message in self._ledger.execute("SELECT * FROM failed ORDER BY rowid"):
            line = {"schema_version": 1, "source": source, "code": code, "message": message}
            yield json.dumps(line, ensure_ascii=False)

    def _path(self, source: str) -> Path:
        path = self._folder / source
        name = path.name.encode()
        if len(name) > _MAX_NAME_BYTES:
            name = name[: _MAX_NAME_BYTES - 17] + b"-" + hashlib.sha256(name).hexdigest()[:16].encode()
        return path.with_name(name.decode(errors="ignore") + _SUFFIXES[self._form])

    def _write(self, path: Path, lines: Iterable[str]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = self._folder / ".pagepith-partial"
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)
        partial.replace(path)
