"""A result as the body of an answer, in a format other than JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pagepith import Result
from pagepith.cloud.api.http import BadRequestError, NoResultError
from pagepith.cloud.api.schemas import ExtractAnswer, Format, Output
from pagepith.cloud.extraction.records import Markup, PageRecord, Status
from pagepith.record import ResultRecord

CONTENT_TYPES = {
    "json": "application/json",
    "text": "text/plain; charset=utf-8",
    "markdown": "text/markdown; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "tei": "application/tei+xml; charset=utf-8",
    "chunks": "application/jsonl",
}


@dataclass(frozen=True)
class Body:
    text: str
    format: Format = "json"
    id: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)


def markup_in(name: Format) -> Markup | None:
    return "html" if name == "html" else "tei" if name == "tei" else None


def extracted_body(result: Result, answer: ExtractAnswer, output: Output) -> Body:
    text = getattr(result, output.format) if markup_in(output.format) else _text(result, output)
    return _body(text, output, answer.id, "provisional" if answer.id else "final", answer.result)


def stored_body(name: str, record: PageRecord, output: Output) -> Body:
    if record.archive:
        raise BadRequestError("format: a WARC file's results are JSON Lines, and have no other format")
    if record.result is None:
        cause = f"{record.error.code}: {record.error.message}" if record.error else "ask again later"
        raise NoResultError(f"the page is {record.status}; {cause}")
    if not markup_in(output.format):
        text = _text(record.result, output)
    elif record.submission and record.submission.format == output.format:
        text = record.served_markup or ""
    else:
        raise BadRequestError(f"format: {output.format} is stored only if the page is sent with that format")
    return _body(text, output, name, record.status, record.result)


def _text(result: Result | ResultRecord, output: Output) -> str:
    if output.format == "chunks":
        chunks = result.chunks(output.chunk_size, overlap=output.chunk_overlap)
        return "".join(f"{chunk.as_line()}\n" for chunk in chunks)
    return result.markdown if output.format == "markdown" else result.content


def _body(text: str, output: Output, name: str | None, status: Status, result: ResultRecord) -> Body:
    facts = {
        "pagepith-id": name,
        "pagepith-status": status,
        "pagepith-quality-score": f"{result.quality_score:.3f}",
        "pagepith-warnings": ",".join(result.warnings),
    }
    return Body(text, output.format, name, {header: value for header, value in facts.items() if value})
