"""What a reader sees is text, and what a reader does not see is not spliced into it."""

import pytest

from tests.pages import texts, whole

CELLS = {
    "<svg aria-hidden=true></svg><span class=sr-only>Not included</span>": "Not included",
    "<svg role=img aria-label=Yes></svg>": "Yes",
    "<div><svg><title>Supported</title></svg></div>": "Supported",
    "<i class='fa-solid fa-check'></i>": "✓",
    "<i class='bi bi-x-lg'></i>": "✗",
    "<svg class='lucide lucide-x h-4'></svg>": "✗",
    "<svg><use href='/sprite.svg#icon-tick'></use></svg>": "✓",
    "<span class=material-icons>close</span>": "✗",
    "<div><img src=/i/4.png alt=No width=16></div>": "No",
    "<img src=/i/green-check.svg alt=''>": "✓",
    "<input type=checkbox checked disabled>": "✓",
    "<span aria-hidden=true>✔</span><span class=sr-only>Yes</span>": "✔",
    "<svg class='space-x-2 no-print'></svg>": "",
    "<button aria-label=Delete><i class='fa fa-times'></i></button>": "",
    "<i class='fa fa-check' hidden></i>": "",
    "<img src=/edit-clear.png>": "![](https://site.example/edit-clear.png)",
    "<img src=/cross.jpg alt='The market cross'>": "![The market cross](https://site.example/cross.jpg)",
}
SENTENCES = {
    "a <img class=wp-smiley alt=🙂 src=/s.png> b": "a 🙂 b",
    "a <img alt=👩‍🔬 src=/1f469.svg> b": "a 👩‍🔬 b",
    "a <img class=smilies alt=':-)' src=/s.gif> b": "a :-) b",
    "a <img class=emoji alt=:rocket: src=/rocket.png><img class=emoji alt=:+1: src=/t.png> b": "a 🚀👍 b",
    "a <img alt=Tick src=/emoji/72x72/2705.png> b": "a ✅ b",
    "a <img class=smilies alt=:mrgreen: src=/s.gif> b": "a b",
    "a <img alt=🎉 src=/party.jpg width=800> b": "a b",
    "a <img class=emoji-guide alt='A chart of emoji' src=/c.png> b": "a b",
    "a <img class=formulaInl alt='$ x^2 $' src=form_1.png> b": "a x^2 b",
    "a <img src='https://latex.formulas.example/svg.latex?x%5E2&space;+1'> b": "a x^2 +1 b",
    "a <img class=equation_image alt='LaTeX: y_1' src=/e> b": "a y_1 b",
    "a <img src=/latex-gloves.jpg alt=Gloves> b": "a b",
    "a <span>term<span role=tooltip>no</span></span> b": "a term b",
    "a <span class=tooltip>term<span class=tooltip-text>no</span></span> b": "a term b",
    "a <span class=has-tip>term<span class=tooltip>no</span></span> b": "a term b",
    "a <a href=/t>term</a><span class=Popover__content>no</span> b": "a term b",
    "a <span class=group>term<span class='hidden group-hover:block'>no</span></span> b": "a term b",
    "a <span>term<span class='absolute opacity-0 group-hover:opacity-100'>no</span></span> b": "a term b",
    "a <span class=tooltip title=no>term</span> b": "a term b",
    "a <span class=tooltip><span class=tooltip-text>term</span></span> b": "a term b",
    "a <span role=tooltip aria-label=no>term</span> b": "a term b",
    "<span aria-hidden=true>Go on</span> <span>Go on</span>": "Go on",
    "Go on<span aria-hidden=true><i>G</i><i>o</i> on</span>": "Go on",
    "<span aria-hidden=true>Go</span><span aria-hidden=true>Go</span><b>Go</b>": "Go",
    "<span class=sr-only>Go on</span><span aria-hidden=true>Go on</span>": "Go on",
    "<span>Go</span> <span aria-hidden=true>Go on</span>": "Go Go on",
    "Press <button>Copy</button> twice": "Press Copy twice",
    "1101<sub>2</sub>, log<sub>2</sub>64, x<sub><i>i</i></sub>": "1101_2, log_2 64, x_i",
    "H<sub>2</sub>O and C<sub>6</sub>H<sub>12</sub>": "H2O and C6H12",
    "<span style='text-decoration:line-through'>148</span>112": "148 112",
}
BESIDE_CODE = [
    "<div><button><span>Copy code</span></button></div><pre>a\nb</pre>",
    "<pre>a\nb</pre><span class=copyButton_x1>Copied!</span>",
    "<div class=hljs-clipboard>复制代码</div><pre>a\nb</pre>",
    "<pre><span class=codeLineNumber>1</span>a\n<span class=codeLineNumber>2</span>b</pre>",
    "<pre><span aria-hidden=true>1</span>a\n<span aria-hidden=true>2</span>b</pre>",
    "<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>",
    "<details open><summary class=hideme>Expand description</summary><pre>a\nb</pre></details>",
]
LISTINGS = [
    "<textarea readonly>a:\n  b</textarea>",
    "<div class=codeBlock>a:\n  b</div>",
    "<div class=code>\na:\n  <b>b</b>\n</div>",
    "<div class='whitespace-pre-wrap font-mono'>a:\n  b</div>",
    "<style>.x { white-space: pre }</style><div class=x>a:\n  b</div>",
    "<div class=fragment><div class=line>a:</div>\n<div class=line>  b</div></div>",
]
LINES = {
    "<style>.verse p{color:red;white-space:pre-line}</style><div class=verse><p>a\nb</div>": ["a\nb"],
    "<style>.post .body{white-space:pre-wrap}</style><div class=post><p class=body>a\nb</div>": ["a\nb"],
    "<style>.post .body{white-space:pre-wrap}</style><p class=body>a\nb": ["a b"],
    "<style>.a:hover{white-space:pre-wrap}.b{white-space:nowrap}</style><p class='a b'>a\nb": ["a b"],
    "<p><span class=whitespace-pre-line>a\nb</span> c\nd": ["a\nb c d"],
    "<div style='white-space:pre-wrap'><p style='white-space:normal'>a\nb</div>": ["a b"],
    "<div class=code>\n  Your code:\n  <b>X1</b>\n</div>": ["Your code: X1"],
    "<div class=code-block><p>a\nb</p></div>": ["a b"],
    "<p class=whitespace-pre-wrap>a\nb\n \nc": ["a\nb", "c"],
    "<textarea>Write\nhere</textarea>": [],
    "<p class=timeline-number>1990": ["1990"],
    "<p class=copyright>Copy freely": ["Copy freely"],
}


@pytest.mark.parametrize(("cell", "value"), CELLS.items())
def test_an_icon_is_the_value_of_its_cell(cell, value):
    markdown = whole(f"<table><tr><th>a<th>b<th>c<tr><td>d<td>{cell}<td>e</table>").markdown
    assert markdown.endswith(f"| d | {value} | e |")


@pytest.mark.parametrize(("html", "text"), SENTENCES.items())
def test_a_sentence_reads_as_it_is_seen(html, text):
    assert texts(f"<p>{html}") == [text]


@pytest.mark.parametrize("html", BESIDE_CODE)
def test_controls_beside_code_are_not_read(html):
    assert texts(html) == ["a\nb"]


@pytest.mark.parametrize("html", LISTINGS)
def test_code_needs_no_pre(html):
    assert whole(html).markdown == "```\na:\n  b\n```"


@pytest.mark.parametrize(("html", "blocks"), LINES.items())
def test_newlines_count_only_where_they_are_shown(html, blocks):
    assert texts(html) == blocks


def host(shadow, children):
    return f"<x-a><template shadowrootmode=open>{shadow}</template>{children}</x-a>"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (host("<slot name=a></slot> b <slot></slot>", "c <i slot=a>a</i>"), "a b c"),
        (host("<slot></slot> <slot name=a></slot>", "<i slot=a>b </i>a<i slot=a>c</i>"), "a b c"),
        (host("<slot name=a>a</slot> b", "<i slot=other>unplaced</i>"), "a b"),
        (host(host("a <slot name=x></slot> c", "<slot slot=x name=y></slot>"), "<i slot=y>b</i>"), "a b c"),
    ],
)
def test_slotted_text_stands_at_its_slot(html, text):
    assert texts(html) == [text]
