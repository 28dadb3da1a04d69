"""Revising a page's scores by what its site's other pages say."""

from dataclasses import replace

import numpy as np

from pagepith.options import PAGE_TYPES
from pagepith.select.best_f1 import best_f1
from pagepith.select.scored import ScoredPage
from pagepith.sites.evidence import SiteEvidence

# In log-odds.
_REPEATED = -1.0
# Products and manuals share real content between their pages. Articles seldom do.
_REPEATED_IN_ARTICLE = -6.0
_PLACED = 0.8


def advise(scored: ScoredPage, evidence: SiteEvidence, recall: float = 0.5) -> ScoredPage:
    """The page with revised scores, decoded again."""
    repeated = _REPEATED + _REPEATED_IN_ARTICLE * scored.page_types[PAGE_TYPES.index("article")]
    odds = np.exp(repeated * evidence.repeated + _PLACED * evidence.placed)
    scores = (scored.scores * odds / (scored.scores * odds + 1 - scored.scores)).astype(np.float32)
    return replace(scored, scores=scores, keep=best_f1(scores, scored.words, recall))
