"""The short lines around the headline and at the end of the content, where authors and dates stand."""

import re
from typing import NamedTuple

from pagepith.page.model import Attributes, Block, Container, Page

# What these hold is about something else: another page, a reader, a customer.
_ELSEWHERE_NAME = re.compile(
    r"related|testimonial|(?<![\w-])comments?(?![\w])|recommend|popular|trending|recent|teaser"
)
_ELSEWHERE_TAGS = ("nav", "blockquote", "figcaption")
# Outside an article, these hold the masthead's "today" and the dates of other stories.
_PAGE_FURNITURE = ("header", "aside")
_SENTENCE_END = re.compile(r"[^\W\d]{3}[.!?。]$")
_BYLINE_NAME = re.compile(r"(?<![a-z])time|date\b|publish|posted|byline|meta|footer")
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
    for at_end, indexes in ((False, opening), (True, ending)):
        for index in indexes:
            if 0 <= index < len(page.blocks) and len((block := page.blocks[index]).text) <= _MAX_LINE:
                names = _names(page, block, anchor)
                if names is not None:
                    told = at_end or index > body or _is_prose(page, block)
                    lines.append(Line(block, names, at_end, told and not _BYLINE_NAME.search(names)))
    return lines


def _is_prose(page: Page, block: Block) -> bool:
    if page.containers[block.container].tag in ("h2", "h3", "h4") or len(block.text) > _PARAGRAPH:
        return True
    return _SENTENCE_END.search(block.text) is not None


def names_of(attrs: Attributes) -> str:
    return " ".join(filter(None, map(attrs.get, ("class", "id", "itemprop", "rel", "data-testid")))).lower()


def _names(page: Page, block: Block, anchor: int) -> str | None:
    names = []
    container = page.containers[block.container]
    for _ in range(_WRAPPERS_ASKED):
        if container.lo <= anchor < container.hi and container.hi - container.lo > 1:
            break
        name = names_of(container.attrs)
        parent = page.containers[max(container.parent, 0)]
        furniture = container.tag in _PAGE_FURNITURE and not within_article(page, parent)
        if furniture or container.tag in _ELSEWHERE_TAGS or _ELSEWHERE_NAME.search(name):
            return None
        if container.hi - container.lo <= 3:
            names.append(name)
        container = parent
    return " ".join(names)


def within_article(page: Page, container: Container) -> bool:
    while container.parent >= 0 and container.tag != "article":
        container = page.containers[container.parent]
    return container.tag == "article"
