"""The review's server, without a browser."""

import json
import zipfile

import pytest

from pagepith import Extractor
from pagepith.batch.files import list_files
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.review.app import create_app
from pagepith.review.edits import EditStore
from pagepith.review.folder import Folder
from pagepith.review.sources import page_sources
from pagepith.review.worker import Worker
from tests.gazette import PLEA, address, story
from tests.pages import PROSE


class Review:
    def __init__(self, folder, **arguments):
        self.extractor = Extractor(site_profiles=folder / ".profiles", **arguments)
        sources = page_sources(list_files(folder), DEFAULT_MAX_BYTES)
        self.folder = Folder(sources, self.extractor, EditStore(folder / ".profiles" / "review"))
        # The tests do the background work themselves.
        self.client = create_app(self.folder, Worker(lambda: False)).test_client()

    def listing(self):
        while self.folder.work():
            pass
        return self.client.get("/pages").json

    def page(self, name):
        (key,) = (each["key"] for each in self.listing()["pages"] if each["name"] == name)
        return self.client.get(f"/pages/{key}").json

    def act(self, page, kind, origin="http://localhost", **edit):
        asked = {"kind": kind, "shown": page["shown"], **edit}
        return self.client.post(f"/pages/{page['key']}", json=asked, headers={"origin": origin})

    def drop(self, name, text):
        page = self.page(name)
        (at,) = (index for index, block in enumerate(page["blocks"]) if text in block["text"])
        return self.act(page, "edit", lo=at, hi=at + 1, keep=False).json


@pytest.fixture
def review(folder):
    return Review(folder)


def test_pages_are_listed_before_they_are_scored_and_then_least_confident_first(review):
    review.folder.work()
    first = review.client.get("/pages").json
    assert first["complete"] and [each["state"] for each in first["pages"]] == ["waiting"] * 6
    pages = review.listing()["pages"]
    assert [each["site"] for each in pages] == ["b.example"] * 2 + ["gazette.example"] * 3
    assert [each["quality"] for each in pages[2:]] == sorted(each["quality"] for each in pages[2:])


def test_archives_are_listed_and_each_unreadable_file_is_named_with_its_cause(folder):
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        archive.writestr("7.html", story(7))
    (folder / "cut.zip").write_bytes(b"PK")
    review = Review(folder)
    failures = {each["name"]: each["cause"] for each in review.listing()["failures"]}
    assert failures.keys() == {"cut.zip", "empty.html"} and "damaged" in failures["cut.zip"]
    assert PLEA in review.page("more.zip/7.html")["markdown"]


def test_only_the_review_s_own_page_may_write(review, folder):
    page = review.page("0.html")
    for origin in ("", "https://b.example", "http://localhost:1"):
        assert review.act(page, "fine", origin).status_code == 403
    assert review.client.get("/pages", headers={"host": "b.example"}).status_code == 400
    assert review.act(page | {"key": "0"}, "fine").status_code == 404
    assert review.act(page, "edit", lo=-1).status_code == 422
    assert not (folder / ".profiles").exists()


@pytest.mark.parametrize("change", ["file", "correction", "tab"])
def test_nothing_is_saved_once_the_page_is_not_what_was_shown(review, folder, change):
    shown = review.drop("0.html", PLEA)
    if change == "file":
        (folder / "0.html").write_text(story(4))
    elif change == "correction":
        review.extractor.correct(story(1), address(1), keep=".tides")
    else:
        review.drop("0.html", "Work on")
    assert review.act(shown, "save").status_code == 409
    assert address(0) not in [each.url for each in review.extractor.corrections()]


def test_edits_stay_on_their_blocks_when_a_rule_renumbers_them(review, folder):
    review.drop("0.html", PLEA)
    (folder / ".rules").write_text('[[site]]\nmatch = "gazette.example"\nexclude = "nav"')
    page = Review(folder, site_rules=folder / ".rules").page("0.html")
    assert page["edits"] == 1 and PLEA not in page["markdown"] and "Work on" in page["markdown"]


def test_a_mark_survives_a_restart_and_lapses_when_a_correction_changes_the_page(review, folder):
    for name, mark in (("1.html", "fine"), ("hostile.html", "skipped")):
        review.act(review.page(name), mark)
    review = Review(folder)
    assert [review.page(name)["state"] for name in ("1.html", "hostile.html")] == ["fine", "skipped"]
    edited = review.drop("0.html", PLEA)
    assert review.act(edited, "fine").status_code == 422
    review.act(edited, "save")
    states = {each["name"]: each["state"] for each in review.listing()["pages"]}
    assert [states[name] for name in ("0.html", "1.html", "hostile.html")] == ["corrected", "open", "skipped"]


def test_a_correction_from_elsewhere_can_be_saved_again_after_an_undo(review):
    review.extractor.correct(story(0), address(0), keep=".tides", drop=".closing")
    page = review.page("0.html")
    withdrawn = review.act(page, "undo").json
    assert review.extractor.corrections() == [] and withdrawn["markdown"] == page["markdown"]
    assert review.act(withdrawn, "save").json["state"] == "corrected"


def test_the_screen_shows_the_text_that_extract_takes_from_json_ld(folder):
    stated = json.dumps({"@type": "NewsArticle", "articleBody": PROSE * 6})
    html = f"<script type=application/ld+json>{stated}</script><h1>Soon</h1><p>Loading the story."
    (folder / "shell.html").write_text(html)
    review = Review(folder)
    result = review.extractor.extract(html)
    assert (result.method, result.markdown) == ("structured_data", review.page("shell.html")["markdown"])
