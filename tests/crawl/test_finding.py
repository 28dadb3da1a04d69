"""Which pages a first crawl finds."""

import gzip
import json
from itertools import pairwise

import pytest

import pagepith
from pagepith.crawl.address_files import read_address_file
from pagepith.crawl.urls import normalised
from tests.crawl.web import page


def sitemap(*urls, kind="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc> {url} </loc></{entry}>" for url in urls)
    xml = f'\n<?xml version="1.0"?><{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'
    return 200, {"Content-Type": "application/xml"}, xml


def test_it_stays_in_the_starts_folder_and_names_what_it_skips(site, crawl):
    links = (
        "a#top",
        "a?utm_source=x",
        "index.html",
        "/docs-old/",
        "http://other.test/",
        "b.pdf",
        "data",
        "lost",
    )
    site["/docs/"] = site["/docs/index.html"] = page("Docs", *links, "mailto:a@b.test", "notes.md")
    site["/docs"] = 301, {"Location": "/docs/"}, ""
    site["/docs/a"] = page("A", "../", "file:///a.html") + "<a rel=nofollow href=edit>Edit</a>"
    site["/docs/data"] = 200, {"Content-Type": "application/json"}, "{}"
    site["/docs/notes.md"] = 200, {"Content-Type": "text/markdown"}, "Notes\n===\n\n* [b](b)\n"
    site["/docs/b"] = page("B")
    assert crawl("/docs") == 0
    assert crawl.pages == {"/docs/", "/docs/a", "/docs/notes.md", "/docs/b"}
    assert crawl.listed("results.jsonl", "markdown")["/docs/notes.md"] == site["/docs/notes.md"][2]
    assert crawl.skipped == {
        **dict.fromkeys(("/", "/docs-old/", "http://other.test/"), "outside_scope"),
        **{
            "/docs/b.pdf": "not_a_page",
            "/docs/data": "not_a_page",
            "/docs/lost": "gone",
            "/docs/edit": "nofollow",
        },
    }
    assert len(site.paths()) == len(set(site.paths()))


@pytest.mark.parametrize(
    ("arguments", "found"),
    [
        (["/blog"], "/blog /blog/a /blog/b"),
        (["/old"], "/blog /blog/a /blog/b"),
        (["/blog/a"], "/blog/a /blog /blog/b"),
        (["/blog", "--max-depth", "1"], "/blog /blog/a"),
        (["/blog", "--max-pages", "2"], "/blog /blog/a"),
        (["/blog", "--exclude-url", "b$"], "/blog /blog/a"),
        (["/blog", "--scope", "/", "--include-url", "shop"], "/blog /shop"),
    ],
)
def test_limits(site, crawl, arguments, found):
    site.update(
        {"/blog": page("Blog", "/blog/a", "/shop"), "/blog/a": page("A", "b", "/blog"), "/blog/b": page("B")}
    )
    site.update({"/shop": page("Shop"), "/old": (301, {"Location": "/blog"}, "")})
    assert (crawl(*arguments), crawl.pages) == (0, set(found.split()))


def test_a_sitemap_index_a_feed_and_a_file_give_their_pages_and_no_links(site, crawl, tmp_path):
    site["*"] = lambda path: page(path, "/linked")
    site["/index.xml"] = sitemap("/one.xml.gz", "/two.txt", kind="sitemapindex", entry="sitemap")
    packed = gzip.compress(sitemap(f"{site.url}/a?x=1&amp;y=2", "http://other.test/")[2].encode())
    site["/one.xml.gz"] = 200, {"Content-Type": "application/gzip"}, packed
    site["/two.txt"] = 200, {"Content-Type": "text/plain"}, f"{site.url}/b\n"
    site["/rss"] = (
        200,
        {"Content-Type": "text/xml"},
        "<rss><channel><link>/</link><item><link>/c</link></item></channel></rss>",
    )
    entry = '<entry><link rel="edit" href="/x"/><link href="/d"/></entry>'
    atom = f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>'
    site["/atom"] = 200, {"Content-Type": "application/atom+xml"}, atom
    (tmp_path / "list.txt").write_text(f"{site.url}/e\n")
    assert crawl("/index.xml", "/rss", "/atom", tmp_path / "list.txt") == 0
    assert crawl.pages == {"/a?x=1&y=2", "/b", "/c", "/d", "/e"}
    assert crawl.skipped == {"http://other.test/": "outside_scope"}
    with pytest.raises(pagepith.PagepithError, match="it is a sitemap"):
        pagepith.extract(site["/index.xml"][2])


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# Mine\r\nA\r\n\r\n  B  # later\r\n",
        "url\nA\nB",
        'Pages, 2024\n\nname;URL;parent\n"x; y";A;B\n;;\nz;"B";A\n',
        'n,url\n1,"A"\n2,B\nSum,\n',
        "A\tfirst\nB\tsecond\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_list_as_people_save_it(tmp_path, text, encoding):
    a, b = "http://a.test/1,2", "https://b.test/é#c"
    (tmp_path / "list").write_bytes(
        text.removeprefix("\ufeff" * (encoding == "utf-16")).replace("A", a).replace("B", b).encode(encoding)
    )
    assert read_address_file(tmp_path / "list").addresses == [a, b]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("http://a.test/\nb.test/page", "line 2: 'b.test/page' is no address"),
        ("b.test/page\nhttp://a.test/", "line 1: 'b.test/page' is no address"),
        ("http://a.test/ http://b.test/", "line 1 holds more"),
        ("http://a.test/,http://b.test/", "line 1 holds more"),
        ("from,to\nhttp://a.test/,http://b.test/", "several columns"),
        ("<urlset><url><loc>http://a.test/</loc></url>", "not well-formed"),
    ],
)
def test_an_unclear_list_is_refused_by_its_cause(tmp_path, text, message):
    (tmp_path / "list.txt").write_text(text)
    with pytest.raises(pagepith.PagepithError, match=message):
        read_address_file(tmp_path / "list.txt")


def test_spellings_of_one_address_are_one():
    spellings = ("HTTP://u:p@A.test:80/x/../%7e/é;jsessionid=1?a=1&gclid=2#c", "http://a.test/~/%c3%a9?a=1")
    assert set(map(normalised, spellings)) == {"http://a.test/~/%C3%A9?a=1"}


def test_endless_addresses_end_and_a_long_series_does_not(site, crawl):
    def answer(path):
        if path.startswith("/cal"):
            month = int(path.partition("=")[2])
            return page(f"Month {month}", f"/cal?m={month + 1}", f"/cal?m={month - 1}")
        if path.startswith("/shop"):
            return page("Shop", *(f"{path}&{facet}=1" for facet in "abc"))
        if path.startswith("/part"):
            part = int(path.partition("/part/")[2])
            return page(f"Part {'x' * part}", f"/part/{min(part + 1, 12)}")
        return page("Loop", "again/")

    site.update({"/": page("Home", "/cal?m=0", "/shop?all", "/again/", "/part/1"), "*": answer})
    assert crawl("/", "--max-repeats", "3") == 0
    first = crawl.pages
    assert {f"/part/{n}" for n in range(1, 13)} < first and len(first) < 45
    assert set(crawl.skipped.values()) == {"endless"}
    assert (crawl("/", "--max-repeats", "3"), crawl.pages) == (0, first)


def test_robots_rules_and_the_delay_are_obeyed(site, crawl):
    site["/robots.txt"] = 302, {"Location": "/rules"}, ""
    rules = "\ufeffUser-agent: PagePith\nDisallow: /no\nAllow: /no/but$\nCrawl-delay: 0.1\n"
    rules += "\nUser-agent: *\nDisallow: /"
    site.update({"/rules": rules, "/": page("Home", "/no/a", "/no/but", "/yes"), "*": page})
    assert crawl("/") == 0
    assert (crawl.pages, crawl.skipped) == ({"/", "/no/but", "/yes"}, {"/no/a": "robots"})
    assert site.asked[-1].time - site.asked[1].time > 0.2
    assert site.asked[0].headers["User-Agent"].startswith("pagepith/")


@pytest.mark.parametrize(("status", "found"), [(500, set()), (429, set()), (403, {"/"})])
def test_a_robots_file_that_fails_allows_nothing_and_one_that_is_refused_everything(
    site, crawl, status, found
):
    site.update({"/robots.txt": (status, {}, "User-agent: *\nDisallow: /"), "/": page("Home")})
    assert (crawl("/"), crawl.pages, set(site.paths(200))) == (0 if found else 3, found, found)


def test_retry_after_is_waited_for_and_a_long_one_ends_the_crawl(site, crawl):
    answers = iter([(429, {"Retry-After": "1"}, ""), page("Home", "/a", "/b")])
    site.update(
        {"/": lambda _: next(answers), "*": (503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, "")}
    )
    site["/robots.txt"] = ""
    assert crawl("/", "--concurrency", "1") == 3
    assert site.paths() == ["/robots.txt", "/", "/", "/a"] and crawl.failed.keys() == {"/a", "/b"}
    assert max(later.time - earlier.time for earlier, later in pairwise(site.asked)) >= 1


def test_a_start_that_is_missing_or_goes_round_fails(site, crawl):
    site.update({"/a": (302, {"Location": "/b"}, ""), "/b": (302, {"Location": "/a"}, "")})
    assert (crawl("/a", "/lost"), crawl.failed) == (3, {"/b": "fetch_failed", "/lost": "http_error"})


def test_a_password_goes_to_its_origin_and_into_no_file(site, crawl, names):
    names["other.test"] = ["127.0.0.1"]
    site.update(
        {
            "/": page("Home", "/a"),
            "/away": (302, {"Location": f"http://other.test:{site.port}/b/"}, ""),
            "*": page,
        }
    )
    assert crawl(site.url.replace("//", "//me:s%40cret@"), "/away") == 0
    sent = {(each.headers["Host"][:5], each.headers.get("Authorization")) for each in site.asked}
    assert sent == {("127.0", "Basic bWU6c0BjcmV0"), ("other", None)}
    assert not [path for path in crawl.out.iterdir() if b"cret@" in path.read_bytes()]


def test_each_address_has_a_file_of_its_own_also_with_workers(site, crawl):
    paths = ("/a", "/a/", "/a/@index", "/a?b=c/../..", "/a.json/b")
    site.update({"/": page("/", *paths), "*": page})
    assert crawl("/", "--workers", "2", form="json") == 0
    assert sorted(
        json.loads(path.read_bytes())["url"].removeprefix(site.url)
        for path in crawl.out.rglob("*.json")
        if path.is_file()
    ) == sorted(["/", *paths])
    assert (crawl.out / f"http/127.0.0.1%3A{site.port}/a/@index.json").exists()
