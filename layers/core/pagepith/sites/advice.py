"""Revising a page's scores with evidence from its site's other pages."""

from dataclasses import replace

import numpy as np

from pagepith.options import PAGE_TYPES
from pagepith.scoring.spec import Spec
from pagepith.select.best_f1 import best_f1
from pagepith.select.scored import ScoredPage
from pagepith.sites.evidence import SiteEvidence


def advise(scored: ScoredPage, evidence: SiteEvidence, spec: Spec, recall: float = 0.5) -> ScoredPage:
    """The page with revised scores, and the selection that they give."""
    repeated = (
        spec.site_repeated + spec.site_repeated_in_article * scored.page_types[PAGE_TYPES.index("article")]
    )
    odds = np.exp(repeated * evidence.repeated + spec.site_placed * evidence.placed)
    scores = (scored.scores * odds / (scored.scores * odds + 1 - scored.scores)).astype(np.float32)
    return replace(scored, scores=scores, keep=best_f1(scores, scored.words, recall))
