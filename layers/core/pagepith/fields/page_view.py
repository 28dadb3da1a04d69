"""A page as the searches for fields see it."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from pagepith.arrays import Floats
from pagepith.lazy import cached_property
from pagepith.page.addresses import Addresses
from pagepith.page.model import Container, Mark, Page
from pagepith.scoring.layout import Layout, read_layout

MOST_BLOCKS_FOR_FIELDS, MOST_BLOCKS_FOR_POSTS = 20_000, 200_000
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "rel", "data-testid", "data-test", "data-hook")
_NUMBER = re.compile(r"\d+")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST_NAMES, _MOST_MARKS, _MOST_PIECES = 200, 6, 60
_MOST_NODES, _LONGEST_OPENING = 200, 2000


class Phrase(NamedTuple):
    """A run of a block's text in one inline element, or in none."""

    block: int
    text: str
    marks: tuple[Mark, ...]
    """Innermost first."""
    link: Mark | None
    href: str


class PageView:
    def __init__(self, page: Page, scores: Floats, layout: Layout | None = None) -> None:
        self.page, self.scores, self._layout = page, scores, layout
        self.addresses = Addresses(page, page.head.canonical)
        self._phrases: dict[int, list[Phrase]] = {}

    @cached_property
    def layout(self) -> Layout:
        return self._layout or read_layout(self.page)

    @cached_property
    def texts(self) -> list[str]:
        return self.page.table.texts()

    @cached_property
    def containers(self) -> list[Container]:
        return list(self.page.containers)

    def container_of(self, block: int) -> Container:
        return self.containers[self.page.blocks[block].container]

    def around(self, container: Container, most: int | None = None) -> Iterator[Container]:
        """The container, and then those that hold it."""
        for _ in range(len(self.containers) if most is None else most):
            yield container
            if container.parent < 0:
                return
            container = self.containers[container.parent]

    def phrases(self, block: int) -> list[Phrase]:
        if block not in self._phrases:
            runs = groupby(self.page.blocks[block].pieces[:_MOST_PIECES], lambda piece: piece[1])
            joined = ((mark, " ".join("".join(text for text, _ in run).split())) for mark, run in runs)
            self._phrases[block] = [_phrase(block, text, marks_from(mark)) for mark, text in joined if text]
        return self._phrases[block]


def _phrase(block: int, text: str, marks: tuple[Mark, ...]) -> Phrase:
    link = next((mark for mark in marks if mark.tag == "a"), None)
    return Phrase(block, text, marks, link, link.attrs.get("href", "") if link else "")


def marks_from(mark: Mark | None) -> tuple[Mark, ...]:
    marks: list[Mark] = []
    while mark and len(marks) < _MOST_MARKS:
        marks.append(mark)
        mark = mark.outer
    return tuple(marks)


def opening_text(node: LexborNode) -> str:
    """Enough of its text for a label or a value. Nested elements may each hold the whole page."""
    text = ""
    for inner in islice(node.traverse(include_text=True), _MOST_NODES):
        if inner.is_text_node and len(text := text + (inner.text_content or "")) > _LONGEST_OPENING:
            break
    return " ".join(text[:_LONGEST_OPENING].split())


def kind_of(container: Container) -> tuple[str, ...]:
    """Its tag and its first class, less any number."""
    return container.tag, *_NUMBER.sub("", container.attrs.get("class", "")[:_LONGEST_NAMES]).split()[:1]


def names_of(*elements: Container | Mark) -> str:
    """Their classes, ids and the like, in lower case, with `postDate` as `post-date`."""
    attributes = [element.attrs for element in elements]
    given = [
        attrs[name][:_LONGEST_NAMES] for attrs in attributes for name in _NAMING_ATTRIBUTES if name in attrs
    ]
    names = " ".join(given)
    return names if names.islower() else _CAMEL_HUMP.sub("-", names).lower()
