"""Chromium, through Playwright."""

import os
import shutil

from playwright.sync_api import Browser, Playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")


def launch(playwright: Playwright) -> Browser:
    """The one in PAGEPITH_BROWSER, or on the PATH, or else Playwright's own."""
    path = os.environ.get("PAGEPITH_BROWSER") or next(filter(None, map(shutil.which, _NAMES)), None)
    return playwright.chromium.launch(executable_path=path)
