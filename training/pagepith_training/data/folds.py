"""Folds split by site, so that no site is on both sides."""

from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

import numpy as np

from pagepith.arrays import Indexes

WHOLE = -1
"""The part that is trained on every fold."""
_SITES_FOR_CHANCE = 50


def fold_of(site: str, folds: int) -> int:
    return int.from_bytes(sha256(site.encode(errors="replace")).digest()[:4]) % folds


def is_locked(site: str) -> bool:
    """A fifth of all sites, kept to confirm a final recipe. A new hash would pick sites already tuned on."""
    return fold_of(f"locked:{site}", 5) == 0


def assign_folds(sites: Sequence[str], teaches: Sequence[bool], folds: int) -> Indexes:
    """Each page's fold. With few sites they are assigned in turn, since a hash could leave a fold empty."""
    sizes = Counter(site for site, counts in zip(sites, teaches, strict=True) if counts)
    folds = max(min(folds, len(sizes)), 1)
    dealt = {}
    if len(sizes) < _SITES_FOR_CHANCE:
        dealt = {site: turn % folds for turn, site in enumerate(sorted(sizes, key=lambda s: (-sizes[s], s)))}
    return np.array([dealt.get(site, fold_of(site, folds)) for site in sites])
