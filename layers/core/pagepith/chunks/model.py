"""A chunk, and how chunks are to be cut."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Protocol

from pagepith.errors import OptionError

DEFAULT_CHUNK_SIZE = 2000
LINE_VERSION = 1


@dataclass(frozen=True)
class Chunk:
    text: str
    """Markdown."""
    headings: tuple[str, ...]
    """The headings that it stands under, from the headline inward. A post or an API entry counts as one."""
    xpath: str | None
    """The innermost element that holds all of it. None if it was cut from a stored record."""
    id: str = ""
    """The same whenever this text is cut from this section of this page."""
    url: str | None = None
    """The page's, with the nearest anchor."""
    title: str | None = None
    position: int = 0
    """Among the page's chunks, from 0."""
    date: str | None = None
    language: str | None = None
    quality_score: float | None = None
    warnings: tuple[str, ...] = ()
    """These four are the page's, so that an index can filter by them."""

    def as_line(self, **more: str) -> str:
        return json.dumps({"schema_version": LINE_VERSION, **more, **asdict(self)}, ensure_ascii=False)


class ChunkedPage(Protocol):
    """A result or its record."""

    @property
    def url(self) -> str | None: ...

    title: str | None
    date: str | None
    language: str | None
    quality_score: float
    warnings: list[str]


@dataclass(frozen=True)
class Cutting:
    size: int = DEFAULT_CHUNK_SIZE
    length: Callable[[str], int] = len
    overlap: int = 0
    links: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.size, int) or self.size < 1:
            raise OptionError(f"the chunk size must be a positive whole number, not {self.size!r}")
        if not isinstance(self.overlap, int) or not 0 <= self.overlap <= self.size // 2:
            raise OptionError(f"the overlap must be from 0 to half the chunk size, not {self.overlap!r}")


@dataclass(frozen=True)
class SectionStart:
    """Where a section begins in a record's Markdown."""

    line: int
    """From 0."""
    headings: tuple[str, ...]
    url: str | None
