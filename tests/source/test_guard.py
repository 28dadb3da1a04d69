import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from pagepith.errors import TooComplexError
from pagepith.source import guard
from pagepith.source._core import first_broken_limit
from pagepith.source.tags import names
from tests.pages import texts

OVER = guard.LIMITS.depth + 10
ATTRIBUTES = " ".join(f"a{n}" for n in range(guard.LIMITS.attributes + 1))
UNCLOSED = "".join(f"<b id={n}>" for n in range(2000))
PAST_A_LIMIT = {
    "divs": ("<div>" * OVER, "deep"),
    "spans in capitals": ("<SPAN>" * OVER, "deep"),
    "self-closed divs": ("<div/>" * OVER, "deep"),
    "end tags that close nothing": ("<div></span><!--</div>--><i title='</div>'></i>" * OVER, "deep"),
    "divs that only seem closed": ('<div title="></div>">' * OVER, "deep"),
    "divs among closed elements": ("<div><b>x</b>" * OVER, "deep"),
    "items in definitions": ("<li><dd>" * OVER, "deep"),
    "tables": ("<table><tr><td>" * OVER, "deep"),
    "inside an svg style": ("<svg><style>" + "<g>" * OVER, "deep"),
    "attributes": (f"<p {ATTRIBUTES}>", "attributes"),
    "attributes holding brackets": ("<p " + ATTRIBUTES.replace(" ", "='>' ") + ">", "attributes"),
    "attributes on a script": (f"<script {ATTRIBUTES}></script>", "attributes"),
    "attributes of many bodies": ("<body " + ATTRIBUTES.replace(" ", "><body ") + ">", "attributes"),
    "reopened formatting": (f"<p>{UNCLOSED}" + "<p>x" * 2000, "unclosed"),
    "many tags far down": ("<div>" * 9000 + "<hr>" * 20_000, "deeply nested"),
    "tags": ("<br>" * (guard.LIMITS.tags + 1), "tags"),
    "attributes in all": (("<hr " + " ".join("abcdefghijklmnopqrstuvwxyz") + ">") * 100_000, "tree"),
    "copies of a long attribute": (f"<p><b title='{'x' * 100_000}'>" + "<p>x" * 5000, "tree"),
    "different names": ("".join(f"<x{n}></x{n}>" for n in range(200_000)), "different names"),
    "different fonts before rows": (
        "<table>" + "".join(f"<font id={n}><tr>" for n in range(2000)),
        "unclosed",
    ),
}
CARELESS = {
    "paragraphs": "<p>x",
    "items": "<li><span>x",
    "fonts in cells": "<tr><td><font size=2>x",
    "fonts around paragraphs": "<font face=a><p>x</font>",
    "links": "<p><a href=/a>x",
    "drawings": "<svg><path/><path/></svg><p>x</p>",
    "headings closed by another level": "<h2><b></h3><p>x",
    "tables": "<table><tr><td>x</td></tr>",
    "rows in cells behind stray fonts": "<font size=2><tr><td>x</td></tr>",
    "forms": "<form><p>x",
    "bold around blocks": "<b><span><div>x</b></div>",
    "markup in scripts": "<script>'<div><div>'</script><p>x</p>",
}


@pytest.mark.parametrize("kind", PAST_A_LIMIT)
def test_a_page_past_a_limit_is_refused_by_name(kind):
    page, cause = PAST_A_LIMIT[kind]
    with pytest.raises(TooComplexError, match=cause):
        texts(page)


@pytest.mark.parametrize("kind", CARELESS)
def test_end_tags_left_out_are_not_nesting(kind):
    start = "<table>" if "cells" in kind else ""
    assert texts(start + CARELESS[kind] * OVER) == ["x"] * OVER


def test_a_long_list_of_options_is_read():
    assert texts("<select>" + "<option>y" * 30_000 + "</select><p>x") == ["x"]


def test_deep_nesting_under_the_limit_loses_nothing():
    assert texts("".join(f"<div><b>{n}" for n in range(1500))) == [str(n) for n in range(1500)]


def test_absurd_spans_in_a_small_table_are_clamped():
    assert texts("<table><tr><td colspan=99999999999 rowspan=99999999999>x") == ["x"]


def test_a_page_of_too_many_blocks_is_refused_by_name(monkeypatch):
    monkeypatch.setattr("pagepith.page.read.MAX_BLOCKS", 5)
    assert len(texts("<p>a" * 5)) == 5
    with pytest.raises(TooComplexError, match="more than 5 blocks"):
        texts("<p>a" * 6)


def real_depth(page):
    deepest, pending = 0, [(LexborHTMLParser(page).root, 0)]
    while pending:
        node, depth = pending.pop()
        deepest = max(deepest, depth)
        pending += [(child, depth + 1) for child in node.iter()]
    return deepest


def test_the_guard_and_the_parser_agree_on_which_repeated_markup_nests():
    rng = random.Random(0)
    tags = names(
        "a b font p div span h2 h3 li ul dd table tr td caption option button center br noscript pre"
    )
    for _ in range(1500):
        few = rng.sample(sorted(tags), 4)
        unit = "".join(rng.choice(["<{}>", "<{}>", "</{}>", "x"]).format(rng.choice(few)) for _ in range(5))
        page = (rng.choice(["<p>a", "<table>"]) + unit * 120).encode()
        refused = first_broken_limit(page, guard.Limits(depth=80))
        assert real_depth(page) > 25 if refused else real_depth(page) < 110, unit
