"""The pages that episodes are played on."""

from dataclasses import dataclass

from pagepith.arrays import Floats, Mask
from pagepith.select.scored import ScoredPage
from pagepith.select.site_evidence import SiteEvidence


@dataclass(frozen=True)
class Target:
    """A page's reference text, shared out among its blocks."""

    tokens: Floats
    """How many tokens each block has."""
    matched: Floats
    """How many of them are in the reference."""
    reference_tokens: float
    parts: Mask
    """The blocks that a whole result has."""


@dataclass(frozen=True)
class EpisodePage:
    name: str
    site: str
    corpus: str
    scored: ScoredPage
    target: Target | None
    """None for an unlabelled page."""
    weight: float = 1.0
    memory: SiteEvidence | None = None
    """What the site's other pages say about this one."""
    variants: tuple["EpisodePage", ...] = ()
    """The page masked, spliced, at another `recall`, or with site memory. They teach, but never judge."""
