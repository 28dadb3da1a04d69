"""The parts of a page that the policy can focus on, and the ten most worth a look."""

from typing import NamedTuple

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.policy.actions import CANDIDATES
from pagepith.select.scored import ScoredPage

SPAN, OUTSIDE, *DOUBTFUL = range(-1, -7, -1)
_DOUBTS = np.array([0.1, 0.2, 0.3, 0.4], np.float32)
_PURITY = 3
_SHORTLIST = 40
_MAX_OVERLAP = 0.6


class Region(NamedTuple):
    """Blocks `lo` to `hi - 1` or all OUTSIDE them; or, anywhere, the DOUBTFUL ones or the group `shape`."""

    lo: int
    hi: int
    shape: int = SPAN


class Candidates(NamedTuple):
    regions: list[Region]
    adding: Mask
    """Whether each is a candidate for adding, or else for dropping."""
    blocks: Mask
    """For each, the blocks that its edit would move."""


def blocks_in(page: ScoredPage, region: Region) -> Mask:
    if region.shape >= 0:
        return page.group == region.shape
    if region.shape in DOUBTFUL:
        return _doubt(page) > _DOUBTS[DOUBTFUL.index(region.shape)]
    blocks = np.full(len(page.keep), region.shape == OUTSIDE)
    blocks[region.lo : region.hi] = region.shape == SPAN
    return blocks


def relatives(page: ScoredPage, region: Region) -> tuple[Region | None, ...]:
    """The container around a region, and that container's children just before and just after it."""
    holders = np.flatnonzero((page.lo <= region.lo) & (page.hi >= region.hi))
    parent = holders[-1]
    if region.shape == SPAN and page.hi[parent] - page.lo[parent] == region.hi - region.lo:
        parent = page.parent[parent]
    if parent < 0:
        return None, None, None
    children = np.flatnonzero(page.parent == parent)
    earlier, later = children[page.hi[children] <= region.lo], children[page.lo[children] >= region.hi]
    return tuple(
        Region(int(page.lo[found[0]]), int(page.hi[found[0]])) if len(found) else None
        for found in ([parent], earlier[-1:], later)
    )


def find_candidates(page: ScoredPage) -> Candidates:
    """The likeliest additions and removals, no two of them much alike.

    They are drawn from the containers, the runs of kept or dropped blocks, the selection's beginnings and
    ends, all that is outside a container, the groups of blocks that are marked up alike, and the blocks that
    the scorer is unsure of.
    """
    keep, words, count = page.keep, page.words, len(page.keep)
    cuts = np.flatnonzero(keep[1:] != keep[:-1]) + 1
    starts, ends = np.concatenate([[0], cuts]), np.concatenate([cuts, [count]])
    lo = np.concatenate([page.lo, starts, starts, 0 * ends])
    hi = np.concatenate([page.hi, ends, 0 * starts + count, ends])

    # The words that could be added and dropped, and how many of each the scorer expects to be misplaced.
    doubt = _doubt(page)
    columns = np.array([~keep, keep] * 2) * words
    columns[2:] *= doubt
    before = np.zeros((4, count + 1))
    np.cumsum(columns, 1, dtype=float, out=before[:, 1:])
    spans = before[:, hi] - before[:, lo]
    outside = before[:, -1:] - spans[:, : len(page.lo)]
    doubtful = doubt > _DOUBTS[:, None]
    scattered = np.array([np.bincount(page.group, column) for column in columns])
    totals = np.concatenate([spans, outside, columns @ doubtful.T, scattered], 1)
    shapes = [[SPAN] * len(lo), [OUTSIDE] * len(page.lo), DOUBTFUL, range(scattered.shape[1])]
    shape = np.concatenate(shapes)

    # Misplaced words, discounted by how much else would move with them.
    promise = totals[2:] * (totals[2:] / np.maximum(totals[:2], 1e-6)) ** _PURITY
    promise[0, shape == OUTSIDE] = 0
    promise[1, totals[1] > before[1, -1] - 0.5] = 0
    # Nested containers often come to the same edit, so equal promises count once.
    values, first = np.unique(-promise.astype(np.float32), return_index=True)
    direction, rows = np.divmod(first[values < -1e-6][:_SHORTLIST], len(shape))

    # Shapes past the spans and the outsides range over the whole page, which is the first span.
    ranged = np.where(rows < len(lo), rows, (rows - len(lo)) * (shape[rows] == OUTSIDE))
    regions = list(map(Region, lo[ranged].tolist(), hi[ranged].tolist(), shape[rows].tolist()))
    adding = direction == 0
    blocks = np.array([blocks_in(page, region) for region in regions], bool).reshape(-1, count)
    blocks &= keep != adding[:, None]
    chosen = _unlike_each_other(blocks, words)
    return Candidates([regions[row] for row in chosen], adding[chosen], blocks[chosen])


def _doubt(page: ScoredPage) -> Floats:
    """The scorer's own chance of having put each block on the wrong side."""
    return np.abs(page.scores - page.keep)


def _unlike_each_other(blocks: Mask, words: np.ndarray) -> list[int]:
    members = blocks.astype(np.float32)
    shared = (members * words) @ members.T
    sizes = shared.diagonal()
    alike = shared > _MAX_OVERLAP * (sizes + sizes[:, None] - shared)
    chosen: list[int] = []
    covered = np.zeros(len(blocks), bool)
    for row in range(len(blocks)):
        if not covered[row] and len(chosen) < CANDIDATES:
            chosen.append(row)
            covered |= alike[row]
    return chosen
