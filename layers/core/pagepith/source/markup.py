"""Whatever a caller passes as a page, to its markup in UTF-8."""

import re
from typing import NamedTuple
from urllib.parse import quote

from pagepith.errors import EmptyInputError, InputError
from pagepith.lazy import regex
from pagepith.source.encoding import refuse_binary, to_utf8
from pagepith.source.saved import is_saved_page, open_saved_page
from pagepith.source.unpack import check_size, unpack

_SURROGATE = regex("[\ud800-\udfff]")
_CREDENTIALS = regex(r"\A(\s*+[a-zA-Z]++://)[^/?#]*@")


class Markup(NamedTuple):
    utf8: bytes
    content_type: str | None
    url: str | None
    """The address that a saved file records."""


def read_markup(html: str | bytes, content_type: str | None, max_bytes: int, warnings: list[str]) -> Markup:
    if isinstance(html, str):
        check_size(len(html), max_bytes)
        data = unpack(html.removeprefix("\ufeff").encode(errors="replace"), max_bytes, warnings)
    elif isinstance(html, bytes | bytearray | memoryview):
        data = unpack(bytes(html), max_bytes, warnings)
    else:
        raise InputError(f"a page must be str or bytes, not {type(html).__name__}")
    url = None
    if is_saved_page(data):
        saved, url, content_type, truncated = open_saved_page(data)
        data = to_utf8(unpack(saved, max_bytes, warnings), content_type, warnings)
        if truncated:
            warnings.append("truncated_input")
    elif isinstance(html, str):
        refuse_binary(data)
    else:
        data = to_utf8(data, content_type, warnings)
    if not data or data.isspace():
        raise EmptyInputError("the page is empty")
    return Markup(data, content_type, url)


def storable_url(url: str | None) -> str | None:
    """Without a password. A lone surrogate becomes the byte that it stands for, or U+FFFD."""
    return url and _SURROGATE.sub(_escaped, without_credentials(url))


def without_credentials(url: str) -> str:
    return _CREDENTIALS.sub(r"\1", url) if "@" in url else url


def _escaped(found: re.Match[str]) -> str:
    return quote(found[0] if "\udc80" <= found[0] <= "\udcff" else "\ufffd", errors="surrogateescape")
