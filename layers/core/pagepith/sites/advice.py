"""Revising a page's scores by what its site's other pages say."""

from dataclasses import replace

import numpy as np

from pagepith.select.decode import decode
from pagepith.select.scored import ScoredPage
from pagepith.sites.evidence import SiteEvidence

# In log-odds.
_REPEATED = -2.0
_PLACED = 0.5


def advise(scored: ScoredPage, evidence: SiteEvidence, recall: float = 0.5) -> ScoredPage:
    """The page with revised scores, decoded again."""
    odds = np.exp(_REPEATED * evidence.repeated + _PLACED * evidence.placed)
    scores = (scored.scores * odds / (scored.scores * odds + 1 - scored.scores)).astype(np.float32)
    return replace(scored, scores=scores, keep=decode(scores, scored.words, recall))
