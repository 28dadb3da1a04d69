"""Kinds of fault in titles, bylines and dates, through the whole extractor."""

import json

import pytest

import pagepith
from pagepith.metadata.calendar import stated_day
from pagepith.metadata.read import read_metadata
from pagepith.result import parts_of
from tests.pages import PROSE, URL, whole

MENU = "<nav><ul>" + "".join(f"<li><a href=/s/{n}>Section {n}</a>" for n in range(90)) + "</ul></nav>"
BODY = f"<p>{PROSE}</p><p>It is seldom late. {PROSE}</p><p>Fares have not risen. {PROSE}</p>"
HEADLINE = "Ferry sold to the island council"
TITLE = f"<title>{HEADLINE} | Courier</title>"
H1 = f"<h1>{HEADLINE}</h1>"


@pytest.fixture(params=[("", None), (MENU, None), (MENU, "baseline")], ids=["bare", "menu", "baseline"])
def read(request):
    menu, model = request.param
    extractor = pagepith.Extractor(model=model)

    def read(opening, head=TITLE, before=""):
        html = f"<html lang=en><head>{head}</head>{menu}{before}<article>{opening}{BODY}</article>"
        return extractor.extract(html, URL)

    return read


@pytest.mark.parametrize(
    ("opening", "head", "before"),
    [
        (f"<div class=big>{HEADLINE}</div>", TITLE, "<div class=banner><h1>Island Life</h1></div>"),
        (f"<h2>{HEADLINE}</h2>", TITLE, "<h1>Local news</h1>"),
        ("", f"{TITLE}<meta property=og:title content='{HEADLINE}'>", "<div><h1>The Evening Hour</h1></div>"),
        ("<h1>0 Comments</h1>", TITLE, ""),
        (f"<h2>{HEADLINE}</h2>", "<title>Home</title>", ""),
        ("<h1><button>Copy as Markdown</button> <a href=/a.md>Open Markdown</a></h1>", TITLE, ""),
    ],
)
def test_the_headline_beats_banners_and_buttons(read, opening, head, before):
    assert read(opening, head, before).title == HEADLINE


def test_angle_brackets_are_no_separator(read):
    assert read("", "<title>Map< Key, Set< T > > Reference</title>").title == "Map< Key, Set< T > > Reference"


def test_the_titles_block_is_known_only_if_the_page_shows_it(read):
    page, selection = parts_of(read(H1))
    assert page.blocks[read_metadata(page, selection).title_block].text == HEADLINE
    assert read_metadata(*parts_of(read(""))).title_block is None


@pytest.mark.parametrize(
    "stated",
    ["Ann Lee (ann@a.example)", "ann@a.example (Ann Lee)", "Ann Lee, https://a.example",
     "Ann Lee <a@a.example>", "Ann Lee | www.a.example", "By Ann Lee, Senior Editor"],
)  # fmt: skip
def test_a_stated_name_loses_its_address(read, stated):
    assert read(H1, f"{TITLE}<meta name=author content='{stated}'>").authors == ["Ann Lee"]


@pytest.mark.parametrize(
    "line",
    [
        "<span class=author>Ann Lee</span> <span class=links><a href=/m>Email</a>, <a href=/f>Follow</a>",
        "By <a href=/people/ann>Ann Lee</a> <a class=author-more href=/author/ann>View all posts</a>",
        "By Ann Lee, Transport Correspondent | 4 min read",
        "By Ann Lee @annlee March 1, 2024",
        "Photos by Bo Dam · Words by Ann Lee",
        "Von Ann Lee",
    ],
)
def test_a_byline_gives_only_its_names(read, line):
    assert read(f"{H1}<div>{line}</div>").authors == ["Ann Lee"]


@pytest.mark.parametrize(
    "history",
    [
        "<p>Received 3 January 2024; Revised 9 January 2024; Accepted 2 May 2024; Published 7 June 2024</p>",
        "<dl><dt>Submitted<dd>2024-01-03<dt>Accepted<dd>2024-05-02<dt>Available online<dd>2024-06-07</dl>",
        "<p>Received: <time datetime=2024-01-03>3.1.</time> Published: <time datetime=2024-06-07>7.6.</time>",
    ],
)
def test_a_papers_date_is_its_publication(read, history):
    assert read(H1 + history).date == "2024-06-07"


@pytest.mark.parametrize("edited", ["edited Mar 9, 2023", "Last edited yesterday"])
def test_the_editor_of_a_question_is_not_its_author(read, edited):
    cards = "".join(
        f"<div class=user-info><p>{action}</p><div class=user><a href=/users/{name}>{name}</a></div></div>"
        for action, name in ((edited, "tidyquill"), ("asked Mar 4, 2023", "oatfield"))
    )
    assert read(H1 + cards).authors == ["oatfield"]


def linked(**item):
    return f"<script type=application/ld+json>{json.dumps(item)}</script>"


@pytest.mark.parametrize("published", [None, "2024-01-05"])
@pytest.mark.parametrize(
    "subject",
    [
        "<table class=infobox><tr><th>Published<td>12 June 2021</table>",
        "<table><tr><th>Maiden voyage<td>12 June 2021</table>",
        "<dl><dt>Christened<dd><time datetime=2021-06-12>12 June 2021</time></dl>",
        "<p>Release date: June 12, 2021</p>",
        "<p>Apply by 12 June 2021</p>",
        "<p>Kinostart: 12. Juni 2021</p>",
        "<p>Estreno: 12 de junio de 2021</p>",
        "<p>10–12 June 2021</p>",
        "<p>Saturday 12 June 2021, 7:30 pm – 10 pm</p>",
        "<p><time itemprop=startDate datetime=2021-06-12>12 June 2021</time></p>",
        "<p>12 June 2021</p>" + linked(**{"@type": "MusicEvent", "startDate": "2021-06-12T19:00"}),
        "<p>12 June 2021</p>"
        + linked(**{"@type": "Review", "itemReviewed": {"datePublished": "2021-06-12"}}),
        linked(**{"@type": "TVEpisode", "datePublished": "2021-06-12"}),
        "<div itemscope itemtype=https://schema.org/Movie>"
        "<meta itemprop=datePublished content=2021-06-12></div>",
        "<div itemscope itemtype=https://schema.org/Book><time itemprop=datePublished datetime=2021-06-12>"
        "2021</time></div>",
    ],
)
def test_a_day_of_the_subject_is_not_the_pages(read, subject, published):
    head = linked(**{"@type": "Article", "datePublished": published}) if published else ""
    assert read(H1 + subject, TITLE + head).date == published


def test_a_vacancys_date_is_when_it_was_posted(read):
    job = linked(**{"@type": "JobPosting", "datePosted": "2024-01-05", "validThrough": "2024-02-09"})
    assert read(f"{H1}<p>9 February 2024</p>", TITLE + job).date == "2024-01-05"


def test_prefixed_names_and_nested_definitions_are_followed(read):
    story = {"@type": "schema:Article", "schema:datePublished": "2024-01-05", "schema:author": {"@id": "#a"}}
    story["schema:publisher"] = {"founder": {"@id": "#a", "schema:name": "Ann Lee"}}
    result = read(H1, TITLE + linked(**story))
    assert (result.date, result.authors) == ("2024-01-05", ["Ann Lee"])


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("17. maaliskuuta 2025", "fi"), ("2025. március 17.", "hu"), ("2025 m. kovo 17 d.", "lt"),
        ("2025. gada 17. marts", "lv"), ("17 de març de 2025", "ca"), ("17 березня 2025", "uk"),
        ("१७ मार्च २०२५", "hi"), ("মার্চ ১৭, ২০২৫", "bn"), ("17 มี.ค. 2568", "th"), ("17 במרץ 2025", "he"),
        ("ngày 17 tháng 3 năm 2025", "vi"), ("17 ΜΑΡΤΙΟΥ 2025", "el"), ("17 آذار 2025", "ar"),
        ("17. března 2025", "en"), ("17 Machi 2025", None),
    ],
)  # fmt: skip
def test_months_in_other_languages(text, language):
    assert stated_day(text, language) == "2025-03-17"


def test_a_name_with_two_meanings_needs_the_language():
    days = [stated_day("5. listopada 2024", language) for language in ("pl", "hr", None)]
    assert days == ["2024-11-05", "2024-10-05", None]


POLISH = "Prom odpływa z przystani o siódmej i wraca przed odpływem. Większość pasażerów jedzie do pracy."
MORE_POLISH = (
    f"{POLISH} Bilety można kupić u kapitana, a rowery przewozi się bezpłatnie. "
    "Zimą rejsy są rzadsze, ponieważ wiatr często uniemożliwia bezpieczne cumowanie."
)


@pytest.mark.parametrize(
    ("html", "language"),
    [
        (f"<p>{POLISH}", "pl"),
        (f"<html lang=de><p>{POLISH}", "de"),
        *((f"<html lang={tag}><p>{MORE_POLISH}", "pl") for tag in ("en", "en-US", "de", "utf-8")),
        (f"<html lang=pl-PL><p>{MORE_POLISH}", "pl-PL"),
        (f"<html lang=csb><p>{MORE_POLISH}", "csb"),
        (f"<html lang=en-GB>{BODY}<p>{MORE_POLISH}", "en-GB"),
        (f"<html lang=zh-CN>{BODY}", "en"),
        (
            "<html lang=en><p>" + "渡轮每天早上七点从码头出发，在退潮之前返回。大多数乘客是去上班的。" * 3,
            "zh",
        ),
        ("<p>Prom", None),
        ("<p>" + "12 " * 99, None),
    ],
)
def test_language_is_detected_only_if_it_is_clear(html, language):
    assert whole(html).language == language


@pytest.mark.parametrize("run", [" ", "\xa0", "1", "a", "-", ", ", "by ", "<b> </b>"])
def test_long_runs_leave_the_byline_readable(run):
    html = f"{TITLE}{H1}<p class=author>By Ann Lee</p><p class=author>Bo{run * 200_000}x</p>{BODY}"
    assert whole(html).authors[0] == "Ann Lee"


def test_the_day_since_which_a_shop_has_sold_a_product_is_not_the_pages():
    facts = "<div>On our shelves from</div><div>20 November 2020</div>"
    assert whole(f"<html lang=en>{TITLE}{H1}{facts}{BODY}", page_type="product").date is None
