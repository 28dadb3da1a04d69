"""How a page's markup compares with that of one corrected page."""

from typing import NamedTuple

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.corrections.corrected_page import CorrectedPage
from pagepith.corrections.paths import Paths
from pagepith.sites.profile import Hashes

PURE, OVERTURNED = 0.9, 0.95
# How alike two pages' sets of paths, and their contents' paths, must be for one to advise or bind the other.
_LIKE, _SAME = (0.15, 0.2), (0.5, 0.5)
# A manual's pages differ much inside their content, so they also bind if they share this much around it.
_SAME_FRAME = 0.7
_SAME_PAGE = 0.8


class Opinion(NamedTuple):
    """Of each block, by the corrected blocks that are marked up as it is."""

    known: Mask
    kept: np.ndarray
    """From -1, if none of their words was kept, to 1."""
    changed: np.ndarray
    """From -1, if the user dropped them all against the models, to 1."""

    def at(self, rows: np.ndarray) -> "Opinion":
        return Opinion(*(column[rows] for column in self))

    def where(self, rows: Mask) -> "Opinion":
        return Opinion(*(column * rows for column in self))

    def otherwise(self, other: "Opinion") -> "Opinion":
        return Opinion(*(np.where(self.known, own, others) for own, others in zip(self, other, strict=True)))


class Comparison:
    def __init__(self, corrected: CorrectedPage, paths: Paths, expected_words: Floats) -> None:
        """`expected_words` are each block's words times its score."""
        paths = paths.strict() if corrected.container_kinds is None else paths
        self.corrected, theirs, verdicts = corrected, corrected.paths, corrected.verdicts
        words, kept_words = verdicts.words, verdicts.words * verdicts.kept
        sums = np.column_stack([words, 2 * kept_words - words, words * verdicts.changed])
        strict, loose, self.place, self.identity = (
            _opinion(getattr(theirs, key), sums, getattr(paths, key))
            for key in ("path", "loose_path", "place", "identity")
        )
        self.path = strict.otherwise(loose)
        self.markup = self.path.otherwise(_by_containers(theirs, sums, paths))

        own, their_own = np.unique(paths.loose_path), np.unique(theirs.loose_path)
        shared = np.isin(their_own, own).sum()
        alike = shared / (len(own) + len(their_own) - shared)
        frame = np.isin(np.unique(theirs.loose_path[~verdicts.kept]), own)
        content = max(
            _share(kept_words, np.isin(theirs.loose_path, own)), _share(expected_words, self.path.kept > 0)
        )
        self.advises = alike > _LIKE[0] and content > _LIKE[1]
        """Another template has the site's menus but not this content's markup, and a redesign has neither."""
        self.binds = content > _SAME[1] and (alike > _SAME[0] or frame.sum() > _SAME_FRAME * len(frame))

        present = np.isin(theirs.identity, paths.identity)
        self.is_same_page = (
            min(_share(kept_words, present), _share(expected_words, self.identity.known)) > _SAME_PAGE
        )
        """Though its adverts or its clock may have changed."""
        self.has_same_blocks = bool(present.all() or np.isin(paths.identity, theirs.identity).all())
        """But for those that `exclude` took out of one of the two."""


def _share(words: Floats, blocks: Mask) -> float:
    return float(words @ blocks) / max(float(words.sum()), 1e-6)


def _opinion(their_keys: Hashes, sums: np.ndarray, keys: Hashes) -> Opinion:
    distinct, rows = np.unique(their_keys, return_inverse=True)
    words, kept, changed = (np.bincount(rows, column) for column in sums.T)
    at = distinct.searchsorted(keys).clip(max=len(distinct) - 1)
    known = (distinct[at] == keys) & (words[at] > 0)
    return Opinion(known, *(known * (total / words.clip(min=1e-6))[at] for total in (kept, changed)))


def _by_containers(theirs: Paths, sums: np.ndarray, paths: Paths) -> Opinion:
    """Of each block, by the nearest container around it that the corrected page has too."""
    held = _held(theirs, sums)
    # A kind of element that the user overturned wherever it stood is also known in a new place.
    kinds = _opinion(theirs.container_kinds, held, paths.container_kinds)
    kinds = kinds.where((paths.container_kinds != 0) & (abs(kinds.changed) > OVERTURNED))
    containers = _opinion(theirs.container_paths, held, paths.container_paths).otherwise(kinds)
    around = containers.at(_nearest_known(containers.known, paths.parents)[paths.container])
    return around.where(abs(around.kept) > PURE)


def _held(paths: Paths, sums: np.ndarray) -> np.ndarray:
    """The sums over all the blocks in each container."""
    held = np.zeros((len(paths.parents), sums.shape[1]))
    np.add.at(held, paths.container, sums)
    for container in range(len(held) - 1, 0, -1):
        held[paths.parents[container]] += held[container]
    return held


def _nearest_known(known: Mask, parents: np.ndarray) -> np.ndarray:
    nearest = np.arange(len(known))
    for container in np.flatnonzero(~known[1:]) + 1:
        nearest[container] = nearest[parents[container]]
    return nearest
