"""Bytes in any encoding to UTF-8: as a browser reads them, unless the bytes prove the label wrong."""

import codecs
import re

from pagepith.errors import NotHtmlError
from pagepith.lazy import regex
from pagepith.source._core import is_utf8
from pagepith.source.web_codecs import decode

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_JIS_ESCAPE = regex(rb"\x1b\$[B@]")
_CONTROLS = bytes([*range(9), 11, *range(14, 27), *range(28, 32)])
_SNIFFED_BYTES = 4096
_BINARY_SHARE = 0.03


def to_utf8(data: bytes, content_type: str | None, warnings: list[str]) -> bytes:
    if wide := _wide_encoding(data):
        data = data.decode(wide, "replace").encode()
    signed = data.startswith(codecs.BOM_UTF8)
    data = data.removeprefix(codecs.BOM_UTF8)
    refuse_binary(data)
    if wide:
        return data
    if data.isascii():
        seven_bit = b"\x1b" in data and _JIS_ESCAPE.search(data)
        return decode(data, "iso2022_jp_ext").encode() if seven_bit else data
    # Legacy text is almost never valid UTF-8 by chance, so this overrides any declared charset.
    if is_utf8(data):
        return data
    from pagepith.source.legacy_encodings import decode_legacy  # few pages need its patterns compiled

    text = decode_legacy(data, content_type, signed, warnings)
    if "\ufffd" in text:
        warnings.append("undecodable_bytes")
    return text.encode()


def refuse_binary(data: bytes) -> None:
    start = data[:_SNIFFED_BYTES]
    controls = len(start) - len(start.translate(None, _CONTROLS))
    if controls > _BINARY_SHARE * len(start) and not re.match(rb"[\s\0]*<(?:!doctype|html)", start, re.I):
        raise NotHtmlError("the input is not HTML: it is binary data")


def _wide_encoding(data: bytes) -> str | None:
    for mark, codec in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return codec
    start = data[:64]
    if b"\0" in start:
        for codec in ("utf-16-le", "utf-16-be"):
            if re.match(r"\s*<[!?a-zA-Z]", start.decode(codec, "ignore")):
                return codec
    return None
