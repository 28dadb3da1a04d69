"""What a crawl stores: its queue, so that it can resume, and what the next needs to ask for changes only."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from typing import Literal, NamedTuple

from pagepith.batch.ledger import OutputError
from pagepith.crawl.links import Links
from pagepith.crawl.plan import Plan

STATE_VERSION = 1
STATE_NAME = ".pagepith-crawl.sqlite"

_SCHEMA = """
CREATE TABLE crawl (names TEXT, extent TEXT, is_finished INTEGER);
CREATE TABLE queue (
    number INTEGER PRIMARY KEY AUTOINCREMENT, url TEXT UNIQUE, role TEXT, may_be_private INTEGER,
    depth INTEGER, redirects INTEGER, is_from_repeat INTEGER, ending TEXT, detail TEXT,
    may_hide_pages INTEGER);
CREATE TABLE passed (url TEXT PRIMARY KEY, reason TEXT);
CREATE TABLE scopes (place TEXT, is_for_links INTEGER, PRIMARY KEY (place, is_for_links));
CREATE TABLE known (
    url TEXT PRIMARY KEY, checksum INTEGER, etag TEXT, modified TEXT, is_repeat INTEGER, links BLOB,
    is_notice INTEGER);
CREATE TABLE listings (url TEXT PRIMARY KEY);
CREATE TABLE uploads (url TEXT, bucket TEXT, checksum INTEGER, PRIMARY KEY (url, bucket));
"""

Role = Literal["start", "named", "sitemap", "listed", "link", "recheck"]
"""`named` is in the user's file, `listed` in a sitemap or a feed, and `recheck` only in the output."""
Ending = Literal["page", "listing", "redirect", "moved", "gone", "skipped", "failed"]
"""`moved` is a permanent redirect, or another address of a page that was found."""


class Visit(NamedTuple):
    url: str
    role: Role
    may_be_private: bool
    depth: int = 0
    redirects: int = 0
    is_from_repeat: bool = False
    """Only pages that said nothing new link to it."""


class Known(NamedTuple):
    """A page as it was last fetched."""

    checksum: int
    etag: str | None
    modified: str | None
    is_repeat: bool
    links: Links
    is_notice: bool = False
    """It reads like the notice of an outage."""


class State:
    """The output's ledger must be open, since its lock keeps a second run out of this file too."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._database = sqlite3.connect(folder / STATE_NAME, isolation_level=None)
        self.execute, self.close = self._database.execute, self._database.close

    def open(self, plan: Plan, has_pages: bool) -> bool:
        """Returns whether an unfinished crawl is resumed."""
        self._database.executescript(
            "PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
        )
        (version,) = self.execute("PRAGMA user_version").fetchone()
        if version == 0:
            self._database.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {STATE_VERSION}; COMMIT;")
        elif version != STATE_VERSION:
            raise OutputError(f"{STATE_NAME} has version {version}, and this pagepith reads {STATE_VERSION}")
        extent = sha256(plan.extent.encode()).hexdigest()
        if last := self.execute("SELECT * FROM crawl").fetchone():
            names = json.loads(last[0])
            if has_pages and set(names).isdisjoint(plan.names):
                raise OutputError(
                    f"{self._folder} holds a crawl from {names[0]}, whose pages this one would remove: "
                    "give that start too, or another --output-dir"
                )
            if last[1:] == (extent, 0):
                return True
        with self.transaction():
            for table in ("crawl", "queue", "passed", "scopes"):
                self.execute(f"DELETE FROM {table}")
            self.execute("INSERT INTO crawl VALUES (?, ?, 0)", (json.dumps(plan.names), extent))
        return False

    def finish(self) -> None:
        self.execute("UPDATE crawl SET is_finished = 1")

    def enqueue(self, visit: Visit) -> None:
        self.execute(
            """INSERT INTO queue (url, role, may_be_private, depth, redirects, is_from_repeat)
            VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (url) DO UPDATE SET is_from_repeat = 0
            WHERE is_from_repeat > excluded.is_from_repeat""",
            visit,
        )

    def pass_over(self, url: str, reason: str) -> None:
        self.execute("INSERT OR IGNORE INTO passed VALUES (?, ?)", (url, reason))

    def waiting(self, after: int, starts: bool) -> tuple[int, Visit] | None:
        """The next visit, with its number in the queue."""
        row = self.execute(
            """SELECT number, url, role, may_be_private, depth, redirects, is_from_repeat FROM queue
            WHERE number > ? AND ending IS NULL AND (role = 'start') = ? ORDER BY number LIMIT 1""",
            (after, starts),
        ).fetchone()
        return (row[0], Visit(*row[1:])) if row else None

    def end(
        self, url: str, ending: Ending | None, detail: str | None = None, may_hide_pages: bool = False
    ) -> None:
        """`detail` is a redirect's target, or the reason for skipping."""
        self.execute(
            "UPDATE queue SET ending = ?, detail = ?, may_hide_pages = ? WHERE url = ?",
            (ending, detail, may_hide_pages, url),
        )

    def ending(self, url: str) -> tuple[Ending | None, str | None]:
        row = self.execute("SELECT ending, detail FROM queue WHERE url = ?", (url,)).fetchone()
        return row or (None, None)

    def ended_as(self, ending: Ending) -> list[str]:
        return [url for (url,) in self.execute("SELECT url FROM queue WHERE ending = ?", (ending,))]

    def last_ending(self, url: str, most_redirects: int) -> tuple[str, Ending | None]:
        """Where the redirects from an address lead, and what was found there."""
        for _ in range(most_redirects):
            ending, target = self.ending(url)
            if ending not in ("redirect", "moved") or target is None:
                break
            url = target
        return url, ending

    def counts(self) -> tuple[int, int]:
        """How many visits have ended, and how many have been queued."""
        ended, queued = self.execute("SELECT count(ending), count(*) FROM queue").fetchone()
        return ended, queued

    def skipped(self) -> Iterator[tuple[str, str]]:
        return self.execute(
            """SELECT url, detail FROM queue WHERE ending IN ('skipped', 'gone')
            UNION ALL SELECT url, reason FROM passed WHERE url NOT IN (SELECT url FROM queue)
            UNION ALL SELECT url, 'max_pages' FROM queue WHERE ending IS NULL"""
        )

    def known(self, url: str) -> Known | None:
        query = "SELECT checksum, etag, modified, is_repeat, links, is_notice FROM known WHERE url = ?"
        if not (row := self.execute(query, (url,)).fetchone()):
            return None
        return Known(row[0], row[1], row[2], row[3], Links(*json.loads(zlib.decompress(row[4]))), row[5])

    def is_known(self, url: str) -> bool:
        return self.execute("SELECT 1 FROM known WHERE url = ?", (url,)).fetchone() is not None

    def was_listing(self, url: str) -> bool:
        return self.execute("SELECT 1 FROM listings WHERE url = ?", (url,)).fetchone() is not None

    def remember(self, url: str, known: Known) -> None:
        links = zlib.compress(json.dumps(known.links).encode())
        self.execute(
            "REPLACE INTO known VALUES (?, ?, ?, ?, ?, ?, ?)", (url, *known[:4], links, known.is_notice)
        )

    def forget(self, url: str) -> None:
        for table in ("known", "listings"):
            self.execute(f"DELETE FROM {table} WHERE url = ?", (url,))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.execute("BEGIN")
        with self._database:
            yield
