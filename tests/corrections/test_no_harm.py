"""A correction changes what its user meant, and nothing else."""

import json

import pytest

import pagepith
from pagepith import Extractor, Options, PagepithError
from pagepith.cli.main import main
from pagepith.evaluation.corpus import read_corpus
from tests.gazette import PLEA, TOPICS, address, frame, paragraphs, product, right_text, story, tides
from tests.pages import PROSE

SNAPSHOT = "https://web.archive.org/web/20240102030405/"


@pytest.fixture
def extractor(tmp_path):
    return Extractor(site_profiles=tmp_path / "profiles")


@pytest.mark.parametrize(
    ("corrected", "other", "follows"),
    [
        (None, None, False),
        ("file:///saved/0.html", "file:///saved/1.html", False),
        ("http://localhost:3000/0", "http://localhost:4000/1", False),
        ("http://localhost:3000/0", "http://localhost/1", False),
        ("http://localhost:3000/0", "http://LOCALHOST:3000/1", True),
        (SNAPSHOT + address(0), SNAPSHOT + address(1, "courier.example"), False),
        (SNAPSHOT + address(0), address(1), True),
        (address(0), SNAPSHOT + address(1), True),
    ],
)
def test_it_stays_on_its_site(extractor, corrected, other, follows):
    correction = extractor.correct(story(0), corrected, text=right_text(0))
    assert extractor.extract(story(0), corrected).content == right_text(0)
    expected = right_text(1) if follows else pagepith.extract(story(1), other).content
    assert extractor.extract(story(1), other).content == expected
    assert (correction.scope == "page") == (not correction.site) == bool(correction.note)


def test_a_saved_file_is_of_the_site_that_its_canonical_link_names(extractor):
    def saved(number):
        link = f"<link rel=canonical href={address(number)}><title>"
        return story(number).replace("<title>", link), f"file:///saved/{number}.html"

    correction = extractor.correct(*saved(0), text=right_text(0))
    assert [each.site for each in extractor.corrections()] == ["gazette.example"]
    assert extractor.extract(*saved(1)).content == right_text(1)
    extractor.undo_correction(correction.id)
    assert PLEA in extractor.extract(*saved(1)).content


def test_a_page_with_no_address_keeps_its_correction_when_something_is_excluded(extractor):
    extractor.correct(story(0), text=right_text(0))
    assert extractor.extract(story(0), options=Options(exclude="footer")).content == right_text(0)


@pytest.mark.parametrize(
    "asked", [{"text": tides(0)}, {"text": paragraphs(0)[0]}, {"drop": ".text", "keep": "h1"}]
)
def test_one_that_would_remove_most_of_a_page_applies_to_its_own_page_and_says_so(extractor, asked):
    correction = extractor.correct(story(0), address(0), **asked)
    assert correction.scope == extractor.corrections()[0].scope == "page"
    assert "this page only" in correction.note
    assert paragraphs(0)[2] not in extractor.extract(story(0), address(0)).content
    other = extractor.extract(story(1), address(1))
    assert (other.content, other.correction_ids) == (pagepith.extract(story(1), address(1)).content, [])


def test_a_page_that_would_lose_most_follows_only_the_other_corrections(extractor):
    extractor.correct(story(0), address(0), drop=".closing")
    harmless = extractor.correct(story(2).replace("class=closing", "class=end"), address(2), keep=".tides")
    letter = story(1).replace("<p>", "<p class=closing>", 3)
    result = extractor.extract(letter, address(1))
    assert (result.warnings, result.correction_ids) == (["correction_not_followed"], [harmless.id])
    assert all(text in result.content for text in (*paragraphs(1), tides(1)))


def test_a_page_keeps_the_text_that_only_its_json_ld_has(extractor):
    stated = json.dumps({"@type": "NewsArticle", "articleBody": PROSE * 6})
    teaser = frame(
        "Soon", f"<article class=story><h1>Soon</h1><div class=text><p>{paragraphs(5)[0]}</div></article>"
    )
    page = f"{teaser}<script type=application/ld+json>{stated}</script>", address(5)
    extractor.correct(story(0), address(0), drop=".closing")
    assert extractor.extract(*page).content == pagepith.extract(*page).content
    assert extractor.extract(*page).method == "structured_data"


@pytest.mark.parametrize("section", ["section id={}", "div class=section id={}"])
def test_it_carries_over_in_a_manual_whose_sections_have_ids_of_their_own(extractor, section):
    def chapter(number):
        """Its sections nest as deep as its number says."""
        body = "".join(
            f"<{section.format(f'{TOPICS[number]}-{TOPICS[depth]}')}><h2>Step {depth}</h2>"
            + "".join(f"<p>{text}" for text in paragraphs(8 * depth + number))
            for depth in range(number + 1)
        )
        note = f"<div class=changed><p>{PLEA} It was changed in version {number}.</div>"
        note = f"<ul><li>{note}</ul>" if number == 1 else note
        return frame(f"Chapter {number}", f"<main>{body}{note}</main>"), address(number)

    assert all(PLEA in extractor.extract(*chapter(number)).content for number in (1, 2))
    extractor.correct(*chapter(0), drop=".changed")
    for number in (1, 2):
        content = extractor.extract(*chapter(number)).content
        assert PLEA not in content and paragraphs(9 * number)[0] in content


def test_a_product_keeps_its_price_line_unless_the_price_was_dropped(tmp_path):
    extractor = Extractor(site_profiles=tmp_path, options=Options(page_type="product"))
    mug, jug = product("Mug", "24.95"), product("Jug", "31.50")
    extractor.correct(*mug, drop=".plea")
    assert "24.95 EUR" in extractor.extract(*mug).markdown and "31.50 EUR" in extractor.extract(*jug).markdown
    extractor.correct(*mug, drop=".price")
    extractor.correct(*mug, keep=".plea")
    assert "24.95" not in extractor.extract(*mug).markdown


def test_an_export_loses_what_was_withdrawn_and_nothing_else(extractor, tmp_path):
    elsewhere = Extractor(site_profiles=tmp_path / "elsewhere")
    elsewhere.correct(story(2), address(2), drop=".closing")
    withdrawn, _ = (extractor.correct(story(n), address(n), drop=".closing") for n in range(2))
    for each in (elsewhere, extractor):
        each.export_corrections(tmp_path / "corpus")
    extractor.undo_correction(withdrawn.id)
    assert extractor.export_corrections(tmp_path / "corpus") == 1
    assert sorted(page.url for page in read_corpus(tmp_path / "corpus")) == [address(1), address(2)]
    assert len(list((tmp_path / "corpus").glob("*/*"))) == 4


def test_pages_are_remembered_only_when_that_is_asked_for(tmp_path):
    pages = [(story(number), address(number)) for number in range(3)]
    for memory in (False, True):
        *_, last = pagepith.extract_many(pages, site_profiles=tmp_path, site_memory=memory, workers=1)
        assert (
            ("site_profile" in [stage.name for stage in last.record.stages])
            == memory
            == any(tmp_path.iterdir())
        )
    with pytest.raises(PagepithError, match="give site_profiles"):
        Extractor(site_memory=True)


def test_extract_reads_the_sidecar_and_correct_says_when_no_other_page_follows(tmp_path, capsys):
    for number in range(2):
        (tmp_path / f"{number}.html").write_text(story(number))
        (tmp_path / f"{number}.json").write_text(json.dumps({"url": address(number)}))

    def run(command, name, *more):
        assert main([command, str(tmp_path / name), *more, "--site-profiles", str(tmp_path / "p")]) == 0
        return capsys.readouterr()

    assert run("correct", "0.html", "--text", right_text(0)).err == ""
    assert run("extract", "1.html").out.strip() == right_text(1)
    assert PLEA in run("extract", "1.html", "--url", "https://courier.example/").out
    assert "this page only" in run("correct", "0.html", "--text", tides(0)).err
    (tmp_path / "1.json").write_text("{")
    assert "unreadable_sidecar" in run("extract", "1.html").err
