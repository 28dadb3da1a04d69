"""What the searches for a title, authors and a date all need to know of a page."""

from pagepith.lazy import regex
from pagepith.metadata.linked_data import one_line
from pagepith.metadata.schema import Schema
from pagepith.page.addresses import Addresses
from pagepith.page.model import Page
from pagepith.select.selection import Selection

_ADDRESS = regex(r"https?://(?:www\.)?([^/:?#]++)[^/?#]*+([^?#]*)")
_NOT_WORD = regex(r"[\W_]+")
_ASCII_NOT_WORD = bytes(code for code in range(128) if not chr(code).isalnum())
_MAX_ADDRESS = 500


def key_of(text: str) -> str:
    """The same for texts that differ only in case, spaces and punctuation."""
    if text.isascii():
        return text.encode().translate(None, _ASCII_NOT_WORD).lower().decode()
    return _NOT_WORD.sub("", text.lower())


class Context:
    def __init__(self, page: Page, selection: Selection) -> None:
        self.page, self.head, self.table, self.blocks = page, page.head, page.table, page.blocks
        self.schema = schema = Schema(page.head)
        self.page_type, self.keep = selection.page_type, selection.keep
        self.kept_blocks = kept = selection.keep.nonzero()[0]
        self.kept = range(int(kept[0]), int(kept[-1]) + 1) if len(kept) else range(0)
        self.addresses = Addresses(page, page.head.canonical)
        self.canonical = self.addresses.resource(page.head.canonical)
        address = _ADDRESS.match((page.url or self.canonical or "")[:_MAX_ADDRESS])
        self.path = address[2] if address else ""
        stated = (
            one_line(page.head.meta.get("og:site_name")),
            schema.text(schema.sites, "name"),
            schema.text(schema.own, "publisher"),
            one_line(page.head.meta.get("application-name")),
        )
        self.site_name = next(filter(None, stated), None)
        hosts = [address[1], *address[1].split(".")[-2:-1]] if address else []
        self.site_keys = {key_of(name) for name in {*stated, *hosts} if name} - {""}
        """The ways in which the page may name its site."""

    def is_like_site(self, key: str) -> bool:
        for site in self.site_keys:
            if key == site or (len(site) > 3 and site in key and len(key) < len(site) + 14):
                return True
        return False
