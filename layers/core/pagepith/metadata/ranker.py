"""Chooses among a field's candidates, or none of them, by a sum of weights for their features."""

import json
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from pagepith.errors import BundleError

WEIGHTS_PATH = Path(__file__).with_name("data") / "weights.json"
FEATURES_VERSION = 1
"""Raise it when a feature changes its meaning, and train again."""

Value = TypeVar("Value")


@dataclass(slots=True)
class Candidate(Generic[Value]):
    """One possible answer, with all that speaks for or against it wherever the page gives it."""

    value: Value
    features: set[str]
    block: int | None = None
    """Where the page shows it, if it does."""


class Ranker:
    def __init__(self, weights: dict[str, int]) -> None:
        self.weights, self._bias = weights, weights.get("", 0)

    def score(self, features: Iterable[str]) -> int:
        """Log-odds against no answer, in whole hundredths: a sum of floats would vary with a set's order."""
        return sum(filter(None, map(self.weights.get, features)), self._bias)

    def ranked(self, candidates: Iterable[Candidate[Value]]) -> list[Candidate[Value]]:
        return sorted(candidates, key=lambda candidate: -self.score(candidate.features))

    def best(self, candidates: Iterable[Candidate[Value]]) -> Value | None:
        chosen, most = None, 0
        for candidate in candidates:
            if (score := self.score(candidate.features)) > most:
                chosen, most = candidate.value, score
        return chosen


class Rankers(NamedTuple):
    title: Ranker
    authors: Ranker
    date: Ranker


@cache
def shipped_rankers() -> Rankers:
    document = json.loads(WEIGHTS_PATH.read_bytes())
    if document["features_version"] != FEATURES_VERSION:
        raise BundleError("the metadata rankers were trained on other features: run `make metadata`")
    return Rankers(*(Ranker(document[field]) for field in Rankers._fields))


class Bands:
    """Names the band that a number lies in, as a feature."""

    def __init__(self, name: str, *edges: float) -> None:
        self._edges: Sequence[float] = edges
        self._names = [f"{name}<{edges[0]}", *(f"{name}>={edge}" for edge in edges)]

    def __call__(self, number: float) -> str:
        return self._names[bisect_right(self._edges, number)]
