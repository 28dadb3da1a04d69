"""The HTML pages of a WARC file, one at a time."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

from fastwarc.warc import ArchiveIterator, WarcRecord, WarcRecordType

from pagepith.errors import InputError
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.source.gunzip import GZIP_MAGIC, GzipError, GzipReader
from pagepith.source.http_body import decode_body
from pagepith.source.streams import Peeked, Readable, read_up_to

_HTML_TYPES = ("text/html", "application/xhtml+xml")
_UNTYPED = ("", "application/octet-stream")
_MAX_HEADER_BYTES = 1 << 20
# Old crawlers miscount a record's length by a few bytes. A longer gap may have been a record.
_TOLERATED_GAP = 256


class WarcError(InputError):
    """The archive is damaged or cut short. Every page that could be read has been yielded."""

    code = "bad_warc"


@dataclass(frozen=True)
class WarcPage:
    offset: int
    """Where the record begins in the stream's plain bytes."""
    start: int | None
    """Where in the stream itself a reader can begin with this record. None inside a gzip member."""
    record_id: str | None
    url: str | None
    status: int | None
    content_type: str | None
    body: bytes
    """Cut at one byte over `max_bytes`, so that extracting an oversized page raises TooLargeError."""
    warnings: tuple[str, ...]
    date: str | None = None


def read_warc(stream: Readable, max_bytes: int = DEFAULT_MAX_BYTES) -> Iterator[WarcPage]:
    """Yield the HTML responses of a stream that starts at a record, plain or gzipped in any way."""
    plain = _PlainBytes(stream)
    end, gap = 0, None
    try:
        for record in ArchiveIterator(
            plain, parse_http=False, stream_detect=False, quirks_mode=True, max_header_len=_MAX_HEADER_BYTES
        ):
            if gap is None and record.stream_pos - end > _TOLERATED_GAP:
                gap = end
            end = record.stream_pos + _length(record)
            if page := _read_record(record, plain.start_of(record.stream_pos), max_bytes):
                yield page
    except WarcError:
        plain.raise_failure()
        raise
    except OSError as error:
        plain.raise_failure()
        raise WarcError(f"no valid WARC record at byte {end:,}") from error
    plain.raise_failure()
    if gap is None and plain.tell() - end > (_TOLERATED_GAP if end else 0):
        gap = end
    if gap is not None:
        raise WarcError(f"no valid WARC record at byte {gap:,}")


class _PlainBytes(io.RawIOBase):
    """Inflates the stream, and defers its errors: FastWARC would report a lost connection as damage."""

    def __init__(self, stream: Readable) -> None:
        self._stream = Peeked(stream, len(GZIP_MAGIC))
        self._gzip = GzipReader(self._stream) if self._stream.start == GZIP_MAGIC else None
        self._position = 0
        self._failure: BaseException | None = None

    def read(self, size: int = -1, /) -> bytes:
        try:
            data = b"" if self._failure else (self._gzip or self._stream).read(size)
        except BaseException as error:
            self._failure, data = error, b""
        self._position += len(data)
        return data

    def tell(self) -> int:
        return self._position

    def start_of(self, offset: int) -> int | None:
        return self._gzip.member_at(offset) if self._gzip else offset

    def raise_failure(self) -> None:
        if isinstance(self._failure, GzipError):
            where = f"{self._position:,} plain bytes"
            raise WarcError(f"the WARC is damaged or cut short after {where} ({self._failure})")
        if self._failure:
            raise self._failure


def _length(record: WarcRecord) -> int:
    """The record's length with its header, assuming the header's usual spacing."""
    fields = sum(len(name) + len(value) + len(": \r\n") for name, value in record.headers.items_bytes())
    return len("WARC/1.0\r\n\r\n") + fields + record.content_length


def _read_record(record: WarcRecord, start: int | None, max_bytes: int) -> WarcPage | None:
    warc, offset = record.headers, record.stream_pos
    url = (warc.get("WARC-Target-URI") or "").strip("<>").replace(" ", "%20")
    record.is_http = record.record_type == WarcRecordType.response and url.lower().startswith("http")
    # FastWARC's own decoding ends the whole archive at the first body that is cut or mislabelled.
    record.parse_http(auto_decode="none", quirks_mode=True, max_header_len=_MAX_HEADER_BYTES)
    headers = record.http_headers if record.is_http else warc
    status = headers.status_code if record.is_http else None
    content_type = headers.get("Content-Type") or None
    media_type = (content_type or "").partition(";")[0].strip().lower()
    wanted = (
        record.record_type in (WarcRecordType.response, WarcRecordType.resource)
        and media_type in _HTML_TYPES + _UNTYPED
        and not (status and (status in (204, 205) or status // 100 in (1, 3)))
    )
    length = record.content_length
    # Chunks make a body longer than the page in it.
    sent = read_up_to(record.reader, 2 * max_bytes + _MAX_HEADER_BYTES) if wanted else b""
    if len(sent) + record.consume() < length or "Content-Length" not in warc:
        raise WarcError(f"the WARC record at byte {offset:,} is cut short")
    if not wanted:
        return None
    codings = [*headers.get_multiple("Content-Encoding"), *headers.get_multiple("Transfer-Encoding")]
    body, cut = decode_body(sent, ",".join(codings), max_bytes + 1)
    if media_type in _UNTYPED and b"<html" not in body[:1024].lower():
        return None
    truncated = cut or len(sent) < length or "WARC-Truncated" in warc
    warnings = ("truncated_input",) if truncated else ()
    date = warc.get("WARC-Date") or None
    return WarcPage(offset, start, record.record_id, url or None, status, content_type, body, warnings, date)
