"""`robots.txt` by RFC 9309. Scrapy's own middleware allows everything when the file cannot be had."""

import asyncio
import math
import time

from protego import Protego
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest

from pagepith.crawl.handler import session_of
from pagepith.crawl.urls import origin_of, resolved, site_of
from pagepith.errors import FetchError, PrivateAddressError
from pagepith.web.guard import MAY_BE_PRIVATE

_AGENT = "pagepith"
_MAX_BYTES, _MOST_REDIRECTS, _KEPT_SECONDS = 512 * 1024, 5, 24 * 3600


class DisallowedError(IgnoreRequest):
    pass


class Robots:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._rules: dict[tuple[str, bool], tuple[float, asyncio.Task[Protego]]] = {}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "Robots":
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("is_robots"):
            return
        key = origin_of(request.url), bool(request.meta[MAY_BE_PRIVATE])
        if key not in self._rules or self._rules[key][0] < time.monotonic():
            self._rules[key] = time.monotonic() + _KEPT_SECONDS, asyncio.create_task(self._fetch(*key))
        if not (await self._rules[key][1]).can_fetch(request.url, _AGENT):
            raise DisallowedError

    async def _fetch(self, origin: str, may_be_private: bool) -> Protego:
        try:
            text = await self._download(f"{origin}/robots.txt", may_be_private)
        except PrivateAddressError:
            raise
        except FetchError as error:
            raise FetchError(
                f"nothing is fetched from a site whose robots.txt is unreachable: {error}"
            ) from error
        rules = Protego.parse(text)
        delay = rules.crawl_delay(_AGENT) or 0
        pace = session_of(self._crawler).paces[site_of(f"{origin}/")]
        pace.delay = max(pace.delay, delay if math.isfinite(delay) else 0)
        return rules

    async def _download(self, url: str, may_be_private: bool) -> str:
        """Empty if the site has none."""
        for _ in range(_MOST_REDIRECTS + 1):
            meta = {"is_robots": True, "max_bytes": _MAX_BYTES, MAY_BE_PRIVATE: may_be_private}
            response = await self._crawler.engine.download_async(Request(url, meta=meta))
            if response.status >= 500 or response.status == 429:
                raise FetchError(f"{url} answered with status {response.status}")
            location = response.headers.get("Location") if response.status // 100 == 3 else None
            if not (target := location and resolved(url, location.decode(errors="replace"))):
                # Past the limit, the last line may be only the start of a rule.
                body = (
                    response.body.rpartition(b"\n")[0] if len(response.body) > _MAX_BYTES else response.body
                )
                return body.decode("utf-8-sig", "replace")
            url, may_be_private = target, MAY_BE_PRIVATE in response.flags
        return ""
