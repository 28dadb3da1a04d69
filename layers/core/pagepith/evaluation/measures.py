"""Word F1, snippet F1, lost parts, and their uncertainty."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from pagepith.words import tokens

RIGHT_PRECISION = 0.9
_RESAMPLES = 1000
_SHORTEST_PASSAGE = 40


class Score(NamedTuple):
    precision: float
    recall: float
    f1: float


class SnippetCounts(NamedTuple):
    found: int
    missed: int
    leaked: int


def word_score(output: str, reference: str, split_han: bool = False) -> Score:
    """Compare two texts as bags of words. An empty reference matches only empty output."""
    given, expected = Counter(tokens(output, split_han)), Counter(tokens(reference, split_han))
    if not given and not expected:
        return Score(1.0, 1.0, 1.0)
    return _score((given & expected).total(), given.total(), expected.total())


def snippet_counts(output: str, wanted: Sequence[str], unwanted: Sequence[str]) -> SnippetCounts:
    text = collapse(output)
    found = sum(collapse(passage) in text for passage in wanted)
    return SnippetCounts(found, len(wanted) - found, sum(collapse(passage) in text for passage in unwanted))


def lost_parts(output: str, parts: Sequence[str]) -> int:
    """How many of the parts the output lacks, whatever their case, spacing and punctuation."""
    letters = _letters(output)
    return sum(_letters(part) not in letters for part in parts)


def covered_blocks(blocks: Iterable[str], reference: str) -> list[str]:
    """The parts of a page whose labels list none. A short block counts only as a line of the reference."""
    letters, lines = _letters(reference), set(map(_letters, reference.splitlines())) - {""}
    keys = dict.fromkeys(map(_letters, blocks))
    return [key for key in keys if key in lines or (len(key) >= _SHORTEST_PASSAGE and key in letters)]


def _letters(text: str) -> str:
    return "".join(tokens(text))


def snippet_score(counts: Sequence[SnippetCounts] | np.ndarray) -> Score:
    found, missed, leaked = np.sum(counts, axis=0).tolist()
    return _score(found, found + leaked, found + missed)


def collapse(text: str) -> str:
    return " ".join(text.split())


def bootstrap_interval(
    rows: np.ndarray, sites: Sequence[str], statistic: Callable[[np.ndarray], float] = np.mean
) -> tuple[float, float]:
    """A 95% interval. Whole sites are resampled, because their pages succeed and fail together."""
    _, site_of_row = np.unique(sites, return_inverse=True)
    count = site_of_row.max() + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)
    low, high = np.percentile([statistic(rows.repeat(d[site_of_row], axis=0)) for d in draws], [2.5, 97.5])
    return float(low), float(high)


def _score(shared: int, given: int, expected: int) -> Score:
    if not shared:
        return Score(0.0, 0.0, 0.0)
    return Score(shared / given, shared / expected, 2 * shared / (given + expected))
