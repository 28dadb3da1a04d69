"""The kinds of array that stages pass along, and sums over a page's blocks."""

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Floats = NDArray[np.float32]
Indexes = NDArray[np.intp]


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))


def covered(lo: np.ndarray, hi: np.ndarray, count: int) -> Mask:
    """Which of `count` blocks lie in any of the ranges."""
    steps = np.bincount(lo, minlength=count + 1) - np.bincount(hi, minlength=count + 1)
    return steps[:count].cumsum() > 0


def range_sums(values: np.ndarray, lo: np.ndarray, hi: np.ndarray) -> Floats:
    prefix = np.zeros(len(values) + 1)
    values.cumsum(dtype=float, out=prefix[1:])
    return (prefix[hi] - prefix[lo]).astype(np.float32)


def group_sums(values: np.ndarray, group: np.ndarray) -> Floats:
    """For each block, the sum over its group."""
    return np.bincount(group, values)[group].astype(np.float32)


def shifted(values: np.ndarray, by: int) -> np.ndarray:
    """For each block, the value `by` blocks on, or zero past either end."""
    moved = np.zeros(len(values), values.dtype)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved
