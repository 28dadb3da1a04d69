"""What is written for a page in each format. The workers do this, since only they have the parsed page."""

import json
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pagepith.batch.filters import Filters
from pagepith.batch.items import Failure
from pagepith.batch.rows import Row, as_json, csv_line, row_of
from pagepith.batch.sources import Source
from pagepith.chunks.model import Chunk, Cutting
from pagepith.chunks.packing import identified
from pagepith.record import ResultRecord
from pagepith.result import Result

Format = Literal["json", "markdown", "text", "tei", "jsonl", "chunks", "csv", "parquet"]


class Written(NamedTuple):
    source: str
    data: str | Row
    warnings: list[str]
    signature: bytes | None = None


class Filtered(NamedTuple):
    source: str
    reason: str
    warnings: list[str]


Outcome = Written | Filtered | Failure


def chunks_of(page: Result | ResultRecord, cutting: Cutting, page_id: str | None) -> list[Chunk]:
    chunks = page.chunks(cutting.size, overlap=cutting.overlap, links=cutting.links)
    return identified(chunks, page_id) if page_id else chunks


def chunk_lines(page: Result | ResultRecord, cutting: Cutting, page_id: str | None, source: str) -> str:
    return "".join(f"{chunk.as_line(source=source)}\n" for chunk in chunks_of(page, cutting, page_id))


@dataclass(frozen=True)
class Form:
    name: Format
    cutting: Cutting
    json_as_text: bool = False
    filters: Filters = Filters()  # noqa: RUF009 (it is frozen)
    marks_duplicates: bool = False

    def __call__(self, source: Source, result: Result) -> Written | Filtered:
        if reason := self.filters.reason_to_drop(result):
            return Filtered(source.name, reason, result.warnings)
        data = self._data(source.name, source.page_id, result)
        if isinstance(data, str):
            data.encode()  # Text that cannot be encoded fails here, for this page alone.
        if not self.marks_duplicates:
            return Written(source.name, data, result.warnings)
        from pagepith.batch.duplicates import signature_of  # needs an extra

        return Written(source.name, data, result.warnings, signature_of(result))

    def _data(self, source: str, page_id: str | None, result: Result) -> str | Row:
        match self.name:
            case "text":
                return result.content
            case "markdown":
                return result.markdown
            case "tei":
                return result.tei
            case "json":
                return result.to_record().model_dump_json(indent=2)
            case "chunks":
                return chunk_lines(result, self.cutting, page_id, source)
            case "jsonl":
                return f"{json.dumps(self._line(source, result), ensure_ascii=False)}\n"
        row = row_of(source, result.to_record())
        return csv_line(row.values()) if self.name == "csv" else row

    def _line(self, source: str, result: Result) -> Row:
        line = {"source": source, **result.to_record().model_dump(mode="json")}
        if self.json_as_text:
            line["json_ld"] = as_json(line["json_ld"])
            if product := line["product"]:
                product["specifications"] = as_json(product["specifications"])
        return line
