"""Text that a script or a click brings out, and code that only its styles mark."""

import pytest

from pagepith.page.read import read_page
from tests.pages import PROSE, texts, whole

BODY = f"<p>{PROSE}</p>" * 3
NOTE = "It was built in 1902."


@pytest.mark.parametrize(
    "html",
    [
        f"<div style='visibility:hidden;opacity:0'>{BODY}</div>",
        f"<div id=article-body style=display:none>{BODY}</div>",
        f"<style>#content{{display:none}}</style><div id=content>{BODY}</div>",
        f"<article hidden>{BODY}</article>",
        f"<section style='visibility: hidden'><p>{PROSE}</section>" * 3,
    ],
)
def test_a_hidden_body_is_read_on_a_page_that_shows_little_else(html):
    assert texts(f"<h1>Ferry</h1>{html}") == ["Ferry", *[PROSE.strip()] * 3]


@pytest.mark.parametrize(
    "html",
    [
        f"<div style=display:none>{BODY}</div>",
        f"<div class=cookie-content style=display:none>{BODY}</div>",
        f"<div class=paywall><div class='article obfuscated' hidden>{BODY}</div></div>",
        f"<div class=modal><div class=content style=visibility:hidden>{BODY}</div></div>",
        f"""<div id=app style=display:none>{{"text": "{PROSE * 4}"}}</div>""",
    ],
)
def test_other_hidden_text_stays_out(html):
    assert texts(f"<h1>Ferry</h1>{html}") == ["Ferry"]


def test_a_hidden_body_does_not_stand_in_for_one_that_is_shown_or_excluded():
    html = f"<h1>Ferry</h1><main>{BODY}</main><div class=content style=display:none>{BODY}</div>"
    assert len(texts(html)) == 4
    assert whole(html, exclude=["main"]).content == "Ferry"


@pytest.mark.parametrize(
    ("marker", "note"),
    [
        ("<sup data-target='#a7'>1</sup>", f"<div id=a7 hidden>{NOTE}</div>"),
        ("<button class=fn data-n=1>1</button>", f"<p id=note-1 style=display:none>{NOTE}</p>"),
        ("<sup><a href=# data-ref=k>1</a></sup>", f"<span class='note hidden' data-id=k>{NOTE}</span>"),
        ("<a onclick=\"show('k')\">[1]</a>", f"<div hidden><p id=k>{NOTE}</p></div>"),
        ("<sup aria-describedby=k>1</sup>", f"<aside id=k>{NOTE}</aside>"),
    ],
)
def test_a_note_that_its_marker_names_is_a_footnote(marker, note):
    markdown = whole(f"<p>The pier{marker} is long.</p><p>It is old.</p>{note}").markdown
    assert markdown.strip().replace(" [^", "[^") == f"The pier[^1] is long.\n\nIt is old.\n\n[^1]: {NOTE}"


def test_a_count_on_a_button_is_no_marker():
    assert not read_page(f"<a data-for=k>Courses <sup>8</sup></a><p>All</p><p id=k>{NOTE}").footnotes
    assert texts(f"<p>Basket <button data-for=k>1</button></p><div id=k hidden>{NOTE}</div>") == ["Basket 1"]


@pytest.mark.parametrize(
    "html",
    [
        "<pre><div><div>Python</div><div><button><svg></svg></button></div><div>CODE</div></div></pre>",
        "<pre><div class=code-header><span>run.py</span><a class=copy-it>Take</a></div>CODE</pre>",
        "<pre><span class=lang>py</span>CODE<div><a role=button>Run it</a></div></pre>",
        "<pre><span role=button>Copy</span>if a:\n  b</pre>",
        "<div class=x><div class=code-line>if a:</div>\n  <div class=code-line>&nbsp; b</div>\n</div>",
        "<div class=snippet><div class=line>if a:</div><div class=line>&nbsp;&nbsp;b</div></div>",
        "<div style='font-family:Consolas'><div>if a:</div><div>&nbsp;&nbsp;<b>b</b></div></div>",
        "<p style='font-family:Courier New'>\n  if a:<br>\n  &nbsp;&nbsp;b\n</p>",
        "<div class=my-codepane><div>if a:</div><div>&nbsp; b</div></div>",
        "<div class=code>if a:<br>&nbsp; b</div>",
    ],
)
def test_code_keeps_its_lines_and_loses_its_toolbar(html):
    assert texts(html.replace("CODE", "<code class=language-python>if a:\n  b</code>")) == ["if a:\n  b"]


def test_a_command_above_its_output_and_a_poems_lines_are_no_toolbar_and_no_code():
    assert texts("<pre><div>$ ls</div><code>a.txt</code></pre>") == ["$ ls\na.txt"]
    assert texts("<div><div class=line>Low tide</div><div class=line>&nbsp;&nbsp;at noon</div></div>") == [
        "Low tide",
        "at noon",
    ]
