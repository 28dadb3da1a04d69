"""A page with some evidence hidden, so that models also learn to do without it.

Most labelled pages are English, recent and well marked up. Many real ones have no URL, no JSON-LD, class
names that mean nothing to us, and words from no list.
"""

from dataclasses import replace

import numpy as np

from pagepith.scoring.layout import ROLE, Layout
from pagepith.scoring.structure import Bags

_ALWAYS_VISIBLE_ROLES = [ROLE[name] for name in ("table", "list", "quote")]


def _blank(bags: Bags) -> Bags:
    return Bags(np.zeros_like(bags.hashes), bags.sizes)


def mask_evidence(layout: Layout, rng: np.random.Generator) -> Layout:
    if rng.random() < 0.8:
        layout = replace(layout, address="")
    if rng.random() < 0.8:
        layout = replace(layout, schema=frozenset(), in_structured=np.zeros_like(layout.in_structured))
    if rng.random() < 0.3:
        layout = replace(layout, in_description=np.zeros_like(layout.in_description))
    if rng.random() < 0.8:
        layout = replace(
            layout, leading_words=_blank(layout.leading_words), title_words=layout.title_words[:0]
        )
    if rng.random() < 0.3:
        layout = replace(layout, phrases=np.zeros_like(layout.phrases))
    if rng.random() < 0.7:
        structure = layout.structure
        visible = (rng.random(len(ROLE)) < rng.random()).astype(np.float32)
        visible[_ALWAYS_VISIBLE_ROLES] = 1
        structure = replace(
            structure,
            region_roles=structure.region_roles * visible,
            block_roles=structure.block_roles * visible,
            region_names=_blank(structure.region_names),
            block_names=_blank(structure.block_names),
            signals=0,
        )
        layout = replace(layout, structure=structure)
    return layout
