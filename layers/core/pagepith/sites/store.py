"""Where site profiles are kept: one JSON text for each site."""

import hashlib
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Protocol, runtime_checkable

from pagepith.errors import PagepithError

LOCK_TIMEOUT_SECONDS = 10


class StoreError(PagepithError):
    """The store of site profiles cannot be read or written."""

    code = "site_store_unreachable"


class BusyError(StoreError):
    """One site's profile is throttled or has too many writers. The store itself is reachable."""


@runtime_checkable
class ProfileStore(Protocol):
    """Both methods raise a PagepithError when the store is unreachable."""

    def load(self, site: str) -> str | None:
        """The site's profile, or None if it has none."""

    def update(self, site: str, change: Callable[[str | None], str]) -> None:
        """Replace the profile by `change(profile)` atomically. `change` may be called more than once."""


class FolderStore:
    """A file for each site. Any number of threads and processes on one machine may share the folder."""

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder)

    def load(self, site: str) -> str | None:
        try:
            return self._path(site).read_text("utf-8", "replace")
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StoreError(f"cannot read site profiles in {self.folder}: {error}") from error

    def update(self, site: str, change: Callable[[str | None], str]) -> None:
        path = self._path(site)
        try:
            with self._locked(path):
                before = self.load(site)
                if (after := change(before)) != before:
                    partial = path.with_suffix(".partial")
                    partial.write_text(after, "utf-8")
                    partial.replace(path)
        except (OSError, sqlite3.Error) as error:
            raise StoreError(f"cannot write site profiles in {self.folder}: {error}") from error

    def _path(self, site: str) -> Path:
        # A site's name comes from a page, so it is never used as a path as it stands.
        readable = re.sub(r"[^a-z0-9.-]+", "_", site.lower())[:80].lstrip(".")
        digest = hashlib.sha256(site.encode("utf-8", "replace")).hexdigest()[:12]
        return self.folder / f"{readable}-{digest}.json"

    @contextmanager
    def _locked(self, path: Path) -> Iterator[None]:
        # SQLite's lock is the standard library's only one that is portable and is released on a crash.
        locks = self.folder / ".locks"
        locks.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(locks / path.stem[-2:], LOCK_TIMEOUT_SECONDS)) as lock:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
            yield
