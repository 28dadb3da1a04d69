import pytest

from pagepith.page.read import read_page
from pagepith.page.xpath import XPaths
from tests.pages import PROSE, texts


@pytest.mark.parametrize(
    "hidden",
    [
        "<p hidden>no</p>",
        "<p style='color:red; DISPLAY : none !important'>no</p>",
        "<p style='visibility:hidden'>no</p>",
        "<p style='position:absolute;left:-9999px'>no</p>",
        "<p style='font-size:0'>no</p>",
        "<div style='height:0;overflow:hidden'>no</div>",
        "<p class='sr-only'>no</p>",
        "<p class='styles_visuallyHidden__x1'>no</p>",
        "<p class='note d-none'>no</p>",
        "<style>/* a */ .a, #b { display: none }</style><p class=a>no</p><p id=b>no</p>",
        "<dialog><p>no</p></dialog>",
        "<template><p>no</p></template>",
        "<div role=dialog class=panel hidden>no</div>",
        "<noscript>Please enable JavaScript to see the comments.</noscript>",
        "<svg><title>no</title></svg><select><option>no</select><video>no</video>",
        "<i class='material-icons'>no</i>",
        "<p class=show-for-sr>no</p><span class=tooltiptext>no</span>",
        "<div style='width:0;overflow:hidden'>no</div>",
    ],
)
def test_what_a_reader_never_sees_stays_out(hidden):
    assert texts(f"<p>before</p>{hidden}<p>after</p>") == ["before", "after"]


@pytest.mark.parametrize(
    "shown",
    [
        "<p style='--badge-display: none; line-height:0; opacity:0'>yes</p>",
        "<div style='font-size:0'><span style='font-size:16px'>yes</span></div>",
        "<p class='hidden md:block'>yes</p>",
        "<p class='d-none d-lg-flex'>yes</p>",
        "<p class='overflow-hidden' aria-hidden=true>yes</p>",
        "<style>@media print { .a { display: none } }</style><p class=a>yes</p>",
        "<style>.a{display:none} @media (min-width:9em){.a{display:block}}</style><p class=a>yes</p>",
        "<noscript><style>.a{display:none}</style></noscript><p class=a>yes</p>",
        "<dialog open>yes</dialog>",
        "<details><p>yes</p></details>",
        "<noscript><p>yes</p></noscript>",
        "<div><template id='B:0'></template><p>yes</p></div><div hidden id='S:0'></div>",
        "<div class='field field--label-visually_hidden'><p>yes</p></div>",
        "<body><noscript><iframe src='https://tags.example/ns' /></noscript><p>yes</p>",
    ],
)
def test_what_only_looks_hidden_stays_in(shown):
    assert texts(f"<p>before</p>{shown}") == ["before", "yes"]


@pytest.mark.parametrize(
    "folded",
    [
        "<div role=tabpanel hidden>yes</div>",
        "<div hidden=until-found>yes</div>",
        "<div class='accordion-body' style='display:none'>yes</div>",
        "<div class=tabs><div style='display:none'>yes</div></div>",
        "<a href='#two'></a><hr><div id=two class=hidden>yes</div>",
        "<h3><button aria-expanded=false></button></h3>\n<div hidden>yes</div>",
        "<div x-show=open style='display:none'>yes</div>",
        "<div hidden id='S:3'>yes</div>",
    ],
)
def test_what_a_click_or_script_reveals_stays_in_as_collapsed(folded):
    page = read_page(folded)
    assert [(b.text, page.containers[b.container].collapsed) for b in page.blocks] == [("yes", True)]


def test_a_page_hidden_until_its_scripts_load_stays_in():
    assert len(texts(f"<div style='visibility:hidden'><h1>Title</h1><p>{PROSE * 5}</p></div>")) == 2


def test_streamed_parts_replace_their_spinners():
    page = """<main><p>one</p><!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>four</p></main>
    <footer>end</footer><div hidden id="S:0"><p>two</p><template id="P:1"></template></div>
    <div hidden id="S:1"><p>three</p></div>"""
    assert texts(page) == ["one", "two", "three", "four", "end"]


@pytest.mark.parametrize(
    ("shadow", "expected"),
    [
        ("<h2>Title</h2><slot>Fallback</slot><p>End</p>", ["Title", "Light", "End", "After"]),
        ("<h2><slot name=title>Fallback</slot></h2><p>End</p>", ["Fallback", "End", "Light", "After"]),
    ],
)
def test_declarative_shadow_roots_are_read(shadow, expected):
    assert texts(f"<x-a><template shadowrootmode=open>{shadow}</template><p>Light</p></x-a>After") == expected


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>Donau&shy;dampf<wbr>schiff&#8203;fahrt", ["Donaudampfschifffahrt"]),
        ("<p>می\u200cخواهم 👩\u200d🔬 ภาษา\u200bไทย", ["می\u200cخواهم 👩\u200d🔬 ภาษา\u200bไทย"]),
        ("<p><ruby>漢字<rp>(</rp><rt>かんじ</rt><rp>)</rp></ruby>を読む", ["漢字を読む"]),
        ("<p>10<sup>3</sup> of H<sub>2</sub>O on the 1<sup>st</sup>", ["10^3 of H2O on the 1st"]),
        ("<p>In 1998<sup><a href='#fn1'>1</a></sup> it sank", ["In 1998[1] it sank"]),
        ("<p>She said <q>no</q>.", ["She said “no”."]),
        ("<p>a<br>b<br> <br>c", ["a\nb", "c"]),
        ("<div style='white-space:pre-line'>a\nb</div>", ["a\nb"]),
        ("<div><span style='display:block'>a</span>b</div>", ["a", "b"]),
        ("<div>a <div style='display:inline'>b</div> c</div>", ["a b c"]),
        ("<x-card>a</x-card><x-card>b</x-card><p>c <x-time>d</x-time> e", ["a", "b", "c d e"]),
        ("<a href=/a>news</a><a href=/b>sport</a>", ["news sport"]),
        ("<h1>Black Edition<span class=sub>A complete meal</span></h1>", ["Black Edition A complete meal"]),
        ("<del>20</del><ins>15</ins> <span>$10</span><span>$12</span> <b>5</b>€", ["20 15 $10 $12 5€"]),
        ("<p>one<img src=a.png>two<button>More</button>", ["one two More"]),
        ("<p class=flex><span>red</span><span>green</span>", ["red green"]),
        ("<p class=flex><span>r</span><span>e</span><span>d</span>", ["red"]),
        ("<p>one<span class=d-block>two</span>", ["one two"]),
        ("<p><span>i</span><span>Phone</span>", ["iPhone"]),
        ("<p><span class='md:hidden'>Mon</span><span class='hidden md:inline'>Monday</span>", ["Monday"]),
        ("<p class='d-none d-md-block'>a b</p>\n<p class=d-md-none>a b</p>", ["a b"]),
        ("<p class='d-none d-md-block'>a</p>\n<p class=d-md-none>b</p>", ["a", "b"]),
        ("<p>連絡船は\n  毎朝 OK です。", ["連絡船は毎朝 OK です。"]),
        ("<p>It sank.<sup>2</sup> Twice<a class=footnote-anchor href='#n'>3</a>", ["It sank.^2 Twice[3]"]),
        ("<h1>You<span class=red>Tube</span></h1>", ["YouTube"]),
        ("<h2><a href='#a'>#</a>Setup<a class=headerlink href='#a'>¶</a></h2>", ["Setup"]),
        ("<h2><a class=anchor-link href='#a'>Setup</a></h2>", ["Setup"]),
        ("<span class=__cf_email__ data-cfemail='016041632f62'>[email protected]</span>", ["a@b.c"]),
    ],
)
def test_text_is_spaced_as_a_reader_sees_it(html, expected):
    assert texts(html) == expected


@pytest.mark.parametrize(
    "html",
    [
        "<pre>\nif a:\n\n    b\n</pre>",
        "<pre>if a:<br><br>&nbsp;&nbsp;&nbsp;&nbsp;b<button>Copy</button></pre>",
        "<pre><span class=line>if a:</span>\n<span class=line></span>\n<span class=line>    b</span></pre>",
        "<pre><span class=line>if a:</span><span class=line></span><span class=line>    b</span></pre>",
        "<pre><div>if a:</div><div><br></div><div>    b</div></pre>",
        "<pre><span class=lineno>1 </span>if a:\n<span class=ln>2</span>\n<span class=ln>3</span>    b</pre>",
        "<table><tr><td class=linenos><pre>1\n2\n3</pre><td><pre>if a:\n\n    b</pre></table>",
        "<pre><span style='display:block'>if a:\n\n</span><span style='display:block'>    b</span></pre>",
        "<pre><span style='user-select:none'>1</span>if a:\n\n<span class=code-line-number>3</span>    b",
        "<pre><div><span>python</span><button>Copy</button></div><div><code>if a:\n\n    b</code></div>",
        "<table class=js-file-line-container><tr>\n <td>if a:</td>\n<tr><td><br><tr> <td>    b</table>",
        "<p><code style='white-space:pre'>if a:\n\n    b</code>",
        "<div style='white-space: pre'><div>if a:</div><br><div>    b</div></div>",
    ],
)
def test_code_keeps_its_whitespace_and_loses_its_widgets(html):
    assert texts(html) == ["if a:\n\n    b"]


@pytest.mark.parametrize(
    "html",
    [
        "<math><mfrac><mi>a</mi><msup><mi>b</mi><mn>2</mn></msup></mfrac></math>",
        "<span class=MathJax_Preview>x</span><span class=MathJax>ab2</span>"
        "<script type='math/tex'>\\frac{a}{b^{2}}</script>",
        "<span class=mwe-math-element><span style='display:none'>"
        "<math alttext='{\\displaystyle \\frac{a}{b^{2}}}'><mi>x</mi></math></span><img src=a.svg></span>",
        "<mjx-container><mjx-math>x</mjx-math><mjx-assistive-mml><math><semantics><mi>x</mi>"
        "<annotation encoding='application/x-tex'>\\frac{a}{b^{2}}</annotation></semantics></math>"
        "</mjx-assistive-mml></mjx-container>",
    ],
)
def test_a_formula_comes_out_once_as_tex(html):
    assert texts(f"<p>So {html} holds") == ["So \\frac{a}{b^{2}} holds"]


def test_spans_shown_as_blocks_are_lines_of_code():
    assert texts("<pre><span style='display:block'>a</span><span style='display:block'> b</span>") == [
        "a\n b"
    ]


def test_a_named_function_in_mathml_is_a_tex_command():
    assert texts("<math><mi>sin</mi><mi>x</mi></math>") == ["\\sin x"]


def test_xpaths_count_namesakes_hidden_ones_too():
    page = read_page("<div hidden>x</div><p>a</p><div><p>b</p><o:p><p>c</p></o:p></div>")
    xpaths = XPaths(page)
    containers = [block.container for block in page.blocks]
    assert list(map(xpaths.of, containers)) == [
        "/html/body/p",
        "/html/body/div[2]/p",
        "/html/body/div[2]/*[2]/p",
    ]
    assert xpaths.holding(containers[1:]) == "/html/body/div[2]"
