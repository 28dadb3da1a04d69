"""Bytes or text in, a Page out."""

from collections.abc import Iterable

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode, SelectolaxError

from pagepith.errors import OptionError
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.page._core import Table, hidden_body, read_table
from pagepith.page.data.missing import ENOUGH_PROSE_BYTES, add_missing_article
from pagepith.page.footnotes import find_footnotes
from pagepith.page.head import Head, read_head
from pagepith.page.model import Page
from pagepith.page.printed import running_heads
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
    table, head = _read_blocks(tree, url, tuple(exclude))
    return Page(url, table, head, find_footnotes(table), tuple(warnings))


def _read_blocks(tree: LexborHTMLParser, url: str | None, exclude: tuple[str, ...]) -> tuple[Table, Head]:
    """Most pages are walked once. A page whose body or running heads are found afterwards is walked again."""
    excluded = matching(tree, exclude)
    table = read_table(tree, excluded, MAX_BLOCKS)
    head, revealed = read_head(table), []
    if table.prose_size(ENOUGH_PROSE_BYTES) < ENOUGH_PROSE_BYTES:
        # What the caller excludes is still on the page, and must not come back from its data.
        whole = read_table(tree, (), MAX_BLOCKS) if excluded else table
        if revealed := hidden_body(whole):
            table = read_table(tree, excluded, MAX_BLOCKS, revealed)
        elif (teasers := add_missing_article(whole, head, url)) is not None:
            excluded = [*matching(tree, exclude), *teasers]
            table = read_table(tree, excluded, MAX_BLOCKS)
    if furniture := running_heads(table):
        table = read_table(tree, [*excluded, *furniture], MAX_BLOCKS, revealed)
    return table, head


def matching(tree: LexborHTMLParser, selectors: Iterable[str]) -> list[LexborNode]:
    nodes = []
    for selector in selectors:
        try:
            nodes += tree.css(selector)
        except (SelectolaxError, ValueError) as error:
            raise OptionError(f"{selector!r} is not a CSS selector") from error
    return nodes
