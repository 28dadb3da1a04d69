"""From probabilities to a selection."""

import numpy as np

from pagepith.arrays import Floats, Mask

# The option's ends weigh recall this many times less, and more, than precision.
_DIAL_RANGE = 4.0


def recall_weight(recall: float) -> float:
    """Beta squared, of the F-score that the option `recall` asks for."""
    return float(_DIAL_RANGE ** (2 * (2 * recall - 1)))


def expected_f1(scores: Floats, words: Floats, keep: Mask) -> float:
    """The word F1 of a selection, if each block is content with the probability of its score."""
    expected = words * scores
    return float(2 * (expected @ keep) / max(words @ keep + expected.sum(), 1e-6))


def best_f1(scores: Floats, words: Floats, recall: float = 0.5) -> Mask:
    """Keep the likeliest blocks, as many as give the highest expected F-score."""
    order = np.argsort(-scores, kind="stable")
    expected = np.cumsum((scores * words)[order], dtype=float)
    f_scores = expected / (np.cumsum(words[order], dtype=float) + recall_weight(recall) * expected[-1])
    return scores >= scores[order[f_scores.argmax()]]
