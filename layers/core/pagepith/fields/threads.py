"""Where a page's posts lie: repeated bodies of text, each with a line that says who wrote it, or when."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from math import fsum

import numpy as np

from pagepith.arrays import Floats, Mask, covered
from pagepith.fields._core import frames_of, gain_of, kind_of, names_of, repeats
from pagepith.fields.answers import answer_containers, each_alone, remarks_in
from pagepith.fields.page_view import PageView, running_sums
from pagepith.fields.post_evidence import LONGEST_LABEL, Evidence, links_to_profile
from pagepith.page.model import Container
from pagepith.select.selection import PostPlace

_GAIN_OF_QUOTATION, _LEAST_MEAN_SCORE = -0.1, 0.05
_MOST_BYLINE_BLOCKS, _MOST_CANDIDATES = 25, 60
_LEAST_SIGNED, MOSTLY = 0.5, 0.7
_LEAST_UNDATED_GAIN, _ROUNDING = 2, 1e-9
_LEAST_SHARE_OF_BODY = 0.7
_LEAST_OPENING_WORDS, _LEAST_OPENING_SCORE, _LEAST_LONE_WORDS = 8, 0.2, 3
_BYLINE_BLOCKS_ABOVE_TITLE = 4
_TEASER_WORDS, _STRAY_SCORE = 4, 0.1
BYLINE_BLOCKS_IN_BODY = 2
"""Some templates put a post's number and its byline in the body, above the text."""


def find_thread(view: PageView, evidence: Evidence, is_forum: bool) -> list[PostPlace]:
    """The posts that are a page's own content."""
    layout, scores = view.layout, view.scores
    written = np.where(evidence.furniture | evidence.stamped, np.minimum(scores, 0.3) / 2, scores)
    aside = layout.lies_in("navigation", "sidebar", "footer", after=layout.headline)
    prose = layout.blocks["prose"] * ~(evidence.furniture | evidence.linked | aside)
    gains = evidence.weights * (np.maximum(written, 0.6 * prose) - 0.25)
    # Some forums show the post that is answered above each reply, marked up much as a post is.
    gains[layout.blocks["is_repeat"] & (layout.words > LONGEST_LABEL)] = _GAIN_OF_QUOTATION
    if answers := answer_containers(view):
        # The remarks under the answers can outnumber them.
        gains[remarks_in(view, answers)] = _GAIN_OF_QUOTATION
    groups, accepts = (
        list(repeats(view.containers, 2)),
        partial(_are_likely, view, aside if is_forum else None),
    )
    places = likeliest_posts(view, evidence, gains, groups, accepts)
    if len(places) < 2:
        # Some forums print no dates. This comes second, since a list of members has such links too.
        evidence.signing |= evidence.profile_links() | layout.lies_in("type_furniture", after=0)
        places = likeliest_posts(view, evidence, gains, groups, accepts)
    if answers and len(places) <= 2 and len({kind_of(place.body) for place in places}) == len(places):
        # One answer alone is no repeated structure.
        places = likeliest_posts(view, evidence, gains, each_alone(view, answers), accepts) or places
    opening = _opening_post(view, evidence, places) if places else None
    return [opening, *places] if opening else places


def _are_likely(view: PageView, forums_aside: Mask | None, places: list[PostPlace]) -> bool:
    """Teasers and sidebars are repeated and dated too, but the scorer finds other text far likelier.

    It may also take a forum's replies for readers' comments. Those lie in the main column, and are no links.
    """
    if forums_aside is not None:
        bodies = bodies_of(places, len(forums_aside))
        lo, hi = np.array([(place.frame.lo, place.frame.hi) for place in places]).T
        frames = covered(lo, hi, len(bodies))
        has_titles = frames & (view.layout.share_in("link") > 0.5) & (view.layout.words > _TEASER_WORDS)
        if not (forums_aside[bodies].any() or has_titles.any()) and places[0].body.lo > view.layout.headline:
            return True
    best = [view.scores[place.body.lo : place.body.hi].max() for place in places]
    likeliest_text = view.scores[view.layout.words > LONGEST_LABEL].max(initial=0)
    return bool(np.mean(best) >= _LEAST_MEAN_SCORE * likeliest_text)


def bodies_of(places: list[PostPlace], count: int) -> Mask:
    lo, hi = np.array([(place.body.lo, place.body.hi) for place in places], int).reshape(-1, 2).T
    return covered(lo, hi, count)


def likeliest_posts(
    view: PageView,
    evidence: Evidence,
    gains: Floats,
    groups: list[list[Container]],
    accepts: Callable[[list[PostPlace]], bool] = bool,
    named: bool = False,
) -> list[PostPlace]:
    sums = running_sums(gains)
    worth = [gain_of(group, sums) for group in groups]
    signs = _Signs(view, evidence)
    best: list[PostPlace] = []
    most = 0.0
    # Of groups with the same text, the innermost comes last, and wins.
    for position in sorted(range(len(groups)), key=lambda position: -worth[position])[:_MOST_CANDIDATES]:
        if worth[position] < most:
            break
        group, sameness = groups[position], _sameness(groups[position])
        if worth[position] * _trust_in(len(group)) * sameness < most * (1 - _ROUNDING):
            continue
        places = _places(view, group)
        score = worth[position] * signs.likeness_to_posts(places, named) * sameness
        if score > 0 and score >= most and accepts(places):
            best, most = places, score
    if not best:
        return []
    bodies = [place.body for place in best]
    least = _LEAST_SHARE_OF_BODY * gain_of(bodies, sums)
    inner = (
        group for group, own in zip(groups, worth, strict=True) if own >= least and _lines(group, bodies)
    )
    bodies = min(inner, key=lambda group: (sum(e.hi - e.lo for e in group), -group[0].index), default=bodies)
    return _without_strays(evidence, sums, _without_sidebars(view, _places(view, bodies)))


def _sameness(group: list[Container]) -> float:
    """A helper class, or a place in the tree, can be shared by a post's body and by other boxes."""
    kinds = Counter(map(kind_of, group))
    return min((max(kinds.values()) + 1) / len(group), 1) ** 0.5


def _lines(inner: list[Container], outer: list[Container]) -> bool:
    """Whether each holds one of a named kind. That one is the body, without the signature or the likes."""
    return len(inner) == len(outer) > 1 and all(
        around.lo <= each.lo and each.hi <= around.hi and each.tag != "p" and names_of(each)
        for each, around in zip(inner, outer, strict=True)
    )


def _without_sidebars(view: PageView, places: list[PostPlace]) -> list[PostPlace]:
    """A notice beside the thread may have the markup of a post's body, but not of what is around one."""
    usual = Counter(kind_of(place.frame) for place in places).most_common(1)[0][0]
    words, expected = view.layout.words, view.layout.words * view.scores

    def is_post(place: PostPlace) -> bool:
        body = slice(place.body.lo, place.body.hi)
        return kind_of(place.frame) == usual or expected[body].sum() > _STRAY_SCORE * words[body].sum()

    return [place for at, place in enumerate(places) if 0 < at < len(places) - 1 or is_post(place)]


def _without_strays(evidence: Evidence, sums: np.ndarray, places: list[PostPlace]) -> list[PostPlace]:
    """A notice or an advertisement may be set like the posts around it, but has no date."""
    dated = [evidence.stamped[place.before.start : place.after.stop].any() for place in places]
    if np.mean(dated) < MOSTLY:
        return places
    pairs = zip(places, dated, strict=True)
    return [at for at, has_date in pairs if has_date or gain_of([at.body], sums) > _LEAST_UNDATED_GAIN]


def _places(view: PageView, bodies: list[Container]) -> list[PostPlace]:
    if len(bodies) == 1:
        size = bodies[0].hi - bodies[0].lo
        frame = next((each for each in view.around(bodies[0], 4) if each.hi - each.lo > size), bodies[0])
        frames = [frame if frame.hi - frame.lo <= size + LONGEST_LABEL else bodies[0]]
    else:
        frames = frames_of(view.containers, bodies)
    gaps = [after.lo - frame.hi for frame, after in pairwise(frames)]
    # In an old table, the line above a post is a row of its own.
    reach = min(sorted(gaps)[len(gaps) // 2], _MOST_BYLINE_BLOCKS) if gaps else 0
    places = []
    for position, (body, frame) in enumerate(zip(bodies, frames, strict=True)):
        lo = max(frame.lo - reach, frames[position - 1].hi if position else 0, body.lo - _MOST_BYLINE_BLOCKS)
        places.append(
            PostPlace(
                body, frame, range(lo, body.lo), range(body.hi, min(frame.hi, body.hi + _MOST_BYLINE_BLOCKS))
            )
        )
    return places


def _trust_in(count: int) -> float:
    """The most that so many places can be like posts."""
    return count / (count + 1)


class _Signs:
    """Running counts of the blocks that tell posts from other repeated things."""

    def __init__(self, view: PageView, evidence: Evidence) -> None:
        layout = view.layout
        titles = layout.heading & evidence.linked & (layout.words >= _TEASER_WORDS) & ~evidence.stamped
        titles &= ~layout.blocks["is_repeat"]
        self._words = layout.words
        self._signing, self._stamped, self._short, self._titles = (
            [0, *blocks.cumsum().tolist()]
            for blocks in (evidence.signing, evidence.stamped, layout.words <= _TEASER_WORDS, titles)
        )

    def likeness_to_posts(self, places: list[PostPlace], named: bool) -> float:
        """From 0 to 1. Posts are signed, and teasers for other pages have a title that links there."""
        count, titles, stamped = len(places), self._titles, self._stamped
        titled = sum(titles[place.after.stop] > titles[place.before.start] for place in places)
        if not named and titled / count > MOSTLY and count > 2:
            return 0.0
        share, first = fsum(self._signature(place, named) for place in places) / count, places[0].body
        if count == 1 and (share < 1 or self._words[first.lo : first.hi].sum() < _LEAST_LONE_WORDS):
            return 0.0
        # The wrapper of all the comments has their words too, and their dates inside it.
        crowding = max(sum(stamped[place.body.hi] - stamped[place.body.lo] for place in places) / count, 1)
        return share**2 / crowding**0.25 * _trust_in(count) if share >= _LEAST_SIGNED else 0.0

    def _signature(self, place: PostPlace, named: bool) -> float:
        lo, start, end, hi = place.before.start, place.body.lo, place.body.hi, place.after.stop
        signing, stamped, short = self._signing, self._stamped, self._short
        if signing[start] - signing[lo] + signing[hi] - signing[end] > 0:
            return 1.0
        is_opened = stamped[min(start + BYLINE_BLOCKS_IN_BODY, end - 1)] > stamped[start]
        if is_opened or (end - start > 1 and stamped[end] > stamped[end - 1]):
            return 0.9
        return (0.6 if named else 0.4) if short[start] - short[lo] + short[hi] - short[end] > 0 else 0.0


def _opening_post(view: PageView, evidence: Evidence, replies: list[PostPlace]) -> PostPlace | None:
    """A question is often marked up unlike its answers."""
    end, layout = replies[0].before.start, view.layout
    start = layout.headline + 1 if layout.headline < end else 0
    first, last = ({view.texts[block] for block in replies[at].before} for at in (0, -1))
    if len(replies) > 1 and (first - last) & {"#1", view.texts[layout.headline]}:
        return None  # the first of them opens the thread
    near = range(max(start - _BYLINE_BLOCKS_ABOVE_TITLE, 0), end)
    is_signed = evidence.signing[near].any() or any(links_to_profile(view, b) for b in range(start, end))
    if not is_signed:  # a notice, such as the forum's rules
        return None
    likely = np.maximum(view.scores, 0.6 * layout.blocks["prose"] * (view.scores > _LEAST_OPENING_SCORE))
    # With no other post to show which short lines are the template's, none counts for it.
    sums = running_sums(
        np.where(layout.words > LONGEST_LABEL, np.sqrt(layout.words) * (likely - 0.25), -0.01)
    )
    above = (each for each in view.containers if start <= each.lo < each.hi <= end)
    body = max(above, key=lambda each: (gain_of([each], sums), each.index), default=None)
    if body is None or gain_of([body], sums) <= 0:
        return None
    if (layout.words * view.scores)[body.lo : body.hi].sum() < _LEAST_OPENING_WORDS:
        return None
    before = range(
        max(body.lo - _MOST_BYLINE_BLOCKS, min(start, body.lo) - _BYLINE_BLOCKS_ABOVE_TITLE, 0), body.lo
    )
    return PostPlace(body, body, before, range(body.hi, min(end, body.hi + _MOST_BYLINE_BLOCKS)), True)
