"""The ledger that lets a batch carry on where the last run stopped."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from pagepith.errors import PagepithError

LEDGER_VERSION = 3
LEDGER_NAME = ".pagepith-batch.sqlite"

# The script at index N takes a ledger from version N to the next.
_MIGRATIONS = (
    """CREATE TABLE run (settings TEXT);
    CREATE TABLE done (source TEXT PRIMARY KEY, checksum INTEGER, line_end INTEGER);
    CREATE TABLE failed (source TEXT PRIMARY KEY, code TEXT, message TEXT);""",
    """ALTER TABLE done ADD COLUMN url_checksum INTEGER;
    ALTER TABLE done ADD COLUMN line_start INTEGER;
    ALTER TABLE run ADD COLUMN is_compacting INTEGER;""",
    """ALTER TABLE done ADD COLUMN archive INTEGER;
    ALTER TABLE done ADD COLUMN page_id TEXT;
    ALTER TABLE done ADD COLUMN signature BLOB;
    CREATE UNIQUE INDEX done_by_page_id ON done (page_id);
    CREATE TABLE filtered (
        source TEXT PRIMARY KEY, checksum INTEGER, url_checksum INTEGER, archive INTEGER, reason TEXT);
    CREATE TABLE archives (archive INTEGER PRIMARY KEY, path BLOB, path_from_output BLOB);
    CREATE TABLE chunks (
        id TEXT PRIMARY KEY, digest BLOB, added_in INTEGER, changed_in INTEGER) WITHOUT ROWID;
    CREATE TABLE runs (run INTEGER PRIMARY KEY, is_published INTEGER);""",
)


class OutputError(PagepithError):
    """The output folder belongs to another run, or cannot be written to."""

    code = "bad_output"


class Version(NamedTuple):
    """Checksums of what a page's result depends on."""

    html: int = 0
    url: int = 0
    """Also of the rules, corrections and filters that apply to it."""


class Done(NamedTuple):
    """What the ledger keeps of a page, besides where it was written."""

    version: Version = Version()
    archive: int | None = None
    """Which `--archive-dir` it came from."""
    page_id: str | None = None
    """What its chunks' ids follow from. It replaces any other page of the same id."""
    signature: bytes | None = None
    """By which duplicates are found."""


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
        version = self._version()
        if version == 0 and unknown_output:
            raise OutputError(f"{unknown_output} is not from a run that can be resumed: move it away")
        self._migrate(version)
        if not self.execute("SELECT 1 FROM done UNION ALL SELECT 1 FROM filtered").fetchone():
            self.execute("REPLACE INTO run (rowid, settings) VALUES (1, ?)", (settings[0],))
        elif self.settings not in settings:
            raise OutputError(
                f"{self._folder} holds a run with another format, model or options: "
                "use the same ones to carry on, or another --output-dir"
            )
        # Failed pages are tried again, so the list is always this run's.
        self.execute("DELETE FROM failed")

    def open_as_it_is(self) -> None:
        self._migrate(self._version())

    @property
    def settings(self) -> str:
        return str(self.execute("SELECT coalesce(max(settings), '') FROM run").fetchone()[0])

    def _version(self) -> int:
        # The exclusive lock lasts until the process ends, however it ends, and keeps a second run out.
        self._database.executescript(
            "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
        )
        (version,) = self.execute("PRAGMA user_version").fetchone()
        if not 0 <= version <= LEDGER_VERSION:
            raise OutputError(
                f"{LEDGER_NAME} has version {version}, and this pagepith reads {LEDGER_VERSION}"
            )
        return int(version)

    def _migrate(self, version: int) -> None:
        steps = "".join(_MIGRATIONS[version:])
        self._database.executescript(
            f"BEGIN EXCLUSIVE; {steps} PRAGMA user_version = {LEDGER_VERSION}; COMMIT;"
        )

    def has(self, source: str, version: Version) -> bool:
        found = self.execute(
            "SELECT url_checksum FROM done WHERE source = ? AND checksum = ?", (source, version.html)
        ).fetchone()
        if found == (None,):
            # Version 1 of the ledger has no URLs, so a page's current URL is recorded as its own.
            self.execute("UPDATE done SET url_checksum = ? WHERE source = ?", (version.url, source))
        return found in ((None,), (version.url,))

    def enter(self, source: str, done: Done, start: int = 0, end: int = 0) -> None:
        self.execute(
            """REPLACE INTO done
            (source, checksum, url_checksum, archive, page_id, signature, line_start, line_end)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?)""",
            (source, *done.version, done.archive, done.page_id, done.signature, start, end),
        )

    def mark_stale(self, source: str) -> None:
        """The page is then done again or removed, even if the run is killed."""
        self.execute("UPDATE done SET checksum = NULL WHERE source = ?", (source,))

    def forget(self, source: str) -> None:
        self.execute("DELETE FROM done WHERE source = ?", (source,))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN")
        with self._database:
            yield


@contextmanager
def naming_ledger_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        cause = "another run is writing there" if "locked" in str(error) else f"{LEDGER_NAME}: {error}"
        raise OutputError(f"cannot use {folder}: {cause}") from error
