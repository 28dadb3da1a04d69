"""A selection that follows a page's posts."""

import numpy as np

from pagepith.arrays import Mask, covered
from pagepith.fields.bylines import read_bylines
from pagepith.fields.comments import find_comments
from pagepith.fields.page_view import PageView
from pagepith.fields.post_evidence import LONGEST_LABEL, Evidence
from pagepith.fields.post_text import written_blocks
from pagepith.fields.threads import bodies_of, find_thread
from pagepith.scoring.vocabulary import role_bits
from pagepith.select.selection import PostPlace, Selection

_MOSTLY = 0.8
_LEAST_POSTS_IN_DISCUSSION = 3
# Beside a body stand signatures and profiles. Text there stays only if the scorer is this sure of it.
_SURE = 0.8


def with_thread(view: PageView, selection: Selection) -> Selection:
    """The same selection, if the page is no thread."""
    evidence = Evidence(view)
    places = find_thread(view, evidence, selection.page_type == "forum")
    if selection.page_type != "forum" and not _are_a_discussion(view, places, selection.keep):
        return selection
    return _with_posts(view, evidence, places, selection, are_comments=False)


def with_comments(view: PageView, selection: Selection) -> Selection:
    evidence = Evidence(view)
    return _with_posts(view, evidence, find_comments(view, evidence), selection, are_comments=True)


def blocks_of(places: tuple[PostPlace, ...], count: int) -> Mask:
    """The posts' bodies, and whatever stands with them."""
    lo = [min(place.before.start, place.frame.lo) for place in places]
    hi = [max(place.after.stop, place.frame.hi) for place in places]
    return covered(np.array(lo, int), np.array(hi, int), count)


def _with_posts(
    view: PageView, evidence: Evidence, places: list[PostPlace], selection: Selection, are_comments: bool
) -> Selection:
    written, layout = written_blocks(view, evidence, places), view.layout
    posts = tuple(place for place in places if written[place.body.lo : place.body.hi].any())
    if not posts:
        return selection
    is_text = (layout.words > LONGEST_LABEL) & ~evidence.stamped & ~layout.lies_in("type_furniture", after=0)
    is_title = layout.heading & ~layout.blocks["is_repeat"] & ~evidence.furniture & ~evidence.linked
    is_title[layout.headline] = True
    stays = (
        ~blocks_of(posts, len(written))
        | is_title
        | (is_text & ((view.scores > _SURE) | _remarks(view, posts)))
    )
    return selection.keeping(selection.keep & stays | written, posts=posts, posts_are_comments=are_comments)


def _remarks(view: PageView, places: tuple[PostPlace, ...]) -> Mask:
    """The comments that follow a post's body within its frame."""
    regions = view.layout.regions
    lo, hi = np.array([(place.body.hi, place.frame.hi) for place in places]).T
    is_remark = (regions["roles"] & role_bits("comment") > 0) & covered(lo, hi, len(view.scores))[
        regions["lo"]
    ]
    return covered(regions["lo"][is_remark], regions["hi"][is_remark], len(view.scores))


def _are_a_discussion(view: PageView, places: list[PostPlace], keep: Mask) -> bool:
    """Whether several people's dated posts are much of what was kept."""
    words = view.layout.words * keep
    if (
        len(places) < _LEAST_POSTS_IN_DISCUSSION
        or words @ bodies_of(places[1:], len(keep)) <= words.sum() / 3
    ):
        return False
    signed = [by.author for by in read_bylines(view, places, None) if by.author and by.printed_date]
    return len(signed) >= max(_MOSTLY * len(places), _LEAST_POSTS_IN_DISCUSSION) and len(set(signed)) > 1
