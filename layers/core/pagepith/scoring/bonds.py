"""Blocks that belong together: the cells of a table, the items of a list, a footnote and its citation."""

from dataclasses import dataclass

from pagepith.page.model import Page
from pagepith.source.tags import CELL_TAGS, HEADING_TAGS, LIST_TAGS

_WHOLES = LIST_TAGS | {"table", "dl"}
_PARTS = CELL_TAGS | {"li", "dd", "dt"}
# With more blocks than this in one cell or item, a table or list is laying out the page.
_MOST_BLOCKS_IN_PART = 3


@dataclass(frozen=True)
class Bonds:
    wholes: list[tuple[int, int]]
    """Block ranges that are kept or dropped as one. They do not overlap."""
    notes: list[tuple[int, int, int]]
    """A citing block, and the range of its footnote."""


def read_bonds(page: Page) -> Bonds:
    containers = page.containers
    # For each container, the innermost table or list around it.
    owner = [0] * len(containers)
    nested_blocks = [0] * len(containers)
    layouts = {0}
    wholes, parts = [], []
    for index, container in enumerate(containers):
        tag = container.tag
        if container.lo == container.hi or not index:
            continue
        owner[index] = around = owner[container.parent]
        if tag in _WHOLES:
            owner[index] = index
            wholes.append(index)
            if tag != "table":
                nested_blocks[container.parent] += container.hi - container.lo
            if tag == "table" and containers[around].tag == "table":
                layouts.add(around)
        elif tag in _PARTS:
            parts.append(index)
        elif tag in HEADING_TAGS and containers[around].tag == "table" and tag < "h3":
            layouts.add(around)
    layouts.update(
        owner[i]
        for i in parts
        if containers[i].hi - containers[i].lo - nested_blocks[i] > _MOST_BLOCKS_IN_PART
    )
    for index in reversed(wholes):
        if index in layouts:
            layouts.add(owner[containers[index].parent])
    ranges = [
        (containers[i].lo, containers[i].hi)
        for i in wholes
        if i not in layouts and owner[containers[i].parent] in layouts
    ]
    notes = [(n.block, containers[n.note].lo, containers[n.note].hi) for n in page.footnotes]
    return Bonds(ranges, notes)
