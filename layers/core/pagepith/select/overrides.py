"""The caller's CSS selectors."""

from pagepith.arrays import Mask
from pagepith.page.model import Page
from pagepith.page.read import matching

UNMATCHED = "selector_unmatched"


def blocks_matching(page: Page, selectors: tuple[str, ...]) -> Mask:
    """The blocks that lie in a matching element, or hold one."""
    nodes = matching(page.tree, selectors)
    # The body stands for the root, which is no container.
    return page.table.blocks_touching(
        page.tree.body or node if node.tag == "html" else node for node in nodes
    )
