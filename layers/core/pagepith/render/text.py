"""The kept blocks as plain text."""

from pagepith.page.model import Container, Page
from pagepith.page.tags import CELL_TAGS, names

_LINE_TAGS = CELL_TAGS | names("li dt dd")


def to_text(page: Page, kept: list[int]) -> str:
    """Paragraphs are a blank line apart, list items and table rows a line, and cells a tab."""
    blocks, containers = page.blocks, page.containers
    parts: list[str] = []
    previous: Container | None = None
    for index in kept:
        block = blocks[index]
        line: Container | None = containers[block.container]
        assert line is not None
        if line.tag not in _LINE_TAGS:
            outer = containers[line.parent]
            line = outer if outer.tag in _LINE_TAGS and outer.hi - outer.lo == 1 else None
        if line is None or previous is None:
            parts.append("\n\n")
        elif line.tag in CELL_TAGS and line.parent == previous.parent and line is not previous:
            parts.append("\t")
        else:
            parts.append("\n")
        parts.append(block.text)
        previous = line
    return "".join(parts[1:])
