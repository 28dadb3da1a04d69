"""Who wrote each post, and when. The slot of the template that holds a name in one post holds it in all."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import islice, pairwise, takewhile
from statistics import fmean
from typing import NamedTuple

from pagepith.fields._core import kind_of, names_of
from pagepith.fields.other_people import own_phrases
from pagepith.fields.page_view import PageView, Phrase
from pagepith.fields.post_evidence import PROFILE
from pagepith.fields.stamps import ANOTHER_DAY, has_stamp, stamp_start
from pagepith.fields.threads import BYLINE_BLOCKS_IN_BODY
from pagepith.lazy import regex
from pagepith.metadata.calendar import days_in, stated_day
from pagepith.select.selection import PostPlace

_WRITER = regex(r"author|user-?name|nick|poster|creator|reviewer|member-?name|\bfn\b|display-?name")
_PERSON = regex(r"user|member|name|profile|byline")
_NOT_WRITER = regex(
    r"title|rank|badge|avatar|count|stat|role|group|location|date|time|like|react|edit|extra|button|quote|sig"
)
_LEAD_IN = regex(r"^(?:(?:\w+ )?by|von|par|por|автор|作者)[ :：]+|^@", re.IGNORECASE)
_LEAD_OUT = regex(r" ?(?:\b(?:says|said|wrote|writes|sagt|schrieb|dit|on|am) ?:?|[,:：|·•»–—-])$")
_NO_NAME = regex(
    r"[#(]|[\d,.]+k? |(?:author|posted|asked|answered|advertisement|quote|find|follow|(?:perma)?link)$"
    r"|(?:copy|share|reply|improve|report|printer)(?: |$)|original post",
    re.IGNORECASE,
)
_NUMBER = regex(r"\d+")
_DAY_ATTRIBUTES = ("datetime", "content", "title", "data-timestamp", "data-time", "data-date")
_LONGEST_NAME, _MOST_NAME_WORDS, _LONGEST_LINE = 40, 4, 200
_LONGEST_LEAD_OUT = 11
_LEAST_NAME_SCORE = 1.0
_MOST_POSTS_ASKED = 30


class Byline(NamedTuple):
    author: str | None
    author_url: str | None
    date: str | None
    printed_date: str | None
    url: str | None


Slots = dict[object, Phrase]


def read_bylines(view: PageView, places: list[PostPlace], language: str | None) -> list[Byline]:
    slots = [_slots(view, place) for place in places]
    names = _ranked(slots, _name_in, lambda phrases: _name_score(view, phrases), _LEAST_NAME_SCORE)
    stamps = _ranked(slots, _stamp_in, lambda phrases: _stamp_score(view, phrases, language), 0)
    bylines = []
    for place, own in zip(places, slots, strict=True):
        author = _first(own, names, _name_in) or _best_alone(view, own)
        stamp = _first(own, stamps, _stamp_in)
        bylines.append(
            Byline(
                _name_in(author) if author else None,
                view.addresses.resource(author.href) if author and author.href[:1] != "#" else None,
                _day(view, stamp, language) if stamp else None,
                _stamp_in(stamp) if stamp else None,
                _permalink(view, place, own),
            )
        )
    return bylines


def _slots(view: PageView, place: PostPlace) -> Slots:
    """The short phrases beside a body, or at its ends, each under the name of its place."""
    slots: Slots = {}
    seen: Counter[object] = Counter()
    first, last = place.body.lo, place.body.hi - 1
    heads = range(first, min(first + BYLINE_BLOCKS_IN_BODY, last))
    short = takewhile(lambda block: len(view.texts[block]) <= _LONGEST_LINE // 2, heads)
    opening = list(own_phrases(view, place, list(short)))
    if not any(map(_stamp_in, opening)):
        opening = list(islice(own_phrases(view, place, [first]), 1))
        opening = [phrase for phrase in opening if PROFILE.search(phrase.href) and phrase.text[0] != "@"]
        closing = view.phrases(last) if first < last and len(view.texts[last]) <= _LONGEST_LINE // 2 else []
        opening = [*opening, *filter(_stamp_in, closing)] if not place.before else []
    beside = [block for block in (*place.before, *place.after) if len(view.texts[block]) <= _LONGEST_LINE]
    for phrase in (*opening, *own_phrases(view, place, beside)):
        around = tuple(map(kind_of, view.around(view.container_of(phrase.block), 2)))
        slot = around, phrase.block >= place.body.hi, bool(phrase.link), bool(phrase.marks)
        seen[slot] += 1
        slots[slot, seen[slot]] = phrase
    return slots


def _ranked(
    slots: list[Slots],
    read: Callable[[Phrase], str | None],
    score: Callable[[list[Phrase]], float],
    least: float,
) -> list[object]:
    filled = defaultdict(list)
    for own in slots[:_MOST_POSTS_ASKED]:
        for slot, phrase in own.items():
            if read(phrase):
                filled[slot].append(phrase)
    asked = min(len(slots), _MOST_POSTS_ASKED)
    scores = {slot: score(phrases) + 3 * (len(phrases) / asked - 1) for slot, phrases in filled.items()}
    return sorted((slot for slot in scores if scores[slot] > least), key=lambda slot: -scores[slot])


def _first(own: Slots, ranked: list[object], read: Callable[[Phrase], str | None]) -> Phrase | None:
    return next((own[slot] for slot in ranked if slot in own and read(own[slot])), None)


def _best_alone(view: PageView, own: Slots) -> Phrase | None:
    """For a post with markup of its own, such as the question, or a guest's."""
    scored = [(_name_score(view, [phrase]), phrase) for phrase in own.values() if _name_in(phrase)]
    score, best = max(scored, key=lambda pair: pair[0], default=(0, None))
    return best if score > 2 * _LEAST_NAME_SCORE else None


def _name_in(phrase: Phrase) -> str | None:
    text = phrase.text
    if (start := stamp_start(text)) is not None:
        text = text[:start].strip()
    name = _LEAD_IN.sub("", text)
    if lead_out := _LEAD_OUT.search(name, len(name) - _LONGEST_LEAD_OUT):
        name = name[: lead_out.start()]
    name = name.strip()
    is_short = 1 < len(name) <= _LONGEST_NAME and name.count(" ") < _MOST_NAME_WORDS
    return name if is_short and not _NO_NAME.match(name) and any(map(str.isalpha, name)) else None


def _name_score(view: PageView, phrases: list[Phrase]) -> float:
    names = [_name_in(phrase) or "" for phrase in phrases]
    signs = fmean(_signs_of_name(view, phrase) for phrase in phrases[:5])
    if len(phrases) == 1:
        return signs
    forms = len({_NUMBER.sub("", name) for name in names})
    # Buttons say the same in every post, and a profile's link is the same for all of one writer's posts.
    variety = 1 + 1.5 * forms / len(names) if forms > 1 else -1.5
    links = len({phrase.href for phrase in phrases})
    return signs + variety - (1.5 if links > len(set(names)) + 1 else 0)


def _signs_of_name(view: PageView, phrase: Phrase) -> float:
    around = view.around(view.container_of(phrase.block), 3)
    own = names_of(*phrase.marks) or names_of(around[0])
    near = f"{own} {names_of(*around)}"
    score = 2.5 if _WRITER.search(own) else 1.5 * bool(_PERSON.search(own)) + 0.7 * bool(_WRITER.search(near))
    score -= 1.5 * bool(_NOT_WRITER.search(own)) + 1.5 * phrase.text.endswith((":", "："))
    score += 1.5 * bool(PROFILE.search(phrase.href)) + 0.5 * bool(phrase.link)
    score += 0.5 * phrase.href.lower().endswith(f"/{phrase.text.lower()}")
    score += 0.5 * any(mark.tag in ("b", "strong", "cite") for mark in phrase.marks)
    return score + 0.5 * bool(_LEAD_IN.search(phrase.text)) - has_stamp(phrase.text)


def _stamp_in(phrase: Phrase) -> str | None:
    if any(mark.tag == "time" for mark in phrase.marks):
        return phrase.text
    if (start := stamp_start(phrase.text)) is None:
        return None
    start = phrase.text.rfind(" ", 0, start) + 1
    return phrase.text[start:].strip(" ,:|·•»–—-")


def _stamp_score(view: PageView, phrases: list[Phrase], language: str | None) -> float:
    days = [day for phrase in phrases if (day := _day(view, phrase, language))]
    steps = [(later > day) - (later < day) for day, later in pairwise(days)]
    in_order = max(steps.count(1), steps.count(-1)) + steps.count(0)
    first = phrases[0]
    lines = view.texts[max(first.block - 1, 0) : first.block + 1]
    label = lines[-1].partition(first.text)[0] + first.text
    if label == first.text and len(lines[0]) < _LONGEST_NAME // 2:
        label = lines[0] + label
    named = names_of(*first.marks, view.container_of(first.block))
    is_other = ANOTHER_DAY.search(label) or ANOTHER_DAY.search(named.replace("last", ""))
    return 2.5 + len(days) / len(phrases) + (in_order + 1) / (len(steps) + 1) - 5 * bool(is_other)


def _day(view: PageView, stamp: Phrase, language: str | None) -> str | None:
    for attrs in (*(mark.attrs for mark in stamp.marks[:3]), view.container_of(stamp.block).attrs):
        for name in _DAY_ATTRIBUTES:
            if name in attrs and (day := stated_day(attrs[name], language)):
                return day
    return next((found.day for found in days_in(stamp.text, language)), None)


def _permalink(view: PageView, place: PostPlace, own: Slots) -> str | None:
    """A link beside the post that names one of its ids, or else the page's address with that id."""
    ids = list(_ids(view, place))
    serials = [serial for name in ids for serial in _NUMBER.findall(name) if len(serial) > 2]
    for phrase in own.values():
        href, is_dated = phrase.href, _stamp_in(phrase) or phrase.text.startswith("#")
        if is_dated and (href.partition("#")[2] or any(serial in href for serial in serials)):
            return view.addresses.resource(href)
    return view.addresses.resource(f"#{ids[0]}") if ids else None


def _ids(view: PageView, place: PostPlace) -> Iterator[str]:
    """Those with a number, outermost first."""
    around = [each for each in view.around(place.body, 12) if each.index >= place.frame.index]
    return (name for each in reversed(around) if _NUMBER.search(name := each.attrs.get("id", "")))
