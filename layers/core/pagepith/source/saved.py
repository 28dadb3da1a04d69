"""The page inside a file that a browser saved: MHTML, or Safari's web archive."""

from __future__ import annotations

import binascii
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote, unquote

from pagepith.errors import NotHtmlError
from pagepith.lazy import regex

if TYPE_CHECKING:
    from email.message import Message

_HTML_TYPES = ("text/html", "application/xhtml+xml")
# The email package reads every picture line by line, and is quadratic in nesting and in a header's length.
# So it is given only headers, of a bounded size.
_MAX_HEADER_BYTES = 16_384
_MAX_TYPE_LENGTH = 1024
# The page comes first, or nearly so.
_MAX_PARTS = 100
_MAX_PICTURES = 2000
_MAX_LOCATION_LENGTH = 2048
_CONTENT_ID = regex(rb"""(\s(?:src|srcset|href|poster)=["']?)cid:([^\s"'<>]++)""", re.IGNORECASE)
_FIELD = regex(rb"(?:\xef\xbb\xbf)?\s*+(?=[A-Za-z][\w-]*+:)")
_BLANK_LINE = regex(rb"(?:^|\n)\r*+\n")
_MIME = regex(rb"^(?:mime-version:|content-type:[ \t]*+multipart/related)", re.IGNORECASE | re.MULTILINE)
_MIME_TYPE = regex(rb"^content-type:\s*+(?:multipart/|text/html)", re.IGNORECASE | re.MULTILINE)
_XML_PLIST = regex(rb"<\?xml[^>]*+>\s*+<!DOCTYPE plist")


class SavedPage(NamedTuple):
    html: bytes
    url: str | None
    content_type: str | None
    truncated: bool = False


def is_saved_page(data: bytes) -> bool:
    return _is_mhtml(data) or (_is_plist(data) and b"WebMainResource" in data)


def open_saved_page(data: bytes) -> SavedPage:
    page = _open_web_archive(data) if _is_plist(data) else _open_mhtml(data)
    # A page that was saved from a disk or a mail has an address that cannot be a base for its links.
    on_the_web = page.url and page.url.lower().startswith(("http://", "https://"))
    return page if on_the_web else page._replace(url=None)


def _is_plist(data: bytes) -> bool:
    return data.startswith(b"bplist00") or bool(_XML_PLIST.match(data, 0, 256))


def _is_mhtml(data: bytes) -> bool:
    if not (first := _FIELD.match(data, 0, 256)):
        return False
    header = _BLANK_LINE.split(data[first.end() : _MAX_HEADER_BYTES], maxsplit=1)[0]
    return bool(_MIME.search(header) and _MIME_TYPE.search(header))


def _open_mhtml(data: bytes) -> SavedPage:
    outer, body = _split(data.removeprefix(b"\xef\xbb\xbf").lstrip())
    root, found = outer.get_param("start"), None
    for part in _first_parts(outer, body, _MAX_PARTS):
        if part[0].get_content_type() in _HTML_TYPES:
            is_root = root is None or part[0]["Content-ID"] == root
            found = part if is_root else found or part
            if is_root:
                break
    if found is None:
        raise NotHtmlError("the input is an MHTML file that holds no HTML page")
    header, page, truncated = found
    url = outer["Snapshot-Content-Location"] or header["Content-Location"] or outer["Content-Location"] or ""
    # Chrome saves shadow roots under a name of its own.
    html = _decoded(header, page).replace(b"<template shadowmode=", b"<template shadowrootmode=")
    if b"cid:" in html or b"CID:" in html:
        html = _with_locations(html, _locations(outer, body))
    return SavedPage(html, "".join(url.split()), header["Content-Type"], truncated)


def _locations(outer: Message, body: bytes) -> dict[str, bytes]:
    """The address that each part was saved from, by its `Content-ID`."""
    found = {}
    for header, _, _ in _first_parts(outer, body, _MAX_PICTURES):
        location = "".join((header["Content-Location"] or "").split())
        if header["Content-ID"] and 0 < len(location) <= _MAX_LOCATION_LENGTH:
            address = quote(location, safe="%/:?#[]@!$()*+,;=&").replace("&", "&amp;")
            found[header["Content-ID"].strip().strip("<>")] = address.encode()
    return found


def _with_locations(html: bytes, locations: dict[str, bytes]) -> bytes:
    """A `cid:` address means nothing outside its file."""

    def located(found: re.Match[bytes]) -> bytes:
        location = locations.get(unquote(found[2]))
        return found[1] + location if location else found[0]

    return _CONTENT_ID.sub(located, html, _MAX_PICTURES)


def _first_parts(outer: Message, body: bytes, most: int) -> Iterator[tuple[Message, bytes, bool]]:
    return islice(_parts(outer, body, truncated=False, depth=3, most=most), most)


def _split(entity: bytes) -> tuple[Message, bytes]:
    from email.parser import HeaderParser

    blank = _BLANK_LINE.search(entity, 0, _MAX_HEADER_BYTES)
    end = blank.end() if blank else _MAX_HEADER_BYTES
    return HeaderParser().parsestr(entity[:end].decode(errors="replace")), entity[end:]


def _parts(
    header: Message, body: bytes, truncated: bool, depth: int, most: int
) -> Iterator[tuple[Message, bytes, bool]]:
    """Each entity, before those inside it, and whether the file ends within it."""
    yield header, body, truncated
    has_parts = (
        header.get_content_maintype() == "multipart" and len(header["Content-Type"]) < _MAX_TYPE_LENGTH
    )
    if not depth or not has_parts or not (boundary := header.get_boundary()):
        return
    delimiter = b"\n--" + boundary.encode(errors="replace")
    for number, rest in enumerate(pieces := (b"\n" + body).split(delimiter, most + 1)):
        if number and not rest.startswith(b"--"):
            inner = _split(rest.partition(b"\n")[2].removesuffix(b"\r"))
            yield from _parts(*inner, truncated=number == len(pieces) - 1, depth=depth - 1, most=most)


def _decoded(header: Message, body: bytes) -> bytes:
    match header.get("Content-Transfer-Encoding", "").strip().lower():
        case "quoted-printable":
            return binascii.a2b_qp(body)
        case "base64":
            digits = body.translate(None, b" \t\r\n")
            try:
                return binascii.a2b_base64(digits[: len(digits) // 4 * 4])
            except binascii.Error as error:
                raise NotHtmlError(f"the input is a damaged MHTML file ({error})") from error
    return body


class _ReadTwiceAtMost(io.BytesIO):
    """A property list's objects can overlap, so that a small file asks for any amount of memory."""

    def __init__(self, data: bytes) -> None:
        super().__init__(data)
        self._left = 2 * len(data) + 1024

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self._left -= len(data)
        if self._left < 0:
            raise ValueError("its objects overlap")
        return data


def _open_web_archive(data: bytes) -> SavedPage:
    import plistlib
    from xml.parsers.expat import ExpatError

    try:
        main = plistlib.load(_ReadTwiceAtMost(data))["WebMainResource"]
        html, kind = main["WebResourceData"], str(main.get("WebResourceMIMEType", "text/html"))
        url, charset = main.get("WebResourceURL"), main.get("WebResourceTextEncodingName")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ExpatError) as error:
        raise NotHtmlError("the input is a web archive that is damaged or cut short") from error
    if not isinstance(html, bytes):
        raise NotHtmlError("the input is a web archive that holds no page")
    content_type = f"{kind}; charset={charset}" if isinstance(charset, str) else kind
    return SavedPage(html, url if isinstance(url, str) else None, content_type)
