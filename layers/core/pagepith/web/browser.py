"""Chromium, through Playwright."""

import asyncio
import logging
import os
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from urllib.parse import unquote, urlsplit

from playwright.sync_api import (
    Browser,
    Error,
    HttpCredentials,
    Playwright,
    ProxySettings,
    Request,
    Response,
    TimeoutError,
    sync_playwright,
)

from pagepith.errors import FetchError, PagepithError
from pagepith.source.markup import without_credentials
from pagepith.web.download import Download
from pagepith.web.guard import has_proxy, public_addresses
from pagepith.web.socks import public_proxy

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_ARGUMENTS = ["--disable-gpu", "--disable-quic", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"]
_UNREAD = ("image", "media", "font")
_MOST_SETTLING_SECONDS = 10
# Unlike `outerHTML`, this writes out open shadow roots.
_MARKUP = """() => {
  const roots = [], visit = root => root.querySelectorAll("*").forEach(element => {
    if (element.shadowRoot) { roots.push(element.shadowRoot); visit(element.shadowRoot); }
  });
  visit(document);
  document.querySelectorAll("noscript").forEach(element => element.remove());
  const root = document.documentElement;
  return "<!doctype html>" + root.cloneNode(false).outerHTML.replace("</html>", "")
    + (root.getHTML ? root.getHTML({shadowRoots: roots}) : root.innerHTML);
}"""

log = logging.getLogger(__name__)


def launch(playwright: Playwright) -> Browser:
    """The one in PAGEPITH_BROWSER, or on the PATH, or else Playwright's own."""
    path = os.environ.get("PAGEPITH_BROWSER") or next(filter(None, map(shutil.which, _NAMES)), None)
    try:
        return playwright.chromium.launch(executable_path=path, args=_ARGUMENTS, chromium_sandbox=True)
    except Error as error:
        # It cannot start for root, nor in a container without user namespaces.
        if "sandboxing failed" not in error.message and "No usable sandbox" not in error.message:
            raise
    log.warning("Chromium's sandbox cannot run here, so the page's scripts run without it")
    return playwright.chromium.launch(executable_path=path, args=_ARGUMENTS)


def rendered(sent: Download, timeout: float, given_url: str) -> Download:
    """The page as its scripts leave it. A password in `given_url` is sent to that origin alone."""
    visited: list[str] = []
    # Playwright refuses a thread in which an event loop runs.
    with (
        nullcontext() if sent.is_private or has_proxy() else public_proxy() as proxy,
        ThreadPoolExecutor(1) as thread,
    ):
        page = thread.submit(_rendered, sent.url, timeout, _credentials(given_url), proxy, visited)
        if not sent.is_private:
            # The pool has one thread, so this runs once the render has ended.
            thread.submit(asyncio.run, _check_public(visited)).result()
        return page.result()


async def _check_public(urls: list[str]) -> None:
    """Names the cause of a refused connection, and keeps out a private page that the user's proxy fetched."""
    for host in filter(None, {urlsplit(url).hostname for url in urls}):
        with suppress(socket.gaierror):
            await public_addresses(host)


def _credentials(url: str) -> HttpCredentials | None:
    parts = urlsplit(url)
    if parts.username is None:
        return None
    origin = without_credentials(f"{parts.scheme}://{parts.netloc}")
    return HttpCredentials(
        username=unquote(parts.username), password=unquote(parts.password or ""), origin=origin
    )


def _rendered(
    url: str, timeout: float, credentials: HttpCredentials | None, proxy: str | None, visited: list[str]
) -> Download:
    # By default, Chromium sends loopback and link-local addresses past a proxy.
    settings = ProxySettings(server=proxy, bypass="<-loopback>") if proxy else None
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except Error as error:
            raise PagepithError(
                "cannot start Chromium: install it, or run `playwright install chromium`"
            ) from error
        try:
            deadline = time.monotonic() + timeout
            page = browser.new_page(http_credentials=credentials, proxy=settings)
            statuses: list[int] = []

            def is_page(request: Request) -> bool:
                return request.is_navigation_request() and request.frame == page.main_frame

            def note_status(response: Response) -> None:
                """A script may go on to another page, whose status then counts."""
                if is_page(response.request):
                    statuses.append(response.status)

            page.on("request", lambda request: visited.append(request.url) if is_page(request) else None)
            page.on("response", note_status)
            page.route(
                "**/*",
                lambda route: route.abort() if route.request.resource_type in _UNREAD else route.fallback(),
            )
            page.goto(url, timeout=1000 * timeout)
            # A page that polls its server never reaches `networkidle`.
            with suppress(TimeoutError):
                settling = min(deadline - time.monotonic(), _MOST_SETTLING_SECONDS)
                page.wait_for_load_state("networkidle", timeout=max(1000 * settling, 1))
            # Unlike `evaluate`, this gives up on a page whose script never yields.
            markup = page.wait_for_function(_MARKUP, timeout=1000 * max(deadline - time.monotonic(), 2))
            return Download(page.url, markup.json_value(), None, statuses[-1] if statuses else None)
        except Error as error:
            raise FetchError(f"cannot render {url}: {error.message.splitlines()[0]}") from error
        finally:
            browser.close()
