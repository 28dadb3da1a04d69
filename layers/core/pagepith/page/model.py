"""A page as it was read. Nothing changes it afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from pagepith.page._core import (
    CODE,
    CONTROL,
    LINK,
    TIME,
    Block,
    Container,
    Mark,
    Media,
    Table,
    without_invisibles,
)
from pagepith.page.footnotes import Footnote
from pagepith.page.head import Head

__all__ = [
    "CODE",
    "CONTROL",
    "LINK",
    "TIME",
    "Attributes",
    "Block",
    "Container",
    "Mark",
    "Media",
    "Page",
    "Piece",
    "without_invisibles",
]

Attributes = dict[str, str]
Piece = tuple[str, Mark | None]
"""Source text and its innermost mark. A `br` is a newline under its own mark, an image an empty text,
and a formula its TeX under a `math` mark."""


@dataclass(frozen=True)
class Page:
    url: str | None
    table: Table
    head: Head
    footnotes: tuple[Footnote, ...]
    warnings: tuple[str, ...] = ()

    @property
    def tree(self) -> LexborHTMLParser:
        return self.table.tree

    @property
    def blocks(self) -> Sequence[Block]:
        """In document order."""
        return self.table.blocks

    @property
    def containers(self) -> Sequence[Container]:
        """Parents before children. The first is the body, whose parent is -1. Some hold no block."""
        return self.table.containers

    @property
    def media(self) -> Sequence[Media]:
        return self.table.media
