"""The HTML pages of a WARC file, one at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from warcio.archiveiterator import WARCIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParserException

from pagepith.errors import InputError
from pagepith.options import DEFAULT_MAX_BYTES

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UNTYPED = ("", "application/octet-stream")


class WarcError(InputError):
    """The archive is damaged or cut short. Every page before the damage has been yielded."""

    code = "bad_warc"


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


@dataclass(frozen=True)
class WarcPage:
    offset: int
    """Where the record begins: counted from the stream's `tell()`, or from 0 if it has none."""
    record_id: str | None
    url: str | None
    date: str | None
    status: int | None
    content_type: str | None
    body: bytes
    """Cut at one byte over `max_bytes`, so that extracting an oversized page raises TooLargeError."""


def read_warc(stream: Readable, max_bytes: int = DEFAULT_MAX_BYTES) -> Iterator[WarcPage]:
    """Yield the HTML responses of a stream that starts at a record, plain or gzipped record by record."""
    records = WARCIterator(stream)
    try:
        for record in records:
            body = _html_body(record, max_bytes)
            offset = records.get_record_offset()
            if getattr(record.raw_stream, "limit", 0):
                raise WarcError(f"the WARC record at byte {offset:,} is cut short")
            if body is not None:
                header = record.rec_headers.get_header
                identity = header("WARC-Record-ID"), header("WARC-Target-URI"), header("WARC-Date")
                yield WarcPage(offset, *identity, _status(record), _content_type(record), body)
    # warcio lets an AttributeError out when a response record has no target.
    except (ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError) as error:
        if "non-chunked gzip" in str(error):
            raise WarcError("the WARC is gzipped as a whole: `warcio recompress` mends that") from error
        raise WarcError(f"no valid WARC record at byte {records.offset:,}") from error


def _html_body(record: Any, max_bytes: int) -> bytes | None:
    status = _status(record)
    bodiless = status is not None and (status in (204, 205) or status // 100 in (1, 3))
    if record.rec_type not in ("response", "resource") or bodiless:
        return None
    media_type = (_content_type(record) or "").partition(";")[0].strip().lower()
    if media_type not in _HTML_TYPES + _UNTYPED:
        return None
    body: bytes = record.content_stream().read(max_bytes + 1)
    return body if media_type in _HTML_TYPES or b"<html" in body[:1024].lower() else None


def _status(record: Any) -> int | None:
    code = record.http_headers.get_statuscode() if record.http_headers else ""
    return int(code) if len(code) == 3 and code.isdecimal() else None


def _content_type(record: Any) -> str | None:
    declared = record.http_headers.get_header("Content-Type") if record.http_headers else record.content_type
    return str(declared) if declared else None
