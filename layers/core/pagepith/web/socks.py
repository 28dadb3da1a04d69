"""A SOCKS5 proxy on loopback, through which a browser reaches public addresses alone.

Playwright's routes see neither redirects nor WebSockets, and cannot say which address a name leads to.
"""

import asyncio
from asyncio import StreamReader, StreamWriter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from anyio.from_thread import start_blocking_portal

from pagepith.errors import PrivateAddressError
from pagepith.web.guard import SECONDS_BEFORE_NEXT_ADDRESS, public_addresses

_NO_AUTHENTICATION = b"\5\0"
# Chromium always sends the host as a name, even if it is an address.
_CONNECT_TO_NAME = b"\5\1\0\3"
_CONNECTED = b"\5\0\0\1" + bytes(6)


@contextmanager
def public_proxy() -> Iterator[str]:
    """Gives the proxy's address."""
    with start_blocking_portal() as portal:
        server = portal.call(asyncio.start_server, _serve, "127.0.0.1", 0)
        try:
            yield f"socks5://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        finally:
            portal.call(server.close)


async def _serve(from_browser: StreamReader, to_browser: StreamWriter) -> None:
    failures = (OSError, EOFError, UnicodeError, PrivateAddressError, asyncio.CancelledError)
    with closing(to_browser), suppress(*failures):
        _, methods = await from_browser.readexactly(2)
        await from_browser.readexactly(methods)
        to_browser.write(_NO_AUTHENTICATION)
        request = await from_browser.readexactly(5)
        if not request.startswith(_CONNECT_TO_NAME):
            return
        host = (await from_browser.readexactly(request[-1])).decode()
        from_site, to_site = await _connect(host, int.from_bytes(await from_browser.readexactly(2)))
        to_browser.write(_CONNECTED)
        await asyncio.gather(_copy(from_browser, to_site), _copy(from_site, to_browser))


async def _connect(host: str, port: int) -> tuple[StreamReader, StreamWriter]:
    *earlier, last = await public_addresses(host)
    for address in earlier:
        with suppress(OSError):
            return await asyncio.wait_for(asyncio.open_connection(address, port), SECONDS_BEFORE_NEXT_ADDRESS)
    return await asyncio.open_connection(last, port)


async def _copy(source: StreamReader, target: StreamWriter) -> None:
    with closing(target), suppress(OSError):
        while data := await source.read(1 << 16):
            target.write(data)
            await target.drain()
