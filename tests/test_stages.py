"""A result says which stages ran, and its quality speaks of what was really served."""

from pathlib import Path

import pagepith
from pagepith import Options
from pagepith.record import ResultRecord
from pagepith.result import parts_of
from tests.pages import article

FIRST_BUNDLE = Path(__file__).parent / "stored" / "bundle-1"
CASES = Path(__file__).parent / "cases" / "pages"
PAGE = article()


def stages(html=PAGE, model=None, **options):
    result = pagepith.extract(html, model=model, options=Options(**options))
    return {stage.name: stage.changed for stage in result.stages}


def test_each_stage_is_named_in_order_with_whether_it_changed_the_selection():
    assert list(stages(model="baseline")) == ["baseline", "rules"]
    assert stages(recall=0.6, include="nav") == {"scorer": True, "rules": False, "include": True}
    assert stages(recall=0.6, include="article p")["include"] is False
    assert "fallback" in stages(fallback=True, quality_threshold=1)
    assert "fallback" not in stages(fallback=True, quality_threshold=0)


def test_the_policy_is_named_only_where_it_ran():
    pages = [path.read_bytes() for path in sorted(CASES.glob("*.html"))]
    results = [pagepith.extract(page, model=FIRST_BUNDLE) for page in pages]
    ran = [any(stage.name == "policy" for stage in result.stages) for result in results]
    assert ran == [bool(parts_of(result)[1].steps) for result in results] and set(ran) == {True, False}


def test_a_record_keeps_its_stages():
    result = pagepith.extract(PAGE)
    assert (
        ResultRecord.model_validate_json(result.to_record().model_dump_json()).stages == result.stages != []
    )


def test_what_the_caller_asks_for_is_not_taken_for_a_fault():
    terms = "".join(f"<p>Clause {n}. All rights reserved, as the terms of this site say." for n in range(40))
    page = article(extra=f"<footer>{terms}</footer>")
    asked = pagepith.extract(page, options=Options(include="footer"))
    assert "Clause 39" in asked.content and "Clause 39" not in pagepith.extract(page).content
    assert 0.6 < asked.quality_score != pagepith.extract(page).quality_score
