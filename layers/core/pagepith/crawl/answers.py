"""What a server's answer means for a crawl."""

import zlib
from typing import NamedTuple

from scrapy.http import Response

from pagepith.batch.files import SNIFFED_BYTES, kind_by_start
from pagepith.batch.sources import Source
from pagepith.crawl.engine import Answer
from pagepith.crawl.handler import PAGE_TYPES, UNTYPED, http_date
from pagepith.crawl.links import links_of, parse
from pagepith.crawl.listings import MAX_LISTING_BYTES, BadListingError, Listing, text_listing, xml_listing
from pagepith.crawl.robots import DisallowedError
from pagepith.crawl.state import Known, Visit
from pagepith.crawl.traps import Traps
from pagepith.crawl.urls import resolved
from pagepith.errors import FetchError, HttpStatusError, InputError, NotHtmlError, PrivateAddressError
from pagepith.source.markup import read_markup
from pagepith.text_documents import media_type_of

_MAY_BE_LISTINGS = ("start", "named", "sitemap")


class Page(NamedTuple):
    known: Known
    source: Source | None
    """None if the server says that it has not changed."""


class Redirect(NamedTuple):
    url: str
    is_permanent: bool


class Skipped(NamedTuple):
    reason: str


class Failed(NamedTuple):
    code: str
    message: str
    is_temporary: bool


GONE = Skipped("gone")
Meaning = Page | Listing | Redirect | Skipped | Failed


def size_limit(visit: Visit, max_bytes: int) -> int:
    return max(max_bytes, MAX_LISTING_BYTES) if visit.role in _MAY_BE_LISTINGS else max_bytes


def conditions(known: Known | None) -> dict[str, str]:
    headers = {"If-None-Match": known.etag, "If-Modified-Since": known.modified} if known else {}
    return {name: value for name, value in headers.items() if value}


def meaning_of(
    answer: Answer, visit: Visit, unless_changed: Known | None, traps: Traps, max_bytes: int
) -> Meaning:
    try:
        if isinstance(answer, BaseException):
            raise answer
        if answer.status == 304 and unless_changed:
            return Page(unless_changed, None)
        return (
            _content(answer, visit, traps, max_bytes) if answer.status // 100 == 2 else _status(answer, visit)
        )
    except DisallowedError:
        return Skipped("robots")
    except InputError as error:
        is_temporary = isinstance(error, FetchError) and not isinstance(error, PrivateAddressError)
        return Failed(error.code, str(error), is_temporary)
    except Exception as error:
        return Failed("internal_error", f"{type(error).__name__}: {error}", is_temporary=True)


def _status(response: Response, visit: Visit) -> Meaning:
    status, location = response.status, response.headers.get("Location")
    if status in (404, 410):
        return GONE
    if status in (301, 302, 303, 307, 308) and location:
        if url := resolved(visit.url, location.decode(errors="replace")):
            return Redirect(url, status in (301, 308))
        return Failed(FetchError.code, "it redirects to something that is no web address", is_temporary=False)
    return Failed(
        HttpStatusError.code, f"it answered with status {status}", status >= 500 or status in (408, 429)
    )


def _content(response: Response, visit: Visit, traps: Traps, max_bytes: int) -> Meaning:
    body, content_type = response.body, _header(response, "Content-Type")
    media_type = media_type_of(content_type)
    if visit.role in _MAY_BE_LISTINGS and (
        listing := _listing(body, content_type, size_limit(visit, max_bytes))
    ):
        return listing
    if visit.role == "sitemap":
        raise BadListingError("a sitemap index names it, but it is no sitemap")
    if media_type not in PAGE_TYPES and not (
        media_type in UNTYPED and kind_by_start(body[:SNIFFED_BYTES]) == "page"
    ):
        return Skipped("not_a_page")
    tree = parse(body, visit.url, content_type, max_bytes)
    links = links_of(tree, visit.url)
    known = Known(
        zlib.crc32(body),
        _header(response, "ETag"),
        _modified(response),
        traps.is_repeat(visit.url, tree),
        links,
    )
    return Page(known, Source(visit.url, body, visit.url, content_type, response.status, page_id=visit.url))


def _listing(body: bytes, content_type: str | None, max_bytes: int) -> Listing | None:
    warnings: list[str] = []
    try:
        utf8 = read_markup(body, content_type, max_bytes, warnings).utf8 if body else b""
    except NotHtmlError:
        return None
    listing = xml_listing(utf8) or text_listing(utf8)
    if listing and "truncated_input" in warnings:
        raise BadListingError("the sitemap is cut short")
    return listing


def _modified(response: Response) -> str | None:
    """None if it is the second of the answer itself, in which the page may change again."""
    modified, now = http_date(_header(response, "Last-Modified")), http_date(_header(response, "Date"))
    return _header(response, "Last-Modified") if modified and (now is None or modified < now) else None


def _header(response: Response, name: str) -> str | None:
    return value.decode("latin-1") if (value := response.headers.get(name)) else None
