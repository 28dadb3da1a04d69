"""`pagepith review`, as its user meets it."""

import json
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from pagepith import Extractor
from tests.browser import browser  # noqa: F401
from tests.gazette import PLEA, address, right_text, story, tides

HOSTILE = (
    "<title>&lt;img src=x onerror=alert(1)&gt;</title><script>alert(1)</script><img src=http://127.0.0.1:9/a>"
    "<p>&lt;script&gt;alert(1)&lt;/script&gt; is how a page would try it."
)


@pytest.fixture
def folder(tmp_path):
    pages = {str(n): (story(n), address(n)) for n in range(3)} | {"hostile": (HOSTILE, "https://b.example/")}
    for name, (page, url) in pages.items():
        (tmp_path / f"{name}.html").write_text(page)
        (tmp_path / f"{name}.json").write_text(json.dumps({"url": url}))
    (tmp_path / "empty.html").touch()
    return tmp_path


@contextmanager
def reviewing(folder):
    command = [sys.executable, "-m", "pagepith", "review", str(folder), "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


@pytest.fixture
def tab(browser):  # noqa: F811
    with browser.new_context() as context:
        yield context.new_page()


def test_a_page_is_corrected_across_a_restart_and_its_site_follows_until_undone(folder, tab):
    markdown, notice = tab.locator("#markdown"), tab.locator("#notice")
    with reviewing(folder) as url:
        tab.goto(f"{url}#0")
        expect(markdown).to_contain_text(PLEA)
        tab.get_by_role("option", name=PLEA).click()
        expect(markdown).not_to_contain_text(PLEA)
        for key in "j w":
            tab.keyboard.press(key)
        expect(markdown).to_contain_text("Buy boots")
        tab.keyboard.press("u")
        expect(markdown).not_to_contain_text("Buy boots")
        tab.reload()
        expect(tab.locator("#state")).to_have_text("2 edits to save")
    with reviewing(folder) as url:
        tab.goto(f"{url}#0")
        expect(tab.get_by_role("option", name=tides(0))).to_have_attribute("aria-selected", "true")
        tab.keyboard.press("s")
        expect(notice).to_contain_text("2 other pages of its site changed")
        expect(notice.get_by_role("link").first).to_contain_text("1 blocks added, 1 dropped")
        assert not tab.url.endswith("#0")
        extractor = Extractor(site_profiles=folder / ".site-profiles")
        assert extractor.extract(story(5), address(5)).content.endswith(right_text(5))
        tab.keyboard.press("u")
        expect(notice).to_contain_text("withdrawn")
        expect(tab.locator("#state")).to_have_text("2 edits to save")
        assert extractor.corrections() == []


def test_a_page_s_text_stays_text_and_nothing_else_is_loaded(folder, tab):
    events = []
    tab.on("dialog", lambda dialog: events.append(dialog.message))
    tab.on("request", lambda request: events.append(request.url))
    with reviewing(folder) as url:
        tab.goto(f"{url}#3")
        expect(tab.get_by_role("option")).to_have_text(
            "<script>alert(1)</script> is how a page would try it."
        )
        expect(tab.locator("#sites")).to_contain_text("empty.html: the page is empty")
        assert [event for event in events if not event.startswith(url)] == []
        assert tab.locator("img").count() == 0


def test_the_order_and_who_may_write(folder):
    with reviewing(folder) as url, httpx.Client(base_url=url) as client:
        sites = [[page["quality"] for page in site["pages"]] for site in client.get("/pages").json()["sites"]]
        assert sorted(map(len, sites)) == [1, 3] and sites == sorted(map(sorted, sites))
        for headers in ({}, {"origin": "https://b.example"}, {"origin": "http://127.0.0.1:1"}):
            assert client.post("/pages/0/save", headers=headers).status_code == 403
        assert client.get("/pages", headers={"host": "b.example"}).status_code == 400
        assert client.post("/pages/9/save", headers={"origin": url.rstrip("/")}).status_code == 404
        assert not (folder / ".site-profiles").exists()
