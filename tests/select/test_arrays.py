"""The array arithmetic, against plain loops and numbers worked by hand."""

import itertools

import numpy as np
import pytest

from pagepith.page.read import read_page
from pagepith.scoring.layout import read_layout
from pagepith.scoring.lexicon import PHRASES, find_phrases, find_stop_words
from pagepith.scoring.names import BIT, describe
from pagepith.scoring.regions import shifted, window_sums
from pagepith.scoring.text import read_texts
from pagepith.select.best_f1 import best_f1


def layout_of(html):
    page = read_page(html)
    return read_layout(page, page.head)


def random_tree(rng, depth=0):
    children = (
        random_tree(rng, depth + 1) if depth < 4 and rng.random() < 0.6 else "<p>text</p>"
        for _ in range(rng.integers(1, 4))
    )
    return f"<section>{''.join(children)}</section>"


@pytest.mark.parametrize("seed", range(8))
def test_sums_over_regions_match_plain_loops(seed):
    rng = np.random.default_rng(seed)
    regions = layout_of(random_tree(rng)).regions
    spans = [range(lo, hi) for lo, hi in zip(regions.lo, regions.hi, strict=True)]
    blocks = spans[0]
    per_block, per_region = rng.random(len(blocks)), rng.random(len(spans))
    other = int(rng.integers(len(blocks)))
    assert regions.total(per_block) == pytest.approx([per_block[span].sum() for span in spans], abs=1e-5)
    assert regions.spread(per_region) == pytest.approx(
        [sum(value for value, span in zip(per_region, spans, strict=True) if i in span) for i in blocks],
        abs=1e-5,
    )
    assert regions.shared_with(other).tolist() == [
        max(r for r, span in enumerate(spans) if i in span and other in span) for i in blocks
    ]


def test_neighbours_stop_at_the_ends():
    values = np.array([1.0, 2.0, 4.0])
    assert shifted(values, 1).tolist() == [2, 4, 0]
    assert shifted(values, -5).tolist() == [0, 0, 0]
    assert window_sums(values, 2, -1).tolist() == [0, 1, 3]
    assert window_sums(values, -1, 2).tolist() == [6, 4, 0]


@pytest.mark.parametrize("seed", range(8))
def test_the_decoder_finds_the_best_of_all_selections(seed):
    rng = np.random.default_rng(seed)
    scores, words = rng.random(8, np.float32) ** 2, rng.integers(1, 50, 8).astype(np.float32)

    def expected_f1(keep):
        return 2 * (scores * words) @ keep / (words @ keep + scores @ words)

    best = max(expected_f1(np.array(keep)) for keep in itertools.product([0, 1], repeat=8))
    assert expected_f1(best_f1(scores, words)) == pytest.approx(best)


def test_the_dial_moves_the_cut():
    scores, words = np.float32([0.95, 0.6, 0.15]), np.float32([10, 10, 10])
    assert [best_f1(scores, words, recall).sum() for recall in (0, 0.5, 1)] == [1, 2, 3]


def test_length_is_counted_in_every_script():
    texts = read_texts(["three plain words", "Три простых слова", "五个汉字啊", "…", "word " * 4000])
    assert texts.words == pytest.approx([3, 3, 3, 0, 4000], rel=0.01)


def test_words_match_whatever_their_case_or_place():
    hashes = read_texts(["Straße ΝΕΡΟ tide", "tide, straße νερο! edit"]).hashes.tolist()
    assert hashes[3:6] == [hashes[2], hashes[0], hashes[1]]
    assert hashes[6] != hashes[2]


def test_stop_words_come_from_the_page_s_own_language():
    assert find_stop_words(read_texts(["der Kahn und die Schleuse"])).tolist() == [
        True,
        False,
        True,
        True,
        False,
    ]
    assert find_stop_words(read_texts(["ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ ᎠᏂᏴᏫᏯ"])) is None


def test_phrases_are_found_inside_unspaced_text():
    found = find_phrases(read_texts(["本站版权所有", "Alle Rechte vorbehalten", "A quiet morning"]))
    assert found[:, PHRASES.index("legal")].tolist() == [1, 1, 0]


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
    assert bool(describe("div", {"class": classes})[0] & BIT[role]) is expected


@pytest.mark.parametrize(
    ("html", "wholes"),
    [
        ("<p>a</p><table><tr><td>b<td>c</table>", [(1, 3)]),
        ("<ul><li>a<ul><li>b<li>c<li>d<li>e</ul><li>f</ul>", [(0, 6)]),
        ("<table><tr><td>a<td><p>b<p>c<p>d<ol><li>e<li>f</ol><p>g</table>", [(4, 6)]),
        ("<table><tr><td>a<td><table><tr><td>b<td>c</table></table>", [(1, 3)]),
    ],
    ids=["table", "nested list", "layout table", "nested table"],
)
def test_only_tables_and_lists_of_data_are_bound_together(html, wholes):
    assert layout_of(html).bonds.wholes == wholes
