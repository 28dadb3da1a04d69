"""Which hashed tokens a model learns about."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from pagepith.arrays import Indexes
from pagepith.scoring.vocabulary import BUCKETS

_MOST_TOKENS = np.iinfo(np.int16).max


def build_vocabulary(bags: Iterable[tuple[str, Indexes]], least_sites: int) -> np.ndarray:
    """A number from 1 for each hash that enough sites use, else 0: one site's names do not generalise."""
    by_site: dict[str, list[Indexes]] = defaultdict(list)
    for site, hashes in bags:
        by_site[site].append(hashes)
    distinct = [np.unique(np.concatenate(parts)) for parts in by_site.values()]
    sites = np.bincount(np.concatenate(distinct), minlength=BUCKETS)
    sites[0] = 0  # a hidden token
    known = sites >= max(least_sites, np.sort(sites)[-_MOST_TOKENS] + 1)
    return (np.cumsum(known) * known).astype(np.int16)
