"""A page's links and image sources as absolute, safe addresses."""

import re
from functools import cached_property
from urllib.parse import urljoin

from pagepith.page.model import Page

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_PLAIN_ABSOLUTE = re.compile(r"https?://[a-z0-9.-]+/[!-~]*")
_WEB_SCHEMES = ("http", "https")
_LINK_SCHEMES = (*_WEB_SCHEMES, "mailto", "tel", "ftp")
# Browsers drop these before they read the scheme, so `java\nscript:` is a script.
_IGNORED = re.compile("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class Addresses:
    def __init__(self, page: Page, canonical: str | None = None) -> None:
        self._page, self._canonical = page, canonical

    def link(self, address: str | None) -> str | None:
        return self._resolve(address, _LINK_SCHEMES)

    def resource(self, address: str | None) -> str | None:
        return self._resolve(address, _WEB_SCHEMES)

    def _resolve(self, address: str | None, schemes: tuple[str, ...]) -> str | None:
        if address and _PLAIN_ABSOLUTE.fullmatch(address):
            return address
        return _joined(self._base, address, schemes) if address else None

    @cached_property
    def _base(self) -> str:
        base = self._page.url or _joined("", self._canonical, _WEB_SCHEMES) or ""
        return _joined(base, self._page.head.base, _WEB_SCHEMES) or base


def _joined(base: str, address: str | None, schemes: tuple[str, ...]) -> str | None:
    address = _IGNORED.sub("", address or "").strip()
    if not address or not _has_scheme_in(address, schemes):
        return None
    try:
        address = urljoin(base, address)
    except ValueError:
        return None
    if address.startswith("//"):
        address = f"https:{address}"
    return address if _has_scheme_in(address, (*schemes, "file")) else None


def _has_scheme_in(address: str, schemes: tuple[str, ...]) -> bool:
    scheme = _SCHEME.match(address)
    return scheme is None or scheme[1].lower() in schemes
