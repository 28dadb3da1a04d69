"""The labelled page that is edited."""

from dataclasses import dataclass

import numpy as np
from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagepith.page.model import Container, Page
from pagepith_training.data.examples import Example
from pagepith_training.data.splices.donors import Donors

ADDED = "data-spliced"
"""The attribute of what an edit adds, which no feature reads. Its value says whether that is content."""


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
