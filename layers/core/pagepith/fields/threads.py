"""Where a page's posts lie: repeated bodies of text, each with a line that says who wrote it, or when."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pagepith.arrays import Floats, Mask, covered, range_sums
from pagepith.fields.page_view import PageView, names_of
from pagepith.fields.repeats import frames_of, repeats, running_sums
from pagepith.fields.stamps import STAMP
from pagepith.page.model import Container

PROFILE = re.compile(r"user|member|profil|people|author|/u/|[?&-]u(?:id)?[=-]|/@|/~", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_LONGEST_BYLINE, LONGEST_LABEL = 160, 8
_MOST_BYLINE_BLOCKS, _MOST_CANDIDATES = 25, 60
_LEAST_SIGNED, MOSTLY = 0.5, 0.7
_LEAST_UNDATED_GAIN = 2
_LEAST_SHARE_OF_BODY = 0.7
_LEAST_OPENING_WORDS, _LEAST_LONE_WORDS = 8, 3
_TEASER_WORDS = 4
BYLINE_BLOCKS_IN_BODY = 2
"""Some templates put a post's number and its byline in the body, above the text."""


class Place(NamedTuple):
    body: Container
    frame: Container
    before: range
    after: range
    """The blocks beside the body that belong to the post, and in which its author and date are sought."""


class Evidence:
    """What each block says for, or against, being part of what a person wrote."""

    def __init__(self, view: PageView) -> None:
        layout, texts = view.layout, view.texts
        short = [text if len(text) <= _LONGEST_BYLINE else "" for text in texts]
        forms = [_NUMBER.sub("0", text) for text in short]
        copies = Counter(forms)
        stamps = set(filter(STAMP.search, set(short)))
        self.stamped = np.array([text in stamps for text in short]) | (layout.share_in("time") > 0)
        self.linked = layout.share_in("link") > 0.5
        labels = np.array([copies[form] > 2 for form in forms]) & (layout.words <= LONGEST_LABEL)
        self.furniture = labels | (layout.share_in("control") > 0.5)
        self.signing = self.stamped | layout.is_named("byline")
        # A long post must not outweigh the shape of all the others.
        self.weights = np.sqrt(layout.words)


def find_thread(view: PageView) -> list[Place]:
    """The posts that are a page's own content."""
    evidence, scores = Evidence(view), view.scores
    written = np.where(evidence.furniture | evidence.stamped, np.minimum(scores, 0.3) / 2, scores)
    aside = view.layout.lies_in("navigation", "sidebar", "footer", after=view.layout.headline)
    prose = view.layout.blocks["prose"] * ~(evidence.furniture | evidence.linked | aside)
    gains = evidence.weights * (np.maximum(written, 0.6 * prose) - 0.25)
    groups = list(repeats(view, 2))
    places = likeliest_posts(view, evidence, gains, groups)
    if len(places) < 2:
        # Some forums print no dates. This comes second, since a list of members has such links too.
        evidence.signing |= _links_to_profiles(view, evidence)
        places = likeliest_posts(view, evidence, gains, groups)
    opening = _opening_post(view, gains, places) if places else None
    return [opening, *places] if opening else places


def _links_to_profiles(view: PageView, evidence: Evidence) -> Mask:
    found = evidence.linked & (view.layout.words <= _TEASER_WORDS)
    for block in np.flatnonzero(found).tolist():
        found[block] = any(PROFILE.search(phrase.href) for phrase in view.phrases(block))
    return found


def bodies_of(places: list[Place], count: int) -> Mask:
    lo, hi = np.array([(place.body.lo, place.body.hi) for place in places], int).reshape(-1, 2).T
    return covered(lo, hi, count)


def likeliest_posts(
    view: PageView,
    evidence: Evidence,
    gains: Floats,
    groups: list[list[Container]],
    accepts: Callable[[list[Place]], bool] = bool,
    named: bool = False,
) -> list[Place]:
    sums = running_sums(gains)
    worth = [sum(sums[each.hi] - sums[each.lo] for each in group) for group in groups]
    best: list[Place] = []
    most = 0.0
    # Of groups with the same text, the innermost comes last, and wins.
    for position in sorted(range(len(groups)), key=lambda position: -worth[position])[:_MOST_CANDIDATES]:
        if worth[position] < most:
            break
        places = _places(view, groups[position])
        score = worth[position] * _likeness_to_posts(view, evidence, places, named)
        if score > 0 and score >= most and accepts(places):
            best, most = places, score
    if not best:
        return []
    bodies = [place.body for place in best]
    least = _LEAST_SHARE_OF_BODY * sum(sums[each.hi] - sums[each.lo] for each in bodies)
    inner = (
        group for group, own in zip(groups, worth, strict=True) if own >= least and _lines(group, bodies)
    )
    bodies = min(inner, key=lambda group: (sum(e.hi - e.lo for e in group), -group[0].index), default=bodies)
    return _without_strays(evidence, sums, _places(view, bodies))


def _lines(inner: list[Container], outer: list[Container]) -> bool:
    """Whether each holds one of a named kind. That one is the body, without the signature or the likes."""
    return len(inner) == len(outer) > 1 and all(
        around.lo <= each.lo and each.hi <= around.hi and each.tag != "p" and names_of(each)
        for each, around in zip(inner, outer, strict=True)
    )


def _without_strays(evidence: Evidence, sums: list[float], places: list[Place]) -> list[Place]:
    """A notice or an advertisement may be set like the posts around it, but has no date."""
    dated = [evidence.stamped[place.before.start : place.after.stop].any() for place in places]
    if np.mean(dated) < MOSTLY:
        return places
    pairs = zip(places, dated, strict=True)
    return [
        at for at, has_date in pairs if has_date or sums[at.body.hi] - sums[at.body.lo] > _LEAST_UNDATED_GAIN
    ]


def _places(view: PageView, bodies: list[Container]) -> list[Place]:
    if len(bodies) == 1:
        frame = next((each for each in view.around(bodies[0], 4) if each.lo < bodies[0].lo), bodies[0])
        frames = [frame if frame.hi - frame.lo <= bodies[0].hi - bodies[0].lo + LONGEST_LABEL else bodies[0]]
    else:
        frames = frames_of(view, bodies)
    gaps = [after.lo - frame.hi for frame, after in pairwise(frames)]
    # In an old table, the line above a post is a row of its own.
    reach = min(sorted(gaps)[len(gaps) // 2], _MOST_BYLINE_BLOCKS) if gaps else 0
    places = []
    for position, (body, frame) in enumerate(zip(bodies, frames, strict=True)):
        lo = max(frame.lo - reach, frames[position - 1].hi if position else 0, body.lo - _MOST_BYLINE_BLOCKS)
        places.append(
            Place(
                body, frame, range(lo, body.lo), range(body.hi, min(frame.hi, body.hi + _MOST_BYLINE_BLOCKS))
            )
        )
    return places


def _likeness_to_posts(view: PageView, evidence: Evidence, places: list[Place], named: bool) -> float:
    """From 0 to 1. Posts are signed, and teasers for other pages have a title that links there."""
    lo, start, end, hi = np.array([(p.before.start, p.body.lo, p.body.hi, p.after.stop) for p in places]).T

    def beside(blocks: Mask) -> Mask:
        return range_sums(blocks, lo, start) + range_sums(blocks, end, hi) > 0

    layout = view.layout
    signed = beside(evidence.signing).astype(float)
    opening = np.minimum(start + BYLINE_BLOCKS_IN_BODY, end - 1)
    is_closed = evidence.stamped[end - 1] & (end - start > 1)
    signed = np.maximum(signed, 0.9 * ((range_sums(evidence.stamped, start, opening) > 0) | is_closed))
    signed = np.maximum(signed, (0.6 if named else 0.4) * beside(layout.words <= _TEASER_WORDS))
    titles = layout.heading & evidence.linked & (layout.words >= _TEASER_WORDS) & ~evidence.stamped
    titles &= ~layout.blocks["is_repeat"]
    if not named and np.mean(range_sums(titles, lo, hi) > 0) > MOSTLY and len(places) > 2:
        return 0.0
    if len(places) == 1 and (signed[0] < 1 or layout.words[start[0] : end[0]].sum() < _LEAST_LONE_WORDS):
        return 0.0
    share = float(signed.mean())
    # The wrapper of all the comments has their words too, and their dates inside it.
    crowding = max(float(range_sums(evidence.stamped, start, end).mean()), 1)
    return share**2 / crowding**0.25 * len(places) / (len(places) + 1) if share >= _LEAST_SIGNED else 0.0


def _opening_post(view: PageView, gains: Floats, replies: list[Place]) -> Place | None:
    """A question is often marked up unlike its answers."""
    end, layout = replies[0].before.start, view.layout
    start = layout.headline + 1 if layout.headline < end else 0
    # With no other post to show which short lines are the template's, none counts for it.
    sums = running_sums(np.where(layout.words > LONGEST_LABEL, gains, -0.01))
    above = (each for each in view.containers if start <= each.lo < each.hi <= end)
    body = max(above, key=lambda each: (sums[each.hi] - sums[each.lo], each.index), default=None)
    if body is None:
        return None
    if (layout.words * view.scores)[body.lo : body.hi].sum() < _LEAST_OPENING_WORDS:
        return None
    before = range(max(body.lo - _MOST_BYLINE_BLOCKS, min(start, body.lo) - 4, 0), body.lo)
    return Place(body, body, before, range(body.hi, min(end, body.hi + _MOST_BYLINE_BLOCKS)))
