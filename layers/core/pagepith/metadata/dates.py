"""When a page was published and last changed."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from pagepith.metadata.byline import Line, names_of
from pagepith.metadata.calendar import Order, days_in, iso_day, stated_day
from pagepith.metadata.schema import Schema
from pagepith.page import model
from pagepith.page.head import Head
from pagepith.page.model import Mark, Page

_PUBLISHED_META = (
    "article:published_time", "og:article:published_time", "og:published_time", "article:published",
    "datepublished", "citation_publication_date", "citation_date", "parsely-pub-date", "sailthru.date",
    "dc.date.issued", "dcterms.issued", "dcterms.created", "pubdate", "publishdate", "publish-date",
    "publish_date", "published_time", "publication_date", "article.published", "dc.date", "dcterms.date",
    "date",
)  # fmt: skip
_MODIFIED_META = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")
_CHANGED = re.compile(
    r"updat|modif|edited|revis|reviewed|aktualis|geändert|mis à jour|actualiz|aggiorn|обновл|更新",
    re.IGNORECASE,
)
_PUBLISHED = re.compile(
    r"publi|posted|written|veröffentl|erstellt|pubblic|opublik|опублик|发布|发表|公開|投稿", re.IGNORECASE
)
_OTHER_EVENT = re.compile(
    r"join|since|expir|until|deadline|deliver|ends\b|starts\b|born|valid|©|retrieved|accessed|\bwhen:"
    r"|effective|\b(?:version|release|build|v)\s*$|today",
    re.IGNORECASE,
)
_ADDRESS_DAY = re.compile(r"/((?:19|20)\d\d)[/-](\d\d?)[/-](\d\d?)(?![\d])")
_SENTENCE_END = re.compile(r"\w{3}[.!?。]$")
_LABEL_LENGTH = 30
_MAX_LINE_WORDS = 15


class Dates(NamedTuple):
    published: str | None
    modified: str | None


class _Shown(NamedTuple):
    day: str
    is_change: bool


def find_dates(
    page: Page, head: Head, schema: Schema, lines: Callable[[], list[Line]], language: str | None, dated: bool
) -> Dates:
    """`dated` is for kinds of page that usually have a date. On others, only a clear statement counts."""
    order = _order(language)
    shown = cache(lambda: list(_shown_days(lines(), order, dated)))

    def stated() -> Iterator[str | None]:
        yield schema.text(schema.works, "datePublished") or schema.text(schema.works, "dateCreated")
        yield from map(head.meta.get, _PUBLISHED_META)
        yield schema.text(schema.pages, "datePublished") if dated else None

    published = next(filter(None, (stated_day(value, order) for value in stated() if value)), None)
    published = published or next((day for day, is_change in shown() if not is_change), None)
    if not published and (found := _ADDRESS_DAY.search(page.url or head.canonical or "")):
        published = iso_day(*found.groups())
    changes = (schema.text(schema.own, "dateModified"), *map(head.meta.get, _MODIFIED_META))
    modified = next(filter(None, (stated_day(value, order) for value in changes if value)), None)
    return Dates(published, modified or next((day for day, is_change in shown() if is_change), None))


def _order(language: str | None) -> Order:
    """How 03/04/2025 is read. Plain `en` does not tell."""
    tag = (language or "").lower()
    if tag == "en-us":
        return "month_first"
    return None if tag in ("", "en", "en-ca") else "day_first"


def _shown_days(lines: list[Line], order: Order, dated: bool) -> Iterator[_Shown]:
    label = ""
    for block, _, _, in_body in lines:
        text = block.text
        marked = False
        position = 0
        for piece, mark in block.pieces if dated and not in_body else ():
            if time := _time_element(mark):
                value = time.attrs.get("datetime") or time.attrs.get("content") or time.attrs.get("title")
                if day := stated_day(value, order):
                    start = max(text.find(piece.strip(), position), position)
                    own = names_of(time.attrs)
                    before = text[position:start][-_LABEL_LENGTH:] + piece
                    position, marked = start + len(piece.strip()), True
                    if not _OTHER_EVENT.search(before):
                        yield _Shown(day, "publish" not in own and bool(_CHANGED.search(f"{before} {own}")))
        for day, start, end in () if marked else days_in(text, order):
            before = text[position:start][-_LABEL_LENGTH:] if start else label
            position = end
            is_change = bool(_CHANGED.search(before))
            labelled = is_change or _PUBLISHED.search(before)
            # A day within a sentence is what the text is about, not when it was written.
            in_sentence = _SENTENCE_END.search(text) and len(text) > end - start + 1
            bare = len(text.split()) <= _MAX_LINE_WORDS and (not in_sentence or _PUBLISHED.match(text))
            placed = dated and not in_body
            if bare and (labelled or placed) and not _OTHER_EVENT.search(before):
                yield _Shown(day, is_change)
        label = text if len(text) < _LABEL_LENGTH and not any(map(str.isdigit, text)) else ""


def _time_element(mark: Mark | None) -> Mark | None:
    for _ in range(3):
        if mark is None:
            break
        if mark.tag in ("time", "relative-time", "abbr") or "date" in (mark.attrs.get("itemprop") or ""):
            return mark
        mark = mark.outer if mark.style & model.TIME else None
    return None
