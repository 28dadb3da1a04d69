"""Each page shows one kind of fault that users report of extractors."""

import json
import re
from decimal import Decimal
from pathlib import Path
from types import SimpleNamespace

import pytest

import pagepith
from pagepith.result import parts_of
from tests.pages import SMALL_PAGE_BLOCKS

PAGES = sorted(Path(__file__).with_name("pages").glob("*.html"))
CHECKS = {"text_has", "text_lacks", "text_once", "markdown_has", "markdown_lacks", "fields"}

SUBJECTS = ["Boats", "Weather", "Markets", "Schools", "Gardens", "Post", "Travel", "Health", "Music", "Books"]
MENU = "<nav><ul>{}</ul></nav>".format(
    "".join(
        f"<li><a href='/{name.lower()}/{n}'>{name} {n}</a></li>" for name in SUBJECTS for n in range(1, 21)
    )
)


def in_menu(page):
    """With a menu of 200 links, a page is as large as most real pages."""
    page, found = re.subn(rb"<body[^>]*>", lambda body: body[0] + MENU.encode(), page, count=1)
    assert found
    return page


def field(result, path):
    """The value at a path such as `product.price` or `posts.0.author`, as a string. None if there is none."""
    value = result
    for step in path.split("."):
        if value is None or (step.isdecimal() and int(step) >= len(value)):
            return None
        value = value[int(step)] if step.isdecimal() else getattr(value, step)
    return None if value is None else str(value)


def test_a_field_s_path_goes_through_objects_and_lists():
    result = SimpleNamespace(product=None, items=[SimpleNamespace(price=Decimal("72.00"))])
    paths = ("items.0.price", "items.1.price", "product.price")
    assert [field(result, path) for path in paths] == ["72.00", None, None]


def test_every_case_is_present():
    assert len(PAGES) >= 40


@pytest.mark.parametrize("setting", ["bare", "menu"])
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_case(page, setting):
    expected = json.loads(page.with_suffix(".json").read_bytes())
    assert expected.keys() - {"url", "why"} <= CHECKS and expected.keys() & CHECKS
    html = in_menu(page.read_bytes()) if setting == "menu" else page.read_bytes()
    result = pagepith.extract(html, expected["url"])
    assert setting == "bare" or len(parts_of(result)[0].blocks) > SMALL_PAGE_BLOCKS
    text = " ".join(result.content.split())
    assert [part for part in expected.get("text_has", []) if part not in text] == []
    assert [part for part in expected.get("text_lacks", []) if part in text] == []
    assert [part for part in expected.get("text_once", []) if text.count(part) != 1] == []
    assert [part for part in expected.get("markdown_has", []) if part not in result.markdown] == []
    assert [part for part in expected.get("markdown_lacks", []) if part in result.markdown] == []
    fields = expected.get("fields", {})
    assert {path: field(result, path) for path in fields} == fields
