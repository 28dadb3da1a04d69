import pytest

from tests.pages import PROSE, whole

HEAD = "<title>Low water</title><meta property=og:title content='Low water'>"
BODIES = {
    "<p>a": "a",
    "<h1>Low water</h1><p>a": "a",
    "<h3><a href=/this>Low water</a></h3><p>a": "a",
    "<p>Tides<h2>Low water</h2><p>a": "Tides\n\na",
    "<p><b>Low water</b><p>a": "a",
    "<ul><li><h1>Low water</h1></ul><p>a": "a",
    "<h2>Boats</h2><p>a": "## Boats\n\na",
    "<ul><li>Low water<li>High water</ul>": "- Low water\n- High water",
    f"<p>{PROSE * 2}<h2>Low water</h2>": f"{(PROSE * 2).strip()}\n\n## Low water",
}


@pytest.mark.parametrize(("body", "rest"), BODIES.items())
def test_the_headline_comes_first_and_once(body, rest):
    result = whole(HEAD + body, headline=True)
    assert result.markdown == f"# Low water\n\n{rest}"
    assert result.html.startswith("<h1>Low water</h1>\n") and result.html.count("<h1>") == 1


def test_the_headline_is_in_neither_the_content_nor_a_chunk():
    result = whole(f"{HEAD}<h1>Low water</h1><h2>Boats</h2><p>a", drop=["Low water"], headline=True)
    assert result.content == "Boats\n\na"
    assert [(c.text, c.headings) for c in result.chunks()] == [("## Boats\n\na", ("Low water", "Boats"))]


def test_a_section_named_by_one_word_of_the_title_is_not_the_headline():
    result = whole(
        "<title>The best tabletop games</title><h1>The best tabletop games</h1><p>a<h1>Tabletop</h1><p>b",
        drop=["The best tabletop games"],
        headline=True,
    )
    assert result.markdown == "# The best tabletop games\n\na\n\n# Tabletop\n\nb"


def test_no_headline_when_unwanted_or_over_nothing():
    assert whole(f"{HEAD}<p>a", headline=False).markdown == "a"
    empty = whole(f"{HEAD}<p>a", drop=["a"], headline=True)
    assert (empty.title, empty.markdown, empty.html) == ("Low water", "", "")


def test_front_matter_comes_before_the_headline_which_is_only_text():
    result = whole("<title>*a* &lt;b&gt; #</title><p>c", headline=True, front_matter=True)
    assert result.markdown.startswith("---\n")
    assert result.markdown.endswith("---\n\n# \\*a\\* \\<b> \\#\n\nc")
    assert result.html.startswith("<h1>*a* &lt;b&gt; #</h1>")


def test_a_reworded_title_does_not_stand_above_the_page_s_own_headline():
    result = whole("<h1>A guide to low water</h1><p>a", headline=True)
    result.title = "Low water: the complete guide"
    assert result.markdown == "# A guide to low water\n\na"


def test_a_headline_loses_its_copy_icon_and_rules_do_not_pile_up():
    page = "<h1>Dock<button title='Copy path'><img src=c.svg alt=Copy></button></h1><p>a<hr><hr><p>b"
    assert whole(page).markdown == "# Dock\n\na\n\n---\n\nb"
