"""The addresses in a sitemap, a sitemap index or a feed."""

from typing import NamedTuple

from lxml import etree

from pagepith.errors import InputError
from pagepith.source.not_pages import SITEMAP_ROOTS, root_name
from pagepith.web.urls import is_address

MAX_LISTING_BYTES = 50 * 1024 * 1024
"""The sitemap protocol's limit."""

_FEED_ROOTS = (b"rss", b"feed", b"RDF")


class BadListingError(InputError):
    code = "bad_sitemap"


class Listing(NamedTuple):
    addresses: list[str]
    is_index: bool = False
    """Its addresses are sitemaps."""
    is_feed: bool = False
    """It names only the latest pages."""


def xml_listing(utf8: bytes) -> Listing | None:
    """None for any other document. One that is cut short is an error: it would pass for a smaller site."""
    name = root_name(utf8)
    if name not in (*SITEMAP_ROOTS, *_FEED_ROOTS):
        return None
    try:
        root = etree.fromstring(utf8.lstrip(), etree.XMLParser(encoding="utf-8", resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise BadListingError(f"the sitemap or feed is not well-formed XML: {error.msg}") from error
    if name in SITEMAP_ROOTS:
        found = [place.text for place in root.iterfind("*/{*}loc")]
    else:
        found = [_link_of(entry) for entry in root.iter("{*}item", "{*}entry")]
    addresses = [address.strip() for address in found if address and address.strip()]
    return Listing(addresses, name == b"sitemapindex", name in _FEED_ROOTS)


def text_listing(utf8: bytes) -> Listing | None:
    """A sitemap may also be text, with nothing but an address on each line."""
    if not is_address(utf8[:4096].lstrip()[:8].decode("latin-1")):
        return None
    words = utf8.decode().split()
    return Listing(words) if all(map(is_address, words)) else None


def _link_of(entry: etree._Element) -> str | None:
    for link in entry.iterfind("{*}link"):
        if link.get("rel", "alternate") == "alternate" and (address := link.get("href") or link.text):
            return str(address)
    guid = entry.find("guid")
    return guid.text if guid is not None and guid.get("isPermaLink") != "false" else None
