"""A record as a row of a table. Every row has the same columns, whatever its page."""

import csv
import io
import json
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
_NO_PRODUCT = asdict(Product())
COLUMNS = (
    "source", *_OF_RECORD, *(f"product_{name}" for name in _NO_PRODUCT),
    "posts", "items", "stages", "json_ld", "schema_version",
)  # fmt: skip
# A spreadsheet takes a cell that begins so for a formula. Excel does so for the full-width signs too.
_FORMULA_SIGNS = (*"=+-@＝＋－＠", "\t", "\r", "\n")


def row_of(source: str, record: ResultRecord) -> Row:
    product = asdict(record.product) if record.product else _NO_PRODUCT
    return {
        "source": source,
        **{name: getattr(record, name) for name in _OF_RECORD},
        **{f"product_{name}": value for name, value in product.items()},
        **{name: list(map(asdict, getattr(record, name))) for name in ("posts", "items", "stages")},
        "json_ld": as_json(record.json_ld),
        "schema_version": record.schema_version,
    }


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def csv_line(values: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(map(_cell, values))
    return line.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return as_json(value)
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_SIGNS) else value
