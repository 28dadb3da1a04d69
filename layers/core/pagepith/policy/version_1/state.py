"""The 300 numbers that the policy sees: a context, then twelve slots that each describe one possible edit.

The first ten slots are the candidates. The last two are adding and dropping the region in focus.
"""

import numpy as np

from pagepith.arrays import Floats, Mask, group_sums
from pagepith.options import PAGE_TYPES
from pagepith.policy.actions import MAX_STEPS
from pagepith.policy.version_1.regions import Region
from pagepith.select.scored import BLOCK_EVIDENCE, ScoredPage
from pagepith.select.site_evidence import SiteEvidence

BLOCK_COLUMNS = (
    "score",
    "certainty",
    "block_length",
    *BLOCK_EVIDENCE,
    "position",
    "in_core",
    "group_score",
    "neighbour_score",
    "site_repeated",
)
SLOT_COLUMNS = ("direction", "size", "share", "log_blocks", *BLOCK_COLUMNS)
SLOT_SIZE = len(SLOT_COLUMNS)
CONTEXT_SIZE = len(PAGE_TYPES) + len(BLOCK_COLUMNS) + 11


class Describer:
    """What is known of one page's blocks, arranged so that describing any set of them is one product."""

    def __init__(self, page: ScoredPage, core: Region, site: SiteEvidence | None) -> None:
        self.page, self.site = page, site
        scores, words = page.scores, page.words
        kept_words = words * page.keep
        self.expected_words = float(scores @ words)
        self.total_words = float(words.sum())
        in_core = np.zeros(len(words), np.float32)
        in_core[core.lo : core.hi] = 1
        neighbours = np.zeros(len(words), np.float32)
        neighbours[1:] += scores[:-1]
        neighbours[:-1] += scores[1:]
        clipped = scores.clip(1e-3, 1 - 1e-3)
        length = np.log1p(words) / 5
        columns = np.vstack(
            [
                scores,
                np.log(clipped / (1 - clipped)) / 4,
                length,
                page.evidence.T,
                (kept_words.cumsum() - kept_words / 2) / max(float(kept_words.sum()), 1),
                in_core,
                group_sums(scores * words, page.group) / np.maximum(group_sums(words, page.group), 1e-6),
                neighbours / 2,
                site.repeated if site else np.zeros_like(scores),
            ],
            dtype=np.float32,
        )
        self._sums = np.vstack([words, np.ones_like(words), columns * words], dtype=np.float32).T

    def slots(self, blocks: Mask, adding: Mask, kept_words: float) -> Floats:
        """A row for each edit, given the blocks it would move. An edit that moves nothing is all zeros."""
        sums = blocks.astype(np.float32) @ self._sums
        words = sums[:, 0]
        rows = np.empty((len(blocks), SLOT_SIZE), np.float32)
        rows[:, 0] = direction = np.where(adding, 1, -1)
        # With this size, an edit changes F1 by size * direction * (2 * its precision - F1).
        rows[:, 1] = words / np.maximum(kept_words + direction * words + self.expected_words, words + 1)
        # Its share of the selection that includes it.
        rows[:, 2] = words / np.maximum(kept_words + adding * words, 1)
        rows[:, 3] = np.log1p(sums[:, 1]) / 4
        rows[:, 4:] = sums[:, 2:] / np.maximum(words, 1e-6)[:, None]
        return rows * (words > 0)[:, None]

    def context(self, keep: Mask) -> Floats:
        """The document, the selection and the site. The last number is left for the episode's clock."""
        page, site = self.page, self.site
        sums = keep.astype(np.float32) @ self._sums
        words, blocks, expected = sums[:3].tolist()
        runs = np.count_nonzero(keep[1:] != keep[:-1])
        summary = [
            np.log1p(len(keep)) / 6,
            np.log1p(words) / 8,
            np.log1p(blocks) / 5,
            np.log1p(runs) / 4,
            words / max(self.total_words, 1),
            expected / max(self.expected_words, 1),
            2 * expected / max(words + self.expected_words, 1),
            float(page.words @ (keep != page.keep)) / max(words + self.expected_words, 1),
            np.log1p(site.pages) / 3 if site else 0,
            site.quality if site else 0,
            0,
        ]
        return np.concatenate([page.page_types, sums[2:] / max(words, 1e-6), summary], dtype=np.float32)


def join_state(context: Floats, candidates: Floats, focus: Floats, steps: int) -> Floats:
    state = np.concatenate([context, candidates.ravel(), focus.ravel()])
    state[CONTEXT_SIZE - 1] = steps / MAX_STEPS
    return state
