import json
from functools import partial
from itertools import pairwise

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options as Cmark

import pagepith
from pagepith import PagepithError
from pagepith.cli.main import main
from pagepith.record import ResultRecord
from pagepith.result import with_status
from tests.pages import GFM, PROSE, URL, whole, words

SENTENCES = " ".join(f"Boat number {n} left the pier." for n in range(60))


def entry(name, body):
    return f"<dl><dt class=sig id={name}><span class=sig-name>{name}</span>(x)</dt><dd>{body}</dd></dl>"


@pytest.fixture(params=["live", "stored"])
def chunks_of(request):
    def chunks(html, *arguments, headline=False, **settings):
        result = whole(html, headline=headline)
        stored = ResultRecord.model_validate_json(result.to_record().model_dump_json())
        return (result if request.param == "live" else stored).chunks(*arguments, **settings)

    return chunks


def test_each_has_the_nearest_anchor_a_title_and_a_position(chunks_of):
    page = """<title>Boats</title><h1>Boats</h1><p>a<h2 id=own>A</h2><p>b<h3>B</h3><p>c
    <section id=around><h2>C</h2><p>d</section><a name="old way"></a><h2>D</h2><p>e"""
    chunks = chunks_of(page)
    assert [chunk.url.removeprefix(URL) for chunk in chunks] == ["", "#own", "#own", "#around", "#old%20way"]
    assert [(chunk.title, chunk.position) for chunk in chunks] == [("Boats", n) for n in range(5)]


@pytest.mark.parametrize(
    "page",
    [
        "<title>Boats</title><div id=fb-root></div><p>a<h2>A</h2><p>b",
        "<title>Boats</title><p>a<h2><svg><clipPath id=clip0></clipPath></svg>A</h2><p>b",
    ],
)
def test_an_id_that_is_not_the_headings_place_is_no_anchor(chunks_of, page):
    assert [chunk.url for chunk in chunks_of(page, headline=True)] == [URL, URL]


def test_an_id_outlasts_changes_elsewhere_and_is_never_shared(chunks_of):
    before = chunks_of("<h1>T</h1><p>t<h2>A</h2><p>a<h2>A</h2><p>a")
    after = chunks_of("<h1>T</h1><p>t<h2>New</h2><p>new<h2>A</h2><p>a<h2>A</h2><p>a")
    assert len({chunk.id for chunk in before}) == 3 and {chunk.id for chunk in before} < {c.id for c in after}


def test_pages_with_no_address_share_no_id():
    first, second = (whole(f"<h2>A</h2><p>a<h2>B</h2><p>{text}", url=None).chunks() for text in "bc")
    assert first[0].text == second[0].text and first[0].id != second[0].id


def test_an_api_entry_is_a_section(chunks_of):
    page = f"<h1>API</h1><p>a{entry('Boat', '<p>b' + entry('row', '<p>c'))}{entry('sink', '<p>d')}<p>e"
    assert [
        (chunk.headings[1:], chunk.url.removeprefix(URL), chunk.text[-1]) for chunk in chunks_of(page)
    ] == [
        ((), "", "a"),
        (("Boat(x)",), "#Boat", "b"),
        (("Boat(x)", "row(x)"), "#row", "c"),
        (("sink(x)",), "#sink", "d"),
        ((), "", "e"),
    ]


@pytest.mark.parametrize("size", [60, 150, 160, 400])
def test_no_chunk_is_only_a_heading_and_none_is_lost(chunks_of, size):
    page = f"<h2>Empty</h2><h2>Full</h2><p>{PROSE}<h2>Next</h2><p>{PROSE}<h2>Last</h2>"
    texts = [chunk.text for chunk in chunks_of(page, size)]
    assert all(len(text) <= size for text in texts)
    assert not [text for text in texts if all(line[:1] in "#" for line in text.split("\n"))]
    assert {"Empty", "Full", "Next", "Last"} <= set(words(" ".join(texts)))


def test_overlap_repeats_the_end_of_the_chunk_before_within_a_section(chunks_of):
    *chunks, other = chunks_of(f"<p>{SENTENCES}<h2>Other</h2><p>a", 300, overlap=80)
    for earlier, later in pairwise(chunks):
        repeated = later.text.partition("\n\n")[0]
        assert earlier.text.endswith(repeated) and 20 < len(repeated) <= 80 and len(later.text) <= 300
    assert other.text == "## Other\n\na"


def test_addresses_can_be_left_out(chunks_of):
    page = "<p>See <a href=/a>the <b>pier</b></a>.<p><img src=/b.png alt=b><pre>[a](b)</pre>"
    assert [chunk.text for chunk in chunks_of(page, links=False)] == ["See the **pier**.\n\n```\n[a](b)\n```"]


def test_text_stays_text_wherever_it_is_cut(chunks_of):
    page = f"<p><code>{'&lt;script&gt; a ' * 30}</code> {'# b &lt;i&gt; ' * 30}"
    rendered = "".join(GFM.render(chunk.text) for chunk in chunks_of(page, 50, overlap=20))
    assert "&lt;script&gt;" in rendered and not any(tag in rendered for tag in ("<script", "<i>", "<h1"))


def test_formulas_and_notes_survive_a_stored_record():
    page = rf"<p>{SENTENCES} <script type=math/tex>\{{a_1\}}</script> end"
    assert r"$\{a_1\}$ end" in whole(page).to_record().chunks(200)[-1].text


def test_a_record_of_the_first_release_is_cut_at_its_headings(tmp_path, capsys):
    record = whole("<title>T</title><h1>T</h1><p>a<h2>B</h2><p>b", front_matter=True).to_record()
    (tmp_path / "a.json").write_text(
        record.model_dump_json(exclude={"sections", "posts", "items", "product"})
    )
    assert main(["chunk", str(tmp_path / "a.json")]) == 0
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(line["text"], line["headings"]) for line in lines] == [
        ("# T\n\na", ["T"]),
        ("## B\n\nb", ["T", "B"]),
    ]


def test_a_file_that_is_no_record_is_named(tmp_path, capsys):
    (tmp_path / "a.jsonl").write_text("\n[1]\n")
    assert main(["chunk", str(tmp_path / "a.jsonl")]) == 1
    assert "a.jsonl, line 2" in capsys.readouterr().err


def test_an_overlap_must_leave_room():
    with pytest.raises(PagepithError, match="overlap"):
        whole("<p>a").chunks(100, overlap=51)


@pytest.mark.parametrize("size", [70, 130, 200, 330])
def test_a_term_stays_with_its_definition(chunks_of, size):
    page = (
        "<dl>" + "".join(f"<dt>Term{n}<dd>Meaning{n} {'of a word ' * (n % 7)}" for n in range(30)) + "</dl>"
    )
    texts = [chunk.text for chunk in chunks_of(page, size)]
    assert [n for n in range(30) if not any(f"**Term{n}**\n\nMeaning{n}" in text for text in texts)] == []


@pytest.mark.parametrize(
    "body",
    [
        "<h1>Boats</h1><p>a<h1>Oars</h1><p>b<h2>Ash</h2><p>c",
        "<p>a<h1>Oars</h1><p>b<h2>Ash</h2><p>c",
        "<h3>Boats</h3><p>a<h2>Oars</h2><p>b<h3>Ash</h3><p>c",
    ],
)
@pytest.mark.parametrize("headline", [False, True])
def test_headings_begin_with_the_headline(chunks_of, body, headline):
    page = f"<title>Boats</title><meta property=og:title content=Boats>{body}"
    headings = [chunk.headings for chunk in chunks_of(page, headline=headline)]
    assert headings == [("Boats",), ("Boats", "Oars"), ("Boats", "Oars", "Ash")]


def test_a_chunk_has_its_pages_quality_warnings_date_and_language():
    head = "<html lang=de><meta property=article:published_time content=2024-03-01T09:00Z><h1>Boats</h1>"
    result = with_status(pagepith.extract(f"{head}<p>1 March 2024<p>{PROSE}"), 404)
    for chunk in (*result.chunks(80), *result.to_record().chunks(80)):
        line = json.loads(chunk.as_line())
        facts = [line[name] for name in ("quality_score", "warnings", "date", "language")]
        assert facts == [0.1, ["error_page"], "2024-03-01", "de"]


NOTES = {
    "code": "<pre>``````$$[a](javascript:x)\n&lt;script&gt;</pre><p>after",
    "an address": "javascript:x",
    "a table": "<table><tr><th>[a](javascript:x)<th>b<tr><td><code>&lt;script&gt;</code><td>d</table>",
    "prose and code": f"<p>{PROSE}<pre>[a](javascript:x)</pre><p>{PROSE}",
}


@pytest.mark.parametrize("note", NOTES)
@pytest.mark.parametrize("size", [60, 120, 240, 2000])
def test_a_note_is_inert_and_shown_whether_or_not_the_reader_knows_footnotes(chunks_of, note, size):
    page = f"<p>Tides<sup><a href=#fn1>1</a></sup><ol class=footnotes><li id=fn1>{NOTES[note]}</ol>"
    assert "[^1]:" in whole(page).markdown
    for option in (0, Cmark.CMARK_OPT_FOOTNOTES):
        render = partial(cmarkgfm.github_flavored_markdown_to_html, options=option | Cmark.CMARK_OPT_UNSAFE)
        html = "".join(render(chunk.text) for chunk in chunks_of(page, size))
        assert "javascript:x" in html and "<a " not in html and "script>" not in html
