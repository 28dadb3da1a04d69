"""The labelled page that is edited."""

from dataclasses import dataclass
from functools import cached_property
from html import escape

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagepith.page.model import Container, Page
from pagepith_training.data.examples import Example
from pagepith_training.data.splices.donors import Donors, element

ADDED = "data-spliced"
"""The attribute of what an edit adds, which no feature reads. Its value says whether that is content."""
SOLE = "data-sole"
"""The attribute of the elements outside which an edit wants the content cropped."""
_LONGEST_WORD = 20


@dataclass(frozen=True)
class Host:
    """A page that was read only to be edited."""

    example: Example
    page: Page
    content: np.ndarray
    """The indexes of its content blocks."""
    donors: Donors
    rng: np.random.Generator

    def holding(self, *blocks: int) -> Container:
        """The innermost container with all of some blocks."""
        container = self.page.containers[self.page.blocks[max(blocks)].container]
        while container.lo > min(blocks):
            container = self.page.containers[container.parent]
        return container

    def later_content(self) -> list[Container]:
        """The container of each content block after the headline."""
        return [
            self.holding(index) for index in self.content.tolist() if index > self.example.layout.headline
        ]

    @cached_property
    def _words(self) -> list[str]:
        return " ".join(self.example.texts[index] for index in self.content.tolist()).split()

    def phrase(self, fewest: int, most: int) -> str:
        """Some of the content's own words, as markup. They are shuffled, so that no passage is repeated."""
        start, count = int(self.rng.integers(len(self._words))), self.rng.integers(fewest, most + 1)
        words = self.rng.permutation(self._words[max(start - 3 * most, 0) : start + 1])[:count]
        return escape(" ".join(word.strip(".,:;")[:_LONGEST_WORD] for word in words).capitalize())

    def is_content(self, lo: int, hi: int) -> bool:
        return bool(np.isin(np.arange(lo, hi), self.content).all())

    def parent_of(self, container: Container) -> Container:
        return self.page.containers[container.parent]

    def body(self) -> Container:
        return self.holding(self.content[0], self.content[-1])

    def story(self) -> Container:
        return self.holding(self.example.layout.headline, self.content[0], self.content[-1])

    def add_after(self, container: Container, html: str, is_content: bool = False) -> bool:
        """As a sibling, or as the last child where a sibling would break a table or leave the body."""
        node = fragment(html)
        node.attrs[ADDED] = "content" if is_content else "other"
        if container.tag in ("body", "td", "li", "main"):
            container.node.insert_child(node)
        else:
            container.node.insert_after(node)
        return True


def fragment(html: str) -> LexborNode:
    body = LexborHTMLParser(html).body
    assert body is not None and body.first_child is not None
    return body.first_child


def added(tag: str, inner: str, is_content: bool, name: str | None = None) -> str:
    """An element that brings new text."""
    return (
        f"<{tag} {ADDED}={'content' if is_content else 'other'}" + element(tag, inner, name)[len(tag) + 1 :]
    )


def replace_with(node: LexborNode, html: str) -> None:
    for part in fragment(f"<div>{html}</div>").iter():
        node.insert_before(part)
    node.decompose(recursive=False)
