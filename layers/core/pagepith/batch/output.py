"""A batch's output folder, with the ledger that lets a run carry on where the last one stopped."""

import errno
import hashlib
import json
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pagepith.batch.items import Extracted, Failure
from pagepith.errors import PagepithError

Format = Literal["json", "markdown", "text", "jsonl"]
LEDGER_VERSION = 2
LEDGER_NAME = ".pagepith-batch.sqlite"
_SUFFIXES = {"json": ".json", "markdown": ".md", "text": ".txt"}
_MAX_NAME_BYTES = 240
_MAX_FOLDERS = 200
_MOVED = "_pagepith/hashed"
_OWN_NAMES = ("failed.jsonl", "results.jsonl", "_pagepith")
# A file stands where a folder is needed or the reverse, or the file system refuses the name.
_UNUSABLE_PATH = (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ)


class OutputError(PagepithError):
    """The output folder belongs to another run, or cannot be written to."""

    code = "bad_output"


class Version(NamedTuple):
    """Checksums of what a page's result depends on."""

    html: int = 0
    url: int = 0

    @classmethod
    def of(cls, html: bytes, url: str | None) -> Self:
        return cls(zlib.crc32(html), zlib.crc32((url or "").encode(errors="surrogatepass")))


class BatchOutput:
    """Each result is written and then entered in the ledger, so a kill costs only the pages in flight."""

    def __init__(self, folder: Path, form: Format, settings: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._form = folder, form
        self.failures_path = folder / "failed.jsonl"
        self._lines_path = folder / "results.jsonl"
        self.moved = 0
        """How many pages could not be written under their own paths."""
        try:
            with ExitStack() as unless_opened:
                self._ledger = sqlite3.connect(folder / LEDGER_NAME, timeout=2, isolation_level=None)
                unless_opened.callback(self._ledger.close)
                self._open_ledger(f"{form} {settings}")
                if form == "jsonl":
                    self._drop_unrecorded_lines()
                unless_opened.pop_all()
        except sqlite3.DatabaseError as error:
            cause = "another run is writing there" if "locked" in str(error) else f"{LEDGER_NAME}: {error}"
            raise OutputError(f"cannot use {folder}: {cause}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, stopped: BaseException | None, _traceback: object) -> None:
        try:
            self._list_failures()
        except (OSError, sqlite3.Error) as error:
            stopped = stopped or error
        finally:
            self._ledger.close()
        if isinstance(stopped, OSError | sqlite3.Error) and not isinstance(stopped, BrokenPipeError):
            cause = getattr(stopped, "strerror", None) or stopped
            raise OutputError(
                f"stopped writing to {self._folder}: {cause}. Run the same command again to carry on"
            ) from stopped

    def is_done(self, source: str, version: Version) -> bool:
        found = self._ledger.execute(
            "SELECT url_checksum FROM done WHERE source = ? AND checksum = ?", (source, version.html)
        ).fetchone()
        if found == (None,):
            # Version 1 of the ledger has no URLs, so its pages take the first that they are seen with.
            self._ledger.execute("UPDATE done SET url_checksum = ? WHERE source = ?", (version.url, source))
        elif found != (version.url,):
            return False
        return self._form == "jsonl" or any(map(os.path.isfile, self._places(source)))

    def add(self, page: Extracted, version: Version) -> None:
        record, end = page.record, 0
        if self._form == "jsonl":
            line = json.dumps({"source": page.source, **record.model_dump(mode="json")}, ensure_ascii=False)
            data = f"{line}\n".encode()
            with self._lines_path.open("ab") as lines:
                lines.write(data)
                end = lines.tell()
        elif self._form == "json":
            self._write_page(page.source, record.model_dump_json(indent=2))
        else:
            self._write_page(page.source, record.content if self._form == "text" else record.markdown)
        row = page.source, version.html, end, version.url
        self._ledger.execute("REPLACE INTO done VALUES (?, ?, ?, ?)", row)

    def add_failure(self, failure: Failure) -> None:
        message = failure.message.encode(errors="backslashreplace").decode()
        self._ledger.execute("REPLACE INTO failed VALUES (?, ?, ?)", (failure.source, failure.code, message))

    def _list_failures(self) -> None:
        if self._ledger.execute("SELECT 1 FROM failed").fetchone():
            self._write(self.failures_path, self._failure_lines())
        else:
            self.failures_path.unlink(missing_ok=True)

    def _open_ledger(self, settings: str) -> None:
        ledger = self._ledger
        # The exclusive lock lasts until the process ends, however it ends, and keeps a second run out.
        ledger.executescript(
            "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
        )
        (version,) = ledger.execute("PRAGMA user_version").fetchone()
        if not 0 <= version <= LEDGER_VERSION:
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
            {"ALTER TABLE done ADD COLUMN url_checksum INTEGER;" if version < 2 else ""}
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

    def _places(self, source: str) -> Iterator[Path]:
        """Where a page's file goes: under the page's own path, or else under a hash of it."""
        *folders, last = source.split("/")
        name, suffix = last.encode(), _SUFFIXES[self._form]
        if len(name) > _MAX_NAME_BYTES:
            name = name[: _MAX_NAME_BYTES - 17] + b"-" + hashlib.sha256(name).hexdigest()[:16].encode()
        path = Path(*folders, name.decode(errors="ignore") + suffix)
        leads_out = path.anchor or ".." in path.parts
        if not leads_out and path.parts[0].lower() not in _OWN_NAMES and len(folders) <= _MAX_FOLDERS:
            yield self._folder / path
        yield self._folder / _MOVED / f"{hashlib.sha256(source.encode()).hexdigest()}{suffix}"

    def _write_page(self, source: str, text: str) -> None:
        *own, moved = self._places(source)
        for path in own:
            try:
                return self._write(path, [text])
            except OSError as error:
                if error.errno not in _UNUSABLE_PATH:
                    raise
        self._write(moved, [text])
        self.moved += 1

    def _write(self, path: Path, lines: Iterable[str]) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = self._folder / ".pagepith-partial"
        try:
            with partial.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(f"{line}\n" for line in lines)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
