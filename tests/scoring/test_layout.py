"""What is measured of words and markup, against numbers worked by hand."""

import pytest

from pagepith.scoring.page_type import token_hash
from tests.select.test_arrays import layout_of


def paragraphs(*texts):
    return layout_of("".join(f"<p>{text}" for text in texts))


def test_length_is_counted_in_every_script():
    layout = paragraphs("three plain words", "Три простых слова", "五个汉字啊", "…", "word " * 4000)
    assert layout.words == pytest.approx([3, 3, 3, 0.3, 4000], rel=0.01)


def test_words_match_whatever_their_case_or_place():
    hashes = paragraphs("Straße ΝΕΡΟ tide", "tide, straße νερο! edit").leading_words.tolist()
    assert hashes[3:6] == [hashes[2], hashes[0], hashes[1]]
    assert hashes[6] != hashes[2]


def test_stop_words_come_from_the_page_s_own_language():
    assert paragraphs("der Kahn und die Schleuse").blocks["stop_share"] == pytest.approx([0.6])
    assert paragraphs("ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ.", "ᎠᏂᏴᏫᏯ").blocks["stop_share"] == pytest.approx([0.4, 0.1])


def test_phrases_are_found_inside_unspaced_text():
    layout = paragraphs("本站版权所有", "Alle Rechte vorbehalten", "A quiet morning")
    assert layout.has_phrase("legal").tolist() == [1, 1, 0]


def test_copies_and_words_seen_before():
    blocks = paragraphs("low tide at noon", "x", "low tide at noon", "high tide at dawn").blocks
    assert (blocks["copies"].tolist(), blocks["is_repeat"].tolist()) == ([2, 1, 2, 1], [0, 0, 1, 0])
    assert blocks["seen_before"].tolist() == [0, 0, 0.75, 0.25]


@pytest.mark.parametrize(
    ("classes", "role", "expected"),
    [
        ("mainNavigation", "navigation", True),
        ("sharedaddy", "share", True),
        ("has-sidebar", "sidebar", False),
        ("tag-cookies", "consent", False),
        ("commentary", "comment", False),
        ("download", "advert", False),
    ],
)
def test_class_names(classes, role, expected):
    assert layout_of(f"<div class={classes}>a</div>").is_named(role).tolist() == [expected]


def test_names_are_taken_apart_and_hashed_from_the_innermost_element_out():
    layout = layout_of("<div id=HTMLPage><p class='postNav md:flex x1'><b>a</b></p></div><p>b")
    tokens = ["<p", "post", "nav", "<div", "html", "page", "<b", "<p"]
    assert layout.block_names.tolist() == list(map(token_hash, tokens))
    assert layout.blocks["name_count"].tolist() == [7, 1]


@pytest.mark.parametrize(
    ("html", "ranges"),
    [
        ("<p>a</p><table><tr><td>b<td>c</table>", [(1, 3)]),
        ("<ul><li>a<ul><li>b<li>c<li>d<li>e</ul><li>f</ul>", [(0, 6)]),
        ("<table><tr><td>a<td><p>b<p>c<p>d<ol><li>e<li>f</ol><p>g</table>", [(4, 6)]),
        ("<table><tr><td>a<td><table><tr><td>b<td>c</table></table>", [(1, 3)]),
    ],
    ids=["table", "nested list", "layout table", "nested table"],
)
def test_only_tables_and_lists_of_data_are_bound_together(html, ranges):
    assert list(map(tuple, layout_of(html).lists_and_tables)) == ranges
