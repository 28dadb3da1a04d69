"""Which site a page belongs to."""

from urllib.parse import urlsplit

from pagepith.page.model import Page

_MAX_HOST = 253


def site_of(url: str | None) -> str:
    """The host without `www.`, or nothing. An address may lack its scheme, as people type one."""
    url = (url or "").strip()
    try:
        host = urlsplit(url if "//" in url[:10] or url.startswith(("/", ".")) else f"//{url}").hostname or ""
    except ValueError:
        return ""
    return host.removeprefix("www.") if len(host) <= _MAX_HOST else ""


def address_of(page: Page) -> str | None:
    """The URL that the caller gave, or else the page's canonical URL."""
    canonical = page.head.canonical
    return page.url or (canonical if canonical and "//" in canonical[:10] else None)
