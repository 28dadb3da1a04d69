"""A page cut down to a few of its blocks. Labelled pages are mostly long; a notice or a short post is not."""

from dataclasses import replace

import numpy as np

from pagepith.arrays import Mask
from pagepith.page.footnotes import find_footnotes
from pagepith.page.model import Page
from pagepith.scoring.layout import Layout

_FEWEST_CONTENT, _FEWEST_OTHERS = 2, 3
_RUNS = 4


def choose_blocks(layout: Layout, content: Mask, rng: np.random.Generator) -> Mask:
    """The headline, and some runs each of content and of the rest."""
    chosen = np.zeros_like(content)
    chosen[layout.headline] = True
    scale = rng.random() ** 1.5
    for kind, fewest in ((content, _FEWEST_CONTENT), (~content, _FEWEST_OTHERS)):
        indexes = np.flatnonzero(kind)
        # Log-uniform between the fewest and all, so that very small pages are common.
        wanted = fewest * (max(len(indexes), 1) / fewest) ** np.clip(scale + rng.normal(0.1, 0.1), 0, 1)
        run = int(np.ceil(wanted / _RUNS))
        last = max(len(indexes) - run, 0)
        for start in (0, last, *rng.integers(0, last + 1, _RUNS - 2)):
            chosen[indexes[start : start + run]] = True
    return chosen


def crop(page: Page, chosen: Mask) -> Page:
    table = page.table.cropped(chosen)
    return replace(page, table=table, footnotes=find_footnotes(table))
