"""The ledger that lets a batch carry on where the last run stopped."""

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from pagepith.errors import PagepithError

LEDGER_VERSION = 2
LEDGER_NAME = ".pagepith-batch.sqlite"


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


class Ledger:
    """`done` has a row for each page, and where it was written: a range of bytes, or the number of a part."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._database = sqlite3.connect(folder / LEDGER_NAME, timeout=2, isolation_level=None)
        self.execute, self.close = self._database.execute, self._database.close

    def open(self, settings: Sequence[str], unknown_output: Path | None) -> None:
        """An earlier run must have had one of the `settings`, of which the first are this run's.

        `unknown_output` is existing output that this run would write to. It is refused if the ledger is new.
        """
        # The exclusive lock lasts until the process ends, however it ends, and keeps a second run out.
        self._database.executescript(
            "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
        )
        (version,) = self.execute("PRAGMA user_version").fetchone()
        if not 0 <= version <= LEDGER_VERSION:
            raise OutputError(
                f"{LEDGER_NAME} has version {version}, and this pagepith reads {LEDGER_VERSION}"
            )
        if version == 0 and unknown_output:
            raise OutputError(f"{unknown_output} is not from a run that can be resumed: move it away")
        to_version_2 = """ALTER TABLE done ADD COLUMN url_checksum INTEGER;
            ALTER TABLE done ADD COLUMN line_start INTEGER;
            ALTER TABLE run ADD COLUMN is_compacting INTEGER;"""
        self._database.executescript(
            f"""BEGIN EXCLUSIVE;
            CREATE TABLE IF NOT EXISTS run (settings TEXT);
            CREATE TABLE IF NOT EXISTS done (source TEXT PRIMARY KEY, checksum INTEGER, line_end INTEGER);
            CREATE TABLE IF NOT EXISTS failed (source TEXT PRIMARY KEY, code TEXT, message TEXT);
            {to_version_2 if version < 2 else ""}
            PRAGMA user_version = {LEDGER_VERSION};
            COMMIT;"""
        )
        if not self.execute("SELECT 1 FROM done").fetchone():
            self.execute("REPLACE INTO run (rowid, settings) VALUES (1, ?)", (settings[0],))
        elif self.execute("SELECT settings FROM run").fetchone()[0] not in settings:
            raise OutputError(
                f"{self._folder} holds a run with another format, model or options: "
                "use the same ones to carry on, or another --output-dir"
            )
        # Failed pages are tried again, so the list is always this run's.
        self.execute("DELETE FROM failed")

    def has(self, source: str, version: Version) -> bool:
        found = self.execute(
            "SELECT url_checksum FROM done WHERE source = ? AND checksum = ?", (source, version.html)
        ).fetchone()
        if found == (None,):
            # Version 1 of the ledger has no URLs, so a page's current URL is recorded as its own.
            self.execute("UPDATE done SET url_checksum = ? WHERE source = ?", (version.url, source))
        return found in ((None,), (version.url,))

    def enter(self, source: str, version: Version, start: int = 0, end: int = 0) -> None:
        self.execute(
            "REPLACE INTO done VALUES (?, ?, ?, ?, ?)", (source, version.html, end, version.url, start)
        )

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN")
        with self._database:
            yield
