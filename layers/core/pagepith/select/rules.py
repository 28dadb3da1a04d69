"""What holds of every selection, whichever stage made it. A bundle says which of these rules it wants."""

from collections.abc import Collection

import numpy as np

from pagepith.arrays import Floats, Mask, covered, range_sums, shifted
from pagepith.scoring._core import Baseline
from pagepith.scoring.layout import Layout
from pagepith.scoring.page_type import likeliest
from pagepith.scoring.spec import RULES
from pagepith.scoring.type_rules import TYPE_RULES
from pagepith.scoring.vocabulary import TAG_KINDS

_DEEPEST_HEADINGS = 3
# A forum's posts are often named comments too, so only a page that is surely an article loses them.
_SURE = 0.85
_LEAST_WORDS_WITHOUT_COMMENTS = 30
_LONGEST_REPEAT = 8
_DATA_TAGS = np.isin(TAG_KINDS, ("td", "th", "dt", "dd"))
_LEAST_DATA_BLOCKS = 4
_LONGEST_LABEL = 3
_CLOSING_BLOCKS, _LONGEST_NOTICE = 3, 40


def apply_rules(
    layout: Layout, keep: Mask, baseline: Baseline, page_types: Floats, rules: Collection[str] = RULES
) -> Mask:
    """Comments and copies go, structures stay whole, and sections keep their headings."""
    page_type, ruled = likeliest(page_types), keep
    if "drop_copyright_line" in rules:
        ruled = ruled & ~_copyright_line(layout)
    if "drop_article_comments" in rules and page_type == "article" and page_types.max() > _SURE:
        article = ruled & ~reader_comments(layout)
        ruled = article if layout.words @ article > _LEAST_WORDS_WITHOUT_COMMENTS else ruled
    if TYPE_RULES[page_type].running_text:
        text = ruled
        if "keep_attached_tables" in rules:
            ruled = ruled | _attached(layout, text, baseline)
        if "keep_captions" in rules:
            ruled = ruled | _captions(layout, text, baseline)
    # On a forum, a repeat is a reply's quotation.
    elif "drop_repeats" in rules or ("drop_repeats_outside_forums" in rules and page_type != "forum"):
        repeats = layout.blocks["is_repeat"] & (layout.words > _LONGEST_REPEAT)
        ruled = ruled & ~(repeats & (layout.share_in("code") < 0.5))
    cited = _cited_notes(layout, ruled) if "keep_footnotes" in rules else np.zeros_like(keep)
    ruled = ruled | cited
    if "keep_lists_and_tables_whole" in rules:
        ruled = _whole_lists_and_tables(layout, ruled, cited)
    if "keep_section_headings" in rules:
        ruled |= _headings_of(layout, ruled, baseline.boilerplate)
    return ruled if ruled.any() else keep


def reader_comments(layout: Layout) -> Mask:
    """What readers wrote under the page, without the forms and buttons around it."""
    comments = layout.lies_in("comment", after=layout.headline)
    comments[: layout.headline + 1] = False
    if comments.any():
        furniture = ("form", "navigation", "footer", "sidebar", "type_furniture")
        comments &= ~layout.lies_in(*furniture, after=layout.headline)
        comments &= (layout.share_in("link") < 0.5) & (layout.share_in("control") < 0.5)
    return comments


def _copyright_line(layout: Layout) -> Mask:
    """The notice that ends a page, which not every page puts in a footer."""
    line = layout.has_character("copyright") & layout.has_phrase("legal")
    line[:-_CLOSING_BLOCKS] = False
    return line & (layout.words < _LONGEST_NOTICE) & (layout.share_in("code") < 0.5)


def _attached(layout: Layout, keep: Mask, baseline: Baseline) -> Mask:
    """Tables and definitions that follow the text, and lists that it leads into with a colon."""
    main = layout.regions[baseline.main]
    lo, hi = layout.lists_and_tables.T
    following = (main["lo"] < lo) & (lo < main["hi"]) & keep[lo - 1]
    if not following.any():
        return np.zeros_like(keep)
    lo, hi = lo[following], hi[following]
    introduced = layout.ends_with("colon")[lo - 1] & (layout.words[lo - 1] > _LONGEST_LABEL)
    tabular = (hi - lo >= _LEAST_DATA_BLOCKS) & _DATA_TAGS[layout.blocks["tag"][hi - 1]]
    tabular &= range_sums(layout.share_in("link"), lo, hi) < (hi - lo) / 2
    attached = (introduced | tabular) & (range_sums(baseline.boilerplate, lo, hi) == 0)
    return covered(lo[attached], hi[attached], len(keep))


def _captions(layout: Layout, keep: Mask, baseline: Baseline) -> Mask:
    """A caption inside the text that says something, as a photographer's credit does not."""
    sentence = layout.ends_with("stop") & ~layout.has_character("copyright")
    return layout.is_named("caption") & sentence & baseline.keep & shifted(keep, -1) & shifted(keep, 1)


def _cited_notes(layout: Layout, keep: Mask) -> Mask:
    cited = np.zeros_like(keep)
    for citing, lo, hi in layout.footnotes:
        cited[lo:hi] |= keep[citing]
    return cited


def _whole_lists_and_tables(layout: Layout, keep: Mask, cited: Mask) -> Mask:
    """Each goes by the most of its words, but stays if it holds a cited note."""
    lo, hi = layout.lists_and_tables.T
    kept_blocks = range_sums(keep, lo, hi)
    torn = (kept_blocks > 0) & (kept_blocks < hi - lo)
    if not torn.any():
        return keep
    lo, hi = lo[torn], hi[torn]
    stays = 2 * range_sums(layout.words * keep, lo, hi) >= range_sums(layout.words, lo, hi)
    stays |= range_sums(cited, lo, hi) > 0
    return keep & ~covered(lo, hi, len(keep)) | covered(lo[stays], hi[stays], len(keep))


def _headings_of(layout: Layout, keep: Mask, boilerplate: Mask) -> Mask:
    # The headline is the result's title, and whether it is also content is the scorer's to say.
    is_heading, level = layout.heading, layout.blocks["tag"]
    heading = is_heading & ~boilerplate & (layout.share_in("link") < 0.5) & ~layout.blocks["is_repeat"]
    heading[: layout.headline + 1] = False
    opens = heading & shifted(keep & ~is_heading, 1)
    above_next = heading & (level < shifted(level, 1))
    for _ in range(_DEEPEST_HEADINGS - 1):
        opens |= above_next & shifted(opens, 1)
    return opens
