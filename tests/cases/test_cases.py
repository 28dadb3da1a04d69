"""Each page shows one kind of fault that users report of extractors."""

import json
import re
from pathlib import Path

import pytest

import pagepith

PAGES = sorted(Path(__file__).with_name("pages").glob("*.html"))
CHECKS = {"text_has", "text_lacks", "text_once", "markdown_has", "markdown_lacks", "fields"}
NOT_YET_LEARNED = {("closing-footer-section", "bare")}
SUBJECTS = ["Boats", "Weather", "Markets", "Schools", "Gardens", "Post", "Travel", "Health", "Music", "Books"]
MENU = "<nav><ul>{}</ul></nav>".format(
    "".join(
        f"<li><a href='/{name.lower()}/{n}'>{name} {n}</a></li>" for name in SUBJECTS for n in range(1, 10)
    )
)


def in_menu(page):
    """A rule for tiny pages keeps nearly everything, and few real pages are tiny."""
    page, found = re.subn(rb"<body[^>]*>", lambda body: body[0] + MENU.encode(), page, count=1)
    assert found
    return page


def test_every_case_is_present():
    assert len(PAGES) >= 40


@pytest.mark.parametrize("setting", ["bare", "menu"])
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_case(page, setting, request):
    if (page.stem, setting) in NOT_YET_LEARNED:
        request.applymarker(pytest.mark.xfail(strict=True, reason="the shipped scorer drops this section"))
    expected = json.loads(page.with_suffix(".json").read_bytes())
    assert expected.keys() - {"url", "why"} <= CHECKS and expected.keys() & CHECKS
    html = in_menu(page.read_bytes()) if setting == "menu" else page.read_bytes()
    result = pagepith.extract(html, expected["url"])
    text = " ".join(result.content.split())
    assert [part for part in expected.get("text_has", []) if part not in text] == []
    assert [part for part in expected.get("text_lacks", []) if part in text] == []
    assert [part for part in expected.get("text_once", []) if text.count(part) != 1] == []
    assert [part for part in expected.get("markdown_has", []) if part not in result.markdown] == []
    assert [part for part in expected.get("markdown_lacks", []) if part in result.markdown] == []
    fields = expected.get("fields", {})
    assert {name: getattr(result, name) for name in fields} == fields
