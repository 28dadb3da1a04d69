"""The kept content as a small tree, from which Markdown, HTML and chunks are all written."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple


class Style(NamedTuple):
    strong: bool = False
    emphasis: bool = False
    struck: bool = False
    href: str | None = None
    shift: str | None = None
    """`sub` or `sup`."""
    direction: str | None = None


SpanKind = Literal["text", "code", "math", "display_math", "image", "note"]


class Span(NamedTuple):
    kind: SpanKind
    text: str
    """A newline is a line break. For an image, its description; for a note, its label."""
    style: Style = Style()
    source: str = ""
    """An image's address."""


Kind = Literal[
    "paragraph", "heading", "term", "caption", "code", "rule",
    "root", "quote", "list", "item", "definitions", "definition", "table", "row", "cell", "note",
]  # fmt: skip


@dataclass(slots=True)
class Node:
    kind: Kind
    container: int
    """The page's container that this came from."""
    spans: list[Span] = field(default_factory=list)
    children: list[Node] = field(default_factory=list)
    number: int | None = None
    """A heading's level, an ordered item's number, or a cell's first column."""
    label: str = ""
    """A code block's language, or a note's label."""
    direction: str | None = None
    checked: bool | None = None
    header: bool = False
    rows: int = 1
    columns: int = 1

    @property
    def text(self) -> str:
        return "".join(span.text for span in self.spans if span.kind != "image")

    def leaves(self) -> list[Node]:
        return [self] if self.spans else [leaf for child in self.children for leaf in child.leaves()]
