"""A page as flat lists: text blocks in document order, and the containers that span them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

Attributes = dict[str, str | None]

# What an inline element, or any inline element around it, does to its text.
LINK, STRONG, EMPHASIS, CODE, CONTROL, TIME, SMALL, RAISED = (1 << bit for bit in range(8))


class Mark(NamedTuple):
    """An inline element around a piece of text. `outer` leads to the next one out."""

    tag: str
    attrs: Attributes
    outer: Mark | None
    style: int
    node: LexborNode


Piece = tuple[str, Mark | None]
"""Source text and its innermost mark. A `br` is a newline under its own mark, an image an empty text,
and a formula its TeX under a `math` mark."""


@dataclass(slots=True)
class Block:
    text: str
    container: int
    pieces: list[Piece]


@dataclass(slots=True)
class Container:
    """A block-level element, holding blocks `lo` to `hi - 1`. Parents come before their children."""

    tag: str
    attrs: Attributes
    node: LexborNode
    parent: int
    lo: int
    hi: int
    collapsed: bool = False
    """Hidden until a script reveals it, as a tab or an accordion is."""
    code: bool = False
    """Holds one block whose whitespace is exact: a `pre`, or a highlighter's stand-in for one."""


@dataclass(slots=True)
class Media:
    """Images or embeds with no text beside them, standing just before block `before`."""

    before: int
    container: int
    pieces: list[Piece]


@dataclass
class Page:
    url: str | None
    tree: LexborHTMLParser
    blocks: list[Block]
    containers: list[Container]
    """The first is the body, whose parent is -1. Some hold no block."""
    media: list[Media]
    warnings: list[str] = field(default_factory=list)
