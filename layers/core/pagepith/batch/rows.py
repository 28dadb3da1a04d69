"""A record as a row of a table. Every row has the same columns, whatever its page."""

import csv
import io
import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from pagepith.fields.model import Product
from pagepith.record import ResultRecord

Row = dict[str, Any]

_OF_RECORD = (
    *("url", "title", "author", "authors", "date", "modified", "site_name", "description", "language"),
    *("canonical_url", "image", "tags", "page_type", "page_type_confidence", "quality_score", "method"),
    *("warnings", "model_version", "correction_ids", "xpath", "content", "markdown"),
)
# New columns go last, where the rows of an earlier release's CSV can be given them.
_OF_CAPTURE = ("content_hash", "warc_record_id", "warc_date", "http_status")
_NO_PRODUCT = asdict(Product())
COLUMNS = (
    "source", *_OF_RECORD, *(f"product_{name}" for name in _NO_PRODUCT),
    "posts", "items", "stages", "json_ld", "schema_version", *_OF_CAPTURE,
)  # fmt: skip
# A spreadsheet takes a cell that begins with one of these signs for a formula. One that splits at semicolons
# or tabs ignores our quotes, so for it a cell also begins after either of those, and after a line break.
_SIGN = r'[ "]*+[-=+@＝＋－＠]'
_FORMULA = re.compile(rf"(?:^|(?<=[;\t\r\n]))(?={_SIGN})|^(?= *+[\t\r\n])")
_FORMULA_IN_JSON = re.compile(rf";(?={_SIGN})")


class _Json(str):
    """A text that is JSON."""


def row_of(source: str, record: ResultRecord) -> Row:
    product = asdict(record.product) if record.product else _NO_PRODUCT
    return {
        "source": source,
        **{name: getattr(record, name) for name in _OF_RECORD},
        **{f"product_{name}": value for name, value in product.items()},
        **{name: list(map(asdict, getattr(record, name))) for name in ("posts", "items", "stages")},
        "json_ld": _Json(as_json(record.json_ld)),
        "schema_version": record.schema_version,
        **{name: getattr(record, name) for name in _OF_CAPTURE},
    }


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return _inert_json(as_json(value))
    if isinstance(value, _Json):
        return _inert_json(value)
    return _FORMULA.sub("'", value) if isinstance(value, str) else value


def _inert_json(text: str) -> str:
    """An escape hides the semicolon from a spreadsheet, and leaves the value as it was."""
    return _FORMULA_IN_JSON.sub(r"\\u003b", text)
