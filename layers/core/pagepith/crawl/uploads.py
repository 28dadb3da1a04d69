"""Keeps a bucket's copies of the pages equal to the output's pages."""

from typing import Protocol

from pagepith.batch.page_files import path_of
from pagepith.batch.sources import Source
from pagepith.crawl.state import State
from pagepith.text_documents import text_document


class Destination(Protocol):
    @property
    def name(self) -> str: ...
    def put(self, path: str, body: bytes, content_type: str, url: str) -> None: ...
    def delete(self, path: str) -> None: ...


class Uploads:
    def __init__(self, destination: Destination, state: State, max_bytes: int) -> None:
        self._destination, self._execute, self._max_bytes = destination, state.execute, max_bytes

    def has(self, url: str, checksum: int) -> bool:
        query = "SELECT 1 FROM uploads WHERE url = ? AND bucket = ? AND checksum = ?"
        return self._execute(query, (url, self._destination.name, checksum)).fetchone() is not None

    def put(self, page: Source, checksum: int) -> None:
        assert isinstance(page.html, bytes)
        body, content_type = page.html, page.content_type or "text/html"
        # The service reads only HTML.
        if document := text_document(body, page.name, content_type, self._max_bytes):
            body, content_type = document.as_html().encode(), "text/html; charset=utf-8"
        # Entered first, so that a kill leaves no object that a later crawl could not delete.
        self._enter(page.name, None)
        self._destination.put(path_of(page.name), body, content_type, page.name)
        self._enter(page.name, checksum)

    def keep_only(self, urls: set[str]) -> int:
        """Returns how many were deleted."""
        name = self._destination.name
        gone = [
            url
            for (url,) in self._execute("SELECT url FROM uploads WHERE bucket = ?", (name,))
            if url not in urls
        ]
        for url in gone:
            self._enter(url, None)
            self._destination.delete(path_of(url))
            self._execute("DELETE FROM uploads WHERE url = ? AND bucket = ?", (url, name))
        return len(gone)

    def _enter(self, url: str, checksum: int | None) -> None:
        self._execute("REPLACE INTO uploads VALUES (?, ?, ?)", (url, self._destination.name, checksum))
