"""The trees' inputs: a block's own features, and the network's verdict on it and on all around it."""

import numpy as np

from pagepith.arrays import Floats
from pagepith.scoring.features import Features
from pagepith.scoring.layout import Layout
from pagepith.scoring.names import ROLES
from pagepith.scoring.regions import group_sums, shifted, window_sums

_NEIGHBOUR_FEATURES = ("words", "prose", "style_link", "baseline")
_PAGE_FEATURES = (
    "blocks",
    "core_blocks",
    "core_words",
    "prose_words",
    "prose",
    "top_group",
    "longest",
    "links",
)
_FAR = 1000


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-30, 30)))


def tree_inputs(features: Features, logits: Floats) -> Floats:
    regions, blocks = features.layout.regions, features.blocks
    inner = regions.of_block
    ancestors = (inner, regions.above(inner), regions.above(regions.above(inner)))
    # Blocks already inherit their regions' roles.
    region_shapes = features.regions.values[:, : -len(ROLES)]
    beside = np.column_stack([blocks[name] for name in _NEIGHBOUR_FEATURES])
    page = np.append(features.page_types, [features.page[name] for name in _PAGE_FEATURES])
    return np.concatenate(
        [
            blocks.values,
            *(region_shapes[level] for level in ancestors),
            shifted(beside, -1),
            shifted(beside, 1),
            np.broadcast_to(page, (len(inner), len(page))),
            np.array([logits, *_around(features.layout, sigmoid(logits), ancestors)], np.float32).T,
        ],
        axis=1,
    )


def _around(layout: Layout, scores: Floats, ancestors: tuple[np.ndarray, ...]) -> list[np.ndarray]:
    regions, words, group = layout.regions, layout.words, layout.structure.group
    index = np.arange(len(scores))
    content = scores * words
    total = float(content.sum()) + 1e-6
    region_content, region_words = regions.total(content), regions.total(words)
    best = (region_content / (region_words + total)).argmax()
    content_before = (np.cumsum(content) - content / 2) / total
    likely = scores > 0.5
    last_likely = np.maximum.accumulate(np.where(likely, index, -_FAR))
    next_likely = np.minimum.accumulate(np.where(likely, index, len(index) + _FAR)[::-1])[::-1]
    section = np.cumsum(layout.heading, dtype=np.intp)
    group_content = group_sums(content, group)
    with_peak = regions.shared_with(int(content.argmax()))
    return [
        *(shifted(scores, by) for by in (-2, -1, 1, 2)),
        window_sums(scores, 5, -1),
        window_sums(scores, -1, 5),
        *((region_content / region_words)[level] for level in ancestors),
        *(region_content[level] / total for level in ancestors),
        total - region_content[ancestors[1]],
        (index >= regions.lo[best]) & (index < regions.hi[best]),
        region_content[with_peak] / total,
        (region_content / region_words)[with_peak],
        content_before,
        content_before - content_before[layout.headline],
        group_content / group_sums(words, group),
        group_content / total,
        group_sums(content, section) / group_sums(words, section),
        index - shifted(last_likely, -1),
        shifted(next_likely, 1) - index,
        *(np.full(len(index), value) for value in (total, content @ scores / total, scores.max())),
    ]
