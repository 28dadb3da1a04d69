"""The array arithmetic, against plain loops and numbers worked by hand."""

import itertools

import numpy as np
import pytest

from pagepith.arrays import covered, shifted
from pagepith.page.read import read_page
from pagepith.scoring.layout import read_layout
from pagepith.select.best_f1 import best_f1


def layout_of(html):
    page = read_page(html)
    return read_layout(page)


def test_neighbours_stop_at_the_ends():
    values = np.array([1.0, 2.0, 4.0])
    assert shifted(values, 1).tolist() == [2, 4, 0]
    assert shifted(values, -5).tolist() == [0, 0, 0]


def test_ranges_cover_their_blocks_however_they_nest():
    assert covered(np.array([0, 1, 4]), np.array([3, 2, 5]), 5).tolist() == [1, 1, 1, 0, 1]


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
