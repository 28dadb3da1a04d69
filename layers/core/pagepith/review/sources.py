"""A folder's pages, named at once and read when they are needed."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from pagepith.batch.files import Entry
from pagepith.batch.items import Failure
from pagepith.batch.sidecars import sidecar_beside
from pagepith.batch.sources import Source, read_pages
from pagepith.errors import DataError


class PageSource(NamedTuple):
    name: str
    url: str | None
    read: Callable[[], Source]


def page_sources(files: Iterable[Entry], max_bytes: int) -> Iterator[PageSource | Failure]:
    """A file is read again each time. An archive is read once, and its pages are held, compressed."""
    for file in files:
        if file.kind == "page":
            yield PageSource(file.name, sidecar_beside(file.path).url, partial(_read_file, file, max_bytes))
            continue
        for page in read_pages(file, max_bytes):
            if isinstance(page, Failure):
                yield page
            else:
                assert isinstance(page.html, bytes)
                read = partial(_decompressed, page._replace(html=b""), zlib.compress(page.html, 1))
                yield PageSource(page.name, page.url, read)


def _read_file(file: Entry, max_bytes: int) -> Source:
    (page,) = read_pages(file, max_bytes)
    if isinstance(page, Failure):
        raise DataError(page.message)
    return page


def _decompressed(page: Source, html: bytes) -> Source:
    return page._replace(html=zlib.decompress(html))
