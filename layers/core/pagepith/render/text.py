"""The kept blocks as plain text."""

from pagepith.page.model import Container, Page
from pagepith.source.tags import CELL_TAGS, names

_LINE_TAGS = CELL_TAGS | names("li dt dd")
_MAX_SKIPPED = 50


def to_text(page: Page, kept: list[int]) -> str:
    """Paragraphs are a blank line apart, list items and table rows a line, and cells a tab."""
    blocks, containers = page.blocks, page.containers
    parts: list[str] = []
    previous = None
    for index in kept:
        block = blocks[index]
        line = _line_of(containers, block.container)
        parts.append("\n\n" if line is None or previous is None else "\n")
        if (
            line is not None
            and previous is not None
            and line != previous
            and containers[line].tag in CELL_TAGS
        ):
            row = containers[line].parent
            start = row
            if containers[previous].parent == row:
                start, parts[-1] = previous, ""
            # Empty cells keep their tabs, so that each value stays in its column.
            skipped = containers[max(start, line - _MAX_SKIPPED) : line]
            tabs = sum(cell.parent == row and (cell.lo == cell.hi or cell.index == start) for cell in skipped)
            parts.append("\t" * max(tabs, start != row))
        parts.append(block.text)
        previous = line
    return "".join(parts[1:])


def _line_of(containers: list[Container], index: int) -> int | None:
    """The item or cell that is this container, or holds nothing else."""
    if containers[index].tag in _LINE_TAGS:
        return index
    parent = containers[index].parent
    outer = containers[parent]
    return parent if parent >= 0 and outer.tag in _LINE_TAGS and outer.hi - outer.lo == 1 else None
