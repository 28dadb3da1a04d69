"""Text that is not a page: the stylesheets, scripts and data saved beside one, or only the page's address."""

import re

from pagepith.errors import NotHtmlError
from pagepith.lazy import regex

_MAX_ADDRESS_BYTES = 4096

_MARKUP = regex(rb"\s*+<")
_XML_ROOT = regex(rb"(?:\s++|<\?[^>]*+>|<!--.*?-->)*+<(?:\w++:)?+(\w++)", re.DOTALL)
SITEMAP_ROOTS = (b"urlset", b"sitemapindex")
_ADDRESSES = {
    "input_is_url": rb"(?:(?:https?|ftp|file|s3)://|www\.)[^\s<]++",
    "input_is_path": rb"(?:~?/|\.\.?[/\\]|[a-z]:[/\\]|\\\\)[^\s<]++"
    rb"|[^\n<]+\.(?:[msx]?html?|mht|webarchive|warc)(?:\.gz)?",
}
MISTAKEN_INPUTS = frozenset(_ADDRESSES)
"""The warnings for a caller who passed a URL or a path instead of the page's HTML."""


def root_name(data: bytes) -> bytes | None:
    """Of an XML document's outermost element."""
    return found[1] if (found := _XML_ROOT.match(data, 0, 4096)) else None


def check_is_page(data: bytes, content_type: str | None, warnings: list[str]) -> None:
    if _MARKUP.match(data):
        if root_name(data) in SITEMAP_ROOTS:
            raise NotHtmlError("the input is not HTML: it is a sitemap, which `pagepith crawl` reads")
        return
    if len(data) <= _MAX_ADDRESS_BYTES:
        for warning, address in _ADDRESSES.items():
            if re.fullmatch(address, data.strip(), re.IGNORECASE):
                warnings.append(warning)
                return
    from pagepith.source.code_files import declared_as, written_as  # its patterns are slow to compile

    if name := declared_as(content_type or "") or written_as(data):
        raise NotHtmlError(f"the input is not HTML: it is {name}")
