"""What is written for a page in each format. The workers do this, since only they have the parsed page."""

import json
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pagepith.batch.rows import Row, as_json, csv_line, row_of
from pagepith.chunks.model import Cutting
from pagepith.result import Result

Format = Literal["json", "markdown", "text", "tei", "jsonl", "chunks", "csv", "parquet"]


class Written(NamedTuple):
    source: str
    data: str | Row


@dataclass(frozen=True)
class Form:
    name: Format
    cutting: Cutting
    json_as_text: bool = False

    def __call__(self, source: str, result: Result) -> Written:
        data = self._data(source, result)
        if isinstance(data, str):
            data.encode()  # Text that cannot be encoded fails here, for this page alone.
        return Written(source, data)

    def _data(self, source: str, result: Result) -> str | Row:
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
                chunks = result.chunks(
                    self.cutting.size, overlap=self.cutting.overlap, links=self.cutting.links
                )
                return "".join(f"{chunk.as_line(source=source)}\n" for chunk in chunks)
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
