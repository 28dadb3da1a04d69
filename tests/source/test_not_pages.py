import json

import pytest

import pagepith
from pagepith.errors import NotHtmlError
from pagepith.page.read import read_page
from tests.pages import PROSE, article, texts

REFUSED = {
    "a stylesheet": [
        "p { color: red }",
        f"/* {PROSE * 200} */\n:root{{--ink:#111}}a[href^='x']:hover,.b>li{{margin:0}}",
        "html, body, div, span, object, iframe {\n  pre code {\n    margin: 0;\n  }\n}",
        "@import url(https://a.example/a.css);",
        '@charset "utf-8";\n' + ".a::before { content: '</p>'; }\n" * 2000,
    ],
    "a script": [
        '/*! MIT */!function(e,t){"use strict";e.innerHTML="<p>It is a long way home</p>"}(window);',
        f"// {PROSE}\n'use strict'\nconst a = require('a')\nmodule.exports = { {1} }",
        "const Base = require('./base')\nclass Set extends Base {\n  static name = 'set'\n}",
        "import { h } from 'preact';\nexport default () => h('p');",
        "$(document).ready(function () {\n  $('p').hide();\n});",
        "(self.chunks=self.chunks||[]).push([[1],{}]);",
    ],
    "JSON": [
        json.dumps({"html": article()}),
        json.dumps([{"text": PROSE, "on": False, "n": -1.5e-9}] * 500, indent=2),
        '{"a": 1}\n{"a": null}\n',
        "[]",
    ],
}
READ = [
    PROSE,
    "# Colours\n\nWrite this in your stylesheet:\n\n```css\np { color: red }\n```",
    "```js\nconst a = {b: 1};\n```",
    "[1] The ferry, 1902.",
    "[Home](/) | [About](/about)",
    "{{ name }} is out of the office",
    "Try p { color: red } to get red",
    "let x = 1; then the sum of the series is at most f(x)",
    "function(s) of the liver (see below)",
    "if (and only if) it rains; bring a coat (or two)",
    "<pre>p { color: red }</pre>",
    "const a = 1; <b>declares</b> a();",
    '{"debug": true}' + article(),
    "var leaked = {};" + article(),
    "and/or",
    "https://a.example/ is where the ferry is booked",
]


@pytest.mark.parametrize(
    ("name", "text"), [(name, text) for name in REFUSED for text in REFUSED[name]], ids=len
)
@pytest.mark.parametrize("save", [str, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_code_and_data_are_refused_by_name(name, text, save):
    with pytest.raises(NotHtmlError, match=name):
        read_page(save(text))


@pytest.mark.parametrize("text", READ, ids=len)
def test_text_and_pages_about_code_are_read(text):
    page = read_page(text)
    assert page.blocks and not page.warnings


def test_a_content_type_decides_unless_markup_follows():
    with pytest.raises(NotHtmlError, match="script"):
        read_page("go", content_type="Application/X-JavaScript; charset=utf-8")
    assert texts("<p>go", "application/json") == ["go"]


@pytest.mark.parametrize(
    ("given", "warning"),
    [
        ("https://a.example/ferry?times=1", "input_is_url"),
        (b" www.a.example/ferry.html\n", "input_is_url"),
        ("My pages/The ferry.HTML", "input_is_path"),
        ("/srv/crawl/0001", "input_is_path"),
        ("C:\\crawl\\0001", "input_is_path"),
    ],
)
def test_an_address_instead_of_a_page_is_named(given, warning):
    result = pagepith.extract(given)
    assert (result.warnings, result.quality_score) == ([warning], 0)


@pytest.mark.parametrize(("lone", "stored"), [("\ud800", "%EF%BF%BD"), ("\udce9", "%E9")])
def test_a_url_with_a_lone_surrogate_can_be_stored(lone, stored):
    record = pagepith.extract(article(), f"https://a.example/é{lone}").to_record()
    assert json.loads(record.model_dump_json())["url"] == f"https://a.example/é{stored}"
