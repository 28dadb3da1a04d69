"""Table spans, read as a browser reads them."""

import re

from pagepith.page.model import Container

_MAX_ROWSPAN, _MAX_COLSPAN = 65_534, 1000
_LEADING_NUMBER = re.compile(r"\s*\+?([0-9]{1,9})")


def spans(cell: Container, rows_left: int) -> tuple[int, int]:
    """How many rows and columns a cell covers. A `rowspan` of 0 reaches the last row."""
    rows = _number(cell.attrs.get("rowspan"))
    columns = _number(cell.attrs.get("colspan"))
    return min(min(rows, _MAX_ROWSPAN) or rows_left, rows_left), min(columns or 1, _MAX_COLSPAN)


def _number(value: str | None) -> int:
    found = _LEADING_NUMBER.match(value or "")
    return int(found[1]) if found else 1
