"""Candidates for the day on which a page was published, and the day on which it last changed."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from pagepith.lazy import regex
from pagepith.metadata._core import mark_words
from pagepith.metadata.byline import Byline, Line, label_features
from pagepith.metadata.calendar import days_in, iso_day, stated_day
from pagepith.metadata.context import Context
from pagepith.metadata.language import locale_of
from pagepith.metadata.model import WRITTEN_TYPES
from pagepith.metadata.ranker import Bands, Candidate, Ranker
from pagepith.page.head import is_of_another_work
from pagepith.page.model import TIME, Mark

_PUBLISHED_META = (
    "article:published_time", "og:article:published_time", "og:published_time", "article:published",
    "datepublished", "citation_publication_date", "citation_date", "citation_online_date", "parsely-pub-date",
    "sailthru.date", "dc.date.issued", "dcterms.issued", "dcterms.created", "pubdate", "publishdate",
    "publish-date", "publish_date", "published_time", "publication_date", "article.published", "datecreated",
    "og:pubdate", "cxenseparse:publishtime", "cxenseparse:recs:publishtime", "dc.date", "dcterms.date",
    "date", "published", "published-date", "published_date", "article:published_date", "publish_time",
)  # fmt: skip
_MODIFIED_META = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")
_OTHER_PROPERTY = regex(r"(?:start|end|birth|death|founding|release)Date|validThrough|dtstart|dtend|bday")
_CHANGED = regex(
    r"updat|modif|edited|revis|reviewed|aktuali|geändert|mis à jour|actualiz|atualiz|aggiorn|bijgewerkt"
    r"|diperbarui|güncel|обновл|更新|수정"
)
_PUBLISHED = regex(
    r"publi|posted|written|online|veröffentl|erstellt|pubblic|опублик|发布|发表|公開|投稿|입력"
)
_SAYS_PUBLISHED = regex(rf"(?:this \w+ was |originally |first )*(?:{_PUBLISHED.pattern}|by )")
_HEADINGS = ("<h2>", "<h3>", "<h4>")
_OTHER_EVENT = regex(
    r"join|since|expir|until|deadline|deliver|ends\b|starts\b|born|valid|©|retrieved|accessed|\bwhen:"
    r"|effective|\b(?:version|release|build|v) ?$|today|regist|receiv|accept|submi(?!tted (?:by|on))"
    r"|eingereicht|eingegangen|angenommen|reçu|recibid|recebid|aceptad|aceit|поступил|принят|收稿|录用|受理"
    r"|founded|establish|\bdied|death|birth|release(?:d| date)|premi[eè]re|in (?:cinemas|theat)"
    r"|\bair(?:ed| date)|launch|opened|opens|clos(?:es|ing)|apply by|\bdue\b"
    r"|(?:start|end|event|hearing|sale|exam) date"
    r"|\bheld\b|takes place|\bdoors|kick-?off|gegründet|gründung|geboren|gestorben|kinostart|\btermin\b"
    r"|\bwann\b|frist|beginn|fondé|\bnée? le|sortie|date limite|\bquand\b|fundad|fundaci|nacimiento|estreno"
    r"|plazo|fecha límite|fondat|uscita|scadenza|lançamento|estreia|основан|родил|премьера|дата выхода"
    r"|成立|出生|上映|截止|開催|発売|締切|設立|개봉|마감"
)
# A span of days or of hours is an event's.
_SPAN_BEFORE = regex(r"(?<![\d:])\d\d?(?:st|nd|rd|th|\.)? ?(?:[–—]|to|bis|au|al) ?$|(?<![\d:])\d\d?-$")
_SPAN_AFTER = regex(
    r".{0,12}?\d(?:[:.h]\d\d ?(?:[ap]m)?| ?[ap]m) ?(?:[-–—]|to|bis|à) ?\d\d?(?:[:.h]\d\d| ?[ap]m)"
)
# The label of a table's row that may give the page's own day.
_OWN_ROW = regex(r"\W*(?:dated?|datum|fecha|data|дата|日期|时间|時間|日付|created|issued|time|sent)?\W*")
_FACT_BOX = frozenset(("infobo", "factbo", "factfi"))
_ADDRESS_DAY = regex(r"/((?:19|20)\d\d)(?:[/-](\d\d?)[/-](\d\d?)|/?(\d\d)(\d\d))(?!\d)")
_LABEL_LENGTH, _MAX_LINES, _FEW_LINES, _MAX_IN_LINE, _MAX_PIECES, _MARKS_ASKED = 30, 7, 3, 5, 60, 3

_FIRST_ONLINE, _MOST_LINES_READ = "1990", 12

_ORDER = Bands("order", 1, 2, 3)
_DAYS = Bands("days_shown", 2, 3, 5)
_FROM_STATED = Bands("from_stated", -1, 2)
_REST = Bands("rest_of_line", 1, 12, 30, 60, 110)


class Days(NamedTuple):
    published: list[Candidate[str]]
    modified: str | None


class _Shown(NamedTuple):
    day: str
    label: str
    """What stands before it, in lower case."""
    words: set[str]
    """Of its own element, if that gives the day."""
    length: int
    is_event: bool = False


def choose_day(candidates: list[Candidate[str]], ranker: Ranker) -> str | None:
    """A written page that states when it was published always gets a date. Others may get none."""
    if any("stated&unwritten" not in each.features and "stated" in each.features for each in candidates):
        return ranker.ranked(candidates)[0].value
    return ranker.best(candidates)


def find_days(byline: Byline, language: str | None) -> Days:
    context = byline.context
    language = locale_of(context.page, language)
    found: dict[str, Candidate[str]] = {}
    for source, day in _stated(context, language):
        if day:
            is_first = not found
            features = found.setdefault(day, Candidate(day, set())).features
            features.update((source, "stated", "first_stated") if is_first else (source, "stated"))
    is_stated = bool(found)
    schema, meta = context.schema, context.head.meta
    changes = (schema.text(schema.own, "dateModified"), *map(meta.get, _MODIFIED_META))
    modified = next(filter(None, (stated_day(value, language) for value in changes if value)), None)
    shown = 0
    most_lines = _MAX_LINES if context.page_type in WRITTEN_TYPES else _FEW_LINES
    if is_stated:
        most_lines = 1 if modified else _FEW_LINES
    stated = list(found)
    of_subject: set[str | None] | None = None
    for line, (day, label, words, length, _) in _shown(byline, language, most_lines):
        is_published = _PUBLISHED.search(label) is not None
        is_change = _CHANGED.search(label) or ("publis" not in words and words & {"update", "modifi"})
        # A day within a sentence is what the text is about, not when it was written.
        in_sentence = line.is_sentence and len(line.block.text) > length + 1
        if in_sentence and not is_change and not _SAYS_PUBLISHED.match(line.block.text.lower()):
            continue
        if line.zone in ("body", "end") and not is_published and not line.names.isdisjoint(_HEADINGS):
            continue
        # A shop shows days of delivery, of reviews and of a product's launch.
        if context.page_type == "product" and not (is_change or is_published or day in found):
            continue
        if is_change:
            modified = modified or (day if len(line.block.text) < 110 else None)
            continue
        if day not in found:
            if of_subject is None:
                of_subject = {stated_day(value, language) for value in schema.days_of_subjects()}
            if day in of_subject or not _may_rival(day, stated):
                continue
        candidate = found.setdefault(day, Candidate(day, set()))
        if candidate.block is None:
            candidate.block = line.block.index
            candidate.features.update(
                line.features, label_features(label), [f"mark:{word}" for word in words]
            )
            candidate.features.update(("shown", _ORDER(shown), _REST(len(line.block.text) - length)))
            shown += 1
        if is_published:
            candidate.features.add("labelled_published")
    kind = context.page_type if context.page_type in WRITTEN_TYPES else "unwritten"
    for day, candidate in found.items():
        features = candidate.features
        source = "stated" if "stated" in features else "rival" if is_stated else "shown"
        features.update((f"{source}&{kind}", f"type:{context.page_type}", f"{source}&{_DAYS(shown)}"))
        if len(found) > 1 and day == min(found):
            features.add(f"earliest&{kind}")
        if source == "rival":
            apart = (date.fromisoformat(day) - date.fromisoformat(stated[0])).days
            features.add(_FROM_STATED(apart))
            if "labelled_published" in features:
                features.add("rival&labelled_published")
        elif source == "stated" and "shown" not in features and shown:
            features.add("stated&another_shown")
        if day == modified:
            features.add(f"{source}&is_modified")
        if schema.works:
            features.add("page_is_work")
    return Days(list(found.values()), modified)


def _may_rival(day: str, stated: list[str]) -> bool:
    """Not if it is a stated day with its month and day swapped, or is older than the web."""
    return not stated or (day >= _FIRST_ONLINE and f"{day[:4]}-{day[8:]}-{day[5:7]}" not in stated)


def _stated(context: Context, language: str | None) -> Iterator[tuple[str, str | None]]:
    schema, meta = context.schema, context.head.meta
    given = (schema.text(schema.works, key) for key in ("datePublished", "datePosted", "dateCreated"))
    if value := next(filter(None, given), None):
        yield "json_ld:work", stated_day(value, language)
    for name in _PUBLISHED_META:
        if name in meta:
            yield f"meta:{name}", stated_day(meta[name], language)
    if value := schema.text(schema.pages, "datePublished"):
        yield "json_ld:page", stated_day(value, language)
    if found := _ADDRESS_DAY.search(context.path):
        yield "address", iso_day(*filter(None, found.groups()))


def _shown(byline: Byline, language: str | None, most: int) -> Iterator[tuple[Line, _Shown]]:
    """The days in the `most` nearest lines that have any, less those of the page's subject."""
    for index in byline.dated[: min(most + _FEW_LINES, _MOST_LINES_READ)]:
        if not most or not (line := byline.line(index)):
            continue
        days = list(_marked(byline, line, language)) or list(_written(byline, line, language))
        most -= bool(days)
        for shown in days[:_MAX_IN_LINE]:
            if not (shown.is_event or _OTHER_EVENT.search(shown.label) or _is_a_fact(byline, line)):
                yield line, shown


def _is_a_fact(byline: Byline, line: Line) -> bool:
    """Whether it stands in a fact box, or in a row whose label names another day than the page's."""
    if any(word in line.names or f"in:{word}" in line.features for word in _FACT_BOX):
        return True
    containers, index = byline.context.page.containers, line.block.index
    cell = containers[line.block.container]
    if cell.tag not in ("td", "dd") or index == 0 or cell.hi - cell.lo > 1:
        return False
    head = containers[byline.context.blocks[index - 1].container]
    label = byline.label_before(index).lower()
    is_row = head.parent == cell.parent and (head.tag in ("th", "dt") or label.endswith(":"))
    return is_row and not (_OWN_ROW.fullmatch(label) or _PUBLISHED.search(label) or _CHANGED.search(label))


def _written(byline: Byline, line: Line, language: str | None) -> Iterator[_Shown]:
    text, position = line.block.text, 0
    for day, start, end in days_in(text, language):
        is_span = _SPAN_BEFORE.search(text, max(start - _LABEL_LENGTH, 0), start) or _SPAN_AFTER.match(
            text, end
        )
        yield _Shown(day, _label(byline, line, position, start).lower(), set(), end - start, bool(is_span))
        position = end


def _marked(byline: Byline, line: Line, language: str | None) -> Iterator[_Shown]:
    text, position = line.block.text, 0
    for raw, mark in line.block.pieces[:_MAX_PIECES]:
        if mark and (time := _time_element(mark)) and (piece := " ".join(raw.split())):
            attrs = time.attrs
            if day := stated_day(
                attrs.get("datetime") or attrs.get("content") or attrs.get("title"), language
            ):
                start = max(text.find(piece, position), position)
                label = _label(byline, line, position, start) + re.split(r"\d", piece, maxsplit=1)[0]
                is_event = bool(
                    _OTHER_PROPERTY.search(f"{attrs.get('itemprop')} {attrs.get('class')}")
                    or _SPAN_AFTER.search(text, start)
                    or ("itemprop" in attrs and is_of_another_work(time.node))
                )
                words = mark_words(byline.context.table, time.index)
                yield _Shown(day, label.lower(), words, len(piece), is_event)
                position = start + len(piece)


def _label(byline: Byline, line: Line, position: int, start: int) -> str:
    if start:
        return line.block.text[max(position, start - _LABEL_LENGTH) : start]
    return byline.label_before(line.block.index)


def _time_element(mark: Mark | None) -> Mark | None:
    for _ in range(_MARKS_ASKED):
        if mark is None:
            break
        if (
            mark.tag in ("time", "relative-time", "abbr")
            or "date" in (mark.attrs.get("itemprop") or "").lower()
        ):
            return mark
        mark = mark.outer if mark.style & TIME else None
    return None
