"""What the quality model sees of a selection, and a rougher estimate for when there is no model."""

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.scoring.context import sigmoid
from pagepith.scoring.features import Features
from pagepith.scoring.layout import Layout
from pagepith.scoring.scorer import Logits

_KEPT_FEATURES = (
    *(
        "words",
        "prose",
        "style_link",
        "on_topic",
        "seen_before",
        "chars_currency",
        "chars_digit",
        "group_size",
    ),
    *("role_body", "role_article", "role_main", "role_card", "role_review", "role_comment", "role_collapsed"),
    *("boilerplate", "tag_p", "loose"),
)
_PAGE_FEATURES = (
    "blocks",
    "core_words",
    "prose_words",
    "prose",
    "top_group",
    "links",
    "prices",
    "twins",
    "folders",
)
_SCORE_BANDS = np.array([0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97])


def quality_inputs(features: Features, logits: Logits, keep: Mask) -> Floats:
    layout = features.layout
    words = layout.words
    kept = words * keep
    total = float(kept.sum()) + 1e-3
    scores, network = sigmoid(logits.final), sigmoid(logits.network)

    def overlap(other: np.ndarray) -> float:
        return float(2 * (kept @ other) / (total + words @ other))

    bands = np.bincount(np.searchsorted(_SCORE_BANDS, scores), words, len(_SCORE_BANDS) + 1) / total
    region_f1 = 2 * layout.regions.total(kept) / (layout.regions.total(words) + total)
    return np.array(
        [
            overlap(scores),
            overlap(network),
            overlap(network > 0.5),
            overlap(features.verdict.keep),
            kept @ scores / total,
            (words - kept) @ scores / total,
            words @ (scores * (1 - scores)) / total,
            words @ np.abs(scores - network) / total,
            (words - kept) @ layout.prose / total,
            np.log(total),
            total / words.sum(),
            np.count_nonzero(np.diff(keep)),
            len(np.unique(layout.structure.group[keep])),
            np.bincount(layout.structure.group, kept).max() / total,
            region_f1.max(),
            features.page_types.max(),
            *bands,
            *features.page_types,
            *(kept @ features.blocks[name] / total for name in _KEPT_FEATURES),
            *(features.page[name] for name in _PAGE_FEATURES),
        ],
        np.float32,
    )


def baseline_quality(layout: Layout, keep: Mask) -> float:
    """The baseline does well where it keeps much prose, and most of the page's. A line fitted to its F1."""
    prose = layout.words * layout.prose
    kept_prose = float(prose @ keep)
    purity = kept_prose / max(float(layout.words @ keep), 1)
    coverage = kept_prose / max(float(prose.sum()), 1)
    return float(np.clip(0.2 + 0.22 * purity + 0.58 * coverage, 0, 1))
