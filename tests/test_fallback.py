"""When the heavier models' selection replaces the first."""

import numpy as np
import pytest

from pagepith.pipeline.fallback import is_better
from pagepith.scoring.features import Logits
from pagepith.select.selection import Selection

WORDS = np.full(4, 50, np.float32)


def selection(keep, scores, quality):
    log_odds = np.log(np.divide(scores, np.subtract(1, scores))).astype(np.float32)
    return Selection(np.array(keep, bool), Logits(log_odds, log_odds), "article", quality=quality)


UNSURE = selection([1, 1, 1, 0], [0.95, 0.95, 0.55, 0.3], 0.7)
SURE = selection([1, 1, 1, 0], [0.95, 0.95, 0.9, 0.3], 0.7)


@pytest.mark.parametrize(
    ("first", "keep", "scores", "quality", "replaces"),
    [
        (UNSURE, [1, 1, 0, 0], [0.95, 0.95, 0.05, 0.05], 0.9, True),
        (UNSURE, [1, 1, 1, 1], [0.95, 0.95, 0.6, 0.5], 0.8, True),
        (SURE, [1, 1, 0, 0], [0.95, 0.95, 0.05, 0.05], 0.9, False),
        (UNSURE, [1, 1, 0, 0], [0.95, 0.95, 0.45, 0.05], 0.9, False),
        (UNSURE, [1, 1, 0, 0], [0.95, 0.95, 0.05, 0.05], 0.7, False),
        (UNSURE, [1, 1, 1, 0], [0.95, 0.95, 0.95, 0.05], 0.9, False),
    ],
    ids=["clear cut", "addition", "cut of sure text", "narrow cut", "no better quality", "same blocks"],
)
def test_only_a_plainly_better_selection_replaces_the_first(first, keep, scores, quality, replaces):
    assert is_better(selection(keep, scores, quality), first, WORDS) == replaces
