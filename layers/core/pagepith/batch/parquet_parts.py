"""A batch's results as a folder of Parquet files."""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from pagepith.batch.ledger import Done, Ledger
from pagepith.batch.page_files import PARTIAL
from pagepith.batch.rows import COLUMNS, Row

MOST_ROWS, _MOST_CHARACTERS = 2000, 30_000_000

_TEXT, _TEXTS, _DAY, _PRICE = pa.string(), pa.list_(pa.string()), pa.date32(), pa.decimal128(19, 4)
_POST = {"author": _TEXT, "author_url": _TEXT, "date": _DAY, "text": _TEXT, "markdown": _TEXT, "url": _TEXT}
_ITEM = {"title": _TEXT, "url": _TEXT, "image": _TEXT, "price": _PRICE, "text": _TEXT}
_NOT_TEXT = {
    **dict.fromkeys(("authors", "tags", "warnings", "correction_ids", "product_images"), _TEXTS),
    **dict.fromkeys(("date", "modified"), _DAY),
    **dict.fromkeys(("page_type_confidence", "quality_score", "product_rating"), pa.float64()),
    **dict.fromkeys(("product_price", "product_regular_price"), _PRICE),
    **dict.fromkeys(("product_review_count", "schema_version", "http_status"), pa.int64()),
    "product_specifications": pa.map_(_TEXT, _TEXT),
    "posts": pa.list_(pa.struct(_POST)),
    "items": pa.list_(pa.struct(_ITEM)),
    "stages": pa.list_(pa.struct({"name": _TEXT, "changed": pa.bool_()})),
}
SCHEMA = pa.schema({name: _NOT_TEXT.get(name, _TEXT) for name in COLUMNS})


def _storable(value: Any, kind: pa.DataType) -> Any:
    """The value as its column holds it, or None if it cannot. One that Arrow refuses would end the run."""
    if value is None:
        return None
    if kind == _TEXT:
        return value if value.isascii() else value.encode(errors="replace").decode()
    if pa.types.is_map(kind):
        return [(_storable(name, _TEXT), _storable(each, _TEXT)) for name, each in value.items()]
    if pa.types.is_list(kind):
        return [_storable(each, kind.value_type) for each in value]
    if pa.types.is_struct(kind):
        return {member.name: _storable(value[member.name], member.type) for member in kind}
    with suppress(ValueError, ArithmeticError):
        if kind == _DAY:
            return date.fromisoformat(value)
        if kind == _PRICE:
            price = value.quantize(Decimal(10) ** -_PRICE.scale)
            return price if abs(price) < 10 ** (_PRICE.precision - _PRICE.scale) else None
        if pa.types.is_int64(kind):
            return value if abs(value) < 2**63 else None
        return None if pa.types.is_floating(kind) and not math.isfinite(value) else value
    return None


class ParquetParts:
    """Rows wait in memory until a part is full, so a kill costs one part at most."""

    def __init__(self, folder: Path, ledger: Ledger, schema: pa.Schema = SCHEMA) -> None:
        self._folder, self._ledger, self._schema = folder, ledger, schema
        self._waiting: dict[str, tuple[Done, Row]] = {}
        self._characters = 0
        folder.mkdir(exist_ok=True)
        # After a kill, drop each part that the ledger lacks, and each entry whose part is missing.
        entered = {self._path(part): part for (part,) in ledger.execute("SELECT DISTINCT line_end FROM done")}
        for path in set(folder.glob("part-*.parquet")).symmetric_difference(entered):
            ledger.execute("DELETE FROM done WHERE line_end = ?", (entered.get(path),))
            path.unlink(missing_ok=True)
        self._last = max(entered.values(), default=0)
        for path, part in entered.items():
            if path.exists() and pq.read_schema(path).names != schema.names:
                self._add_columns(part)

    def has(self, source: str) -> bool:
        return True

    def add(self, source: str, done: Done, row: Row) -> None:
        row = {column.name: _storable(row.get(column.name), column.type) for column in self._schema}
        self._waiting[source] = done, row
        self._characters += sum(len(value) for value in row.values() if isinstance(value, str))
        if len(self._waiting) >= MOST_ROWS or self._characters >= _MOST_CHARACTERS:
            self.finish()

    def remove(self, sources: Iterable[str]) -> None:
        """Each page is marked as stale before its row is removed, so that after a kill it is done again."""
        by_part = defaultdict(list)
        for source in sources:
            for (part,) in self._ledger.execute(
                "SELECT line_end FROM done WHERE source = ?", (source,)
            ).fetchall():
                by_part[part].append(source)
                self._ledger.mark_stale(source)
        for part, gone in by_part.items():
            table, stale = pq.read_table(self._path(part)), set(gone)
            self._write(table.filter([name not in stale for name in table["source"].to_pylist()]), part)
            with self._ledger.transaction():
                for source in gone:
                    self._ledger.forget(source)

    def finish(self) -> None:
        waiting, self._waiting, self._characters = self._waiting, {}, 0
        if not waiting:
            return
        self.remove(waiting)
        self._last += 1
        self._write(pa.Table.from_pylist([row for _, row in waiting.values()], self._schema), self._last)
        with self._ledger.transaction():
            for source, (done, _) in waiting.items():
                self._ledger.enter(source, done, end=self._last)

    def _add_columns(self, part: int) -> None:
        """Readers need one schema for all parts. Columns that an earlier release's part lacks are null."""
        table = pq.read_table(self._path(part))
        columns = [
            table[column.name] if column.name in table.column_names else pa.nulls(len(table), column.type)
            for column in self._schema
        ]
        self._write(pa.table(columns, self._schema.names), part)

    def _path(self, part: int) -> Path:
        return self._folder / f"part-{part:06}.parquet"

    def _write(self, table: pa.Table, part: int) -> None:
        if not len(table):
            return self._path(part).unlink()
        pq.write_table(table, self._folder / PARTIAL, compression="zstd")
        (self._folder / PARTIAL).replace(self._path(part))
