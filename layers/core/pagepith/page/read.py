"""Bytes or text in, a Page out."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

from pagepith.errors import EmptyInputError, NotHtmlError, TooLargeError
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.page.model import Page
from pagepith.page.walk import Walk


def read_page(
    html: str | bytes,
    url: str | None = None,
    content_type: str | None = None,
    max_bytes: int = DEFAULT_MAX_BYTES,
) -> Page:
    if len(html) > max_bytes:
        raise TooLargeError(f"the page is over the limit of {max_bytes:,} bytes")
    if isinstance(html, bytes):
        if html[:2] == b"\x1f\x8b":
            import gzip

            html = gzip.decompress(html)
        if b"\0" in html[:1024]:
            raise NotHtmlError("the input is binary data, not HTML")
        try:
            html = html.decode()
        except UnicodeDecodeError:
            import chardetng_py

            html = html.decode(chardetng_py.detect(html), "replace")
    if not html.strip():
        raise EmptyInputError("the page is empty")
    tree = LexborHTMLParser(html, options=LexborDocumentOptions.WO_EVENTS)
    root = tree.body or tree.root
    assert root is not None
    walk = Walk(root)
    return Page(url, tree, walk.blocks, walk.containers, walk.media)
