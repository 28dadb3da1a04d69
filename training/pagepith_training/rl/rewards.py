"""How good a selection is, with labels and without. Every method takes many selections at once."""

from abc import ABC, abstractmethod

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.select.scored import ScoredPage
from pagepith_training.rl.pages import EpisodePage, Target

STEP_COST = 0.0001
_AMPLE_WORDS = 300
_WEIGHTS = {"text": 0.5, "length": 0.2, "structure": 0.15, "gain": 0.15}
_LEAST_PART_SCORE = 0.02


class Objective(ABC):
    """The worth of the text, plus a bonus for a whole page that halves with each part that is lost."""

    def __init__(self, page: ScoredPage) -> None:
        self.page = page

    @abstractmethod
    def text(self, keeps: Mask) -> np.ndarray: ...

    @abstractmethod
    def wholeness(self, keeps: Mask) -> np.ndarray: ...

    def __call__(self, keeps: Mask) -> np.ndarray:
        return self.text(keeps) + self.page.part_weight * self.wholeness(keeps)


class LabelledScore(Objective):
    def __init__(self, page: ScoredPage, target: Target) -> None:
        super().__init__(page)
        self.target = target

    def text(self, keeps: Mask) -> np.ndarray:
        """Word F1 or, at another `recall`, the F-score that it asks for."""
        target = self.target
        return _f_score(
            keeps, target.tokens, target.matched, target.reference_tokens, self.page.recall_weight
        )

    def wholeness(self, keeps: Mask) -> np.ndarray:
        return 0.5 ** (self.target.parts & ~keeps).sum(-1)


class LabelFreeScore(Objective):
    def __init__(self, page: ScoredPage) -> None:
        super().__init__(page)
        sentences = (page.column("ends_sentence") + (2 * page.column("stop_share")).clip(max=1)) / 2
        prose = (1 - page.column("link_share")) * (1 + sentences) / 2
        for name in ("repeated", "boilerplate_name", "comment_name"):
            prose = prose * (1 - page.column(name) / 2)
        # The scorer's opinion counts for half, or comments and legal notices would pass for content.
        self._good_words = page.words * (prose + page.scores) / 2
        self._baseline = self._text_quality(page.column("baseline") > 0.5)

    def text(self, keeps: Mask) -> np.ndarray:
        """Text quality, length, structure, and the gain in text quality over the baseline's selection."""
        text = self._text_quality(keeps)
        runs = keeps[..., 0] + (keeps[..., 1:] > keeps[..., :-1]).sum(-1)
        unbroken = 1 - np.maximum(runs - 1, 0) / np.maximum(keeps.sum(-1), 1)
        parts = {
            "text": text,
            "length": np.minimum(np.log1p(keeps @ self.page.words) / np.log1p(_AMPLE_WORDS), 1),
            "structure": keeps.any(-1) * (3 * unbroken + (keeps @ self.page.column("heading") > 0)) / 4,
            "gain": (1 + text - self._baseline) / 2,
        }
        return np.asarray(sum(_WEIGHTS[name] * value for name, value in parts.items()))

    def wholeness(self, keeps: Mask) -> np.ndarray:
        """As the scorer expects it."""
        scores = self.page.scores
        return np.exp(~keeps @ np.log1p(-0.5 * scores * (scores > _LEAST_PART_SCORE)))

    def _text_quality(self, keeps: Mask) -> np.ndarray:
        """An F-score, so that keeping only the best paragraph does not pay."""
        good = self._good_words
        return _f_score(keeps, self.page.words, good, float(good.sum()), self.page.recall_weight)


def objective_of(page: EpisodePage) -> Objective:
    return LabelledScore(page.scored, page.target) if page.target else LabelFreeScore(page.scored)


def _f_score(keeps: Mask, sizes: Floats, matched: Floats, wanted: float, recall_weight: float) -> np.ndarray:
    total = keeps @ sizes + recall_weight * wanted
    return np.where(total > 0, (1 + recall_weight) * (keeps @ matched) / np.maximum(total, 1e-6), 1)
