"""One spelling for each address."""

import re
from functools import lru_cache
from urllib.parse import urljoin, urlsplit, urlunsplit

from w3lib.url import safe_url_string

_DEFAULT_PORTS = {"http": 80, "https": 443}
_MAX_LENGTH = 2000
_NOT_OF_THE_PAGE = re.compile(
    r"(?:utm_\w+|[fg]clid|fbclid|msclkid|mc_[ce]id|_ga|_gl|phpsessid|jsessionid|aspsessionid\w*|replytocom)="
    r"|sid=[0-9a-f]{32}\Z",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_INDEX_FILE = re.compile(r"(?:/|/(?:index|default)\.(?:html?|php|aspx?))\Z", re.IGNORECASE)


@lru_cache(maxsize=1 << 14)
def normalised(url: str) -> str | None:
    """Without a password, a fragment, a session or tracking. None unless it is a usable web address."""
    try:
        parts = urlsplit(safe_url_string(url.partition("#")[0]))
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host or not host.isascii() or port == 0:
        return None
    host = f"[{host}]" if ":" in host else host
    netloc = host if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{host}:{port}"
    path = _ESCAPE.sub(_plainest, _SESSION_IN_PATH.sub("", parts.path)) or "/"
    if "/." in path:
        path = urlsplit(urljoin("http://host/", f"./{path[1:]}")).path
    query = "&".join(pair for pair in parts.query.split("&") if pair and not _NOT_OF_THE_PAGE.match(pair))
    url = urlunsplit((parts.scheme, netloc, path, query, ""))
    return url if len(url) <= _MAX_LENGTH else None


def resolved(base: str, address: str) -> str | None:
    try:
        return normalised(urljoin(base, address.strip().partition("#")[0]))
    except ValueError:
        return None


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def place_of(url: str) -> str:
    """The host and path, which a site's `http`, `https` and `www.` addresses share."""
    return url.partition("://")[2].removeprefix("www.").partition("?")[0]


def site_of(url: str) -> str:
    """The place of the site's root."""
    return place_of(url).partition("/")[0] + "/"


def without_index_file(url: str) -> str:
    """What `/docs`, `/docs/` and `/docs/index.html` share."""
    return f"{_INDEX_FILE.sub('', place_of(url))}?{url.partition('?')[2]}"


def _plainest(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    is_unreserved = character.isascii() and (character.isalnum() or character in "-._~")
    return character if is_unreserved else escape[0].upper()
