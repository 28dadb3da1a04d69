"""The pages in files and archives, one at a time and always in the same order."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from pagepith.batch import files
from pagepith.batch.files import SKIPPED, Entry
from pagepith.batch.items import Failure
from pagepith.batch.members import ArchiveError, Member, archive_errors, tar_members, zip_members
from pagepith.batch.sidecars import UNREADABLE, Sidecar, read_sidecar, sidecar_beside
from pagepith.errors import InputError, NotHtmlError, naming_memory_errors
from pagepith.source.streams import Peeked, Readable, read_up_to
from pagepith.source.unpack import check_size
from pagepith.source.warc import read_warc

_MAX_NAME_LENGTH = 4096
_LEADS_OUT = re.compile(r"^[/\\]|^[A-Za-z]:[/\\]|(?:^|[/\\])\.\.(?:[/\\]|\Z)|\0")


class Source(NamedTuple):
    name: str
    html: str | bytes
    url: str | None = None
    content_type: str | None = None
    status: int | None = None
    warnings: tuple[str, ...] = ()
    warc_record_id: str | None = None
    warc_date: str | None = None
    page_id: str | None = None
    """What its chunks' ids follow from."""


Skip = Callable[[str, str], None]
"""Is told the name of what is not read, and the reason."""


def read_pages(entry: Entry, max_bytes: int, skip: Skip = lambda *_: None) -> Iterator[Source | Failure]:
    if entry.kind in SKIPPED:
        skip(entry.name, SKIPPED[entry.kind])
        return iter(())
    return _or_failure(entry.name, _read_file(entry, max_bytes, skip))


def _or_failure(name: str, pages: Iterator[Source | Failure]) -> Iterator[Source | Failure]:
    try:
        with naming_memory_errors():
            yield from pages
    except InputError as error:
        yield Failure(name, error.code, str(error))
    except OSError as error:
        yield Failure(name, "unreadable", error.strerror or str(error))


def _read_file(entry: Entry, max_bytes: int, skip: Skip) -> Iterator[Source | Failure]:
    with entry.path.open("rb") as file:
        if entry.kind == "page":
            url, warnings = sidecar_beside(entry.path)
            yield Source(entry.name, read_up_to(file, max_bytes + 1), url, warnings=warnings)
        elif entry.kind == "warc":
            yield from _read_warc(entry.name, file, max_bytes)
        else:
            members = partial(zip_members if entry.kind == "zip" else tar_members, file)
            page = None
            for page in _Archive(entry.name, members, max_bytes, skip).pages():
                yield page
            if page is None and entry.alone:
                raise NotHtmlError("the archive holds no HTML or WARC files")


def _read_warc(name: str, stream: Readable, max_bytes: int) -> Iterator[Source]:
    for page in read_warc(stream, max_bytes):
        capture = page.content_type, page.status, page.warnings, page.record_id, page.date
        yield Source(f"{name}/{page.offset}", page.body, page.url, *capture)


class _Archive:
    """Gives the pages that the archive would give as a folder."""

    def __init__(
        self, name: str, members: Callable[[], Iterator[Member]], max_bytes: int, skip: Skip
    ) -> None:
        self._name, self._members, self._max_bytes, self._skip = name, members, max_bytes, skip
        # Paths are held as hashes, because a small archive can have millions of long ones.
        self._page_paths: set[int] = set()
        self._sidecars: dict[int, Sidecar] = {}
        self._copies: Counter[int] = Counter()

    def pages(self) -> Iterator[Source | Failure]:
        self._survey()
        for member in self._members():
            path = _path(member)
            if _LEADS_OUT.search(member.name) or not path or len(path) > _MAX_NAME_LENGTH:
                shown = files.printable(member.name[:_MAX_NAME_LENGTH])
                yield Failure(
                    f"{self._name}/{shown}", "unsafe_name", "the name is no path inside the archive"
                )
            elif any(map(files.is_hidden, path.split("/"))):
                self._skip(f"{self._name}/{files.printable(path)}", SKIPPED["hidden"])
            else:
                name = self._unique_name(path)
                yield from _or_failure(name, self._read(member, path, name))

    def _survey(self) -> None:
        """A sidecar may come after its page, and a page after its resources."""
        # The second pass meets the same damage, and reports it.
        with suppress(ArchiveError):
            for member in self._members():
                path = _path(member)
                if files.sidecar_name(path):
                    self._page_paths.add(hash(path))
                elif path.endswith(".json") and member.open:
                    self._sidecars[hash(path)] = UNREADABLE
                    with suppress(ArchiveError), archive_errors():
                        self._sidecars[hash(path)] = read_sidecar(member.open())

    def _unique_name(self, path: str) -> str:
        """An archive that was appended to can hold a path more than once."""
        self._copies[hash(path)] += 1
        copy = self._copies[hash(path)]
        return f"{self._name}/{files.printable(path)}{f'#{copy}' if copy > 1 else ''}"

    def _read(self, member: Member, path: str, name: str) -> Iterator[Source]:
        if member.open is None or self._is_resource(path):
            self._skip(name, SKIPPED["resource" if member.open else "link"])
            return
        with archive_errors():
            stream = Peeked(member.open(), files.SNIFFED_BYTES)
            kind = files.kind_by_name(path) or files.kind_by_start(stream.start)
            if kind == "page":
                check_size(member.size, self._max_bytes)
                url, warnings = self._sidecars.get(hash(files.sidecar_name(path)), Sidecar())
                yield Source(name, read_up_to(stream, member.size), url, warnings=warnings)
            elif kind == "warc":
                yield from _read_warc(name, stream, self._max_bytes)
            elif kind == "other":
                self._skip(name, SKIPPED[kind])
            else:
                raise ArchiveError("an archive inside an archive is not opened: unpack the outer one first")

    def _is_resource(self, path: str) -> bool:
        folders = accumulate(path.split("/")[:-1], lambda outer, inner: f"{outer}/{inner}")
        return any(files.holds_resources(folder, self._has_page) for folder in folders)

    def _has_page(self, path: str) -> bool:
        return hash(path) in self._page_paths


def _path(member: Member) -> str:
    return "/".join(part for part in member.name.split("/") if part not in ("", "."))
