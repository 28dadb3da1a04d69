"""The addresses that a page leads to."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser

from pagepith.crawl.urls import resolved
from pagepith.source.guard import check_markup
from pagepith.source.markup import read_markup
from pagepith.text_documents import text_document

_LEADING_ON = "a[href], area[href], link[rel~=next][href], frame[src], meta[http-equiv=refresh i]"
_REFRESH = re.compile(r"""[\d.\s]*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)""", re.IGNORECASE)


class Links(NamedTuple):
    followed: list[str]
    nofollow: list[str]


def parse(body: bytes, url: str, content_type: str | None, max_bytes: int) -> LexborHTMLParser:
    if document := text_document(body, url, content_type, max_bytes):
        utf8 = document.as_html().encode()
    else:
        utf8 = read_markup(body, content_type, max_bytes, []).utf8
    check_markup(utf8)
    return LexborHTMLParser(utf8)


def links_of(tree: LexborHTMLParser, url: str) -> Links:
    base_node = tree.css_first("base[href]")
    base = (resolved(url, base_node.attributes["href"] or "") if base_node else None) or url
    followed: dict[str, None] = {}
    nofollow: dict[str, None] = {}
    for node in tree.css(_LEADING_ON):
        attributes = node.attributes
        address = attributes.get("href") or attributes.get("src") or ""
        if node.tag == "meta":
            address = found[1] if (found := _REFRESH.match(attributes.get("content") or "")) else ""
        if address := address.partition("#")[0]:
            (nofollow if "nofollow" in (attributes.get("rel") or "").lower() else followed)[address] = None
    return Links(
        *(
            list(dict.fromkeys(filter(None, (resolved(base, each) for each in addresses))))
            for addresses in (followed, nofollow)
        )
    )
