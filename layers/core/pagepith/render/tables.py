"""Tells a table of data from one used for layout, and puts its cells on a grid."""

from pagepith.page.model import Container, Page
from pagepith.render.cell_spans import spans
from pagepith.render.nodes import Node
from pagepith.source.tags import CELL_TAGS, HEADING_TAGS

_TAG_OF_ROLE = {
    "table": "table",
    "grid": "table",
    "row": "tr",
    "cell": "td",
    "gridcell": "td",
} | dict.fromkeys(("columnheader", "rowheader"), "th")
# A cell with more than this is a column of the page. With header cells, the table has more credit.
_MAX_CELL_BLOCKS, _MAX_CELL_CHARACTERS = 6, 800
_HEADER_CREDIT = 5
_MAX_PADDING = 50_000


def table_tag(container: Container) -> str:
    return (
        _TAG_OF_ROLE.get(container.attrs.get("role") or "", container.tag)
        if container.tag == "div"
        else container.tag
    )


def read_table(page: Page, index: int, children: list[list[int]]) -> Node | None:
    """The table's rows and their empty cells, or None if it only lays the page out."""
    containers = page.containers
    if containers[index].attrs.get("role") in ("presentation", "none"):
        return None
    rows: dict[int, list[int]] = {}
    has_structure = False
    pending = [(child, False) for child in reversed(children[index])]
    while pending:
        inner, in_cell = pending.pop()
        container = containers[inner]
        tag = table_tag(container)
        if tag == "table":
            return None
        has_structure |= in_cell and (tag in HEADING_TAGS or container.code)
        if tag == "tr" and not in_cell:
            rows[inner] = []
        elif tag in CELL_TAGS and container.parent in rows:
            rows[container.parent].append(inner)
            in_cell = True
        pending += [(child, in_cell) for child in reversed(children[inner])]
    cells = [containers[cell] for row in rows.values() for cell in row]
    has_header = any(table_tag(cell) == "th" for cell in cells)
    if not has_header and (has_structure or sum(len(row) > 1 for row in rows.values()) < 2):
        return None
    credit = _HEADER_CREDIT if has_header else 1
    for cell in cells:
        held = page.blocks[cell.lo : cell.hi]
        long = len(held) > 1 and sum(len(block.text) for block in held) > _MAX_CELL_CHARACTERS * credit
        if long or len(held) > _MAX_CELL_BLOCKS * credit:
            return None
    # HTML 4 asked for the footer before the body, and browsers still show it last.
    rows = dict(sorted(rows.items(), key=lambda row: containers[containers[row[0]].parent].tag == "tfoot"))
    table = Node("table", index, children=_lay_out(page, rows))
    # A few long rows among many short ones would be mostly padding.
    width = max((cell.number or 0 for row in table.children for cell in row.children), default=0)
    return table if width * len(rows) <= 2 * len(cells) + _MAX_PADDING else None


def _lay_out(page: Page, rows: dict[int, list[int]]) -> list[Node]:
    containers = page.containers
    group_ends = {containers[row].parent: position + 1 for position, row in enumerate(rows)}
    free_from: dict[int, int] = {}  # for each column, the first row that no span from above covers
    laid_out = []
    for position, (row, cells) in enumerate(rows.items()):
        group = containers[row].parent
        nodes = []
        column = 0
        for cell in cells:
            while free_from.get(column, 0) > position:
                column += 1
            height, width = spans(containers[cell], group_ends[group] - position)
            header = table_tag(containers[cell]) == "th" or containers[group].tag == "thead"
            nodes.append(Node("cell", cell, number=column, header=header, rows=height, columns=width))
            if height > 1:
                free_from.update(dict.fromkeys(range(column, column + width), position + height))
            column += width
        laid_out.append(Node("row", row, children=nodes))
    return laid_out
