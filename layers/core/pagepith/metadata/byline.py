"""The short lines around the headline and at the end of the content, where authors and dates stand."""

from typing import Literal, NamedTuple

from pagepith.lazy import regex
from pagepith.metadata._core import blocks_dated, short_blocks, wrapper_words
from pagepith.metadata.context import Context
from pagepith.metadata.ranker import Bands
from pagepith.page.model import Block

Zone = Literal["above", "opening", "body", "end"]

# Names and dates in these elements are not the page's own.
_NEVER = frozenset(("<nav>", "<blockquote>", "<figcaption>", "testim"))
_ELSEWHERE = frozenset(("relate", "recomm", "popula", "trendi", "recent", "teaser"))
_READERS = frozenset(("commen", "review"))
_MASTHEAD = frozenset(("masthe", "topbar"))
# Outside an article, these hold the masthead's "today" and the dates of other stories.
_SITE_WIDE = frozenset(("<header>", "<aside>"))
_SENTENCE_END = regex(r"(?:\w{3}[.!?]|[。！？])[\"”]?$")
_LABEL_WORD = regex(r"[^\W\d_]+")
_MAX_LINE_BYTES, _PARAGRAPH_BYTES, _MAX_LABEL = 400, 130, 30
_BEFORE, _AFTER, _AROUND_START, _AROUND_END = 8, 40, 8, 10
_WRAPPERS_ASKED = 16
_STEPS = sorted(range(-_BEFORE, _AFTER), key=lambda step: step if step >= 0 else -2.5 * step)

_DISTANCE = Bands("from_headline", -4, -2, 0, 2, 3, 5, 8, 13, 21, 41)
_LENGTH = Bands("line_length", 20, 35, 60, 100, 160)


class Line(NamedTuple):
    block: Block
    zone: Zone
    names: set[str]
    """The words of the elements that hold little but this line."""
    features: set[str]
    is_sentence: bool


class Byline:
    def __init__(self, context: Context, anchor: int) -> None:
        self.context, self.anchor = context, anchor
        table, kept = context.table, context.kept
        opening = range(anchor, min(anchor + _AFTER, max(kept.stop, anchor) + _AROUND_END))
        near = [anchor + step for step in _STEPS if anchor + step < opening.stop]
        start = range(kept.start - _AROUND_START, kept.start + _AROUND_START)
        end = range(max(kept.stop - _AROUND_END, anchor), kept.stop + _AROUND_END)
        self.blocks = short_blocks(table, dict.fromkeys((*near, *start, *end)), _MAX_LINE_BYTES)
        """Nearest to the headline first."""
        self.dated = blocks_dated(table, self.blocks)
        # A standfirst may come before the byline, so the text proper starts at the second long paragraph.
        following = range(anchor + 1, min(opening.stop, len(context.blocks)))
        long = sorted(set(following).difference(short_blocks(table, following, _PARAGRAPH_BYTES)))
        self._body = long[1] if len(long) > 1 else long[0] + _BEFORE if long else opening.stop
        self._lines: dict[int, Line | None] = {}

    def line(self, index: int) -> Line | None:
        """None if it lies in a menu, a caption, a comment or a teaser."""
        if index not in self._lines:
            self._lines[index] = self._read(index)
        return self._lines[index]

    def label_before(self, index: int) -> str:
        """The line before, if it may be a label for this one."""
        text = self.context.blocks[index - 1].text if index > 0 and index - 1 != self.anchor else ""
        return text if len(text) < _MAX_LABEL and not any(map(str.isdigit, text)) else ""

    def _is_in_article(self, block: Block) -> bool:
        containers = self.context.page.containers
        container = containers[block.container]
        for _ in range(_WRAPPERS_ASKED):
            if container.tag == "article" or container.parent < 0:
                break
            container = containers[container.parent]
        return container.tag == "article"

    def _read(self, index: int) -> Line | None:
        context = self.context
        close, wide = wrapper_words(context.table, index, self.anchor)
        zone: Zone = "above" if index < self.anchor else "opening"
        if index > self._body:
            zone = "end" if index >= context.kept.stop - _AROUND_END else "body"
        words = close | wide
        if not words.isdisjoint(_NEVER) or (zone == "above" and not words.isdisjoint(_MASTHEAD)):
            return None
        if zone != "opening" and not words.isdisjoint(_ELSEWHERE):
            return None
        if zone in ("body", "end") and context.page_type != "forum" and not words.isdisjoint(_READERS):
            return None
        block = context.blocks[index]
        if not words.isdisjoint(_SITE_WIDE) and not self._is_in_article(block):
            return None
        features = {f"in:{word}" for word in wide} | close
        features.update((f"zone:{zone}", _DISTANCE(index - self.anchor), _LENGTH(len(block.text))))
        if context.keep[index]:
            features.add("is_kept")
        is_sentence = _SENTENCE_END.search(block.text[-5:]) is not None
        if is_sentence:
            features.add("is_sentence")
        return Line(block, zone, close, features, is_sentence)


def label_features(label: str) -> list[str]:
    """The last words before a name or a date."""
    words = _LABEL_WORD.findall(label[-_MAX_LABEL:].lower())
    return [f"after:{words[-1]}", *(f"follows:{word}" for word in words[-3:-1])] if words else ["no_label"]
