"""Builds the tree of the kept content from the page's flat blocks."""

from heapq import merge
from typing import NamedTuple

from pagepith.arrays import Mask
from pagepith.options import Options
from pagepith.page.addresses import Addresses
from pagepith.page.footnotes import without_label
from pagepith.page.model import Block, Container, Page, Piece
from pagepith.render.code import code_of, language_of
from pagepith.render.media import MediaChoice
from pagepith.render.nodes import Kind, Node, Span
from pagepith.render.spans import DIRECTIONS, SpanReader
from pagepith.render.tables import read_table, table_tag
from pagepith.source.tags import HEADING_TAGS, LIST_TAGS

# Markdown parsers stop at 20 levels, of which a list takes two. What lies deeper is flattened.
_MAX_LEVELS = 16
_MAX_HEADING_BLOCKS = 3
_BRANCHES: dict[str, Kind] = {
    **dict.fromkeys(LIST_TAGS, "list"),
    "li": "item",
    "blockquote": "quote",
    "dl": "definitions",
    "dd": "definition",
}
_PLAIN_TAGS = ("div", "p", "section")
_LEAVES: dict[str, Kind] = {"dt": "term", "summary": "term", "figcaption": "caption", "caption": "caption"}


class _Textless(NamedTuple):
    text: str
    container: int
    pieces: list[Piece]


class _Place(NamedTuple):
    """What a container inherits: the branch that its content joins, and how its text is set."""

    branch: int
    levels: int
    leaf: Kind
    heading: int | None
    direction: str | None


def build_document(page: Page, keep: Mask, options: Options, addresses: Addresses) -> Node:
    return _Builder(page, keep, options, addresses).root


class _Builder:
    def __init__(self, page: Page, keep: Mask, options: Options, addresses: Addresses) -> None:
        self._page, self._keep = page, keep
        self.root = Node("root", 0)
        self._children: list[list[int]] = [[] for _ in page.containers]
        for index, container in enumerate(page.containers[1:], 1):
            self._children[container.parent].append(index)
        self._branches = {0: self.root}
        self._unattached: dict[int, tuple[Node, int]] = {}
        self._cells: dict[int, tuple[Node, int]] = {}
        self._numbers: dict[int, int] = {}
        self._note_labels: dict[int, str] = {}
        choice = MediaChoice(page, keep, options)
        self._spans = SpanReader(page, options, addresses, choice, self._label_notes())
        self._places = self._find_places()
        self._fill(choice)

    def _label_notes(self) -> dict[int, str]:
        """Labels each kept note that kept text refers to, and returns the label of each link."""
        links: dict[int, str] = {}
        taken: set[str] = set()
        for footnote in self._page.footnotes:
            note = self._page.containers[footnote.note]
            if self._keep[footnote.block] and self._keep[note.lo : note.hi].any():
                if footnote.note not in self._note_labels:
                    label = footnote.label
                    usable = label.isascii() and label.isalnum() and label not in taken
                    self._note_labels[footnote.note] = label if usable else f"note-{len(taken) + 1}"
                    taken.add(self._note_labels[footnote.note])
                links[footnote.link] = self._note_labels[footnote.note]
        return links

    def _find_places(self) -> list[_Place]:
        root = self._page.tree.root
        place = _Place(0, 0, "paragraph", None, _direction(root.attributes.get("dir")) if root else None)
        places: list[_Place] = []
        for index, container in enumerate(self._page.containers):
            place = places[container.parent] if index else place
            if "dir" in container.attrs and (direction := _direction(container.attrs["dir"])):
                place = place._replace(direction=direction)
            plain = container.tag in _PLAIN_TAGS and "role" not in container.attrs
            skipped = not index or (plain and index not in self._note_labels)
            places.append(place if skipped else self._enter(index, container, place))
        return places

    def _enter(self, index: int, container: Container, place: _Place) -> _Place:
        tag = container.tag
        if index in self._note_labels:
            self._unattached[index] = Node("note", index, label=self._note_labels[index]), 0
            return place._replace(branch=index, levels=2)
        if index in self._cells:
            return place._replace(branch=index, levels=place.levels + 1)
        if _heading_level(container):
            whole = container.hi - container.lo <= _MAX_HEADING_BLOCKS
            return place._replace(leaf="heading", heading=index) if whole else place
        if tag in _LEAVES:
            return place._replace(leaf=_LEAVES[tag])
        if place.levels >= _MAX_LEVELS and not (tag == "li" and place.branch == container.parent):
            return place
        if tag in _BRANCHES:
            if tag == "ol":
                self._number_items(index)
            self._unattached[index] = Node(_BRANCHES[tag], index, direction=place.direction), place.branch
            # An item outside a list gains a list, and anything else inside one gains an item.
            implied = (tag == "li") != (self._page.containers[place.branch].tag in LIST_TAGS)
            return place._replace(branch=index, levels=place.levels + 1 + implied)
        kept = table_tag(container) == "table" and self._keep[container.lo : container.hi].any()
        if kept and (table := read_table(self._page, index, self._children)):
            table.direction = place.direction
            self._unattached[index] = table, place.branch
            self._cells.update(
                {cell.container: (cell, index) for row in table.children for cell in row.children}
            )
        return place

    def _number_items(self, index: int) -> None:
        containers = self._page.containers
        items = [child for child in self._children[index] if containers[child].tag == "li"]
        attrs = containers[index].attrs
        step = -1 if "reversed" in attrs else 1
        number = _whole_number(attrs.get("start"), len(items) if step < 0 else 1)
        for item in items:
            number = _whole_number(containers[item].attrs.get("value"), number)
            self._numbers[item] = max(number, 0)
            number += step

    def _fill(self, choice: MediaChoice) -> None:
        page, keep = self._page, self._keep
        pictures = [
            (m.before, 0, _Textless("", m.container, m.pieces)) for m in page.media if choice.keeps(m)
        ]
        rules = [
            (c.lo, 0, _Textless("", index, []))
            for index, c in enumerate(page.containers)
            if c.tag == "hr" and 0 < c.lo < len(keep) and keep[c.lo - 1] and keep[c.lo]
        ]
        blocks = [(index, 1, page.blocks[index]) for index in keep.nonzero()[0].tolist()]
        for _, _, block in merge(pictures, rules, blocks, key=lambda entry: entry[:2]):
            place = self._places[block.container]
            if (leaf := self._leaf(block, place)) and (leaf.kind != "rule" or place.branch == 0):
                self._add_leaf(self._branch(place.branch), leaf)

    def _leaf(self, block: Block, place: _Place) -> Node | None:
        if not block.pieces:
            return Node("rule", block.container)
        if block.text and (code := code_of(self._page, block)):
            language = language_of(self._page, block)
            return Node("code", block.container, [Span("code", code)], label=language)
        spans = self._spans.read(self._without_label(block, place))
        if not spans:
            return None
        leaf = Node(
            place.leaf if block.text else "paragraph", block.container, spans, direction=place.direction
        )
        heading = block.container if place.heading is None else place.heading
        if block.text and (level := _heading_level(self._page.containers[heading])):
            leaf.kind, leaf.container, leaf.number = "heading", heading, level
        return leaf

    def _without_label(self, block: Block, place: _Place) -> list[Piece]:
        """A note that opens with its own number would show it twice."""
        opens_note = place.branch in self._note_labels and block.text
        if not opens_note or block != self._page.blocks[self._page.containers[place.branch].lo]:
            return block.pieces
        return without_label(block.pieces, self._note_labels[place.branch])

    def _add_leaf(self, branch: Node, leaf: Node) -> None:
        last = branch.children[-1] if branch.children else None
        if last and leaf.kind == last.kind == "heading" and leaf.container == last.container:
            last.spans += [Span("text", " "), *leaf.spans]
        elif not (last and last.kind == leaf.kind and not leaf.text and last.spans == leaf.spans):
            _attach(branch, leaf)

    def _branch(self, index: int) -> Node:
        """A branch joins the tree when its first content does, so that none is empty."""
        if index not in self._branches:
            if index in self._cells:
                node, table = self._cells[index]
                self._branch(table)
            else:
                node, parent = self._unattached[index]
                if node.kind == "item":
                    node.number = self._numbers.get(index)
                    node.checked = _checkbox(self._page.containers[index])
                _attach(self._branch(parent), node)
            self._branches[index] = node
        return self._branches[index]


def _attach(parent: Node, node: Node) -> None:
    """Adds a child, with the list or item that careless markup left out."""
    if node.kind == "item" and parent.kind != "list":
        if not parent.children or parent.children[-1].kind != "list":
            parent.children.append(Node("list", parent.container, direction=node.direction))
        parent = parent.children[-1]
    elif parent.kind == "list" and node.kind != "item":
        if not parent.children:
            parent.children.append(Node("item", parent.container))
        parent = parent.children[-1]
    parent.children.append(node)


def _heading_level(container: Container) -> int | None:
    if container.tag in HEADING_TAGS:
        return int(container.tag[1])
    if container.attrs.get("role") == "heading":
        return min(max(_whole_number(container.attrs.get("aria-level"), 2), 1), 6)
    return None


def _checkbox(item: Container) -> bool | None:
    node = item.node
    for _ in range(3):
        first = next(node.iter(include_text=True, skip_empty=True), None)
        if first is None or not first.is_element_node:
            break
        if first.tag == "input" and first.attributes.get("type") == "checkbox":
            return "checked" in first.attributes
        node = first
    return None


def _whole_number(value: str | None, default: int) -> int:
    value = (value or "").strip()
    return int(value) if value.isdecimal() and len(value) < 9 else default


def _direction(value: str | None) -> str | None:
    return value.lower() if value and value.lower() in DIRECTIONS else None
