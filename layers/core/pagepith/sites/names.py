"""Which site a page belongs to."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urlsplit

from pagepith.page.model import Page

WAYBACK_MACHINE = "web.archive.org"
_MAX_HOST = 253
_DEFAULT_PORTS = (None, 80, 443)
_WEB_ADDRESS = re.compile(r"(?:https?:)?//", re.I)
# As people type one: a host that has a dot or a port, or is localhost.
_TYPED_ADDRESS = re.compile(r"(?:[\w-]+(?:\.[\w-]+)+\.?|localhost|[\w-]+(?=:\d))(?::\d+)?(?:[/?#]|\Z)", re.I)
# Web archives put a time, and sometimes a flag such as `id_`, before the address that they saved.
_SNAPSHOT = re.compile(
    r"[^?#]*?/\d{14}(?:[a-z]{2}_)?/(?=https?:/)|(?:https?://)?web\.archive\.org/web/[\d*]+(?:[a-z]{2}_)?/",
    re.I,
)
_SCHEME_AND_SLASHES = re.compile(r"\Ahttps?:/+", re.I)


class Address(NamedTuple):
    """In normal form: of letter case, international hosts, default ports, escapes and dot segments."""

    host: str
    """Without `www.`."""
    port: int | None
    path: str
    """With the query."""

    @property
    def site(self) -> str:
        return f"{self.host}:{self.port}" if self.port else self.host


def parse_address(url: str | None) -> Address | None:
    """None unless it is an address on the web, with or without its scheme."""
    from yarl import URL  # slow to import, and needed only with rules, corrections or site memory

    url = (url or "").strip()
    if not _WEB_ADDRESS.match(url):
        if not _TYPED_ADDRESS.match(url):
            return None
        url = f"//{url}"
    try:
        parsed = URL(url)
        host, port = (parsed.host_subcomponent or "").rstrip(".").removeprefix("www."), parsed.explicit_port
    except ValueError:
        return None
    if not 0 < len(host) <= _MAX_HOST:
        return None
    return Address(host, None if port in _DEFAULT_PORTS else port, parsed.raw_path_qs)


def unarchived(url: str) -> str:
    """The address that a web archive's snapshot was taken of. Any other is returned as it is."""
    snapshot = _SNAPSHOT.match(url.strip())
    return _SCHEME_AND_SLASHES.sub("//", url.strip()[snapshot.end() :]) if snapshot else url


@lru_cache(maxsize=1024)
def site_of(url: str | None, canonical_url: str | None = None) -> str:
    """The host without `www.`, and any unusual port. It is empty if neither address is on the web."""
    address = parse_address(url and unarchived(url))
    if address is None and canonical_url and _WEB_ADDRESS.match(canonical_url):
        return site_of(canonical_url)
    return address.site if address else ""


def former_site_of(url: str | None) -> str:
    """The name under which version 1 of the site profiles and corrections stored this address."""
    url = (url or "").strip()
    try:
        host = urlsplit(url if "//" in url[:10] or url.startswith(("/", ".")) else f"//{url}").hostname or ""
    except ValueError:
        return ""
    return host.removeprefix("www.") if len(host) <= _MAX_HOST else ""


def canonical_of(page: Page) -> str | None:
    """Its canonical URL, unless that is relative."""
    canonical = page.head.canonical
    return canonical if canonical and "//" in canonical[:10] else None


def address_of(page: Page) -> str | None:
    """The URL that the caller gave, or else the page's canonical URL."""
    return page.url or canonical_of(page)
