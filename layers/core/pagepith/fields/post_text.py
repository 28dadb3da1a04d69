"""Which blocks of a post's body its author wrote. Some templates put a byline or buttons there too."""

import numpy as np

from pagepith.arrays import Mask
from pagepith.fields.page_view import PageView
from pagepith.fields.post_evidence import LONGEST_LABEL, Evidence
from pagepith.fields.threads import BYLINE_BLOCKS_IN_BODY, bodies_of
from pagepith.select.selection import PostPlace

_LONGEST_BYLINE = 100
_UNLIKELY, _DOUBTFUL = 0.1, 0.25


def written_blocks(view: PageView, evidence: Evidence, places: list[PostPlace]) -> Mask:
    layout = view.layout
    written = bodies_of(places, len(view.scores)) & (layout.share_in("control") < 1)
    written &= ~(evidence.furniture & evidence.linked & (view.scores < _DOUBTFUL))
    is_byline = evidence.stamped & ~layout.lies_in("quote", after=0) & (layout.share_in("code") == 0)
    found = [_byline_blocks(view, evidence, is_byline, place) for place in places]
    # A date in one post's first line is its author's. In most posts' first lines, it is the template's.
    for side in zip(*found, strict=True):
        if 2 * sum(map(bool, side)) >= len(places):
            written[[block for blocks in side for block in blocks]] = False
    if places and places[0].is_opening:
        # No other post shows what is this one's template, so the scorer says.
        own = slice(places[0].body.lo, places[0].body.hi)
        is_label = (layout.words[own] <= LONGEST_LABEL) | evidence.stamped[own]
        written[own] &= view.scores[own] > np.where(is_label, _DOUBTFUL, _UNLIKELY)
    return written


def _byline_blocks(
    view: PageView, evidence: Evidence, is_byline: Mask, place: PostPlace
) -> tuple[range, range]:
    """Those that open the body, and those that close it."""
    first, last = place.body.lo, place.body.hi - 1
    opening = range(first, first + (first < last and evidence.is_profile_link(first)))
    for block in range(first, min(first + BYLINE_BLOCKS_IN_BODY, last)):
        if len(view.texts[block]) > _LONGEST_BYLINE:
            break
        if is_byline[block]:
            opening = range(first, block + 1)
    closes = opening.stop < last and is_byline[last] and len(view.texts[last]) <= _LONGEST_BYLINE
    return opening, range(last, last + bool(closes))
