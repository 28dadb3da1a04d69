"""Chromium for the tests that need it. CI has one, and sets REQUIRE_BROWSER so that none is skipped."""

import os

import pytest
from playwright.sync_api import Error, sync_playwright

from pagepith.web.browser import launch


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright)
        except Error:
            if os.environ.get("REQUIRE_BROWSER"):
                raise
            pytest.skip("no Chromium: install it, or run `playwright install chromium`")
        yield chromium
        chromium.close()
