"""The pages in files, folders and WARC archives, one at a time and always in the same order."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from pagepith.batch.items import Failure
from pagepith.source.gunzip import GZIP_MAGIC, GzipError, GzipReader, gunzip
from pagepith.source.warc import WarcError, read_warc

_PAGE_SUFFIX = re.compile(r"\.(?:[sx]?html?|xht)(?:\.gz)?$", re.IGNORECASE)
_WARC_SUFFIX = re.compile(r"\.warc(?:\.gz)?$", re.IGNORECASE)
_LOOKS_LIKE_HTML = re.compile(rb"\W*<(?:.*<)?(?:!doctype html|html|head|body)\b", re.IGNORECASE | re.DOTALL)
_SNIFFED_BYTES = 2048


class Source(NamedTuple):
    name: str
    html: str | bytes
    url: str | None = None
    content_type: str | None = None
    status: int | None = None


class Entry(NamedTuple):
    path: Path
    name: str
    kind: Literal["page", "warc", "other"]


def list_files(root: Path, leave_out: Path | None = None) -> Iterator[Entry]:
    """A folder's files under their relative names, without hidden ones. A file by itself is never `other`."""
    if not root.is_dir():
        yield Entry(root, _printable(root.name), "warc" if _kind(root) == "warc" else "page")
        return
    # A folder that cannot be listed is passed on as a page, which then fails by name.
    unlisted: list[OSError] = []
    for folder, folders, files in os.walk(root, onerror=unlisted.append):
        here = Path(folder)
        folders[:] = sorted(n for n in folders if n[0] != "." and (here / n).resolve() != leave_out)
        for path in (here / name for name in sorted(files) if name[0] != "."):
            kind = _kind(path) if path.is_file() or not path.exists() else "other"
            yield Entry(path, _printable(path.relative_to(root).as_posix()), kind)
    for path in (Path(error.filename) for error in unlisted):
        yield Entry(path, _printable(path.relative_to(root).as_posix()), "page")


def read_pages(entry: Entry, max_bytes: int) -> Iterator[Source | Failure]:
    if entry.kind == "other":
        return
    try:
        with entry.path.open("rb") as file:
            if entry.kind == "page":
                yield Source(entry.name, file.read(max_bytes + 1), _url_beside(entry.path))
                return
            for page in read_warc(_Inflated(file), max_bytes):
                yield Source(
                    f"{entry.name}/{page.offset}", page.body, page.url, page.content_type, page.status
                )
    except WarcError as error:
        yield Failure(entry.name, error.code, str(error))
    except OSError as error:
        yield Failure(entry.name, "unreadable", error.strerror or str(error))


class _Inflated:
    """An archive's plain bytes, whether it is gzipped record by record, as a whole, or not at all."""

    def __init__(self, file: BinaryIO) -> None:
        zipped = file.read(2) == GZIP_MAGIC
        file.seek(0)
        self._read = GzipReader(file).read if zipped else file.read

    def read(self, size: int) -> bytes:
        try:
            return self._read(size)
        except GzipError as error:
            raise WarcError(f"the WARC is damaged or cut short ({error})") from error


def _kind(path: Path) -> Literal["page", "warc", "other"]:
    if _PAGE_SUFFIX.search(path.name):
        return "page"
    if _WARC_SUFFIX.search(path.name):
        return "warc"
    try:
        with path.open("rb") as file:
            start = file.read(_SNIFFED_BYTES)
    except OSError:
        return "page"
    if start.startswith(GZIP_MAGIC):
        start = gunzip(start, _SNIFFED_BYTES)[0]
    if start.startswith(b"WARC/"):
        return "warc"
    return "page" if _LOOKS_LIKE_HTML.match(start.replace(b"\0", b"")) else "other"


def _url_beside(path: Path) -> str | None:
    """Crawl archives often keep `NAME.json`, with the page's `url`, beside `NAME.html`."""
    if not _PAGE_SUFFIX.search(path.name):
        return None
    try:
        url = json.loads(path.with_name(_PAGE_SUFFIX.sub(".json", path.name)).read_bytes())["url"]
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        return None
    return url if isinstance(url, str) else None


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")
