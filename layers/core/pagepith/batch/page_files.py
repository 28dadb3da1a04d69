"""A batch's results as a file for each page."""

import errno
import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from pagepith.batch.ledger import Done, Ledger

_MAX_NAME_BYTES = 240
_MAX_FOLDERS = 200
_MOVED = "_pagepith/hashed"
_OWN_NAMES = ("failed.jsonl", "skipped.jsonl", "duplicates.jsonl", "results.jsonl", "_pagepith")
# A file stands where a folder is needed or the reverse, or the file system refuses the name.
_UNUSABLE_PATH = (errno.EEXIST, errno.EISDIR, errno.ENOTDIR, errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ)
PARTIAL = ".pagepith-partial"


class PageFiles:
    def __init__(self, folder: Path, suffix: str, ledger: Ledger) -> None:
        self._folder, self._suffix, self._ledger = folder, suffix, ledger
        self.moved = 0
        """How many pages could not be written under their own paths."""

    def has(self, source: str) -> bool:
        return any(map(os.path.isfile, self._places(source)))

    def add(self, source: str, done: Done, text: str) -> None:
        # Entered first, so that a kill leaves no file that the ledger could not remove.
        with self._ledger.transaction():
            self._ledger.enter(source, done)
            self._ledger.mark_stale(source)
        self._write(source, text)
        self._ledger.enter(source, done)

    def remove(self, sources: Iterable[str]) -> None:
        for source in sources:
            for path in filter(os.path.isfile, self._places(source)):
                path.unlink()
                with suppress(OSError):  # at the first folder that is not empty
                    for folder in path.relative_to(self._folder).parents[:-1]:
                        (self._folder / folder).rmdir()
            self._ledger.forget(source)

    def finish(self) -> None:
        """Each file is whole as soon as it is written."""

    def _places(self, source: str) -> Iterator[Path]:
        """Where a page's file goes: under the page's own path, or else under a hash of it."""
        *folders, last = path_of(source).split("/")
        name = last.encode()
        if len(name) > _MAX_NAME_BYTES:
            name = name[: _MAX_NAME_BYTES - 17] + b"-" + hashlib.sha256(name).hexdigest()[:16].encode()
        path = Path(*folders, name.decode(errors="ignore") + self._suffix)
        leads_out = path.anchor or ".." in path.parts
        if not leads_out and path.parts[0].lower() not in _OWN_NAMES and len(folders) <= _MAX_FOLDERS:
            yield self._folder / path
        yield self._folder / _MOVED / f"{hashlib.sha256(source.encode()).hexdigest()}{self._suffix}"

    def _write(self, source: str, text: str) -> None:
        *own, moved = self._places(source)
        for path in own:
            try:
                return write_whole(path, [text], self._folder)
            except OSError as error:
                if error.errno not in _UNUSABLE_PATH:
                    raise
        write_whole(moved, [text], self._folder)
        self.moved += 1


def path_of(source: str) -> str:
    """An address becomes `SCHEME/HOST/PATH`, with `@index` for an empty name. No two get the same path."""
    scheme, is_address, rest = source.partition("://")
    if not is_address:
        return source
    return "/".join([scheme, *(quote(name, safe="=&,+") or "@index" for name in rest.split("/"))])


def write_whole(path: Path, lines: Iterable[str], folder: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = folder / PARTIAL
    try:
        with partial.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(f"{line}\n" for line in lines)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
