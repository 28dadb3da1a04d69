"""The caller's CSS selectors."""

import numpy as np

from pagepith.arrays import Floats, Mask, covered, range_sums
from pagepith.page.model import Page
from pagepith.page.read import matching

UNMATCHED = "selector_unmatched"


def within(page: Page, selectors: tuple[str, ...], keep: Mask, words: Floats) -> Mask | None:
    """What is kept in the matching elements, or None if there are none.

    The caller says that each is content, so one that was mostly dropped is kept whole.
    """
    inside = blocks_matching(page, selectors)
    if not inside.any():
        return None
    named = {node.mem_id for node in matching(page.tree, selectors)}
    ranges = [(each.lo, each.hi) for each in page.containers if each.node.mem_id in named]
    lo, hi = np.array(ranges, int).reshape(-1, 2).T
    wanting = 2 * range_sums(words * keep, lo, hi) < range_sums(words, lo, hi)
    in_inline_elements = inside & ~covered(lo, hi, len(keep))
    return inside & keep | covered(lo[wanting], hi[wanting], len(keep)) | in_inline_elements


def blocks_matching(page: Page, selectors: tuple[str, ...]) -> Mask:
    """The blocks that lie in a matching element, or hold one."""
    nodes = matching(page.tree, selectors)
    # The body stands for the root, which is no container.
    return page.table.blocks_touching(
        page.tree.body or node if node.tag == "html" else node for node in nodes
    )
