"""A page after scoring, as plain arrays: all that the policy sees, in serving and in training."""

from dataclasses import dataclass

from pagepith.arrays import Floats, Indexes, Mask

BLOCK_EVIDENCE = (
    "link_share",
    "stop_share",
    "ends_sentence",
    "heading",
    "title_overlap",
    "repeated",
    "baseline",
    "content_name",
    "boilerplate_name",
    "comment_name",
)


@dataclass(frozen=True)
class ScoredPage:
    scores: Floats
    """Each block's probability of being content."""
    keep: Mask
    """The decoded selection that the policy starts from."""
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

    @property
    def expected_f1(self) -> float:
        """What the scorer expects of its own selection."""
        expected = self.words * self.scores
        return float(2 * (expected @ self.keep) / (self.words @ self.keep + expected.sum()))
