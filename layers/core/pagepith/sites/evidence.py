"""Evidence about a page's blocks, from its site's other pages."""

from dataclasses import dataclass

from pagepith.arrays import Floats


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
