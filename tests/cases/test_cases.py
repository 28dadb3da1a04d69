"""Each page shows one kind of fault that users report of extractors."""

import json
from pathlib import Path

import pytest

import pagepith

PAGES = sorted(Path(__file__).with_name("pages").glob("*.html"))
CHECKS = {"text_has", "text_lacks", "text_once", "markdown_has", "markdown_lacks", "fields"}


def test_every_case_is_present():
    assert len(PAGES) >= 20


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_case(page):
    expected = json.loads(page.with_suffix(".json").read_bytes())
    assert expected.keys() - {"url", "why"} <= CHECKS and expected.keys() & CHECKS
    result = pagepith.extract(page.read_bytes(), expected["url"])
    text = " ".join(result.content.split())
    assert [part for part in expected.get("text_has", []) if part not in text] == []
    assert [part for part in expected.get("text_lacks", []) if part in text] == []
    assert [part for part in expected.get("text_once", []) if text.count(part) != 1] == []
    assert [part for part in expected.get("markdown_has", []) if part not in result.markdown] == []
    assert [part for part in expected.get("markdown_lacks", []) if part in result.markdown] == []
    fields = expected.get("fields", {})
    assert {name: getattr(result, name) for name in fields} == fields
