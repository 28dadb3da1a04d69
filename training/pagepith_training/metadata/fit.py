"""Fits one field's ranker: a softmax over a page's candidates and no answer, linear in their features."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse

from pagepith.metadata.ranker import Ranker

# A word of markup or text is generic, and may get a weight, once this many sites have it.
_MIN_SITES = 8
_WORD_FEATURES = ("in:", "mark:", "says:", "after:", "follows:")
# Weights are stored in hundredths.
_SCALE = 100
_ITERATIONS = 150


class Choice(NamedTuple):
    """A page's candidates for one field."""

    site: str
    features: list[set[str]]
    merits: list[float]
    """How right each is, from 0 to 1."""
    merit_of_none: float
    weight: float = 1.0


class Settings(NamedTuple):
    penalty: float
    word_penalty: float
    """On words, which are many and each rare."""
    eagerness: float = 0.0
    """Added to every candidate's log-odds."""


def fit_ranker(choices: Sequence[Choice], settings: Settings) -> Ranker:
    choices = [
        choice for choice in choices if choice.features and (any(choice.merits) or choice.merit_of_none)
    ]
    names = _generic_features(choices)
    inputs = _matrix(choices, names)
    sizes = np.array([len(choice.features) + 1 for choice in choices])
    starts, page = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    merits = np.array([merit for choice in choices for merit in (choice.merit_of_none, *choice.merits)])
    # A partly right candidate gets a much smaller target than the best one.
    wanted = (merits / np.maximum.reduceat(merits, starts)[page]) ** 4
    importance = np.array([choice.weight for choice in choices])
    penalties = np.array([settings.word_penalty if is_word(name) else settings.penalty for name in names])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = inputs @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[page]) + 1e-30
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * wanted, starts)
        slopes = importance[page] * odds * (1 / total[page] - wanted / right[page])
        value = importance @ np.log(total / right) + penalties @ weights**2 / 2
        return value, inputs.T @ slopes + penalties * weights

    options = {"maxiter": _ITERATIONS}
    fitted = optimize.minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", options=options).x
    weights = dict(zip(names, fitted.tolist(), strict=True))
    weights[""] += settings.eagerness
    whole = {name: round(weight * _SCALE) for name, weight in weights.items()}
    return Ranker({name: weight for name, weight in whole.items() if abs(weight) > 1})


def is_word(name: str) -> bool:
    return name.startswith(_WORD_FEATURES) or (name.isalpha() and len(name) <= 6)


def _generic_features(choices: Sequence[Choice]) -> list[str]:
    """The first is the bias, which has no name."""
    sites: defaultdict[str, set[str]] = defaultdict(set)
    for choice in choices:
        for name in set().union(*choice.features):
            sites[name].add(choice.site)
    return ["", *sorted(name for name in sites if len(sites[name]) >= (_MIN_SITES if is_word(name) else 2))]


def _matrix(choices: Sequence[Choice], names: list[str]) -> sparse.csr_array:
    """For each page, an empty row for no answer, and then a row for each candidate."""
    column = {name: index for index, name in enumerate(names)}
    columns: list[int] = []
    ends = [0]
    for choice in choices:
        ends.append(len(columns))
        for features in choice.features:
            columns += [0, *sorted(column[name] for name in features if name in column)]
            ends.append(len(columns))
    return sparse.csr_array((np.ones(len(columns)), columns, ends), shape=(len(ends) - 1, len(names)))
