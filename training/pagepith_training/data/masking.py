"""A page with some evidence masked, so that models also learn to do without it.

Most labelled pages are English, recent and well marked up. Many real ones have no URL, no JSON-LD, class
names that the models do not know, and words outside their vocabulary.
"""

from dataclasses import replace
from itertools import compress

import numpy as np

from pagepith.scoring.layout import Layout
from pagepith.scoring.vocabulary import ROLES, role_bits

_NEVER_MASKED = ("table", "list", "quote")


def mask_evidence(layout: Layout, rng: np.random.Generator) -> Layout:
    blocks, regions = layout.blocks.copy(), layout.regions.copy()
    layout = replace(layout, blocks=blocks, regions=regions)
    if rng.random() < 0.8:
        layout = replace(layout, address="")
    if rng.random() < 0.8:
        layout = replace(layout, schema=frozenset())
        blocks["in_structured"] = 0
    if rng.random() < 0.3:
        blocks["in_description"] = 0
    if rng.random() < 0.8:
        layout = replace(
            layout, leading_words=np.zeros_like(layout.leading_words), title_words=layout.title_words[:0]
        )
    if rng.random() < 0.3:
        blocks["phrases"] = 0
    if rng.random() < 0.7:
        visible = role_bits(*compress(ROLES, rng.random(len(ROLES)) < rng.random()), *_NEVER_MASKED)
        blocks["roles"] &= visible
        regions["roles"] &= visible
        layout = replace(
            layout,
            block_names=np.zeros_like(layout.block_names),
            region_names=np.zeros_like(layout.region_names),
            roles=0,
        )
    return layout
