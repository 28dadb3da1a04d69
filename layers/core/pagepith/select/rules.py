"""What holds of every selection: structures stay whole, and sections keep their headings."""

import numpy as np

from pagepith.select.layout import ROLE, Layout
from pagepith.select.regions import shifted
from pagepith.select.selection import Mask

_DEEPEST_HEADINGS = 3


def tidy(layout: Layout, keep: Mask, boilerplate: Mask) -> Mask:
    cited = np.zeros_like(keep)
    for citing, lo, hi in layout.bonds.notes:
        cited[lo:hi] |= keep[citing]
    tidied = keep | cited
    for lo, hi in layout.bonds.wholes:
        if hi - lo > 1 and tidied[lo:hi].any():
            words = layout.words[lo:hi]
            tidied[lo:hi] = 2 * (words @ tidied[lo:hi]) >= words.sum() or cited[lo:hi].any()
    tidied |= _headings_of(layout, tidied, boilerplate)
    return tidied if tidied.any() else keep


def _headings_of(layout: Layout, keep: Mask, boilerplate: Mask) -> Mask:
    # The headline is the result's title, and whether it is also content is the scorer's to say.
    heading = layout.heading & ~boilerplate & (layout.link_share < 0.5) & ~layout.is_repeat
    heading[: layout.headline + 1] = False
    opens = heading & shifted(keep & ~layout.heading, 1)
    for _ in range(_DEEPEST_HEADINGS - 1):
        opens |= heading & shifted(opens, 1) & (layout.structure.tag < shifted(layout.structure.tag, 1))
    return opens


def reader_comments(layout: Layout) -> Mask:
    """What readers wrote under the page, without the forms and buttons around it."""
    structure, regions = layout.structure, layout.regions
    below_headline = regions.lo > layout.headline

    def within(*roles: str) -> Mask:
        columns = [ROLE[role] for role in roles]
        named = structure.region_roles[:, columns].any(axis=1) & below_headline
        return (regions.spread(named) > 0.5) | structure.block_roles[:, columns].any(axis=1)

    is_text = (layout.link_share < 0.5) & (structure.styles[:, 4] < 0.5)
    after = np.arange(len(is_text)) > layout.headline
    return within("comment") & ~within("form", "navigation", "footer", "sidebar") & is_text & after
