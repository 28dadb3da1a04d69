"""A page's links and image sources as absolute, safe addresses."""

import re
from urllib.parse import urljoin

from pagepith.page.model import Page

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_WEB_SCHEMES = ("http", "https")
_LINK_SCHEMES = (*_WEB_SCHEMES, "mailto", "tel", "ftp")
# Browsers drop these before they read the scheme, so `java\nscript:` is a script.
_IGNORED = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class Addresses:
    def __init__(self, page: Page, canonical: str | None = None) -> None:
        self._base = page.url or ""
        if not self._base:
            self._base = self.resource(canonical) or ""
        declared = next((href for node in page.tree.tags("base") if (href := node.attrs.get("href"))), None)
        self._base = self.resource(declared) or self._base

    def link(self, address: str | None) -> str | None:
        return self._resolve(address, _LINK_SCHEMES)

    def resource(self, address: str | None) -> str | None:
        return self._resolve(address, _WEB_SCHEMES)

    def _resolve(self, address: str | None, schemes: tuple[str, ...]) -> str | None:
        address = _IGNORED.sub("", address or "").strip()
        if not address or not _has_scheme_in(address, schemes):
            return None
        try:
            address = urljoin(self._base, address)
        except ValueError:
            return None
        if address.startswith("//"):
            address = f"https:{address}"
        return address if _has_scheme_in(address, (*schemes, "file")) else None


def _has_scheme_in(address: str, schemes: tuple[str, ...]) -> bool:
    scheme = _SCHEME.match(address)
    return scheme is None or scheme[1].lower() in schemes
