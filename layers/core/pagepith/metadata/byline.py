"""The short lines around the headline and at the end of the content, where authors and dates stand."""

import re
from typing import NamedTuple

from pagepith.page.model import Attributes, Block, Container, Page

# What these hold is about something else: another page, a reader, a customer.
_ELSEWHERE_NAME = re.compile(
    r"related|testimonial|comment(?<![\w-]comment)(?:s|list)?(?!\w)|recommend|popular|trending|recent|teaser"
    r"|^reviews?$"
)
_ELSEWHERE_TAGS = ("nav", "blockquote", "figcaption")
# Outside an article, these hold the masthead's "today" and the dates of other stories.
_PAGE_FURNITURE = ("header", "aside")
_MASTHEAD_NAME = re.compile(r"masthead|top-?bar|site[-_](?:head|foot)er")
_SENTENCE_END = re.compile(r"[^\W\d]{3}[.!?。]$")
_BYLINE_NAME = re.compile(r"time(?<![a-z]time)|date\b|publish|posted|byline|meta|footer")
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "rel", "data-testid")
_MAX_LINE = 200
_PARAGRAPH = 120
_BEFORE, _AFTER, _TAIL = 5, 20, 4
_WRAPPERS_ASKED = 6


class Line(NamedTuple):
    block: Block
    names: str
    """The classes, ids and item properties of the elements that hold little but this line."""
    at_end: bool
    in_body: bool
    """Part of the text proper, and not named as a byline: a date here is something that the text tells of."""


def byline_lines(page: Page, headline: int | None, kept: range) -> list[Line]:
    """Nearest to the headline first."""
    anchor = kept.start if headline is None else headline
    stop = min(anchor + _AFTER, kept.stop + _TAIL)
    opening = [*range(anchor + (headline is not None), stop), *range(anchor - 1, anchor - 1 - _BEFORE, -1)]
    opening.sort(key=lambda index: index - anchor if index >= anchor else 2.5 * (anchor - index))
    if stop <= kept.start < kept.stop:
        opening += range(max(stop, kept.start - _BEFORE), kept.start + 2)
    ending = [
        index for index in range(kept.stop - 2, kept.stop + _TAIL) if index not in opening and index > anchor
    ]
    # The text proper starts at its first long paragraph. A standfirst may come before the byline.
    long = [i for i in range(anchor, min(stop, len(page.blocks))) if len(page.blocks[i].text) > _PARAGRAPH]
    body = long[1] if len(long) > 1 else stop + _BEFORE
    lines = []
    wrappers = _Wrappers(page, anchor)
    for at_end, indexes in ((False, opening), (True, ending)):
        for index in indexes:
            if 0 <= index < len(page.blocks) and len((block := page.blocks[index]).text) <= _MAX_LINE:
                names = wrappers.names(block)
                if names is not None:
                    told = at_end or index > body or _is_prose(page, block)
                    lines.append(Line(block, names, at_end, told and not _BYLINE_NAME.search(names)))
    return lines


def _is_prose(page: Page, block: Block) -> bool:
    if page.containers[block.container].tag in ("h2", "h3", "h4") or len(block.text) > _PARAGRAPH:
        return True
    return _SENTENCE_END.search(block.text) is not None


def names_of(attrs: Attributes) -> str:
    return " ".join([value for name in _NAMING_ATTRIBUTES if (value := attrs.get(name))]).lower()


class _Wrappers:
    """The elements around lines. Neighbouring lines share most of them, so each is judged once."""

    def __init__(self, page: Page, anchor: int) -> None:
        self._page, self._anchor = page, anchor
        self._in_article = anchor < len(page.blocks) and within_article(
            page, page.containers[page.blocks[anchor].container]
        )
        self._judged: dict[int, str | None] = {}

    def names(self, block: Block) -> str | None:
        """None if the line is about something else."""
        names = []
        index = block.container
        for _ in range(_WRAPPERS_ASKED):
            container = self._page.containers[index]
            if container.lo <= self._anchor < container.hi and container.hi - container.lo > 1:
                break
            if index not in self._judged:
                self._judged[index] = self._name(container)
            if (name := self._judged[index]) is None:
                return None
            if container.hi - container.lo <= 3:
                names.append(name)
            index = container.parent if index else 0
        return " ".join(names)

    def _name(self, container: Container) -> str | None:
        page = self._page
        if container.tag in _ELSEWHERE_TAGS:
            return None
        name = names_of(container.attrs) if container.attrs else ""
        furniture = container.tag in _PAGE_FURNITURE or bool(_MASTHEAD_NAME.search(name))
        if self._in_article and not furniture:
            furniture = container.tag == "footer" or name in ("header", "footer")
        if furniture and not within_article(page, page.containers[container.parent]):
            return None
        return None if _ELSEWHERE_NAME.search(name) else name


def within_article(page: Page, container: Container) -> bool:
    while container.parent >= 0 and container.tag != "article":
        container = page.containers[container.parent]
    return container.tag == "article"
