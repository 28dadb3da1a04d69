"""A page after scoring, as plain arrays: all that the policy sees, in serving and in training."""

from dataclasses import dataclass

import numpy as np

from pagepith.arrays import Floats, Indexes, Mask, range_sums
from pagepith.options import Options
from pagepith.scoring._core import Columns
from pagepith.scoring.features import Features
from pagepith.select.best_f1 import expected_f1, recall_weight
from pagepith.select.selection import Selection

PART_WEIGHT = 0.1
_CORE_SHARE = 0.8
_EVIDENCE_COLUMNS = {
    "link_share": "block.style.link",
    "stop_share": "block.stop_share",
    "ends_sentence": "block.ends_sentence",
    "heading": "block.heading",
    "title_overlap": "block.in_title",
    "repeated": "block.is_repeat",
    "baseline": "block.baseline",
    "content_name": "block.content_name",
    "boilerplate_name": "block.boilerplate_name",
    "comment_name": "block.role.comment",
}
BLOCK_EVIDENCE = tuple(_EVIDENCE_COLUMNS)
_EVIDENCE = Columns(_EVIDENCE_COLUMNS.values())


@dataclass(frozen=True)
class ScoredPage:
    scores: Floats
    """Each block's probability of being content."""
    keep: Mask
    """The selection that the policy starts from."""
    words: Floats
    """Each block's length, comparable across scripts."""
    evidence: Floats
    """A row for each block, with the columns of BLOCK_EVIDENCE, each from 0 to 1."""
    group: Indexes
    """Blocks with one number have the same path of tags and classes."""
    lo: Indexes
    hi: Indexes
    parent: Indexes
    """The regions: distinct block ranges of containers, in document order. The first is the whole page."""
    page_types: Floats
    """The probability of each of PAGE_TYPES."""
    headline: int = -1
    recall: float = Options.recall
    pinned: Mask | None = None
    appeals: Mask | None = None
    """Lines that ask the reader to subscribe or unsubscribe, with a link to do so."""

    @property
    def recall_weight(self) -> float:
        return recall_weight(self.recall)

    @property
    def part_weight(self) -> float:
        """What a page that loses no part is worth, in word F1. A caller who wants less cares less."""
        return PART_WEIGHT * 2 * self.recall

    def column(self, name: str) -> Floats:
        return self.evidence[:, BLOCK_EVIDENCE.index(name)]

    def core(self) -> tuple[int, int]:
        """The blocks of the innermost container with most of the selection."""
        kept = range_sums(self.words * self.keep, self.lo, self.hi)
        index = np.flatnonzero(kept >= _CORE_SHARE * kept[0])[-1] if kept[0] else 0
        return int(self.lo[index]), int(self.hi[index])

    @property
    def expected_f1(self) -> float:
        """What the scorer expects of its own selection."""
        return expected_f1(self.scores, self.words, self.keep)


def scored_page(features: Features, selection: Selection, recall: float = Options.recall) -> ScoredPage:
    layout = features.layout
    return ScoredPage(
        scores=selection.scores,
        keep=selection.keep,
        words=layout.words,
        evidence=np.minimum(features.of_blocks(_EVIDENCE), 1),
        group=layout.blocks["group"].astype(np.intp),
        lo=layout.regions["lo"].astype(np.intp),
        hi=layout.regions["hi"].astype(np.intp),
        parent=layout.regions["parent"].astype(np.intp),
        page_types=features.page_types,
        headline=layout.headline,
        recall=recall,
        pinned=selection.pinned,
        appeals=layout.has_phrase("subscribe") & (layout.blocks["links"] > 0),
    )
