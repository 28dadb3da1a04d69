"""Regions are ranges of blocks, so sums up and down the tree are differences of prefix sums."""

from dataclasses import dataclass

import numpy as np

from pagepith.arrays import Floats, Indexes, Mask


@dataclass(frozen=True)
class Regions:
    """The whole page, then each distinct range of two or more blocks, parents before children."""

    lo: Indexes
    hi: Indexes
    parent: Indexes
    """The whole page's is -1."""
    of_block: Indexes
    """Each block's innermost region."""

    def total(self, values: np.ndarray) -> Floats:
        """For each region, the sum over its blocks."""
        return range_sums(values, self.lo, self.hi)

    def spread(self, values: np.ndarray) -> Floats:
        """For each block, the sum over the regions that hold it."""
        steps = np.zeros((len(self.of_block) + 1, *values.shape[1:]))
        rows, *columns = np.nonzero(values)
        present = values[rows, *columns].astype(float)
        np.add.at(steps, (self.lo[rows], *columns), present)
        np.subtract.at(steps, (self.hi[rows], *columns), present)
        return steps[:-1].cumsum(axis=0).astype(np.float32)

    def holding(self, block: int) -> Mask:
        return (self.lo <= block) & (block < self.hi)

    def shared_with(self, block: int) -> Indexes:
        """For each block, the innermost region that holds both it and `block`."""
        around = np.flatnonzero(self.holding(block))
        index = np.arange(len(self.of_block))
        opened = np.searchsorted(self.lo[around], index, "right")
        still_open = np.searchsorted(-self.hi[around], -index, "left")
        return around[np.minimum(opened, still_open) - 1]

    def above(self, regions: Indexes) -> Indexes:
        return np.maximum(self.parent[regions], 0)


def range_sums(values: np.ndarray, lo: Indexes, hi: Indexes) -> Floats:
    prefix = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, dtype=float, out=prefix[1:])
    return (prefix[hi] - prefix[lo]).astype(np.float32)


def window_sums(values: np.ndarray, before: int, after: int) -> Floats:
    """For each block, the sum from `before` blocks back to `after` blocks on, itself included."""
    index = np.arange(len(values))
    return range_sums(values, np.maximum(index - before, 0), np.minimum(index + after + 1, len(values)))


def group_sums(values: np.ndarray, group: Indexes) -> Floats:
    """For each block, the sum over its group."""
    return np.bincount(group, values)[group].astype(np.float32)


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """For each block, the value `by` blocks on, or zero past either end."""
    moved = np.zeros_like(values)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved
