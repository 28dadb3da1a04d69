"""An HTTP body as it was sent, to the page in it."""

import io
import re
import zlib
from collections.abc import Callable
from contextlib import suppress

from fastwarc.stream_io import BrotliReader, ChunkedReader, ZstdReader

from pagepith.source.gunzip import gunzip
from pagepith.source.streams import Readable, read_up_to

_MAX_CODINGS = 4
_STEP = 1 << 13
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*+<[!?a-zA-Z][ -~\s]{3}")
_READERS: dict[str, Callable[[io.BytesIO], Readable]] = {
    "br": BrotliReader,
    "chunked": ChunkedReader,
    "zstd": ZstdReader,
}


def decode_body(body: bytes, codings: str, size: int, strict: bool = False) -> tuple[bytes, bool]:
    """Up to `size` bytes, and whether the body broke off. `codings` are in the order they were applied.

    Many crawlers store the decoded body under the original headers, so a coding that does not fit is skipped.
    If `strict`, only markup may come so, and any other such body counts as broken off.
    """
    cut = False
    for coding in reversed(codings.lower().split(",")[-_MAX_CODINGS:]):
        if _MARKUP.match(body):
            break
        plain, whole = _decode(body, coding.strip(), size)
        if plain or whole:
            body, cut = plain, cut or not (whole or len(plain) >= size)
        elif strict and body:
            cut = True
    return body[:size], cut


def _decode(body: bytes, coding: str, size: int) -> tuple[bytes, bool]:
    if coding in ("gzip", "x-gzip"):
        plain, error = gunzip(body, size, ignore_rest=True)
        return plain, bool(plain) and not error
    if coding == "deflate":
        return _inflate(body, size)
    if coding in _READERS:
        # What is chunked may be compressed too, and must not be cut before that is undone.
        return _read(lambda: _READERS[coding](io.BytesIO(body)), len(body) if coding == "chunked" else size)
    return body, True


def _inflate(body: bytes, size: int) -> tuple[bytes, bool]:
    """Servers send `deflate` both with zlib's header and without."""
    for window in (zlib.MAX_WBITS, -zlib.MAX_WBITS):
        with suppress(zlib.error):
            inflater = zlib.decompressobj(window)
            return inflater.decompress(body, size), inflater.eof
    return b"", False


def _read(open_reader: Callable[[], Readable], size: int) -> tuple[bytes, bool]:
    plain = bytearray()
    with suppress(OSError):
        reader = open_reader()
        while len(plain) < size and (piece := reader.read(_STEP)):
            plain += piece
        return bytes(plain), True
    # A read that fails drops its output, so the last step is taken again byte by byte.
    with suppress(OSError):
        reader = open_reader()
        read_up_to(reader, len(plain))
        while len(plain) < size and (piece := reader.read(1)):
            plain += piece
    return bytes(plain), False
