"""What holds of every selection, whichever stage made it."""

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.scoring.baseline import Verdict
from pagepith.scoring.layout import ROLE, Layout
from pagepith.scoring.lexicon import PHRASES
from pagepith.scoring.page_type import likeliest
from pagepith.scoring.regions import shifted
from pagepith.scoring.structure import TAG_KINDS
from pagepith.scoring.text import KIND
from pagepith.scoring.type_rules import TYPE_RULES

_DEEPEST_HEADINGS = 3
# A forum's posts are often named comments too, so only a page that is surely an article loses them.
_SURE = 0.85
_LEAST_WORDS_WITHOUT_COMMENTS = 30
_LONGEST_REPEAT = 8
_DATA_TAGS = [TAG_KINDS.index(tag) for tag in ("td", "th", "dt", "dd")]
_LEAST_DATA_BLOCKS = 4
_LONGEST_LABEL = 3
_CLOSING_BLOCKS, _LONGEST_NOTICE = 3, 40


def apply_rules(layout: Layout, keep: Mask, verdict: Verdict, page_types: Floats) -> Mask:
    """Comments and copies go, structures stay whole, and sections keep their headings."""
    page_type = likeliest(page_types)
    tidied = keep & ~_copyright_line(layout)
    if page_type == "article" and page_types.max() > _SURE:
        article = tidied & ~reader_comments(layout)
        tidied = article if layout.words @ article > _LEAST_WORDS_WITHOUT_COMMENTS else tidied
    if TYPE_RULES[page_type].running_text:
        tidied = tidied | _attached(layout, tidied, verdict) | _captions(layout, tidied, verdict)
    else:
        tidied = tidied & ~(layout.is_repeat & (layout.words > _LONGEST_REPEAT) & (layout.code_share < 0.5))
    tidied = _whole(layout, tidied)
    tidied |= _headings_of(layout, tidied, verdict.boilerplate)
    return tidied if tidied.any() else keep


def _copyright_line(layout: Layout) -> Mask:
    """The notice that ends a page, which not every page puts in a footer."""
    line = (layout.shares[:, KIND["copyright"]] > 0) & (layout.phrases[:, PHRASES.index("legal")] > 0)
    line[:-_CLOSING_BLOCKS] = False
    return line & (layout.words < _LONGEST_NOTICE) & (layout.code_share < 0.5)


def _attached(layout: Layout, keep: Mask, verdict: Verdict) -> Mask:
    """Tables and definitions that follow the text, and lists that it leads into with a colon."""
    attached = np.zeros_like(keep)
    start, end = layout.regions.lo[verdict.main], layout.regions.hi[verdict.main]
    for lo, hi in layout.bonds.wholes:
        if start < lo < end and keep[lo - 1] and not verdict.boilerplate[lo:hi].any():
            introduced = layout.last[lo - 1] == KIND["colon"] and layout.words[lo - 1] > _LONGEST_LABEL
            tabular = hi - lo >= _LEAST_DATA_BLOCKS and layout.structure.tag[hi - 1] in _DATA_TAGS
            attached[lo:hi] = introduced or (tabular and layout.link_share[lo:hi].mean() < 0.5)
    return attached


def _captions(layout: Layout, keep: Mask, verdict: Verdict) -> Mask:
    """A caption inside the text that says something, as a photographer's credit does not."""
    named = layout.structure.block_roles[:, ROLE["caption"]] > 0
    sentence = (layout.last == KIND["stop"]) & (layout.shares[:, KIND["copyright"]] == 0)
    return named & sentence & verdict.keep & shifted(keep, -1) & shifted(keep, 1)


def _whole(layout: Layout, keep: Mask) -> Mask:
    """Tables and lists go by the most of their words, and a footnote by the text that cites it."""
    cited = np.zeros_like(keep)
    for citing, lo, hi in layout.bonds.notes:
        cited[lo:hi] |= keep[citing]
    whole = keep | cited
    for lo, hi in layout.bonds.wholes:
        if hi - lo > 1 and whole[lo:hi].any():
            words = layout.words[lo:hi]
            whole[lo:hi] = 2 * (words @ whole[lo:hi]) >= words.sum() or cited[lo:hi].any()
    return whole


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

    is_text = (layout.link_share < 0.5) & (layout.control_share < 0.5)
    after = np.arange(len(is_text)) > layout.headline
    furniture = within("form", "navigation", "footer", "sidebar", "profile_furniture")
    return within("comment") & ~furniture & is_text & after
