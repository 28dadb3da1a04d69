"""Stories, comments, tables and legal notices taken from real pages, as markup to splice into others."""

from collections.abc import Sequence
from html import escape
from itertools import compress
from typing import NamedTuple, TypeVar

import numpy as np

from pagepith.page.read import read_page
from pagepith.scoring.vocabulary import TAG_KINDS
from pagepith_training.data.examples import Example

_LEAST_PARAGRAPH_WORDS, _LEAST_NOTICE_WORDS = 12, 25
_LEAST_PARAGRAPHS, _MOST_PARAGRAPHS = 3, 25
_MOST_COMMENT_BLOCKS = _MOST_EXHIBIT_BLOCKS = 40
_LONGEST_MENU_LABEL, _LONGEST_BYLINE, _LONGEST_APPEAL = 3, 10, 45
_TABULAR = np.isin(TAG_KINDS, ("td", "th", "dd"))

Item = TypeVar("Item")


class Story(NamedTuple):
    site: str
    headline: str
    paragraphs: list[str]
    headings: list[str]


def pick(items: Sequence[Item], rng: np.random.Generator) -> Item:
    return items[int(rng.integers(len(items)))]


def element(tag: str, inner: str, name: str | None = None) -> str:
    return f'<{tag} class="{escape(name)}">{inner}</{tag}>' if name else f"<{tag}>{inner}</{tag}>"


def paragraphs(texts: Sequence[str]) -> str:
    return "".join(element("p", escape(text)) for text in texts)


def story_of(example: Example) -> Story | None:
    assert example.labels
    layout, texts, content = example.layout, example.texts, example.labels.content > 0.5
    running = (layout.blocks["prose"] > 0.5) & ~layout.heading & (layout.words >= _LEAST_PARAGRAPH_WORDS)
    body = list(compress(texts, content & running))
    if not example.is_article or len(body) < _LEAST_PARAGRAPHS or not layout.heading[layout.headline]:
        return None
    headings = list(compress(texts, content & layout.heading & (np.arange(len(texts)) > layout.headline)))
    return Story(example.source.site, texts[layout.headline], body[:_MOST_PARAGRAPHS], headings)


class Donors:
    """Material from pages of one language. Text is given without the class names that would label it."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._stories: list[Story] = []
        self._bylines: list[str] = []
        self.notices: list[str] = []
        self.appeals: list[str] = []
        self.menu_labels: list[str] = []
        self.threads: list[str] = []
        self.thread_titles = [""]
        self._exhibits: dict[tuple[str, int], list[tuple[Example, int, int]]] = {}
        for example in examples:
            assert example.labels
            self._take_from(example, example.labels.content > 0.5)

    def stories(self, least: int, most: int, host_site: str, rng: np.random.Generator) -> list[Story]:
        count = rng.integers(least, most + 1)
        drawn = (self._stories[index] for index in rng.permutation(len(self._stories))[:count])
        return [story for story in drawn if story.site != host_site]

    def byline(self, rng: np.random.Generator) -> str:
        if not self._bylines:
            return ""
        name = pick((None, "byline", "meta", "author"), rng)
        return element(pick(("p", "div"), rng), escape(pick(self._bylines, rng)), name)

    def exhibit(self, rng: np.random.Generator) -> str | None:
        """A table, a list of definitions or a listing of code that is content on its own page."""
        if not self._exhibits:
            return None
        example, lo, hi = pick(pick(list(self._exhibits.values()), rng), rng)
        page = read_page(example.source.path.read_bytes(), example.source.url)
        container = page.containers[page.blocks[lo].container]
        while container.hi < hi or (container.tag not in ("table", "dl", "pre") and container.parent > 0):
            container = page.containers[container.parent]
        return container.node.html if (container.lo, container.hi) == (lo, hi) else None

    def _take_from(self, example: Example, content: np.ndarray) -> None:
        layout, texts = example.layout, example.texts
        running = (layout.blocks["prose"] > 0.5) & ~layout.heading
        legal = ~content & running & layout.has_phrase("legal") & ~layout.has_phrase("consent")
        self.notices += compress(texts, legal & (layout.words >= _LEAST_NOTICE_WORDS))
        asks = ~content & layout.has_phrase("subscribe") & (layout.blocks["prose"] > 0.2) & ~layout.heading
        self.appeals += compress(texts, asks & (layout.words < _LONGEST_APPEAL))
        in_menu = ~content & (layout.share_in("link") == 1) & (layout.words <= _LONGEST_MENU_LABEL)
        self.menu_labels += compress(texts, in_menu)
        tags = layout.blocks["tag"]
        ranges = [(lo, hi) for lo, hi in layout.lists_and_tables.tolist() if _TABULAR[tags[hi - 1]]]
        ranges += [(at, at + 1) for at in np.flatnonzero(tags == TAG_KINDS.index("pre")).tolist()]
        for lo, hi in ranges:
            if hi - lo <= _MOST_EXHIBIT_BLOCKS and content[lo:hi].all():
                self._exhibits.setdefault((example.source.site, tags[lo]), []).append((example, lo, hi))
        if not example.is_article:
            return
        if story := story_of(example):
            self._stories.append(story)
        signed = ~content & layout.has_phrase("byline") & (layout.words < _LONGEST_BYLINE)
        self._bylines += [texts[index] for index in np.flatnonzero(signed)[:1]]
        comments = layout.lies_in("comment", after=layout.headline) & ~content
        comments &= ~layout.lies_in("form", after=layout.headline)
        if (comments & running).sum() >= 2:
            blocks = np.flatnonzero(comments)[:_MOST_COMMENT_BLOCKS]
            has_title = bool(layout.heading[blocks[0]])
            self.thread_titles.append(escape(texts[blocks[0]]) if has_title else "")
            self.threads.append(_thread(example, blocks[has_title:]))


def _thread(example: Example, blocks: np.ndarray) -> str:
    """The blocks with their own tags, and a new box wherever a short line follows running text."""
    stats = example.layout.blocks
    links, controls = example.layout.share_in("link"), example.layout.share_in("control")
    posts, after_text = [""], False
    for index in blocks.tolist():
        is_text = bool(stats["prose"][index] > 0.3)
        if after_text and not is_text and not stats["links"][index]:
            posts.append("")
        after_text = is_text or (after_text and bool(stats["links"][index]))
        tag, text = TAG_KINDS[stats["tag"][index]], escape(example.texts[index])
        if links[index] > 0.5:
            text = f'<a href="#c">{text}</a>'
        elif controls[index] > 0.5:
            text = element("button", text)
        posts[-1] += element(tag if tag in ("p", "h2", "h3", "h4") else "div", text)
    return "".join(element("div", post) for post in posts)
