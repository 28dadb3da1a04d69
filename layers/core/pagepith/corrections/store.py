"""Where corrections are kept: each site's hashed verdicts, and the corrected pages as a corpus."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from pagepith.files import write_atomically
from pagepith.sites.store import FolderStore, StoreError

CORPUS = "corrections"


class CorrectionStore(Protocol):
    """Every method raises a PagepithError when the store is unreachable."""

    def load(self, site: str) -> str | None:
        """The site's corrections, or None if it has none."""

    def update(self, site: str, change: Callable[[str | None], str]) -> None:
        """Replace them by `change(corrections)` atomically. `change` may be called more than once."""

    def read(self, key: str) -> bytes | None:
        """A file of the corpus."""

    def write(self, key: str, data: bytes) -> None: ...

    def delete(self, key: str) -> None: ...

    def files(self, prefix: str, after: str = "") -> Iterator[tuple[str, float]]:
        """The keys in a folder of the corpus, in order, each with when it was written."""


class FolderCorrections(FolderStore):
    """Inside a folder of site profiles."""

    def __init__(self, profiles: Path) -> None:
        super().__init__(profiles / CORPUS / "lessons")
        self._root = profiles

    def read(self, key: str) -> bytes | None:
        with self._reporting(), suppress(FileNotFoundError):
            return (self._root / key).read_bytes()
        return None

    def write(self, key: str, data: bytes) -> None:
        with self._reporting():
            write_atomically(self._root / key, data)

    def delete(self, key: str) -> None:
        with self._reporting():
            (self._root / key).unlink(missing_ok=True)

    def files(self, prefix: str, after: str = "") -> Iterator[tuple[str, float]]:
        with self._reporting():
            for path in sorted((self._root / prefix).glob("[!.]*")):
                if (key := prefix + path.name) > after:
                    yield key, path.stat().st_mtime

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"cannot use the corrections in {self._root}: {error}") from error
