"""Table spans, read as a browser reads them."""

import re
from collections import Counter

from pagepith.errors import TooComplexError
from pagepith.page.model import Container
from pagepith.source.tags import CELL_TAGS

MAX_SPANNED_CELLS = 2_000_000
_MAX_COLSPAN = 1000
_LEADING_NUMBER = re.compile(r"\s*\+?([0-9]{1,9})")


def spans(cell: Container, rows_left: int) -> tuple[int, int]:
    """How many rows and columns a cell covers. A `rowspan` of 0 reaches the last row."""
    rows = _number(cell.attrs.get("rowspan"))
    columns = _number(cell.attrs.get("colspan"))
    return min(rows or rows_left, rows_left), min(columns or 1, _MAX_COLSPAN)


def check_spans(containers: list[Container]) -> None:
    cells = [c for c in containers if c.tag in CELL_TAGS and ("colspan" in c.attrs or "rowspan" in c.attrs)]
    if not cells:
        return
    rows_in = Counter(c.parent for c in containers if c.tag == "tr")
    covered = (spans(cell, rows_in[containers[cell.parent].parent] or 1) for cell in cells)
    if sum(rows * columns for rows, columns in covered) > MAX_SPANNED_CELLS:
        raise TooComplexError(f"the page's table spans cover more than {MAX_SPANNED_CELLS:,} cells")


def _number(value: str | None) -> int:
    found = _LEADING_NUMBER.match(value or "")
    return int(found[1]) if found else 1
