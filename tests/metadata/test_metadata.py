import json

import pytest

from tests.pages import PROSE, whole

BODY = f"<p>{PROSE}</p><p>{PROSE}</p>"


def json_ld(value):
    return f"<script type='application/ld+json'>{json.dumps(value)}</script>"


def page(line="", head="", end="", language="en"):
    return f"<html lang={language}>{head}<article><h1>Ferry sold</h1>{line}{BODY}</article>{end}"


def test_every_field_from_json_ld_and_open_graph():
    graph = [
        {"@type": "WebSite", "name": "Sound Courier"},
        {"@type": "Person", "@id": "#ann", "name": "Ann Lee"},
        {
            "@type": ["NewsArticle"],
            "headline": "Ferry sold",
            "author": [{"@id": "#ann"}, "Bo O&#039;Neil"],
            "datePublished": "2024-03-01T23:30:00-08:00",
            "dateModified": "2024-04-02",
            "image": {"url": "/lead.jpg"},
            "keywords": "boats, trade",
        },
    ]
    head = (
        json_ld({"@graph": graph})
        + "<link rel=canonical href=/f><meta property=og:description content=Sold.>"
    )
    record = whole(page(head=head, language="en_gb")).to_record().model_dump()
    expected = {
        "title": "Ferry sold",
        "author": "Ann Lee, Bo O'Neil",
        "authors": ["Ann Lee", "Bo O'Neil"],
        "date": "2024-03-01",
        "modified": "2024-04-02",
        "site_name": "Sound Courier",
        "description": "Sold.",
        "language": "en-GB",
        "canonical_url": "https://site.example/f",
        "image": "https://site.example/lead.jpg",
        "tags": ["boats", "trade"],
        "json_ld": graph,
    }
    assert {name: record[name] for name in expected} == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('//<![CDATA[\n{"a": [1,],}\n//]]>', [{"a": [1]}]),
        ('{"a": NaN, "b": "\\ud83d"};', [{"a": None, "b": "?"}]),
        ("{broken", []),
        ('{"a":' * 400 + "1" + "}" * 400, []),
    ],
)
def test_careless_json_ld_can_be_stored(script, expected):
    record = whole(f"<script type=application/ld+json>{script}</script><p>a").to_record()
    assert json.loads(record.model_dump_json())["json_ld"] == expected


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Ferry sold - at last | Courier</title><p>a", "Ferry sold - at last"),
        ("<title>Courier: Ferry sold</title><h1><a href=/>Courier</a></h1><h2>Ferry sold</h2>", "Ferry sold"),
        ("<title>Ferry sold - Courier</title><h1>Courier</h1><p>a", "Ferry sold"),
        ("<title>Home</title><article><h1>Ferry sold</h1></article>", "Ferry sold"),
        ("<title>Ferry sold for scrap</title><h1>Menu</h1><h1>Ferry<br>sold</h1>", "Ferry sold"),
        ("<title>渡船出售_本地新闻_青禾网</title><p>a", "渡船出售"),
        ("<title>Ferry sold</title><h1>Ferry sold <button>Copy path</button></h1>", "Ferry sold"),
        ("<svg><title>Icon</title></svg><p>a", None),
    ],
)
def test_title(html, title):
    assert whole(html).title == title


@pytest.mark.parametrize(
    ("line", "language"),
    [
        ("<time datetime='2024-03-01T10:00'>Friday</time>", "en"),
        ("<span itemprop=datePublished content=2024-03-01>Friday</span>", "en"),
        ("<meta itemprop=datePublished content=20240301>", "en"),
        ("By Ann Lee | March 1st, 2024", "en"),
        ("Updated 2 April 2024 · Published 1 Mar 2024", "en"),
        ("Veröffentlicht am 1. März 2024", "de"),
        ("01.03.2024", "en"),
        ("01/03/2024", "fr"),
        ("03/01/2024", "en-US"),
        ("1 de marzo de 2024", "es"),
        ("1 марта 2024", "ru"),
        ("2024年3月1日", "zh"),
        ("١ مارس ٢٠٢٤", "ar"),
    ],
)
def test_a_shown_date(line, language):
    assert whole(page(f"<p>{line}</p>", language=language)).date == "2024-03-01"


@pytest.mark.parametrize(
    "html",
    [
        page(end="<footer>© 2024 Courier</footer>"),
        page("<p>March 2024</p>"),
        page("<p>01/03/2024</p>"),
        page("<p>30 February 2024</p>"),
        page("<p>Updated 1 March 2024</p>"),
        page("<p>The boat was launched on 1 March 2024.</p>"),
        page("<p>The boat sails again on <time datetime=2024-03-01>Friday</time> if the wind drops.</p>"),
        page(f"{BODY}<h2>1 March 2024</h2>"),
        page(head="<meta property=article:published_time content=1970-01-01T00:00:00Z>"),
        page(head="<meta property=article:published_time content=0001-01-01T00:00:00Z>"),
        page(head=json_ld({"@type": "Comment", "datePublished": "2024-03-01"})),
        page(head="<header><p class=date>Friday, 1 March 2024</p></header>"),
        page(head="<div class=topbar>Friday, 1 March 2024</div>"),
        page(head="<div id=masthead><span class=date>1 March 2024</span></div>"),
        page(end="<div class=footer>Registered charity, 1 March 2004</div>"),
        page("<p>Version 2024.3.1</p>"),
        page(end="<ol class=commentlist><li><meta itemprop=datePublished content=2024-03-01>Good</ol>"),
        page(end="<div itemprop=review><meta itemprop=datePublished content=2024-03-01>Good</div>"),
        page(end="<div class=related><time datetime=2024-03-01>1 March 2024</time></div>"),
        page(end="<aside><a href=/a>Other story</a><p class=date>1 March 2024</p></aside>"),
        page(end="<div id=comments><p class=date>Posted 1 March 2024</p></div>"),
    ],
)
def test_no_date_is_invented(html):
    assert whole(html).date is None


def test_of_several_stories_in_json_ld_the_pages_own_counts():
    stories = [
        {"@type": "Article", "headline": "Pier shut", "author": "Bo Dam", "datePublished": "2020-01-01"},
        {"@type": "Article", "headline": "Ferry sold", "author": "Ann Lee", "datePublished": "2024-03-01"},
    ]
    result = whole(page(head=f"<title>Ferry sold | Courier</title>{json_ld(stories)}"))
    assert (result.author, result.date) == ("Ann Lee", "2024-03-01")


def test_a_date_in_the_address_and_a_shown_change():
    result = whole(page("<p>Last updated: 2 April 2024</p>"), url="https://a.example/2024/03/01/ferry")
    assert (result.date, result.modified) == ("2024-03-01", "2024-04-02")


@pytest.mark.parametrize(
    ("html", "authors"),
    [
        (page("<p>By Ann Lee and Bo van Dam on 1 March 2024</p>"), ["Ann Lee", "Bo van Dam"]),
        (page("<p>By Ann Lee, Senior Reporter</p>"), ["Ann Lee"]),
        (page("<p><a rel=author href=/a>annlee</a> in <a href=/b>Boats</a></p>"), ["annlee"]),
        (page("<p><span itemprop=author><span itemprop=name>Ann Lee</span></span></p>"), ["Ann Lee"]),
        (page(head="<meta name=citation_author content='Lee, Ann'>"), ["Lee, Ann"]),
        (page(head="<meta property=article:author content='https://social.example/ann'>"), []),
        (page("<p>By the time it sailed, all was well</p>"), []),
        (page("<p>Written by the</p>"), []),
        (page(end="<div itemprop=review><meta itemprop=author content='Bo Dam'>Good</div>"), []),
        (page("<figure><figcaption>By Ann Lee</figcaption></figure>"), []),
        (page(end="<div class=comments><a class=author href=/u/bo>Bo Dam</a></div>"), []),
    ],
)
def test_authors(html, authors):
    assert whole(html).authors == authors
