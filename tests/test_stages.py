"""A result says which stages ran, and its quality speaks of what was really served."""

from pathlib import Path

import numpy as np
import pytest

import pagepith
from pagepith import Extractor, Options
from pagepith.extractor import with_language_model
from pagepith.page.read import read_page
from pagepith.pipeline import revise
from pagepith.pipeline.context import Context
from pagepith.pipeline.stages import SCORING, STAGES, run, without
from pagepith.record import ResultRecord
from pagepith.result import parts_of
from pagepith.select.selection import STAGE_NAMES, Step
from tests.pages import PROSE, article
from tests.threads import posted

FIRST_BUNDLE = Path(__file__).parent / "stored" / "bundle-1"
CASES = Path(__file__).parent / "cases" / "pages"
PAGE = article()


def stages(html=PAGE, model=None, **options):
    result = pagepith.extract(html, model=model, options=Options(**options))
    return {stage.name: stage.changed for stage in result.stages}


def test_each_stage_is_named_in_order_with_whether_it_changed_the_selection():
    assert list(stages(model="baseline")) == ["baseline", "rules"]
    ran = stages(recall=0.6, include="nav")
    assert list(ran.items()) == [("scorer", True), ("rules", False), ("policy", False), ("include", True)]
    assert stages(recall=0.6, include="article p")["include"] is False
    assert "fallback" in stages(fallback=True, quality_threshold=1)
    assert "fallback" not in stages(fallback=True, quality_threshold=0)


@pytest.mark.parametrize("recall", [0, 0.5, 1])
def test_the_shipped_policy_runs_at_any_recall(recall):
    result = pagepith.extract(PAGE, options=Options(recall=recall))
    assert result.method == "rl" and parts_of(result)[1].steps


def test_the_policy_is_named_only_where_it_ran():
    pages = [path.read_bytes() for path in sorted(CASES.glob("*.html"))]
    results = [pagepith.extract(page, model=FIRST_BUNDLE) for page in pages]
    ran = [any(stage.name == "policy" for stage in result.stages) for result in results]
    assert ran == [bool(parts_of(result)[1].steps) for result in results] and set(ran) == {True, False}
    assert [result.method == "rl" for result in results] == ran


def test_a_record_keeps_its_stages():
    result = pagepith.extract(PAGE)
    assert (
        ResultRecord.model_validate_json(result.to_record().model_dump_json()).stages == result.stages != []
    )


def test_what_the_caller_asks_for_is_not_taken_for_a_fault():
    terms = "".join(f"<p>Clause {n}. All rights reserved, as the terms of this site say." for n in range(40))
    page = article() + f"<footer class=site-footer>{terms}</footer>"
    asked = pagepith.extract(page, options=Options(include="footer"))
    assert "Clause 39" in asked.content and "Clause 39" not in pagepith.extract(page).content
    assert 0.6 < asked.quality_score != pagepith.extract(page).quality_score


THREAD = "<title>Rowing across | Boats</title><h1>Rowing across</h1>" + posted("divs")
URL = "https://boats.example/forum/12"


def test_every_stage_that_can_change_the_blocks_is_in_the_list_in_the_documented_order():
    assert [name for name in STAGES if name in STAGE_NAMES] == list(STAGE_NAMES)


@pytest.mark.parametrize("model", [None, "baseline", FIRST_BUNDLE])
@pytest.mark.parametrize("seed", range(6))
def test_no_stage_moves_a_pinned_block(model, seed):
    rng, pages = np.random.default_rng(seed), [THREAD, *sorted(CASES.glob("comments*.html"))]
    html = pages[seed % len(pages)]
    page = read_page(html if isinstance(html, str) else html.read_bytes(), URL)
    options = Options(fallback=True, comments=True, quality_threshold=1)
    context = Context(
        page, options, Extractor(model)._bundle, language_model=lambda _, texts: rng.random(len(texts)) < 0.5
    )
    verdicts = rng.choice(["keep", "drop", "open"], len(page.blocks))
    first = run(SCORING, context, context.empty_selection())
    pinned = first.pinning(keep=verdicts == "keep", drop=verdicts == "drop")
    last = run(without(STAGES, *SCORING), context, pinned)
    assert last.keep[verdicts == "keep"].all() and not last.keep[verdicts == "drop"].any()


def test_a_corrected_thread_keeps_a_byline_and_loses_a_post_in_every_format(tmp_path):
    extractor = Extractor(site_profiles=tmp_path, options=Options(page_type="forum"))
    extractor.correct(THREAD, URL, keep="#p100 .y", drop="#p200")
    result = extractor.extract(THREAD, URL)
    assert [post.author for post in result.posts] == ["ann_lee", "cyd7", "ann_lee"]
    for text in (result.content, result.markdown):
        assert "Joined: 3 Jan 2019" in text and "slack water" not in text


def test_comments_can_be_asked_for_on_a_corrected_page_unless_the_correction_dropped_them(tmp_path):
    html = article(extra=f"</p><p>{PROSE * 3}") + f"<div id=comments>{posted('divs')}</div>"
    plain, asking = (Options(page_type="article", comments=comments) for comments in (False, True))
    extractor = Extractor(site_profiles=tmp_path, options=plain)
    extractor.correct(html, URL, keep="nav")
    assert "slack water" in extractor.extract(html, URL, options=asking).content
    Extractor(site_profiles=tmp_path, options=asking).correct(html, URL, drop="#p200")
    content = extractor.extract(html, URL, options=asking).content
    assert "slack water" not in content and "calm morning" in content


def test_the_policy_edits_an_advised_page_only_where_the_correction_is_silent(tmp_path, monkeypatch):
    extractor = Extractor(site_profiles=tmp_path)
    extractor.correct(article("Another day", "<aside>Sponsored</aside>"), URL + "3", drop="h1")
    steps = (Step("add", 0, 1),)
    monkeypatch.setattr(revise, "refine", lambda scored, bundle, site: (np.ones_like(scored.keep), steps))
    result = extractor.extract(article(extra=PROSE * 4) + "<footer><a href=/terms>Terms</a></footer>", URL)
    assert result.correction_ids and result.content.endswith("Terms") and "Front page" not in result.content


def test_quality_is_predicted_again_for_what_a_language_model_chose():
    def extracted(choose):
        extractor = with_language_model(Extractor(options=Options(quality_threshold=1)), choose)
        return extractor.extract(PAGE)

    only_the_menu = extracted(lambda title, texts: np.arange(len(texts)) == 0)
    assert (only_the_menu.content, only_the_menu.method) == ("Front page", "fallback")
    assert only_the_menu.quality_score < extracted(lambda title, texts: None).quality_score - 0.1
