"""One page over HTTP, within a time limit and a size limit."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from typing import NamedTuple

import httpx

from pagepith.errors import FetchError
from pagepith.source.unpack import check_size

_HEADERS = {
    "Accept": "text/html, application/xhtml+xml, */*;q=0.1",
    # Other encodings can expand without bound in a single decompression call.
    "Accept-Encoding": "gzip",
}


class Download(NamedTuple):
    url: str
    body: str | bytes
    content_type: str | None
    status: int | None


def download(url: str, timeout: float, max_bytes: int) -> Download:
    """httpx's timeout is for each read, so asyncio's is used to limit the whole download."""
    try:
        # The caller's thread may have an event loop running, as a notebook's has.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, _download(url, timeout, max_bytes)).result()
    except TimeoutError:
        raise FetchError(f"{url} did not arrive in {timeout:g} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise FetchError(f"cannot fetch {url}: {str(error) or type(error).__name__}") from error


async def _download(url: str, timeout: float, max_bytes: int) -> Download:
    async def skip_body_of_redirect(response: httpx.Response) -> None:
        """httpx would read a redirect's whole body, with no size limit."""
        if response.has_redirect_location:
            await response.stream.aclose()  # type: ignore[union-attr]
            response.stream = httpx.ByteStream(b"")

    headers, body = _HEADERS | {"User-Agent": f"pagepith/{version('pagepith')}"}, bytearray()
    client = httpx.AsyncClient(
        headers=headers,
        follow_redirects=True,
        timeout=None,
        event_hooks={"response": [skip_body_of_redirect]},
    )
    async with asyncio.timeout(timeout), client, client.stream("GET", url) as response:
        async for part in response.aiter_bytes():
            body += part
            check_size(len(body), max_bytes)
    return Download(
        str(response.url), bytes(body), response.headers.get("Content-Type"), response.status_code
    )
