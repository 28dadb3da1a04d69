"""One correction, as the library and the command line take it."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pagepith import Extractor, Options, PagepithError
from pagepith.cli.main import main
from pagepith.evaluation.corpus import read_corpus
from tests.gazette import PLEA, address, notice_board, paragraphs, plea, right_text, story, tides

WAYS = {"text": {"text": right_text(0)}, "selectors": {"keep": ".tides", "drop": [".closing", "h1"]}}


@pytest.fixture(params=[None, "baseline"], ids=["models", "baseline"])
def extractor(request, tmp_path):
    return Extractor(request.param, site_profiles=tmp_path)


def extracted(extractor, number, **more):
    return extractor.extract(story(number, **more), address(number))


@pytest.mark.parametrize("way", WAYS)
def test_the_page_is_right_and_its_template_follows(extractor, way):
    before = extracted(extractor, 1)
    assert PLEA in before.content and tides(1) not in before.content
    correction = extractor.correct(story(0), address(0), **WAYS[way])
    results = [extracted(extractor, number) for number in range(6)]
    assert [result.content for result in results] == [right_text(number) for number in range(6)]
    assert {(result.method, *result.to_record().correction_ids) for result in results} == {
        ("site_profile", correction.id)
    }
    assert ("correction", True) in [(stage.name, stage.changed) for stage in results[1].stages]
    assert results[0].quality_score == 1 > results[1].quality_score > 0.5


def test_the_page_stays_right_when_its_adverts_change(extractor):
    extractor.correct(story(0), address(0), text=paragraphs(0)[1])
    assert extractor.extract(story(0).replace("boots", "hats"), address(0)).content == paragraphs(0)[1]


def test_other_templates_other_sites_and_a_redesign_are_left_alone(extractor):
    extractor.correct(story(0), address(0), **WAYS["text"])
    plain = Extractor(extractor.model_version if extractor.model_version == "baseline" else None)
    for page, url in [
        (notice_board(), address("notices")),
        (story(1), address(1, "courier.example")),
        (story(1, theme="-new").replace("=text", "=copy"), address(1)),
    ]:
        result = extractor.extract(page, url)
        assert (result.correction_ids, result.content) == ([], plain.extract(page, url).content)


def test_a_later_correction_wins_and_undoing_it_brings_back_the_earlier(extractor):
    first = extractor.correct(story(0), address(0), **WAYS["text"])
    second = extractor.correct(story(1), address(1), keep=".closing")
    assert plea(2) in extracted(extractor, 2).content and tides(2) in extracted(extractor, 2).content
    assert extracted(extractor, 0).content == right_text(0)
    assert [each.id for each in extractor.corrections("www.gazette.example")] == [first.id, second.id]
    extractor.undo_correction(second.id)
    assert extracted(extractor, 2).content == right_text(2)
    extractor.undo_correction(first.id)
    assert (extractor.corrections(), extracted(extractor, 2).correction_ids) == ([], [])


def test_a_page_has_one_correction_and_undo_steps_back_through_its_history(extractor, tmp_path):
    first = extractor.correct(story(0), address(0), **WAYS["text"])
    assert extractor.correct(story(0), address(0), drop=".tides").id == first.id
    assert extracted(extractor, 0).content == "\n\n".join(paragraphs(0))
    extractor.undo_correction(first.id)
    assert extracted(extractor, 0).content == right_text(0)
    assert extractor.export_corrections(tmp_path / "corpus") == 1
    (page,) = read_corpus(tmp_path / "corpus")
    assert (page.url, page.text.split()) == (address(0), right_text(0).split())


def test_dropping_a_link_does_not_take_its_paragraph(extractor):
    page = story(0).replace("The council", "<a class=ref href=/c>The council</a>", 1)
    extractor.correct(page, address(0), keep=".text", drop=".ref")
    assert paragraphs(0)[0] in extractor.extract(page, address(0)).content


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({}, "right text, or CSS selectors"),
        ({"text": "Nothing of the kind was ever printed"}, "of the text's words are on the page"),
        ({"text": "…"}, "has no words"),
        ({"keep": ".absent"}, "'.absent' matches no text"),
        ({"drop": "p >"}, "not a CSS selector"),
        ({"drop": "body"}, "keeps none of the page"),
    ],
)
def test_a_bad_correction_is_refused_and_leaves_nothing(extractor, asked, message):
    with pytest.raises(PagepithError, match=message):
        extractor.correct(story(0), address(0), **asked)
    assert extractor.corrections() == []


def test_corrections_need_a_folder_and_undo_a_known_id(tmp_path):
    with pytest.raises(PagepithError, match="give site_profiles"):
        Extractor().correct(story(0), address(0), drop="h1")
    with pytest.raises(PagepithError, match="no correction with the id"):
        Extractor(site_profiles=tmp_path).undo_correction("../../x")


@pytest.mark.parametrize("stored", ["{", '{"format_version": 3}'])
def test_unreadable_corrections_are_reported_and_never_written_over(tmp_path, stored):
    extractor = Extractor(site_profiles=tmp_path)
    extractor.correct(story(0), address(0), drop=".closing")
    (lessons,) = (tmp_path / "corrections" / "lessons").glob("*.json")
    lessons.write_text(stored)
    assert extracted(extractor, 1).warnings == ["corrections_unreadable"]
    with pytest.raises(PagepithError, match=r"corrections of gazette\.example"):
        extractor.correct(story(1), address(1), drop=".closing")
    assert lessons.read_text() == stored


def test_no_correction_is_lost_among_threads_and_options_still_apply(tmp_path):
    extractor = Extractor(site_profiles=tmp_path)
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda n: extractor.correct(story(n), address(n), text=right_text(n)), range(8)))
    assert len(extractor.corrections("gazette.example")) == 8
    result = extractor.extract(story(0), address(0), options=Options(include=".closing", exclude=".tides"))
    assert result.content == "\n\n".join([*paragraphs(0), plea(0)])


def test_the_commands_correct_list_export_and_undo_and_a_batch_catches_up(tmp_path, capsys):
    pages, store = tmp_path / "pages", ("--site-profiles", str(tmp_path / "profiles"))
    pages.mkdir()
    for number, host in enumerate(("gazette.example", "gazette.example", "courier.example")):
        (pages / f"{number}.html").write_text(story(number))
        (pages / f"{number}.json").write_text(json.dumps({"url": address(number, host)}))
    (tmp_path / "right.txt").write_bytes(right_text(0).replace("\n", "\r\n").encode("utf-8-sig"))
    batch = [
        "extract-batch",
        "--archive-dir",
        str(pages),
        "--output-dir",
        str(tmp_path / "out"),
        "-f",
        "text",
    ]

    def run(*arguments):
        assert main([*arguments, *store]) == 0
        return capsys.readouterr()

    run(*batch, "--workers", "1")
    name = run("correct", str(pages / "0.html"), "--text-file", str(tmp_path / "right.txt")).out.strip()
    assert "2 extracted, 1 done before" in run(*batch, "--workers", "1").err
    assert (tmp_path / "out" / "1.html.txt").read_text().strip() == right_text(1)
    assert run("corrections", "list").out.split()[::3] == [name, address(0)]
    assert "1 pages" in run("corrections", "export", str(tmp_path / "corpus")).err
    run("corrections", "undo", name)
    assert run("corrections", "list").out == ""
