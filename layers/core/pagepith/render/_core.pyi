from collections.abc import Iterable
from typing import Literal

from selectolax.lexbor import LexborNode

from pagepith.arrays import Mask
from pagepith.options import Options
from pagepith.page.addresses import Addresses
from pagepith.page.model import Container, Page

_SpanKind = Literal["text", "code", "math", "display_math", "image", "note"]
_Kind = Literal[
    "paragraph", "heading", "term", "caption", "code", "rule",
    "root", "quote", "list", "item", "definitions", "definition", "table", "row", "cell", "note",
]  # fmt: skip

class Span:
    kind: _SpanKind
    text: str
    """A newline is a line break. For an image, its description; for a note, its label."""
    href: str | None
    source: str
    """An image's address."""
    strong: bool
    emphasis: bool
    struck: bool
    shift: Literal["sub", "sup"] | None
    direction: str | None
    plain: bool
    """Text with no link and no style."""

    def with_text(self, text: str) -> Span: ...
    def unlinked(self) -> Span: ...

class Node:
    """A leaf has spans, and a branch has children. Neither changes once the document is built."""

    kind: _Kind
    container: int
    """The page's container that this came from."""
    spans: list[Span]
    children: list[Node]
    text: str
    """A leaf's, less the descriptions of its images."""
    number: int | None
    """A heading's level, an ordered item's number, or a cell's first column."""
    label: str
    """A code block's language, a note's label, a quote's kind of alert, or an item's way of numbering."""
    direction: str | None
    checked: bool | None
    header: bool
    rows: int
    columns: int

    def leaves(self) -> list[Node]: ...
    def with_children(self, children: list[Node]) -> Node: ...
    def with_number(self, number: int) -> Node: ...
    def with_spans(self, spans: list[Span]) -> Node: ...

def plain_paragraph(container: int, text: str) -> Node: ...
def heading_of(container: int, level: int, text: str) -> Node: ...
def price_line(now: str, before: str) -> Node: ...
def headline_of(leaf: Node) -> Node: ...
def kept_containers(page: Page, keep: Mask) -> list[int]: ...
def to_text(page: Page, keep: Mask) -> str: ...
def texts_in(page: Page, keep: Mask, containers: Iterable[Container]) -> list[str]: ...
def image_source(node: LexborNode, addresses: Addresses) -> str | None: ...
def build_document(
    page: Page, keep: Mask, options: Options, addresses: Addresses, plain: Iterable[int] = ()
) -> Node:
    """The `plain` containers, and those around them, make no list, table or quotation."""

def to_markdown(nodes: list[Node]) -> str: ...
def is_header_row(row: Node) -> bool: ...
