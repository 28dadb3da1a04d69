"""Bytes or text in, a Page out."""

from collections.abc import Iterable

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from pagepith.errors import OptionError
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.page._core import read_table
from pagepith.page.footnotes import find_footnotes
from pagepith.page.head import read_head
from pagepith.page.model import Page
from pagepith.source.guard import check_markup
from pagepith.source.markup import read_markup, storable_url
from pagepith.source.not_pages import check_is_page
from pagepith.source.xhtml import as_html

MAX_BLOCKS = 600_000


def read_page(
    html: str | bytes,
    url: str | None = None,
    content_type: str | None = None,
    max_bytes: int = DEFAULT_MAX_BYTES,
    exclude: Iterable[str] = (),
) -> Page:
    """What matches a selector of `exclude` is not read. It stays in the tree, so that XPaths hold."""
    warnings: list[str] = []
    markup = read_markup(html, content_type, max_bytes, warnings)
    check_is_page(markup.utf8, markup.content_type, warnings)
    url = storable_url(url or markup.url)
    data = as_html(markup.utf8, markup.content_type)
    check_markup(data)
    try:
        tree = LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError as error:
        # No markup is invalid to an HTML parser, so it fails only when it cannot allocate.
        raise MemoryError from error
    table = read_table(tree, matching(tree, exclude), MAX_BLOCKS)
    return Page(url, table, read_head(table), find_footnotes(table), tuple(warnings))


def matching(tree: LexborHTMLParser, selectors: Iterable[str]) -> list[LexborNode]:
    nodes = []
    for selector in selectors:
        try:
            nodes += tree.css(selector)
        except (SelectolaxError, ValueError) as error:
            raise OptionError(f"{selector!r} is not a CSS selector") from error
    return nodes
