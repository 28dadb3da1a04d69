"""A page as the searches for fields see it."""

from itertools import islice, starmap
from typing import NamedTuple

import numpy as np
from selectolax.lexbor import LexborNode

from pagepith.arrays import Floats
from pagepith.fields._core import containers_around, phrases_of
from pagepith.lazy import cached_property
from pagepith.page.addresses import Addresses
from pagepith.page.model import Container, Mark, Page
from pagepith.scoring.layout import Layout, read_layout

MOST_BLOCKS_FOR_FIELDS, MOST_BLOCKS_FOR_POSTS = 20_000, 200_000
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
    def locale(self) -> str:
        """By the page's declared language alone."""
        from pagepith.metadata.language import locale_of  # plain text needs no metadata

        return locale_of(self.page, None)

    @cached_property
    def texts(self) -> list[str]:
        return self.page.table.texts()

    @cached_property
    def containers(self) -> list[Container]:
        return list(self.page.containers)

    def container_of(self, block: int) -> Container:
        return self.containers[self.page.blocks[block].container]

    def around(self, container: Container, most: int) -> list[Container]:
        """The container, and then those that hold it."""
        return containers_around(self.containers, container, most)

    def phrases(self, block: int) -> list[Phrase]:
        if block not in self._phrases:
            self._phrases[block] = list(starmap(Phrase, phrases_of(self.page.table, block)))
        return self._phrases[block]


def opening_text(node: LexborNode) -> str:
    """Enough of its text for a label or a value. Nested elements may each hold the whole page."""
    text = ""
    for inner in islice(node.traverse(include_text=True), _MOST_NODES):
        if inner.is_text_node and len(text := text + (inner.text_content or "")) > _LONGEST_OPENING:
            break
    return " ".join(text[:_LONGEST_OPENING].split())


def folded(text: str) -> str:
    """In lower case, and as long as before. Searching it is several times quicker than ignoring case."""
    return text.replace("İ", "i").lower()


def running_sums(gains: np.ndarray) -> np.ndarray:
    """For `gain_of`."""
    return np.concatenate(([0.0], gains.cumsum()), dtype=float)
