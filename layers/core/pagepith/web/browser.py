"""Chromium, through Playwright."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from playwright.sync_api import Browser, Error, Playwright, TimeoutError, sync_playwright

from pagepith.errors import FetchError, PagepithError
from pagepith.web.download import Download

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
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


def launch(playwright: Playwright) -> Browser:
    """The one in PAGEPITH_BROWSER, or on the PATH, or else Playwright's own."""
    path = os.environ.get("PAGEPITH_BROWSER") or next(filter(None, map(shutil.which, _NAMES)), None)
    return playwright.chromium.launch(executable_path=path)


def rendered(url: str, timeout: float) -> Download:
    """The page as its scripts leave it. Playwright refuses a thread in which an event loop runs."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_rendered, url, timeout).result()


def _rendered(url: str, timeout: float) -> Download:
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except Error as error:
            raise PagepithError(
                "cannot start Chromium: install it, or run `playwright install chromium`"
            ) from error
        try:
            deadline, page = time.monotonic() + timeout, browser.new_page()
            page.route(
                "**/*",
                lambda route: route.abort() if route.request.resource_type in _UNREAD else route.fallback(),
            )
            response = page.goto(url, timeout=1000 * timeout)
            # A page that polls its server never reaches `networkidle`.
            with suppress(TimeoutError):
                settling = min(deadline - time.monotonic(), _MOST_SETTLING_SECONDS)
                page.wait_for_load_state("networkidle", timeout=max(1000 * settling, 1))
            # Unlike `evaluate`, this gives up on a page whose script never yields.
            markup = page.wait_for_function(_MARKUP, timeout=1000 * max(deadline - time.monotonic(), 2))
            return Download(page.url, markup.json_value(), None, response.status if response else None)
        except Error as error:
            raise FetchError(f"cannot render {url}: {error.message.splitlines()[0]}") from error
        finally:
            browser.close()
