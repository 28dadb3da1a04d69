"""Whatever a page's text is, every format gives it back as text."""

from html import escape

from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from tests.pages import GFM, texts, whole

seeded = settings(max_examples=300, deadline=None, derandomize=True, database=None)
FRAGMENTS = [
    *"*_`~[]()<>!#-+=|\\&:;.\"' ab1é漢「」",
    *(
        "  ",
        "\n",
        "1. ",
        "2) ",
        "- ",
        "# ",
        "---",
        "```",
        "&amp;",
        "&#35;",
        "<b>",
        "<!--",
        "](x)",
        "[^1]",
        "[a]: b",
    ),
]
text = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=6).map("".join).map(escape)


def wrapped(inner, *templates):
    return st.builds(
        str.format, st.sampled_from(templates), st.lists(inner, min_size=1, max_size=4).map("".join)
    )


inline = st.recursive(
    text,
    lambda inner: wrapped(
        inner, "<b>{}</b>", "<i>{}</i>", "<s>{}</s>", "<code>{}</code>", "<a href=/x>{}</a>", "{}<br>", "{}"
    ),
    max_leaves=8,
)
leaf = wrapped(
    inline, "<p>{}</p>", "<h2>{}</h2>", "<pre>{}</pre>", "<table><tr><th>{0}<tr><td>{0}<td>{0}</table>"
)
document = st.recursive(
    leaf,
    lambda inner: wrapped(
        inner, "<ul><li>{}</ul>", "<ol start=7><li>{0}<li>{0}</ol>", "<blockquote>{}</blockquote>"
    ),
    max_leaves=5,
).map("<html>{}".format)


def characters(html):
    return "".join(LexborHTMLParser(html).text().split())


@seeded
@given(document)
def test_parsing_the_markdown_gives_back_the_text(page):
    result = whole(page)
    expected = "".join(result.content.split())
    assert characters(GFM.render(result.markdown)) == expected
    assert characters(result.html) == expected


@seeded
@given(st.lists(text, min_size=1, max_size=4))
def test_no_text_turns_into_markup(lines):
    result = whole("<p>x</p><p>" + "<br>".join(lines))
    tokens = GFM.parse(result.markdown)
    assert {token.type for token in tokens} == {"paragraph_open", "inline", "paragraph_close"}
    assert {child.type for token in tokens for child in token.children or ()} <= {"text", "hardbreak"}
    assert texts(GFM.render(result.markdown)) == result.content.split("\n\n")


@seeded
@given(st.lists(st.sampled_from([*FRAGMENTS, "$", "$$", "\\(", "\\)", "x_{1}", "<img src=x>"]), max_size=12))
def test_formulas_let_no_element_through(fragments):
    rendered = GFM.render(whole(f"<p>x<p>$${escape(''.join(fragments))}_{{1}}$$").markdown)
    # Where formulas are not known, a pair of TeX's underscores is read as emphasis.
    assert {node.tag for node in LexborHTMLParser(rendered).css("body *")} <= {"p", "em", "strong"}


@seeded
@given(document, st.integers(8, 120))
def test_chunks_fit_and_lose_no_letter(page, size):
    result = whole(page)
    chunks = result.chunks(size)
    assert all(len(chunk.text) <= size for chunk in chunks)
    # A table's header is repeated, so the chunks may hold more than the text.
    remaining = iter("".join(characters(GFM.render(chunk.text)) for chunk in chunks))
    assert all(character in remaining for character in "".join(result.content.split()))
