"""Who wrote a page."""

import re
from collections.abc import Callable, Iterable, Iterator

from pagepith.metadata.byline import Line, names_of
from pagepith.metadata.schema import Schema, one_line
from pagepith.page import model
from pagepith.page.head import Head
from pagepith.page.model import Block, Mark

_AUTHOR_META = (
    "citation_author",
    "author",
    "article:author",
    "parsely-author",
    "dc.creator",
    "sailthru.author",
)
_LEAD_IN = (
    r"(?:(?:written|posted|published|story|words|text|article|reported|started)\s+)?by|authors?\s*:|autor(?:in)?\s*:"
    r"|thread starter|von|par|por|door|автор\s*:|作者\s*[:：]"
)
_BYLINE = re.compile(
    rf"(?:^|[|·•●⋅,–—-]\s*|\d\s+|\b(?=(?:written|posted|started) by))"
    rf"(?:{_LEAD_IN})(?:\s*:\s*|\s+|$|(?<=：))(.*)",
    re.I | re.DOTALL,
)
_STARTING_LEAD_IN = re.compile(rf"^(?:{_LEAD_IN})(?:\s*:\s*|\s+|$)", re.IGNORECASE)
_AFTER_NAMES = re.compile(
    r"\s*(?:[|·•●⋅/(@\n]|\s[-–—]\s|\b(?:on|in|am|le|el|at|for|[Uu]pdated|[Pp]ublished|[Pp]osted|Last|[Rr]eviewed)\b"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w*\.? \d|\s\d).*",
    re.DOTALL,
)
_BETWEEN_NAMES = re.compile(r"\s*(?:[,;、]\s*(?:and\s+)?|\s(?:and|&|und|et|y)\s)\s*")
_NOT_A_NAME = re.compile(
    r"https?:|www\.|[@{}<>=]|^\W*$|^\d+$|^(?:admin(?:istrator)?|webmaster|unknown|undefined|null|none|user)$"
    r"|^(?:guest|(?:about the |topic )?authors?)$",
    re.IGNORECASE,
)
_ROLE = re.compile(
    r"\b(?:editor|writer|reporter|correspondent|contributor|manager|director|founder|ceo|specialist|senior"
    r"|expert|analyst)\b",
    re.IGNORECASE,
)
_PROFILE = re.compile(r"/(?:authors?|autor|u|users?|members?|profile)/[^/]")
_AUTHOR_NAME = re.compile(r"author|byline|username|creator")
_PARTICLES = (
    "the", "de", "van", "von", "der", "den", "la", "del", "da", "di", "bin", "al", "le", "du", "dos",
)  # fmt: skip
_MAX_NAME_WORDS = 6
_MAX_AUTHORS = 50
_MARKS_ASKED = 3


def find_authors(
    head: Head, schema: Schema, lines: Callable[[], list[Line]], site_name: str | None, authored: bool
) -> list[str]:
    """`authored` is for kinds of page that usually have an author. On others, only a byline counts."""

    def sources() -> Iterator[Iterable[str]]:
        yield schema.texts(schema.own if authored else schema.works, "author")
        if authored:
            yield from (head.all_of(name) for name in _AUTHOR_META)
        if authored and head.meta.get("twitter:label1") == "Written by":
            yield head.all_of("twitter:data1")
        yield _shown(lines(), authored)

    publisher: list[str] = []
    for source in sources():
        names = [name for given in source for name in _split(_STARTING_LEAD_IN.sub("", one_line(given)))]
        names = [name for name in dict.fromkeys(names) if len(name) < 80 and not _NOT_A_NAME.search(name)]
        if people := [name for name in names if name.lower() != (site_name or "").lower()]:
            return people[:_MAX_AUTHORS]
        publisher = publisher or names
    return publisher if schema.works else []


def _split(given: str) -> list[str]:
    """Several names, if each part is a full one: `Doe, Jane` and `Jane Doe, PhD` stay whole."""
    parts = [part for part in _BETWEEN_NAMES.split(given) if part]
    names = parts[:1] + [part for part in parts[1:] if not _ROLE.search(part)]
    return names if all(" " in name for name in names) else [given]


def _shown(lines: list[Line], authored: bool) -> list[str]:
    announced = False
    for block, names, at_end, _ in lines:
        byline = _BYLINE.search(block.text)
        if authored and (marked := _marked(block)):
            return marked
        named = authored and _AUTHOR_NAME.search(names)
        if byline or announced or (named and not at_end):
            text = _AFTER_NAMES.sub("", byline[1] if byline else block.text).strip(" ,.:")
            people = _BETWEEN_NAMES.split(text)
            if _looks_like_name(people[0], bool(named)) and (authored or " " in text):
                return [", ".join(name for name in people if _looks_like_name(name, bool(named)))]
        announced = authored and byline is not None and not byline[1]
    return []


def _marked(block: Block) -> list[str]:
    """The names in the elements that are marked as an author's."""
    names = []
    for text, mark in block.pieces:
        element = _author_element(mark) if text.strip() else None
        name = _AFTER_NAMES.sub("", _STARTING_LEAD_IN.sub("", text.strip())).strip(" ,")
        if (
            element
            and mark
            and _looks_like_name(name, bool(mark.style & model.LINK))
            and not _ROLE.search(name)
        ):
            names.append(name)
    return names


def _author_element(mark: Mark | None) -> Mark | None:
    for _ in range(_MARKS_ASKED):
        if mark is None or mark.style & model.TIME:
            break
        if _AUTHOR_NAME.search(names_of(mark.attrs)) or _PROFILE.search(mark.attrs.get("href") or ""):
            return mark
        mark = mark.outer
    return None


def _looks_like_name(text: str, may_be_handle: bool) -> bool:
    words = text.split()
    if len(words) == 1 and may_be_handle:
        return len(text) > 2 and text not in _PARTICLES
    capitalised = all(word[0].isalpha() and (not word[0].islower() or word in _PARTICLES) for word in words)
    return 0 < len(words) <= _MAX_NAME_WORDS and capitalised and len(text) > 1 and text not in _PARTICLES
