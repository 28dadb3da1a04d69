"""Keeps a public site from leading a request to a private address.

The check is made on the addresses that a connection is then opened to, so a name cannot change in between.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterable
from contextlib import suppress
from functools import cache
from ipaddress import IPv4Address, IPv6Network, ip_address
from ssl import SSLContext
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpcore
import httpx

from pagepith.errors import PrivateAddressError

MAY_BE_PRIVATE = "pagepith_may_be_private"
"""An extension of a request that the user named, or that only private hosts led to.

Its response has the extension too if its own host is private, so that the addresses in it inherit that.
"""

_GLOBAL_UNICAST, _NAT64 = IPv6Network("2000::/3"), IPv6Network("64:ff9b::/96")
_MOST_CONNECTIONS = 64
SECONDS_BEFORE_NEXT_ADDRESS = 5


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv4Address):
        return ip.is_global and not ip.is_multicast
    inner = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None)
    return is_public(str(inner)) if inner else ip.is_global and ip in _GLOBAL_UNICAST


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


async def public_addresses(host: str) -> list[str]:
    return _only_public(host, await resolve(host))


def _only_public(host: str, addresses: list[str]) -> list[str]:
    if public := list(filter(is_public, addresses)):
        return public
    raise PrivateAddressError(f"{host} is a private address, which was not asked for")


def has_proxy() -> bool:
    return not getproxies().keys().isdisjoint(("http", "https", "all"))


class GuardedTransport(httpx.AsyncBaseTransport):
    def __init__(self) -> None:
        self._is_private: dict[str, bool] = {}
        # Two pools, so that no request reuses a connection that it could not have opened.
        self._pools = {
            may_be_private: httpcore.AsyncConnectionPool(
                _tls(),
                max_connections=_MOST_CONNECTIONS,
                keepalive_expiry=5,
                network_backend=_Backend(self, may_be_private),
            )
            for may_be_private in (False, True)
        }
        self._proxy_urls = getproxies()
        self._proxies: dict[str, httpx.AsyncHTTPTransport] = {}

    async def allowed_addresses(self, host: str, may_be_private: bool) -> list[str]:
        """A host that has once been public is never taken as private."""
        addresses = await resolve(host)
        self._is_private[host] = self._is_private.get(host, True) and not any(map(is_public, addresses))
        return addresses if may_be_private and self._is_private[host] else _only_public(host, addresses)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url, may_be_private = request.url, bool(request.extensions.get(MAY_BE_PRIVATE))
        if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 80) < 1 << 16:
            raise httpx.InvalidURL("it is no http or https address with a valid port")
        host = url.raw_host.decode()
        if proxy := self._proxy_for(url):
            # Behind a proxy, this machine may be unable to look names up.
            with suppress(socket.gaierror):
                await self.allowed_addresses(host, may_be_private)
            response = await proxy.handle_async_request(request)
        else:
            target = httpcore.URL(
                scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path
            )
            sent = httpcore.Request(request.method, target, headers=request.headers.raw)
            got = await self._pools[may_be_private].handle_async_request(sent)
            response = httpx.Response(got.status, headers=got.headers, stream=_Body(got))
        response.extensions[MAY_BE_PRIVATE] = may_be_private and self._is_private.get(host, False)
        return response

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()
        for proxy in self._proxies.values():
            await proxy.aclose()

    def _proxy_for(self, url: httpx.URL) -> httpx.AsyncHTTPTransport | None:
        proxy = self._proxy_urls.get(url.scheme) or self._proxy_urls.get("all")
        if not proxy or proxy_bypass(url.netloc.decode()):
            return None
        if proxy not in self._proxies:
            address = proxy if "://" in proxy else f"http://{proxy}"
            self._proxies[proxy] = httpx.AsyncHTTPTransport(_tls(), proxy=address)
        return self._proxies[proxy]


class _Backend(httpcore.AnyIOBackend):
    def __init__(self, guard: GuardedTransport, may_be_private: bool) -> None:
        self._guard, self._may_be_private = guard, may_be_private

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        *earlier, last = await self._guard.allowed_addresses(host, self._may_be_private)
        for address in earlier:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await super().connect_tcp(address, port, SECONDS_BEFORE_NEXT_ADDRESS)
        return await super().connect_tcp(last, port, timeout)


class _Body(httpx.AsyncByteStream):
    def __init__(self, response: httpcore.Response) -> None:
        self._response = response

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._response.aiter_stream()

    async def aclose(self) -> None:
        await self._response.aclose()


@cache
def _tls() -> SSLContext:
    return httpx.create_ssl_context()
