"""One page over HTTP, within a time limit and a size limit."""

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, asynccontextmanager
from http.cookiejar import CookieJar
from importlib.metadata import version
from typing import NamedTuple

import httpcore
import httpx

from pagepith.errors import FetchError
from pagepith.source.http_body import decode_body
from pagepith.source.markup import without_credentials
from pagepith.source.unpack import check_size
from pagepith.web.guard import MAY_BE_PRIVATE, GuardedTransport

MOST_REDIRECTS = 20
_HEADERS = {"Accept": "text/html, application/xhtml+xml, */*;q=0.1", "Accept-Encoding": "gzip"}
_FAILURES = (
    httpx.HTTPError, httpx.InvalidURL, httpcore.NetworkError, httpcore.ProtocolError, OSError, UnicodeError,
)  # fmt: skip


class Download(NamedTuple):
    url: str
    body: str | bytes
    content_type: str | None
    status: int | None
    is_private: bool = False
    """Whether it came from a private address that the user named, or that only such addresses led to."""


def download(url: str, timeout: float, max_bytes: int, may_be_private: bool = True) -> Download:
    # The caller's thread may have an event loop running, as a notebook's has.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _download(url, timeout, max_bytes, may_be_private)).result()


def new_client(cookies: CookieJar | None = None) -> httpx.AsyncClient:
    headers = _HEADERS | {"User-Agent": f"pagepith/{version('pagepith')}"}
    return httpx.AsyncClient(headers=headers, cookies=cookies, timeout=None, transport=GuardedTransport())


@asynccontextmanager
async def fetching(url: str, timeout: float) -> AsyncIterator[None]:
    """Turns every failure into a FetchError. httpx's own timeout is for each read, not for the whole."""
    try:
        async with asyncio.timeout(timeout):
            yield
    except TimeoutError:
        raise FetchError(f"{without_credentials(url)} did not arrive in {timeout:g} s") from None
    except _FAILURES as error:
        cause = str(error) or type(error).__name__
        raise FetchError(f"cannot fetch {without_credentials(url)}: {cause}") from error


async def read_body(response: httpx.Response, max_bytes: int, may_cut: bool = False) -> bytes:
    """httpx's decoders have no size limit, stop after one gzip member, and accept data that is cut short."""
    sent = bytearray()
    async for part in response.aiter_raw():
        sent += part
        if len(sent) > max_bytes:
            break
    codings = response.headers.get("Content-Encoding", "")
    body, is_cut = decode_body(bytes(sent), codings, max_bytes + 1, strict=True)
    if may_cut and max(len(sent), len(body)) > max_bytes:
        return body
    check_size(len(sent), max_bytes)
    check_size(len(body), max_bytes, " once decompressed")
    if is_cut:
        raise httpx.DecodingError("the compressed body is cut short or damaged")
    return body


async def _download(url: str, timeout: float, max_bytes: int, may_be_private: bool) -> Download:
    async with fetching(url, timeout), new_client() as client:
        request = client.build_request("GET", url)
        for _ in range(MOST_REDIRECTS + 1):
            request.extensions[MAY_BE_PRIVATE] = may_be_private
            async with aclosing(await client.send(request, stream=True)) as response:
                may_be_private = response.extensions[MAY_BE_PRIVATE]
                if response.next_request is None:
                    return Download(
                        without_credentials(str(response.url)),
                        await read_body(response, max_bytes),
                        response.headers.get("Content-Type"),
                        response.status_code,
                        may_be_private,
                    )
            request = response.next_request
        raise httpx.TooManyRedirects("too many redirects")
