"""The short lines around the headline and at the end of the content, where authors and dates stand."""

import re
from typing import NamedTuple

from pagepith.page.model import Attributes, Block, Page

# What these hold is about something else: another page, a reader, a customer.
_ELSEWHERE_NAME = re.compile(
    r"related|testimonial|comment-|comments\b|recommend|popular|trending|recent|teaser"
)
_ELSEWHERE_TAGS = ("nav", "blockquote", "figcaption")
_MAX_LINE = 200
_BEFORE, _AFTER, _TAIL = 5, 16, 4
_WRAPPERS_ASKED = 6


class Line(NamedTuple):
    block: Block
    names: str
    """The classes, ids and item properties of the elements that hold little but this line."""
    at_end: bool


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
    lines = []
    for at_end, indexes in ((False, opening), (True, ending)):
        for index in indexes:
            if 0 <= index < len(page.blocks) and len(page.blocks[index].text) <= _MAX_LINE:
                names = _names(page, page.blocks[index], anchor)
                if names is not None:
                    lines.append(Line(page.blocks[index], names, at_end))
    return lines


def names_of(attrs: Attributes) -> str:
    return " ".join(filter(None, map(attrs.get, ("class", "id", "itemprop", "rel", "data-testid")))).lower()


def _names(page: Page, block: Block, anchor: int) -> str | None:
    names = []
    container = page.containers[block.container]
    for _ in range(_WRAPPERS_ASKED):
        if container.lo <= anchor < container.hi and container.hi - container.lo > 1:
            break
        name = names_of(container.attrs)
        if container.tag in _ELSEWHERE_TAGS or _ELSEWHERE_NAME.search(name):
            return None
        if container.hi - container.lo <= 3:
            names.append(name)
        container = page.containers[max(container.parent, 0)]
    return " ".join(names)
