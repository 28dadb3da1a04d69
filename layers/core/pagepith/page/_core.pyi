from collections.abc import Iterable, Sequence

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagepith.arrays import Mask

# What an inline element, or any inline element around it, does to its text.
LINK: int
STRONG: int
EMPHASIS: int
CODE: int
CONTROL: int
TIME: int
SMALL: int
RAISED: int

class Mark:
    """An inline element around a piece of text. `outer` leads to the next one out."""

    index: int
    tag: str
    attrs: dict[str, str]
    node: LexborNode
    outer: Mark | None
    style: int
    struck: bool

class Block:
    index: int
    text: str
    container: int
    pieces: list[tuple[str, Mark | None]]
    styles: int
    """Those of all its pieces."""

    def text_without(self, styles: int) -> str: ...

class Container:
    """A block-level element, holding blocks `lo` to `hi - 1`."""

    index: int
    tag: str
    attrs: dict[str, str]
    node: LexborNode
    parent: int
    lo: int
    hi: int
    collapsed: bool
    """Hidden until a script reveals it, as a tab or an accordion is."""
    struck: bool
    code: bool
    """Holds one block whose whitespace is exact: a `pre`, or a highlighter's stand-in for one."""

class Media:
    """Images or embeds with no text beside them, standing just before block `before`."""

    index: int
    before: int
    container: int
    pieces: list[tuple[str, Mark | None]]

class Table:
    tree: LexborHTMLParser
    blocks: Sequence[Block]
    containers: Sequence[Container]
    media: Sequence[Media]

    def texts(self) -> list[str]: ...
    def containers_tagged(self, tags: Iterable[str]) -> list[Container]: ...
    def declared(self, tag: str, name: str = "", fragment: str = "") -> list[LexborNode]: ...
    def data_scripts(self, most_bytes: int) -> list[LexborNode]: ...
    def unlinked_blocks(self) -> int: ...
    def fragment_links(self, longest: int) -> list[tuple[int, str, Mark, Mark]]: ...
    def inline_notes(self) -> list[tuple[int, int, str, int]]: ...
    def cited_notes(self) -> list[tuple[int, int, str, int]]: ...
    def page_breaks(self) -> list[int]: ...
    def prose_size(self, enough: int) -> int: ...
    def unlinked_labels(self, longest: int) -> list[tuple[int, str, str, int]]: ...
    def blocks_touching(self, nodes: Iterable[LexborNode]) -> Mask: ...
    def cropped(self, chosen: Mask) -> Table: ...
    def with_paragraphs(self, texts: Iterable[str]) -> Table: ...

class Siblings:
    def __init__(self, table: Table) -> None: ...
    def place_of(self, element: LexborNode) -> tuple[int, int]: ...

def anchor_of(heading: Container) -> str: ...
def read_table(
    tree: LexborHTMLParser,
    excluded: Iterable[LexborNode],
    max_blocks: int,
    revealed: Iterable[LexborNode] = (),
) -> Table: ...
def hidden_body(table: Table) -> list[LexborNode]: ...
def without_invisibles(text: str) -> str: ...
