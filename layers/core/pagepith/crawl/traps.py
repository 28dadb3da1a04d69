"""Endless calendars, filters and sort orders: addresses of one shape whose pages say nothing new."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

from pagepith.crawl.urls import place_of

_WORD_WITH_DIGIT = re.compile(r"\b[^\W\d]*+\d\w*+")
_MOST_FOLDERS, _MOST_EQUAL_FOLDERS = 30, 3


class Traps:
    def __init__(self, max_repeats: int) -> None:
        self._max_repeats = max_repeats
        self._texts: set[int] = set()
        self._repeats: Counter[str] = Counter()

    def is_repeat(self, url: str, tree: LexborHTMLParser) -> bool:
        """Whether each of the page's texts was seen before, but for its numbers. It removes the scripts."""
        if not _can_vary(url):
            return False
        tree.strip_tags(["script", "style"])
        known = len(self._texts)
        self._texts.update(map(hash, _WORD_WITH_DIGIT.sub("", tree.text(separator="\n")).split("\n")))
        return len(self._texts) == known

    def count_repeat(self, url: str) -> None:
        self._repeats[_shape(url)] += 1

    def is_exhausted(self, url: str) -> bool:
        return _can_vary(url) and self._repeats[_shape(url)] >= self._max_repeats


def has_looping_path(url: str) -> bool:
    """A wrong relative link, on a server that answers any path, adds the same folder again and again."""
    folders = place_of(url).split("/")[1:-1]
    named = Counter(folder for folder in folders if not folder.isdecimal())
    return len(folders) > _MOST_FOLDERS or max(named.values(), default=0) > _MOST_EQUAL_FOLDERS


def _can_vary(url: str) -> bool:
    return "?" in url or _WORD_WITH_DIGIT.search(place_of(url).partition("/")[2]) is not None


def _shape(url: str) -> str:
    host, _, path = place_of(url).partition("/")
    return f"{host}/{_WORD_WITH_DIGIT.sub('0', path)}"
