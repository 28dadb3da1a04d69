"""How good a selection is, with labels and without. Every function takes many selections at once."""

import numpy as np

from pagepith.arrays import Mask
from pagepith.options import PAGE_TYPES
from pagepith.policy.state import evidence_column
from pagepith.select.scored import ScoredPage
from pagepith_training.rl.pages import EpisodePage, Target

STEP_COST = 0.0002
HOLE_COST = 0.0001
_AMPLE_WORDS = 300
_WEIGHTS = {"text": 0.5, "length": 0.2, "structure": 0.15, "gain": 0.15}


class WordF1:
    def __init__(self, target: Target) -> None:
        self.target = target

    def __call__(self, keeps: Mask) -> np.ndarray:
        total = keeps @ self.target.tokens + self.target.reference_tokens
        return np.where(total > 0, 2 * (keeps @ self.target.matched) / np.maximum(total, 1e-6), 1)


class LabelFreeScore:
    """Text quality, length, structure, and the gain in text quality over the baseline's selection."""

    def __init__(self, page: ScoredPage) -> None:
        sentences = (
            evidence_column(page, "ends_sentence") + (2 * evidence_column(page, "stop_share")).clip(max=1)
        ) / 2
        prose = (1 - evidence_column(page, "link_share")) * (1 + sentences) / 2
        for name in ("repeated", "boilerplate_name", "comment_name"):
            prose = prose * (1 - evidence_column(page, name) / 2)
        # The scorer's opinion counts for half, or comments and legal notices would pass for content.
        good_words = page.words * (prose + page.scores) / 2
        # An F1, so that keeping only the best paragraph does not pay.
        self._text_quality = WordF1(Target(page.words, good_words, float(good_words.sum())))
        self._baseline = self._text_quality(evidence_column(page, "baseline") > 0.5)
        self._words, self._headings = page.words, evidence_column(page, "heading")

    def __call__(self, keeps: Mask) -> np.ndarray:
        text = self._text_quality(keeps)
        unbroken = 1 - holes(keeps) / np.maximum(keeps.sum(-1), 1)
        parts = {
            "text": text,
            "length": np.minimum(np.log1p(keeps @ self._words) / np.log1p(_AMPLE_WORDS), 1),
            "structure": keeps.any(-1) * (3 * unbroken + (keeps @ self._headings > 0)) / 4,
            "gain": (1 + text - self._baseline) / 2,
        }
        return np.asarray(sum(_WEIGHTS[name] * value for name, value in parts.items()))


def objective_of(page: EpisodePage) -> WordF1 | LabelFreeScore:
    return WordF1(page.target) if page.target else LabelFreeScore(page.scored)


def holes(keeps: Mask) -> np.ndarray:
    """The gaps between kept blocks."""
    runs = keeps[..., 0] + (keeps[..., 1:] > keeps[..., :-1]).sum(-1)
    return np.maximum(runs - 1, 0)


def hole_cost(page: ScoredPage, keep: Mask) -> float:
    """Only an article is expected to be in one piece."""
    return HOLE_COST * float(page.page_types[PAGE_TYPES.index("article")] * holes(keep))
