"""Evidence about a page's blocks, from its site's other pages."""

from dataclasses import dataclass

import numpy as np

from pagepith.arrays import Floats
from pagepith.options import PAGE_TYPES
from pagepith.scoring.spec import Spec


@dataclass(frozen=True)
class SiteEvidence:
    repeated: Floats
    """For each block, the share of the site's other pages that have the same text."""
    placed: Floats
    """For each block, from -1 to 1: outside or inside the element that held the other pages' content."""
    pages: int
    """How many other pages are remembered."""
    quality: float
    """Their mean quality score."""

    def log_odds_shift(self, page_types: Floats, spec: Spec) -> Floats:
        repeated = (
            spec.site_repeated + spec.site_repeated_in_article * page_types[PAGE_TYPES.index("article")]
        )
        return (repeated * self.repeated + spec.site_placed * self.placed).astype(np.float32)
