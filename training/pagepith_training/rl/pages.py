"""The pages that episodes are played on."""

from dataclasses import dataclass

from pagepith.arrays import Floats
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
    masked: ScoredPage | None = None
    """The page scored with some evidence hidden, as a page in an unfamiliar language or markup would be."""
    spliced: tuple["EpisodePage", ...] = ()
    """Pages made from this one, where whole regions are often wrong. They teach, but never judge."""
