"""What holds of every selection, whichever stage made it. A bundle says which of these rules it wants."""

from collections.abc import Collection

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.scoring._core import (
    Baseline,
    attached_tables,
    copyright_line,
    section_headings,
    telling_captions,
    with_whole_lists_and_tables,
)
from pagepith.scoring.layout import Layout
from pagepith.scoring.page_type import likeliest
from pagepith.scoring.spec import RULES
from pagepith.scoring.type_rules import TYPE_RULES

# A forum's posts are often named comments too, so only a page that is surely an article loses them.
_SURE = 0.85
_LEAST_WORDS_WITHOUT_COMMENTS = 30
_LONGEST_REPEAT = 8


def apply_rules(
    layout: Layout, keep: Mask, baseline: Baseline, page_types: Floats, rules: Collection[str] = RULES
) -> Mask:
    """Comments and copies go, structures stay whole, and sections keep their headings."""
    page_type, ruled = likeliest(page_types), np.ascontiguousarray(keep)
    if "drop_copyright_line" in rules:
        ruled = ruled & ~copyright_line(baseline)
    if "drop_article_comments" in rules and page_type == "article" and page_types.max() > _SURE:
        article = ruled & ~reader_comments(layout)
        ruled = article if layout.words @ article > _LEAST_WORDS_WITHOUT_COMMENTS else ruled
    if TYPE_RULES[page_type].running_text:
        text = ruled
        if "keep_attached_tables" in rules:
            ruled = ruled | attached_tables(baseline, text)
        if "keep_captions" in rules:
            ruled = ruled | telling_captions(baseline, text)
    # On a forum, a repeat is a reply's quotation.
    elif "drop_repeats" in rules or ("drop_repeats_outside_forums" in rules and page_type != "forum"):
        repeats = layout.blocks["is_repeat"] & (layout.words > _LONGEST_REPEAT)
        ruled = ruled & ~(repeats & (layout.share_in("code") < 0.5))
    cited = _cited_notes(layout, ruled) if "keep_footnotes" in rules else np.zeros_like(keep)
    ruled = ruled | cited
    if "keep_lists_and_tables_whole" in rules:
        ruled = with_whole_lists_and_tables(baseline, ruled, cited)
    if "keep_section_headings" in rules:
        ruled |= section_headings(baseline, ruled)
    return ruled if ruled.any() else keep


def reader_comments(layout: Layout) -> Mask:
    """What readers wrote under the page, without the forms and buttons around it."""
    comments = layout.lies_in("comment", after=layout.headline)
    comments[: layout.headline + 1] = False
    if comments.any():
        # Highlighters name a listing's remarks `comment` too, so code counts only after a reader's words.
        is_code = layout.share_in("code") > 0.5
        last_text = np.maximum.accumulate(np.where(is_code, 0, np.arange(len(is_code))))
        comments &= comments[last_text]
        furniture = ("form", "navigation", "footer", "sidebar", "type_furniture")
        comments &= ~layout.lies_in(*furniture, after=layout.headline)
        comments &= (layout.share_in("link") < 0.5) & (layout.share_in("control") < 0.5)
    return comments


def _cited_notes(layout: Layout, keep: Mask) -> Mask:
    cited = np.zeros_like(keep)
    for citing, lo, hi in layout.footnotes:
        cited[lo:hi] |= keep[citing]
    return cited
