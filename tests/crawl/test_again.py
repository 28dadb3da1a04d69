"""A second crawl, a killed one, and the index that follows them."""

import json
import random
import sqlite3
import time
from contextlib import closing

import pandas  # noqa: F401 (pyarrow would import it anew in each killed child)
import pyarrow.parquet as pq
import pytest

from examples import update_index
from pagepith.crawl.state import STATE_NAME
from tests.crawl.test_finding import sitemap
from tests.crawl.web import page
from tests.index import apply, changes_in, chunks_in
from tests.kills import was_killed

ALL = {"/", "/hub", "/a", "/b"}
MAINTENANCE = "<title>Down for maintenance</title><h1>Down for maintenance</h1><p>We will be back soon."


@pytest.fixture
def crawled(site, crawl):
    site.update(
        {"/": page("Boats", "/hub", "/b"), "/hub": page("Hub", "/a"), "/a": page("A"), "/b": page("B")}
    )
    assert (crawl("/"), crawl.pages) == (0, ALL)
    return crawl


def test_only_what_changed_is_sent_again(site, crawled, capsys):
    site["/a"] = page("New")
    assert crawled("/") == 0 and "1 extracted, 3 done before" in capsys.readouterr().err
    assert (site.paths(200), crawled.listed("results.jsonl", "title")["/a"]) == (["/a"], "New")
    (crawled.out / "results.jsonl").unlink()
    assert (crawled("/"), crawled.pages) == (0, ALL)


def test_a_date_is_sent_back_unless_the_page_could_change_in_that_second(site, crawl):
    long_ago, ahead = "Mon, 01 Jan 2024 00:00:00 GMT", "Fri, 01 Jan 2100 00:00:00 GMT"
    site["/"] = 200, {"ETag": "", "Last-Modified": long_ago}, page("Boats", "/a")
    site["/a"] = 200, {"ETag": "", "Last-Modified": ahead}, page("A")
    assert crawl("/") == crawl("/") == 0
    assert [each.headers.get("If-Modified-Since") for each in site.asked[1:]] == [long_ago, None]


@pytest.mark.parametrize(
    ("hub", "left"),
    [
        ((410, {}, ""), {"/", "/b"}),
        (page("Hub"), {"/", "/hub", "/b"}),
        ((301, {"Location": "/a"}, ""), {"/", "/a", "/b"}),
    ],
)
def test_a_page_goes_when_it_is_gone_or_no_longer_found(site, crawled, hub, left):
    site["/hub"] = hub
    assert (crawled("/"), crawled.pages) == (0, left)


@pytest.mark.parametrize(
    "trouble",
    [
        (500, {}, ""),
        (403, {}, ""),
        "",
        MAINTENANCE,
        (302, {"Location": "/b"}, ""),
        lambda _: time.sleep(3) or "",
    ],
    ids=["error", "refusal", "empty", "notice", "redirect", "timeout"],
)
def test_trouble_removes_nothing_and_the_pages_behind_it_are_still_checked(site, crawled, trouble):
    site.update({"/hub": trouble, "/a": page("New")})
    crawled("/", "--timeout", "0.5" if callable(trouble) else "30")
    assert crawled.listed("results.jsonl", "title") == {"/": "Boats", "/hub": "Hub", "/a": "New", "/b": "B"}


def test_a_page_that_always_read_like_a_notice_is_kept_up_to_date(site, crawl):
    for ending in ("", "", " Thank you."):
        site["/"] = 200, {"ETag": ""}, MAINTENANCE + ending
        assert (crawl("/"), crawl.listed("results.jsonl", "warnings")) == (0, {"/": ["maintenance"]})


def test_an_unfinished_crawl_removes_only_what_the_site_says_is_gone(site, crawled):
    site["/"] = page("Boats", "/hub", "/new", "/newer")
    assert (crawled("/", "--max-pages", "2"), crawled.pages) == (0, ALL)
    site["/new"] = 500, {}, ""
    del site["/a"]
    assert (crawled("/"), crawled.pages) == (3, ALL - {"/a"})


def test_a_sitemap_removes_what_it_drops_but_not_when_it_is_cut_and_a_feed_never_does(site, crawl):
    site.update({"*": page, "/map": sitemap("/a", "/b", "/c")})
    crawl("/map")
    site["/map"] = *sitemap()[:2], sitemap("/a", "/b")[2][:-20]
    assert (crawl("/map"), crawl.failed, len(crawl.pages)) == (3, {"/map": "bad_sitemap"}, 3)
    site["/map"] = sitemap("/a", "/b")
    assert (crawl("/map"), crawl.pages) == (0, {"/a", "/b"})
    site["/map"] = "<rss><channel><item><link>/d</link></item></channel></rss>"
    assert (crawl("/map"), crawl.pages) == (0, {"/a", "/b", "/d"})


def test_new_filters_apply_to_pages_that_have_not_changed(site, crawled):
    assert (crawled("/", "--keep-languages", "de"), crawled.pages) == (0, set())
    assert (crawled("/", "--keep-languages", "de"), site.paths(200), set(crawled.skipped)) == (0, [], ALL)
    assert (crawled("/"), crawled.pages) == (0, ALL)


def test_another_start_or_a_newer_state_is_refused(crawled, capsys):
    assert (crawled("/hub"), crawled.pages) == (
        1,
        ALL,
    ) and "whose pages this one would remove" in capsys.readouterr().err
    with closing(sqlite3.connect(crawled.out / STATE_NAME)) as state:
        state.execute("PRAGMA user_version = 99")
    assert crawled("/") == 1 and "version 99" in capsys.readouterr().err


def chain(site, numbers, edition=""):
    site.clear()
    for number, following in zip(["", *numbers], [*numbers, ""], strict=True):
        site[f"/{number}"] = page(f"Page {number}", f"/{following}", text=edition * (len(str(number)) % 2))


def test_a_killed_crawl_resumes_where_it_was(site, crawl):
    chain(site, range(20))
    assert was_killed(crawl.command("/"), 300)
    fetched = len(site.paths(200))
    assert crawl("/") == 0 and crawl.pages == set(site)
    assert 3 < fetched < 20 and len(site.paths(200)) + len(site.paths(304)) <= len(site) - fetched + 1


@pytest.mark.parametrize("form", ["chunks", "parquet"])
def test_the_output_and_its_index_are_right_wherever_a_crawl_is_killed(site, crawl, form):
    choices, index = random.Random(0), {}
    for edition in range(6):
        chain(site, choices.sample(range(5, 15), 4), f"Edition {edition}.")
        if not was_killed(crawl.command("/", form=form), choices.randrange(260)) or edition % 2:
            apply(index, changes_in(crawl.out))
        assert crawl("/", form=form) == 0
        if form == "chunks":
            assert apply(index, changes_in(crawl.out)) == chunks_in(crawl.out)
        rows = index.values() if form == "chunks" else pq.read_table(crawl.out / "results").to_pylist()
        found = [(row["source"].removeprefix(site.url), f"Edition {edition}." in str(row)) for row in rows]
        assert sorted(found) == sorted((path, "Edition" in html) for path, html in site.items())


def test_the_examples_store_catches_up_on_runs_that_it_missed(site, crawl, tmp_path):
    site.update(
        {
            "/": page("Boats", "/a", "/b"),
            "/a": page("A", text="<h2>Oars</h2><p>" + "Ash oars. " * 30),
            "/b": page("B"),
        }
    )
    crawl("/", form="chunks")
    with closing(update_index.open_index(str(tmp_path / "index"))) as index:
        update_index.apply(index, (crawl.out / "changes.jsonl").read_bytes().splitlines())
        del site["/b"]
        crawl("/", form="chunks")
        site["/a"] = site["/a"].replace(
            "<h2>", "<h2>Sails</h2><p>" + "The sails are of red canvas. " * 9 + "<h2>"
        )
        crawl("/", form="chunks")
        counts = update_index.update(index, str(crawl.out))
        assert counts["upsert"] == counts["delete"] == 1 and counts["update"]
        rows = index.execute("SELECT id, text, fields FROM chunks JOIN vectors USING (id)").fetchall()
        assert {row[0]: {"id": row[0], "text": row[1], **json.loads(row[2])} for row in rows} == chunks_in(
            crawl.out
        )
        assert update_index.search(index, "red canvas sails")[0][1].startswith("## Sails")
