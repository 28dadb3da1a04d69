"""Word processors, editors and typesetters state a document's structure in styles, and not in tags."""

import pytest

from tests.pages import texts, whole

GAP = "<span style='font:7.0pt \"Times New Roman\"'>&nbsp;&nbsp;&nbsp;&nbsp; </span>"
PAD = "&nbsp;" * 5
FIRST = "The ferry leaves the pier at seven and is back by nine."
SECOND = "Most of its passengers work on the other side of the sound."


def word(marker, text, level=1, font="Arial", tag="p"):
    return (
        f"<{tag} class=MsoNormal style='text-indent:-.25in;mso-list:l0 level{level} lfo1'>"
        f"<!--[if !supportLists]--><span style='font-family:{font}'>"
        f"<span style='mso-list:Ignore'>{marker}{GAP}</span></span><!--[endif]-->{text}<o:p></o:p></{tag}>"
    )


def filtered(marker, text, margin):
    return (
        f"<p class=MsoListParagraph style='margin-left:{margin};text-indent:-.25in'>{marker}{GAP}{text}</p>"
    )


def hanging(marker, text, points):
    return (
        f"<div style='padding-left:{points}pt;text-indent:-18pt'><span>{marker}</span>"
        f"<span style='padding-left:14pt'>{text}</span></div>"
    )


def docs(tag, level, *items, start=1):
    inner = "".join(f"<li><span>{item}</span></li>" for item in items)
    return f"<{tag} class='c5 lst-kix_a1-{level}' start={start}>{inner}</{tag}>"


def table(*rows, attributes=""):
    cells = ("".join(c if c.startswith(("<td", "<th")) else f"<td>{c}</td>" for c in row) for row in rows)
    return f"<table {attributes}>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def formula(tex):
    return f"<math alttext='{tex}'><mi>x</mi></math>"


def markdown(html):
    return whole(html).markdown.strip()


LISTS = {
    word("1.", "Oil") + word("a.", "Hinge", 2) + word("b.", "Lock", 2) + word("2.", "Paint"): (
        "1. Oil\n   - (a) Hinge\n   - (b) Lock\n2. Paint"
    ),
    word("Ø", "Oil", font="Wingdings") + word("v", "Hinge", 2, "Wingdings"): "- Oil\n  - Hinge",
    word("\uf0b7", "Oil") + word("-", "Paint"): "- Oil\n- Paint",
    word("(i)", "Oil") + word("(ii)", "Paint"): "- (i) Oil\n- (ii) Paint",
    word("h)", "Oil") + word("i)", "Paint"): "- (h) Oil\n- (i) Paint",
    word("1.", "Oil") + "<p>Then</p>" + word("2.", "Paint"): "1. Oil\n\nThen\n\n2. Paint",
    word("2.1", "Terms"): "2.1 Terms",
    word("3.", "Terms", tag="h2"): "## 3. Terms",
    filtered("·", "Oil", "36.0pt") + filtered("o", "Hinge", "2.54cm") + filtered("·", "Paint", ".5in"): (
        "- Oil\n  - Hinge\n- Paint"
    ),
    f"<p>·{PAD}Oil</p><p>o{PAD}<b>Hinge</b></p><p>§{PAD}Pin</p>": "- Oil\n  - **Hinge**\n    - Pin",
    f"<p>1.{PAD}Oil</p><p>2.{PAD}Paint</p>": "1. Oil\n2. Paint",
    hanging("•", "Oil", 36) + hanging("◦", "Hinge", 72): "- Oil\n  - Hinge",
    "<p>• Oil</p><p>•Paint</p>": "- Oil\n- Paint",
    "<p>• 5 minutes</p><p>Oil</p>": "• 5 minutes\n\nOil",
    f"<p>§{PAD}12 Tolls</p>": "§ 12 Tolls",
    "<p>o meu barco</p><p style='text-indent:-2em'>A. Smith, Tides</p>": "o meu barco\n\nA. Smith, Tides",
    docs("ol", 0, "Oil") + docs("ul", 1, "Hinge") + docs("ol", 0, "Paint", start=2): (
        "1. Oil\n   - Hinge\n2. Paint"
    ),
    docs("ol", 0, "Oil") + docs("ol", 0, "Paint"): "1. Oil\n\n1) Paint",
    "<ul><li>Oil<li class=ql-indent-1>Hinge<li class=ql-indent-2>Pin<li>Paint</ul>": (
        "- Oil\n  - Hinge\n    - Pin\n- Paint"
    ),
    "<div><ul><li data-aria-level=1><p>Oil</ul></div><div><ul><li data-aria-level=2><p>Hinge</ul></div>": (
        "- Oil\n  - Hinge"
    ),
    "<ul><li aria-level=1>Oil</li><ul><li aria-level=2>Hinge</ul></ul>": "- Oil\n  - Hinge",
}
TYPEFACES = {
    ".c{color:red;font-weight:700}": "a **b** c",
    "@import url(f.css);.d,span.c{font-style:italic}": "a *b* c",
    "@media print{.c{font-weight:700}.e{top:0}}.c{font-style:italic}": "a *b* c",
    ".c{font-weight:bold}.c{font-weight:400}": "a b c",
    "h2 .c{font-weight:700}.c:hover{font-weight:700}div.c{font-weight:700}": "a b c",
    ".c{font-weight:700}}}.d{": "a **b** c",
}
PARAGRAPHS = [
    f"<div><span role=paragraph>{FIRST}</span> <span role=paragraph>{SECOND}</span></div>",
    f"<ul><li><span data-as=p>{FIRST}</span><span data-as=p>{SECOND}</span></ul>",
    f"<style>.t{{display:block}}</style><div><span class=t>{FIRST}</span> <span class=t>{SECOND}</span>",
    f"<div><span class='block mb-4'>{FIRST}</span> <span class='block mb-4'>{SECOND}</span></div>",
    f"<section><span class=x9>{FIRST}</span><span class=x9>{SECOND}</span></section>",
]
YEARS = ["", "<th colspan=3>2025</th>", "<th colspan=3>2024</th>"]


@pytest.mark.parametrize("html", LISTS, ids=range(len(LISTS)))
def test_a_list_is_known_by_its_markers_and_levels(html):
    assert markdown(html) == LISTS[html]


def test_a_typed_number_stays_in_the_plain_text_and_a_symbol_fonts_letter_does_not():
    assert whole(word("1.", "Oil") + word("o", "Hinge", 2)).content == "1. Oil\nHinge"


def test_indents_nest_no_deeper_than_markdown_can():
    lines = markdown("".join(hanging("•", "Oil", 20 * level) for level in range(1, 40))).splitlines()
    assert len(lines) == 39 and max(map(len, lines)) == len("  " * 7 + "- Oil")


def test_a_note_in_an_item_keeps_its_reference():
    html = f"<p>1.{PAD}Oil the hinge<span class=sidenote>Twice a year.</span> well</p>"
    assert markdown(html) == "1. Oil the hinge[^1] well\n\n[^1]: Twice a year."


@pytest.mark.parametrize("css", TYPEFACES)
def test_a_lone_class_sets_a_spans_typeface(css):
    assert markdown(f"<style>{css}</style><p>a <span class='x c'>b</span> c") == TYPEFACES[css]


def test_an_inline_style_beats_a_class():
    assert markdown("<style>.c{font-weight:700}</style><span class=c style=font-weight:400>b</span>") == "b"


@pytest.mark.parametrize("html", PARAGRAPHS, ids=range(len(PARAGRAPHS)))
def test_spans_that_show_as_paragraphs_are_blocks(html):
    assert texts(html) == [FIRST, SECOND]


def test_spans_of_sentences_stay_one_paragraph():
    assert texts(f"<div><span>{FIRST} </span><span>{SECOND}</span></div>") == [f"{FIRST} {SECOND}"]


def test_signs_and_brackets_join_their_figures_under_their_year():
    result = whole(
        table(
            YEARS,
            ["Sales", "<p>$&nbsp;</p>", "<p> 1,200</p>", "", "US$", "(300", "<font>)&nbsp;</font>"],
            ["Costs", "&nbsp;", "(45", ")", "<td colspan=2>—</td>", ""],
            ["Margin", "<td colspan=2>(1.5</td>", ")%", "", "12", "%"],
            ["Tax", "(", "7", ")", "€", "—", ""],
        )
    )
    assert result.markdown.strip().splitlines() == [
        "|  | 2025 | 2024 |",
        "| --- | --- | --- |",
        "| Sales | $1,200 | US$(300) |",
        "| Costs | (45) | — |",
        "| Margin | (1.5)% | 12% |",
        "| Tax | (7) | €— |",
    ]
    assert "US$(300)" in result.content


def test_a_sign_with_a_titled_column_is_data():
    html = table(["<th>Sign</th>", "<th>Code</th>", "<th>Next</th>"], ["$", "36", "%"])
    assert markdown(html).splitlines()[-1].replace("\\", "") == "| $ | 36 | % |"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (
            table([formula("a"), "=", formula("b^2"), "(1a)"], ["", "", formula("c_1"), ""]),
            "$$\na = b^2\n$$\n\n(1a)\n\n$$\nc_1\n$$",
        ),
        (table(["(1)", r"\[x^2\]"], ["(2)", r"\[y^2\]"]), "(1)\n\n$$\nx^2\n$$\n\n(2)\n\n$$\ny^2\n$$"),
        (table(["<i>F</i> = ma", "(1)"], ["p = mv", "(2)"]), "*F* = ma\n\n(1)\n\np = mv\n\n(2)"),
        (
            table(*[[formula("a"), formula("=b")]] * 2, attributes="class=ltx_eqn_table"),
            "$$\na =b\n$$\n\n$$\na =b\n$$",
        ),
    ],
)
def test_a_table_that_aligns_equations_gives_formulas(html, expected):
    assert markdown(html) == expected


@pytest.mark.parametrize(
    "row", [[formula("x^2"), formula("2x")], ["Loss", "(12)"], ["Area", formula("r"), "(1)"]]
)
def test_a_table_of_formulas_or_losses_stays_a_table(row):
    assert "| --- |" in markdown(table(row, row))
