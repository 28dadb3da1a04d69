"""Checks on an address that a user gave."""

from urllib.parse import urlsplit

from pagepith.errors import OptionError
from pagepith.source.markup import without_credentials


def check_address(url: str) -> None:
    """Messages never hold the address's password."""
    if not isinstance(url, str) or not is_address(url):
        shown = without_credentials(url) if isinstance(url, str) else url
        raise OptionError(f"{shown!r} is no address: it must begin with http:// or https://")
    try:
        parts = urlsplit(url)
    except ValueError:
        raise OptionError(f"{without_credentials(url)!r} is no address: its host is malformed") from None
    try:
        has_bad_port = parts.port == 0
    except ValueError:
        has_bad_port = True
    if has_bad_port and "@" in url.partition(parts.netloc)[2]:
        raise OptionError("the address has a bad port. In a password, write / ? and # as %2F, %3F and %23")
    if has_bad_port:
        raise OptionError(f"{without_credentials(url)!r} has a bad port: it must be a number from 1 to 65535")
    if not parts.hostname:
        raise OptionError(f"{without_credentials(url)!r} is no address: it names no host")


def is_address(text: str) -> bool:
    return text[:8].lower().startswith(("http://", "https://"))
