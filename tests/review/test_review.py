"""`pagepith review` in Chromium, as its user meets it."""

import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from pagepith import Extractor
from tests.browser import browser  # noqa: F401
from tests.gazette import PLEA, address, paragraphs, right_text, story, tides

expect.set_options(timeout=20_000)


@contextmanager
def reviewing(folder, port=0):
    command = [sys.executable, "-m", "pagepith", "review", str(folder), "--no-browser", f"--port={port}"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


@pytest.fixture
def tab(browser):  # noqa: F811
    with browser.new_context() as context:
        tab, errors = context.new_page(), []
        tab.on("pageerror", lambda error: errors.append(error))
        yield tab
        assert errors == []


def visit(tab, url, title="ferry"):
    tab.goto(url)
    expect(tab.locator("#count")).to_have_text("5 pages")
    tab.locator("#pages").get_by_role("link", name=title).click()
    expect(tab.locator("#title")).to_contain_text(title)


def press(tab, keys):
    for key in keys.split():
        tab.keyboard.press(key)


def block(tab, text):
    return tab.locator("#blocks").get_by_role("option", name=text)


def test_an_open_tab_keeps_its_page_across_a_restart_and_saves_and_undoes_that_page_alone(folder, tab):
    markdown, notice, status = (tab.locator(name) for name in ("#markdown", "#notice", "#status"))
    extractor = Extractor(site_profiles=folder / ".site-profiles")
    with reviewing(folder) as url:
        visit(tab, url)
        block(tab, PLEA).click()
        expect(markdown).not_to_contain_text(PLEA)
        press(tab, "j Space w")
        expect(markdown).to_contain_text("Buy boots")
        press(tab, "u")
        expect(markdown).not_to_contain_text("Buy boots")
        tab.reload()
        expect(status).to_contain_text("2 edits to save")
    (folder / "(first).html").write_text(story(6))
    with reviewing(folder, urlsplit(url).port):
        press(tab, "s s")
        for _ in range(5):
            tab.keyboard.down("s")
        tab.keyboard.up("s")
        expect(notice).to_contain_text("Saved.")
        expect(notice).to_contain_text("changed")
        assert [each.url for each in extractor.corrections()] == [address(0)]
        assert extractor.extract(story(0), address(0)).markdown == markdown.text_content()
        assert extractor.extract(story(5), address(5)).content.endswith(right_text(5))

        tab.locator("#pages").get_by_role("link", name="bridge").click()
        expect(tab.locator("#title")).to_contain_text("bridge")
        press(tab, "u u")
        expect(notice).to_have_text("There is nothing to undo on this page.")
        tab.go_back()
        expect(status).to_contain_text("corrected")
        expect(tab.locator("#count")).to_have_text("6 pages")
        press(tab, "u")
        expect(notice).to_contain_text("withdrawn, and its edits wait to be saved again. 2 other pages")
        expect(notice.get_by_role("link").first).to_contain_text("1 block added, 1 dropped")
        expect(status).to_contain_text("2 edits to save")
        assert extractor.corrections() == []


def test_search_filters_marks_and_the_mouse(folder, tab):
    links, markdown = tab.locator("#pages a"), tab.locator("#markdown")
    with reviewing(folder) as url:
        visit(tab, url)
        block(tab, tides(0)).locator("i").click()
        expect(markdown).to_contain_text(f"{tides(0)}\n\n[Buy boots]")
        block(tab, paragraphs(0)[1]).drag_to(block(tab, PLEA))
        expect(markdown).to_contain_text(f"{paragraphs(0)[0]}\n\n{tides(0)}")
        block(tab, "Buy boots").click(modifiers=["Shift"])
        expect(markdown).not_to_contain_text(tides(0))

        press(tab, "/")
        tab.keyboard.type("news/1 Bridge")
        expect(links).to_have_count(1)
        press(tab, "Enter")
        expect(tab.locator("#title")).to_contain_text("bridge")
        press(tab, "f")
        expect(links).to_contain_text("fine")
        tab.get_by_label("Search").clear()
        types = [each["type"] for each in tab.request.get(f"{url}pages").json()["pages"]]
        for name, value, count in [
            ("site", "gazette.example", 3),
            ("type", types[0], types.count(types[0])),
            ("warning", "error_page", 1),
            ("state", "fine", 1),
            ("state", "unsaved edits", 1),
        ]:
            tab.locator(f"#{name}").select_option(value)
            expect(links).to_have_count(count)
            tab.locator(f"#{name}").select_option("")

        links.first.focus()
        press(tab, "ArrowDown ArrowUp Enter")
        expect(links.first).to_have_attribute("aria-current", "page")
        press(tab, "x")
        expect(links.first).to_contain_text("skipped")
        expect(links.nth(1)).to_have_attribute("aria-current", "page")


def test_it_meets_wcag_aa_and_shows_focus_in_a_wide_and_a_narrow_window(folder, tab):
    with reviewing(folder) as url:
        visit(tab, url)
        block(tab, PLEA).click()
        press(tab, "s")
        expect(tab.locator("#notice a")).to_have_count(2)
        for summary in tab.locator("summary").all():
            summary.click()
        for width in (1280, 320):
            tab.set_viewport_size({"width": width, "height": 720})
            found = Axe().run(
                tab, options={"resultTypes": ["violations"], "rules": {"target-size": {"enabled": True}}}
            )
            assert found.violations_count == 0, found.generate_report()
            assert tab.evaluate("document.documentElement.scrollWidth") <= width
            tab.get_by_label("Search").focus()
            while tab.evaluate("document.activeElement !== document.querySelector('#notice a')"):
                expect(tab.locator(":focus")).to_have_css("outline-width", "3px")
                expect(tab.locator(":focus")).to_be_in_viewport()
                press(tab, "Tab")


def test_a_page_s_text_stays_text_and_nothing_else_is_loaded(folder, tab):
    events = []
    tab.on("dialog", lambda dialog: events.append(dialog.message))
    tab.on("request", lambda request: events.append(request.url))
    with reviewing(folder) as url:
        visit(tab, url, "onerror")
        expect(block(tab, "")).to_have_text("<script>alert(1)</script> is how a page would try it.")
        expect(tab.locator("#unreadable")).to_contain_text("empty.html: the page is empty")
        assert [event for event in events if not event.startswith(url)] == []
        assert tab.locator("img").count() == 0
