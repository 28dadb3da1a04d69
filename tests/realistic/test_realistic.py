"""Whole pages in the markup of real sites, against their whole output. `make expected` rewrites that."""

import json

import pytest

from pagepith.options import PAGE_TYPES
from pagepith.result import parts_of
from tests.pages import SMALL_PAGE_BLOCKS
from tests.realistic.expectations import EXPECTED, PAGES, SCORES, extract, markdown_and_record

# One step of the rounding, and no more.
SCORE_TOLERANCE = 0.011


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_gives_its_expected_markdown_and_record(page):
    markdown, record = markdown_and_record(page)
    assert markdown == (EXPECTED / f"{page.name}.md").read_text(encoding="utf-8")
    expected = json.loads((EXPECTED / f"{page.name}.json").read_bytes())
    assert record == expected | {name: pytest.approx(expected[name], abs=SCORE_TOLERANCE) for name in SCORES}


def test_no_expectation_is_left_without_its_page():
    assert {path.stem for path in EXPECTED.iterdir()} == {page.name for page in PAGES}


def test_every_type_has_small_and_large_pages_and_half_of_all_are_large():
    kinds = [(page.page_type, len(parts_of(extract(page))[0].blocks) > SMALL_PAGE_BLOCKS) for page in PAGES]
    assert set(kinds) == {(page_type, is_large) for page_type in PAGE_TYPES for is_large in (False, True)}
    assert 2 * sum(is_large for _, is_large in kinds) >= len(PAGES) >= 30
