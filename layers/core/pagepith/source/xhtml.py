"""Rewrites XML syntax that an HTML parser misreads: after `<script/>`, the whole page would be script."""

import re

from pagepith.lazy import regex
from pagepith.source._core import has_open_frame_in_noscript
from pagepith.source.guard import LIMITS
from pagepith.source.tags import VOID_TAGS

_ATTRIBUTES = rb"""((?:\s(?:[^<>"'/]++|"[^"<]*+"|'[^'<]*+'|/(?!>))*+)?)"""
_EMPTY_RAW_TEXT = regex(rb"<(script|style|title|textarea|iframe)" + _ATTRIBUTES + rb"/>")
_EMPTY_OR_CDATA = regex(
    rb"<([a-z][\w:-]*+)" + _ATTRIBUTES + rb"/>|<script\b.*?(?:</script|\Z)|<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.S
)
# A browser that runs scripts never parses inside `noscript`, so a frame left open there goes unnoticed.
_OPEN_FRAME_IN_NOSCRIPT = regex(rb"<iframe\b[^<>]*+>(?=\s*+</noscript)")


def as_html(data: bytes, content_type: str | None) -> bytes:
    start = data[:1024]
    if start.lstrip().startswith(b"<?xml") or "xml" in (content_type or "").lower():
        # With more tags than this, the guard refuses the page anyway.
        return _EMPTY_OR_CDATA.sub(_rewrite, data, LIMITS.tags)
    if b"/xhtml" in start:
        data = _EMPTY_RAW_TEXT.sub(rb"<\1\2></\1>", data)
    return _OPEN_FRAME_IN_NOSCRIPT.sub(rb"\g<0></iframe>", data) if has_open_frame_in_noscript(data) else data


def _rewrite(found: re.Match[bytes]) -> bytes:
    name, attributes, text = found.groups()
    if text is not None:
        return text.replace(b"&", b"&amp;").replace(b"<", b"&lt;")
    if name is None or name.decode() in VOID_TAGS:
        return found[0]
    return b"<%s%s></%s>" % (name, attributes, name)
