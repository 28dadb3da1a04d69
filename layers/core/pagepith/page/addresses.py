"""A page's links and image sources as absolute, safe addresses."""

from urllib.parse import urljoin

from pagepith.lazy import cached_property, regex
from pagepith.page.model import Page

_SCHEME = regex(r"(?P<name>[a-zA-Z][a-zA-Z0-9+.-]*):")
_PLAIN_ABSOLUTE = regex(r"https?://[a-z0-9.-]+/[!-~]*")
# Joining is slow, and changes only the start of most addresses: those with no dot segment, empty part,
# parameter or space in the rest.
_SEGMENT = r"(?!\.)[\w.%~+,=@!$&'()*-]++"
_QUERY, _FRAGMENT = r"[\w!-\"$-~]++", r"[\w!-~]++"
_PLAIN_REST = regex(
    rf"(?P<path>(?:https?:)?//|/|(?:\.\.?/){{0,9}}+)"
    rf"{_SEGMENT}(?:/{_SEGMENT})*+/?(?:\?{_QUERY})?(?:#{_FRAGMENT})?"
    rf"|(?P<query>\?){_QUERY}(?:#{_FRAGMENT})?"
    rf"|(?P<fragment>#){_FRAGMENT}"
)
# The most other addresses that are joined for a page, which takes seconds. Any more are treated as unusable.
_MAX_SLOW_JOINS = 200_000
_WEB_SCHEMES = ("http", "https")
_LINK_SCHEMES = (*_WEB_SCHEMES, "mailto", "tel", "ftp")
# Browsers drop these before they read the scheme, so `java\nscript:` is a script.
_IGNORED = regex("[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


class Addresses:
    def __init__(self, page: Page, canonical: str | None = None) -> None:
        self._page, self._canonical = page, canonical
        self._slow_joins = 0
        self._joined_starts: dict[tuple[str, tuple[str, ...]], str | None] = {}

    def link(self, address: str | None) -> str | None:
        return self._resolve(address, _LINK_SCHEMES)

    def resource(self, address: str | None) -> str | None:
        return self._resolve(address, _WEB_SCHEMES)

    def _resolve(self, address: str | None, schemes: tuple[str, ...]) -> str | None:
        if not address or _PLAIN_ABSOLUTE.fullmatch(address):
            return address or None
        if not (plain := _PLAIN_REST.fullmatch(address)):
            self._slow_joins += 1
            return _joined(self._base, address, schemes) if self._slow_joins <= _MAX_SLOW_JOINS else None
        start = plain["path"] or plain["query"] or plain["fragment"] or ""
        if (start, schemes) not in self._joined_starts:
            stand_in = _joined(self._base, f"{start}x", schemes)
            self._joined_starts[start, schemes] = stand_in and stand_in.removesuffix("x")
        joined = self._joined_starts[start, schemes]
        return None if joined is None else joined + address[len(start) :]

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
    return scheme is None or scheme["name"].lower() in schemes
