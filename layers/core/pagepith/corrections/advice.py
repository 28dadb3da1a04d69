"""What corrected pages say about another page of their site."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.corrections.corrected_page import CorrectedPage
from pagepith.corrections.paths import Paths
from pagepith.sites.profile import Hashes

_MOST_CORRECTIONS = 50
# In log-odds, for markup that was all content on the corrected page; and against, for markup that was none.
_BY_PATH, _BY_PLACE, _BY_TAIL, _BY_CONTAINER = 2.0, 1.0, 1.4, 1.5
_PURE, _OVERTURNED = 0.9, 0.95
# How alike two pages' sets of paths, and their contents' paths, must be for one to advise or bind the other.
_LIKE, _SAME = (0.15, 0.3), (0.5, 0.5)
_SAME_PAGE = 0.8


@dataclass(frozen=True)
class Advice:
    shift: Floats
    """To add to each block's log-odds."""
    keep: Mask
    drop: Mask
    """Where a correction is final, whatever the models say."""
    never_kept: Mask
    """This page's own blocks that neither the models nor the user kept, when it was corrected."""
    ids: tuple[str, ...]
    quality: float | None
    """Known, if this very page was corrected."""


class _Opinion(NamedTuple):
    """Of each block, by the corrected blocks that are marked up as it is."""

    known: Mask
    kept: np.ndarray
    """From -1, if none of their words was kept, to 1."""
    changed: np.ndarray
    """From -1, if the user dropped them all against the models, to 1."""

    def at(self, rows: np.ndarray) -> "_Opinion":
        return _Opinion(*(column[rows] for column in self))


class _Comparison:
    def __init__(self, corrected: CorrectedPage, paths: Paths, expected_words: Floats) -> None:
        self.corrected, theirs, (words, kept, kept_by_model) = corrected, corrected.paths, corrected.verdicts
        sums = np.column_stack([words, words * (2.0 * kept - 1), words * (1.0 * kept - kept_by_model)])
        self.path, self.place, self.tail, self.identity = (
            _opinion(getattr(theirs, key), sums, getattr(paths, key))
            for key in ("path", "place", "tail", "identity")
        )
        containers = _opinion(theirs.container_paths, _held(theirs, sums), paths.container_paths)
        around = containers.at(_nearest_known(containers.known, paths.parents)[paths.container])
        # A container speaks for markup that the corrected page lacks only if it was all of one kind.
        self.markup = _Opinion(
            self.path.known | (abs(around.kept) > _PURE),
            *(
                np.where(self.path.known, own, outer)
                for own, outer in zip(self.path[1:], around[1:], strict=True)
            ),
        )
        found = np.isin(theirs.path, paths.path) | np.isin(theirs.tail, paths.tail)
        self._likeness = (
            len(np.intersect1d(theirs.path, paths.path)) / len(np.union1d(theirs.path, paths.path)),
            _share(words * kept, found),
        )
        present = _share(words * kept, np.isin(theirs.identity, paths.identity))
        self.is_same_page = min(present, _share(expected_words, self.identity.known)) > _SAME_PAGE
        """Though its adverts or its clock may have changed."""
        self._covered = _share(expected_words, self.markup.known & (self.markup.kept > 0))

    @property
    def advises(self) -> bool:
        """Another template has the site's menus but not this content's markup, and a redesign has neither."""
        return self._likeness[0] > _LIKE[0] and max(self._likeness[1], self._covered) > _LIKE[1]

    @property
    def binds(self) -> bool:
        return self._likeness[0] > _SAME[0] and self._likeness[1] > _SAME[1]

    def shift(self) -> np.ndarray:
        unknown = _BY_CONTAINER * self.markup.kept * self.markup.known + _BY_TAIL * self.tail.kept
        return np.where(self.path.known, _BY_PATH * self.path.kept + _BY_PLACE * self.place.kept, unknown)


def advise(corrections: Sequence[CorrectedPage], paths: Paths, expected_words: Floats) -> Advice | None:
    """`corrections` are the site's, oldest first. `expected_words` are each block's words times its score."""
    own = [corrected for corrected in corrections if np.array_equal(corrected.paths.identity, paths.identity)]
    if own:
        _, kept, kept_by_model = own[-1].verdicts
        return Advice(
            np.zeros_like(expected_words),
            kept,
            ~kept,
            ~(kept | kept_by_model),
            (own[-1].id,),
            own[-1].quality,
        )
    comparisons = (
        _Comparison(corrected, paths, expected_words) for corrected in corrections[-_MOST_CORRECTIONS:]
    )
    advising = [comparison for comparison in comparisons if comparison.advises]
    if not advising:
        return None
    shift, final = np.zeros((2, len(expected_words)), np.float32)
    by_path = np.zeros(len(shift), bool)
    # A later correction wins where it knows the markup, but a container's guess never beats a known path.
    for each in advising:
        speaks = each.path.known | ((each.markup.known | each.tail.known) & ~by_path)
        side = np.sign(each.markup.kept) * (abs(each.markup.kept) > _PURE)
        insists = each.binds & ((abs(each.markup.changed) > _OVERTURNED) | (final != 0))
        final = np.where(speaks & each.markup.known, side * insists, final)
        shift, by_path = np.where(speaks, each.shift(), shift), by_path | each.path.known
    for each in advising:
        overturned = each.binds & (each.identity.changed != 0)
        final = np.where(overturned | (each.identity.known & (final != 0)), each.identity.kept, final)
    never_kept = np.zeros(len(shift), bool)
    for each in (each for each in advising if each.is_same_page):
        never_kept = each.identity.known & (each.identity.kept < 0) & (each.identity.changed == 0)
        final = np.where(each.identity.known, each.identity.kept, final)
    ids = tuple(each.corrected.id for each in advising)
    return Advice(shift.astype(np.float32), final > 0, final < 0, never_kept, ids, None)


def _share(words: Floats, blocks: Mask) -> float:
    return float(words @ blocks) / max(float(words.sum()), 1e-6)


def _opinion(their_keys: Hashes, sums: np.ndarray, keys: Hashes) -> _Opinion:
    distinct, rows = np.unique(their_keys, return_inverse=True)
    words, kept, changed = (np.bincount(rows, column) for column in sums.T)
    at = distinct.searchsorted(keys).clip(max=len(distinct) - 1)
    known = (distinct[at] == keys) & (words[at] > 0)
    return _Opinion(known, *(known * (total / words.clip(min=1e-6))[at] for total in (kept, changed)))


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
