"""Bytes or text in, a Page out."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from pagepith.errors import EmptyInputError, InputError
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.page.model import Page
from pagepith.page.tables import check_spans
from pagepith.page.walk import Walk
from pagepith.source.encoding import refuse_binary, to_utf8
from pagepith.source.guard import check_markup
from pagepith.source.unpack import check_size, unpack
from pagepith.source.xhtml import as_html


def read_page(
    html: str | bytes,
    url: str | None = None,
    content_type: str | None = None,
    max_bytes: int = DEFAULT_MAX_BYTES,
) -> Page:
    warnings: list[str] = []
    if isinstance(html, str):
        check_size(len(html), max_bytes)
        data = unpack(html.removeprefix("\ufeff").encode(errors="replace"), max_bytes, warnings)
        refuse_binary(data)
    elif isinstance(html, bytes | bytearray | memoryview):
        data = to_utf8(unpack(bytes(html), max_bytes, warnings), content_type, warnings)
    else:
        raise InputError(f"a page must be str or bytes, not {type(html).__name__}")
    if not data or data.isspace():
        raise EmptyInputError("the page is empty")
    data = as_html(data, content_type)
    check_markup(data)
    tree = LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS)
    walk = Walk(tree)
    check_spans(walk.containers)
    return Page(url, tree, walk.blocks, walk.containers, walk.media, warnings)
