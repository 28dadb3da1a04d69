"""Scrapy's download handler: pagepith's own client, with its guard and limits, at each host's pace."""

import asyncio
import time
from collections import defaultdict
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http.cookiejar import CookieJar, DefaultCookiePolicy

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from pagepith.crawl.urls import origin_of, site_of
from pagepith.errors import FetchError
from pagepith.text_documents import media_type_of
from pagepith.web.download import fetching, new_client, read_body
from pagepith.web.guard import MAY_BE_PRIVATE

PAGE_TYPES = ("text/html", "application/xhtml+xml", "text/plain", "text/markdown", "text/x-markdown")
UNTYPED = ("", "application/octet-stream", "binary/octet-stream")
_LONGEST_WAIT = 600
_WAIT_WHEN_BUSY = 1


class Pace:
    """When a host may next be asked."""

    def __init__(self) -> None:
        self.delay = 0.0
        self._not_before = self._last = float("-inf")
        self._turn = asyncio.Lock()

    def pause(self, seconds: float) -> None:
        self._not_before = max(self._not_before, time.monotonic() + seconds)

    async def wait(self, least_delay: float) -> None:
        async with self._turn:
            while (
                left := max(self._not_before, self._last + max(self.delay, least_delay)) - time.monotonic()
            ) > 0:
                if (pause := self._not_before - time.monotonic()) > _LONGEST_WAIT:
                    raise FetchError(f"the site asks for a pause of {pause:,.0f} s: crawl again after that")
                await asyncio.sleep(left)
            self._last = time.monotonic()


@dataclass
class Session:
    """What the handlers of a crawl share."""

    timeout: float
    delay: float
    credentials: dict[str, tuple[str, str]] = field(repr=False)
    """By origin."""
    paces: defaultdict[str, Pace] = field(default_factory=lambda: defaultdict(Pace))
    downloads: set[asyncio.Task[Response]] = field(default_factory=set)
    is_stopped: bool = False

    def stop(self) -> None:
        self.is_stopped = True
        for download in self.downloads:
            download.cancel()


class Handler(BaseDownloadHandler):
    """A request's `meta` has its `max_bytes`, and may have `is_robots` and MAY_BE_PRIVATE."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._client = new_client(CookieJar(DefaultCookiePolicy(allowed_domains=[])))

    async def download_request(self, request: Request) -> Response:
        session = session_of(self.crawler)
        if session.is_stopped:
            raise IgnoreRequest
        download = asyncio.create_task(self._download(request, session))
        session.downloads.add(download)
        try:
            return await download
        except asyncio.CancelledError:
            raise IgnoreRequest from None
        finally:
            session.downloads.discard(download)

    async def close(self) -> None:
        await self._client.aclose()

    async def _download(self, request: Request, session: Session) -> Response:
        pace, meta = session.paces[site_of(request.url)], request.meta
        await pace.wait(session.delay)
        async with fetching(request.url, session.timeout):
            headers = [(name, values[0]) for name, values in request.headers.items()]
            sent = self._client.build_request("GET", request.url, headers=headers)
            sent.extensions[MAY_BE_PRIVATE] = meta[MAY_BE_PRIVATE]
            auth = session.credentials.get(origin_of(request.url))
            async with aclosing(await self._client.send(sent, stream=True, auth=auth)) as got:
                body, is_robots = b"", meta.get("is_robots", False)
                if got.is_success and (is_robots or _is_worth_reading(got.headers.get("Content-Type"))):
                    body = await read_body(got, meta["max_bytes"], may_cut=is_robots)
                elif got.status_code == 304:
                    # Reading to the end keeps the connection for the next request.
                    await got.aread()
        if not got.is_success:
            wait = _seconds(got.headers.get("Retry-After"), got.headers.get("Date"))
            pace.pause(_WAIT_WHEN_BUSY * (got.status_code in (429, 503)) if wait is None else wait)
        flags = [MAY_BE_PRIVATE] if got.extensions[MAY_BE_PRIVATE] else []
        return Response(request.url, got.status_code, got.headers.raw, body, flags, request)


def session_of(crawler: Crawler) -> Session:
    session: Session = vars(crawler.spider)["session"]
    return session


def http_date(text: str | None) -> datetime | None:
    try:
        moment = parsedate_to_datetime(text or "")
    except (ValueError, OverflowError):
        return None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _seconds(retry_after: str | None, date: str | None) -> float | None:
    """A date is measured by the server's own clock."""
    if retry_after and retry_after.strip().isdecimal():
        return float(retry_after)
    until = http_date(retry_after)
    return (until - (http_date(date) or datetime.now(UTC))).total_seconds() if until else None


def _is_worth_reading(content_type: str | None) -> bool:
    """Sitemaps and feeds have many types."""
    media_type = media_type_of(content_type)
    return media_type in PAGE_TYPES + UNTYPED or media_type.endswith(("xml", "gzip"))
