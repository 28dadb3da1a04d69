"""Which pages to play next: any, or the simplest first."""

from collections.abc import Sequence

import numpy as np

from pagepith_training.rl.environment import Task

_FIRST_SHARE = 0.25
_FULL_AT = 0.6


def difficulty(tasks: Sequence[Task]) -> np.ndarray:
    """Each page's mean rank by number of containers, pieces in the scorer's selection, and its error."""
    measures = np.array(
        [
            (len(task.page.scored.lo), np.count_nonzero(np.diff(task.start.keep)), -task.score(task.start))
            for task in tasks
        ]
    )
    return np.mean([np.sort(column).searchsorted(column) for column in measures.T], 0)


class Schedule:
    """Pages are drawn in proportion to their weights. A curriculum opens them up in order of difficulty."""

    def __init__(self, tasks: Sequence[Task], curriculum: bool) -> None:
        self.curriculum = curriculum
        self.order = np.argsort(difficulty(tasks), kind="stable")
        self.totals = np.cumsum([tasks[index].page.weight for index in self.order])

    def draw(self, count: int, progress: float, rng: np.random.Generator) -> np.ndarray:
        share = min(1, _FIRST_SHARE + (1 - _FIRST_SHARE) * progress / _FULL_AT) if self.curriculum else 1
        return self.order[self.totals.searchsorted(rng.random(count) * share * self.totals[-1])]
