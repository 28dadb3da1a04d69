"""How much each block counts in training."""

import numpy as np

from pagepith.arrays import Floats
from pagepith_training.data.labels import Labels

_PASSAGE_PAGE_WEIGHT = 0.6
# A reference that holds very little of its page would otherwise outweigh many ordinary pages.
_LEAST_CONTENT_SHARE = 0.12


def block_weights(labels: Labels, expected: Floats | None = None) -> Floats:
    """Roughly the block's effect on its page's F1, with a little more for short blocks.

    `expected` scores make a page count for less when its reference has far less text than they keep.
    """
    if not labels.complete:
        size = (labels.tokens + 3) ** 0.4 * labels.known
        return size / size.sum() * _PASSAGE_PAGE_WEIGHT
    size = (labels.tokens + 3) ** 0.6
    content = max(size @ labels.content, _LEAST_CONTENT_SHARE * size.sum())
    return (size * labels.known / max(content, 0 if expected is None else size @ expected)).astype(np.float32)
