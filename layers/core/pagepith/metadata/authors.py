"""Candidates for who wrote a page: each list of names that its head states or a short line shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pagepith.lazy import regex
from pagepith.metadata._core import blocks_named, blocks_saying, mark_address, mark_words
from pagepith.metadata.byline import Byline, Line, label_features
from pagepith.metadata.context import Context, key_of
from pagepith.metadata.linked_data import one_line
from pagepith.metadata.model import WRITTEN_TYPES
from pagepith.metadata.names import (
    BOUNDARY,
    CREDENTIAL,
    JOINER,
    LEAD_IN,
    OTHER_CREDIT,
    is_role,
    shape_of,
    stated_names,
)
from pagepith.metadata.ranker import Bands, Candidate
from pagepith.page.model import CONTROL, TIME, Mark

_AUTHOR_META = (
    "citation_author", "author", "article:author", "parsely-author", "dc.creator", "dcterms.creator",
    "sailthru.author", "byl", "og:article:author", "cxenseparse:author",
)  # fmt: skip
_MARKUP_CUES = b"autho autor byline user creator writer member profile /u/"
_TEXT_CUES = "<by> author autor 作者 记者 記者 文/ 文： 기자 втор".encode()
_AUTHOR_WORDS = frozenset(
    ("author", "autor", "auteur", "byline", "userna", "user", "creato", "writer", "poster")
)
_PROFILE = regex(r"/(?:authors?|autor\w*|u|users?|members?|profiles?|people|staff|by|contributors?|team)\b")
_TOPIC = regex(r"/(?:tags?|categor\w+|topics?|forums?|t|c)/")
_EDITED = regex(r"(?:last )?(?:edited|bearbeitet|modifiée?|editad[oa]|изменён|編集|编辑)", re.IGNORECASE)
_CARD_BLOCKS = 4
_MAX_AUTHORS, _MAX_RUNS, _MAX_PIECES, _MAX_ADDRESS, _LABEL = 50, 3, 150, 200, 30
_NEAREST_LINES, _BYLINE_BLOCKS, _MAX_CUED_LINES, _PLAIN_LINE = 3, 7, 5, 60

_COUNT = Bands("names", 2, 3, 5)
_ORDER = Bands("order", 1, 2, 4)
_MENTIONS = Bands("mentions", 2, 3, 4)


@dataclass(slots=True)
class _Mention:
    names: list[str]
    features: set[str]
    block: int | None = None


def author_candidates(byline: Byline) -> list[Candidate[list[str]]]:
    context = byline.context
    mentions = list(_stated(context))
    names_a_person = any(
        " " in (name := each.names[0]) and not context.is_like_site(key_of(name)) for each in mentions
    )
    # Reading lines is most of the cost, and seldom changes the answer on such pages.
    is_settled = names_a_person or context.page_type not in WRITTEN_TYPES
    mentions += _shown(byline, is_settled)
    keys = {name: key_of(name.partition(",")[0]) for mention in mentions for name in mention.names}
    found: dict[tuple[str, ...], Candidate[list[str]]] = {}
    counts: dict[str, int] = {}
    for mention in mentions:
        names = {keys[name]: name for name in reversed(mention.names)}
        people = [key for key in reversed(names) if key not in context.site_keys] or list(names)
        candidate = found.setdefault(tuple(people), Candidate([names[key] for key in people], set()))
        if mention.block is None:
            candidate.features |= mention.features
        elif candidate.block is None:
            candidate.block = mention.block
            candidate.features |= mention.features
        else:
            candidate.features |= {f"again:{cue}" for cue in mention.features if cue.startswith("cue:")}
        counts[people[0]] = counts.get(people[0], 0) + 1
    stated = {key for people, each in found.items() if "stated" in each.features for key in people}
    a_person_is_stated = not all(map(context.is_like_site, stated))
    kind = context.page_type if context.page_type in WRITTEN_TYPES else "unwritten"
    for (lead, *rest), candidate in found.items():
        features, first, people = candidate.features, candidate.value[0], [lead, *rest]
        source = "stated" if "stated" in features else "shown"
        features.update((f"{source}&{kind}", f"{source}&{_COUNT(len(people))}", _MENTIONS(counts[lead])))
        features.update((f"{source}&shape:{shape_of(first.partition(',')[0])}", f"type:{context.page_type}"))
        if kind == "forum":
            features.update([f"forum&{name}" for name in features if name.startswith(("cue:", "order"))])
        if context.is_like_site(people[0]):
            features.add("site" if people[0] in context.site_keys else "like_site")
        if source == "shown" and a_person_is_stated:
            features.add("extends_stated" if people[0] in stated else "other_stated")
        if context.schema.works:
            features.add("page_is_work")
        if any(len(other) > len(people) and people[0] in other for other in found):
            features.add("part_of_list")
        features.update([f"says:{word}" for word in first.lower().split()])
    return list(found.values())


def _stated(context: Context) -> Iterator[_Mention]:
    head, schema = context.head, context.schema
    sources = {
        "json_ld:work": schema.texts(schema.works, "author") or schema.texts(schema.works, "creator"),
        "json_ld:page": schema.texts(schema.pages, "author"),
        **{f"meta:{name}": head.all_of(name) for name in _AUTHOR_META if name in head.meta},
    }
    if head.meta.get("twitter:label1") == "Written by":
        sources["meta:twitter"] = head.all_of("twitter:data1")
    read: dict[str, list[str]] = {}
    for source, values in sources.items():
        names = []
        for given in values[:_MAX_AUTHORS]:
            if given not in read:
                read[given] = stated_names(one_line(given))
            names += read[given]
        if names:
            yield _Mention(names[:_MAX_AUTHORS], {"stated", source})


def _shown(byline: Byline, only_bylines: bool) -> list[_Mention]:
    table, blocks = byline.context.table, byline.blocks[: _BYLINE_BLOCKS if only_bylines else None]
    cued, beside = set(blocks_saying(table, blocks, _TEXT_CUES)), set()
    dated = byline.dated
    if not only_bylines:
        cued.update(blocks_named(table, blocks, _MARKUP_CUES))
        beside = {*blocks[: _NEAREST_LINES + 1], *(index + step for index in dated[:1] for step in (-1, 0))}
    mentions: list[_Mention] = []
    left = _MAX_CUED_LINES
    announced = -1
    for index in blocks:
        is_near = index in beside or index == announced
        if index == byline.anchor and index != byline.context.kept.start:
            continue
        if not (is_near or (left and index in cued)) or not (line := byline.line(index)):
            continue
        text = line.block.text
        if _is_an_editors_card(byline, line):
            continue
        if index not in cued and len(text) > _PLAIN_LINE and index not in dated:
            continue
        if len(text) < _LABEL // 2 and LEAD_IN.search(text):
            announced = index + 1
        left -= index in cued and left > 0
        for mention in _in_line(byline, line, is_near):
            mention.features.add(_ORDER(len(mentions)))
            if index in dated or index + 1 in dated:
                mention.features.add("cue:dated" if index in dated else "cue:before_date")
            mentions.append(mention)
    return [*mentions, *_lists(mentions)]


def _is_an_editors_card(byline: Byline, line: Line) -> bool:
    """Whether a user's name lies in a small element that opens with when that user edited the post."""
    context, index = byline.context, line.block.index
    if index == 0 or not _EDITED.match(context.blocks[index - 1].text) or LEAD_IN.match(line.block.text):
        return False
    containers = context.page.containers
    card = containers[line.block.container]
    while card.lo == index and card.parent >= 0:
        card = containers[card.parent]
    return card.lo == index - 1 and card.hi - card.lo <= _CARD_BLOCKS


def _lists(mentions: list[_Mention]) -> Iterator[_Mention]:
    """Authors who each have a line, marked up alike."""
    marked = [each for each in mentions if not each.features.isdisjoint(("cue:profile", "cue:marked"))]
    if len(marked) > 1:
        first = marked[0]
        markup = {name for name in first.features if name.startswith(("mark:", "zone:"))}
        alike = [each for each in marked if markup <= each.features and each.block != first.block]
        names = list(dict.fromkeys(name for each in (first, *alike) for name in each.names))
        if len(names) > len(first.names):
            yield _Mention(names[:_MAX_AUTHORS], {*first.features, "several_lines"}, first.block)


def _in_line(byline: Byline, line: Line, is_near: bool) -> Iterator[_Mention]:
    """Each run of names with nothing but commas and `and` between them."""
    runs: list[tuple[list[str], set[str]]] = []
    between, is_open = "", False
    for text, mark, may_be_name in _segments(line):
        if is_open and between.strip() == "," and CREDENTIAL.fullmatch(text):
            runs[-1][0][-1] += f", {text}"
            between = ""
        elif not may_be_name or not (shape := shape_of(text)) or is_role(text):
            between += f" {text}"
        elif (cues := _mark_features(byline, mark)) is None:
            between += " |"
        elif (
            is_open and between and JOINER.fullmatch(between.strip()) and _is_alike(shape, cues, runs[-1][1])
        ):
            runs[-1][0].append(text)
            if between.strip() == "," and "cue:link" not in cues:
                runs[-1][1].add("ends_at_comma")
            else:
                runs[-1][1].discard("ends_at_comma")
            between = ""
        else:
            label = between.strip() or ("|" if runs else byline.label_before(line.block.index))
            label = label[-_LABEL:]
            if LEAD_IN.search(label, len(label) - _LABEL // 2):
                cues.add("cue:lead_in")
            if not _AUTHOR_WORDS.isdisjoint(line.names):
                cues.add("cue:line_marked")
            is_cued = not cues.isdisjoint(("cue:lead_in", "cue:line_marked", "cue:marked", "cue:profile"))
            is_open = (is_cued or (is_near and shape in ("words2", "words3", "uncased1"))) and not (
                OTHER_CREDIT.search(label)
            )
            if is_open:
                cues.update(label_features(label))
                if text == line.block.text:
                    cues.add("whole_line")
                runs.append(([text], cues))
            between = "" if is_open else f"{between} {text}"
    for position, (names, features) in enumerate(runs[:_MAX_RUNS]):
        features |= line.features
        if "cue:marked" in features and "cue:link" in features:
            features.add(f"marked_link&{line.zone}")
        if position:
            features.add("later_in_line")
        if "ends_at_comma" in features:
            # What follows may be an employer or a place.
            yield _Mention(names[:1], {*features, "before_comma"} - {"ends_at_comma"}, line.block.index)
        yield _Mention(names[:_MAX_AUTHORS], features, line.block.index)


def _is_alike(shape: str, cues: set[str], run: set[str]) -> bool:
    """Whether a name may go on a list: `Ann Lee, London` names one person."""
    if "cue:topic" in cues:
        return False
    return shape.startswith(("words", "uncased")) or ("cue:profile" in cues and "cue:profile" in run)


def _segments(line: Line) -> Iterator[tuple[str, Mark | None, bool]]:
    """The line, cut wherever a name cannot go on. The last value is false for what it was cut at."""
    pieces: list[tuple[str, Mark | None]] = []
    for raw, mark in line.block.pieces[:_MAX_PIECES]:
        if (text := " ".join(raw.split())) and not (mark and mark.tag == "sup"):
            if pieces and mark and _is_surname(mark):
                text = f"{pieces.pop()[0]} {text}"
            pieces.append((text, mark))
    for text, mark in pieces:
        if mark and mark.style & TIME:
            yield "0", mark, False
            continue
        for position, part in enumerate(BOUNDARY.split(text)):
            if part := part.strip(" *†"):
                if part[-1] == "." and part[-3:-1].islower() and not CREDENTIAL.fullmatch(part):
                    part = part[:-1]
                yield part, mark, position % 2 == 0


def _is_surname(mark: Mark) -> bool:
    name = (mark.attrs.get("class") or mark.attrs.get("itemprop") or "").lower()
    return "name" in name and ("surname" in name or "family" in name or "last" in name)


def _mark_features(byline: Byline, mark: Mark | None) -> set[str] | None:
    """None if the text is a button's."""
    if mark is None:
        return set()
    table = byline.context.table
    words = mark_words(table, mark.index)
    features = {f"mark:{word}" for word in words}
    if not _AUTHOR_WORDS.isdisjoint(words):
        features.add("cue:marked")
    elif mark.style & CONTROL or "follow" in words or "share" in words:
        return None
    if (address := mark_address(table, mark.index)) is not None:
        address = address[:_MAX_ADDRESS]
        features.add("cue:link")
        if _PROFILE.search(address):
            features.add("cue:profile")
        elif _TOPIC.search(address):
            features.add("cue:topic")
        if mark.attrs.get("rel") == "author":  # the standard way to say "by"
            features.update(("cue:profile", "cue:lead_in"))
    return features
