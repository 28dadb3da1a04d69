"""Which pages are worth a search of their data. Shops and listings have megabytes of it, and no article."""

from selectolax.lexbor import LexborNode

from pagepith.lazy import regex
from pagepith.page._core import Table
from pagepith.page.head import Head, schema_types

ENOUGH_PROSE_BYTES = 2000
"""A page that shows this much prose is not searched for a body that it hides or keeps in its data."""
_ARTICLE_PATH = regex(r"/(?:blog|news|articles?|posts?|story|stories)/[^?#]{0,200}-")
_PRODUCT_PATH = regex(r"/products?/")
_MOST_SHELL_PROSE_BYTES = 300
_MOST_SHELL_BLOCKS = 30
_MOST_DATA_BYTES = 4_000_000
_MOST_DATA_BYTES_IN_DOUBT = 100_000


def add_missing_article(table: Table, head: Head, url: str | None) -> list[LexborNode] | None:
    """Returns the page's own elements that the article repeats, or None if no article was added."""
    types = {name for item in head.json_ld for name in schema_types(item)}
    prose, url = table.prose_size(ENOUGH_PROSE_BYTES), url or head.canonical
    if "Product" in types or head.meta.get("og:type") == "product" or _PRODUCT_PATH.search(url or ""):
        return None
    is_article = (
        head.meta.get("og:type") == "article"
        or any(name.endswith(("Article", "Posting")) for name in types)
        or _ARTICLE_PATH.search(url or "") is not None
    )
    if prose == ENOUGH_PROSE_BYTES or not (is_article or table.unlinked_blocks() <= _MOST_SHELL_BLOCKS):
        return None
    is_likely = is_article or prose < _MOST_SHELL_PROSE_BYTES
    if not (scripts := table.data_scripts(_MOST_DATA_BYTES if is_likely else _MOST_DATA_BYTES_IN_DOUBT)):
        return None
    from pagepith.page.data.article import add_article  # compiles many patterns

    return add_article(table, scripts, head.title, url, prose)
