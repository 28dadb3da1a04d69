"""Scrapy in a thread of its own. It schedules, limits and retries the requests that it is given."""

import asyncio
import threading
from collections.abc import AsyncIterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import AsyncCrawlerRunner
from scrapy.http import Response
from twisted.python.failure import Failure

from pagepith.crawl.handler import Handler, Session
from pagepith.crawl.robots import Robots
from pagepith.errors import FetchError

MOST_IN_FLIGHT = 32

Answer = Response | BaseException

# The `_BASE` settings replace Scrapy's lists, so that nothing runs but what is named here: no telnet
# console, remote control, cookies, cache, or handler of `file:`, `ftp:`, `s3:` or `data:`.
SETTINGS = {
    "TWISTED_REACTOR_ENABLED": False,
    "EXTENSIONS_BASE": {},
    "SPIDER_MIDDLEWARES_BASE": {},
    "DOWNLOADER_MIDDLEWARES_BASE": {Robots: 100, "scrapy.downloadermiddlewares.retry.RetryMiddleware": 550},
    "DOWNLOAD_HANDLERS_BASE": {},
    "DOWNLOAD_HANDLERS": {"http": Handler, "https": Handler},
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "COOKIES_ENABLED": False,
    "CONCURRENT_REQUESTS": MOST_IN_FLIGHT,
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    "RETRY_EXCEPTIONS": [FetchError],
    "RETRY_PRIORITY_ADJUST": 1,
    "RETRY_GIVE_UP_LOG_LEVEL": "DEBUG",
    "LOG_INSTALL_ROOT_HANDLER": False,
    "STATS_DUMP": False,
}


class _Spider(Spider):
    name = "pagepith"
    requests: asyncio.Queue[Request | None]

    async def start(self) -> AsyncIterator[Request]:
        while request := await self.requests.get():
            yield request


class Engine:
    def __init__(self, session: Session, concurrency: int) -> None:
        self._session, self._settings = session, SETTINGS | {"CONCURRENT_REQUESTS_PER_DOMAIN": concurrency}
        self._requests: asyncio.Queue[Request | None] = asyncio.Queue()
        self._loop = asyncio.new_event_loop()
        self._ended: Future[Any] = Future()

    def __enter__(self) -> Self:
        threading.Thread(target=self._run, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._session.stop)
            self._loop.call_soon_threadsafe(self._requests.put_nowait, None)
        self._ended.result()

    def submit(self, url: str, headers: dict[str, str], meta: dict[str, Any]) -> Future[Answer]:
        future: Future[Answer] = Future()

        def answered(answer: Response | Failure) -> None:
            future.set_result(answer if isinstance(answer, Response) else answer.value)

        request = Request(
            url, answered, headers=headers, meta=meta, dont_filter=True, errback=answered, encoding="latin-1"
        )
        self._loop.call_soon_threadsafe(self._requests.put_nowait, request)
        return future

    def answer(self, future: Future[Answer]) -> Answer:
        wait([future, self._ended], return_when=FIRST_COMPLETED)
        if not future.done():
            raise RuntimeError("Scrapy stopped before the crawl's end") from self._ended.exception()
        return future.result()

    def _run(self) -> None:
        async def crawl() -> None:
            await AsyncCrawlerRunner(self._settings).crawl(
                _Spider, requests=self._requests, session=self._session
            )

        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                runner.run(crawl())
        except BaseException as error:
            self._ended.set_exception(error)
        else:
            self._ended.set_result(None)
