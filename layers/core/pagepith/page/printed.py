"""The running heads, running feet and page numbers of a document that is laid out in printed pages."""

import re
from collections import defaultdict
from itertools import pairwise

from selectolax.lexbor import LexborNode

from pagepith.lazy import regex
from pagepith.page._core import Container, Table

_MOST_LINES = 3
_LONGEST_LINE = 150
_LEVELS_ASKED = 6
# Left and right pages may have different heads, and a first page none.
_LEAST_SHARE_OF_PAGES = 0.3
_NUMBER = regex(r"\d{1,6}|^[ivx]{1,6}$")
_PAGE_WORD = r"\b(?:page|pg|p|seite|página|pagina|strona|стр)\b\.?"
_PAGE_NUMBER = regex(rf"\W*(?:[a-z]-)?#\W*(?:(?:of|von|de|sur|di) )?#?\W*$|.*{_PAGE_WORD} ?#|.*第 ?# ?[页頁]")
_SEPARATED_NUMBER = regex(r"^# ?[|•·–—-] |[|•·–—-] ?#$")
_NUMBER_BESIDE_WORDS = regex(r"^# \S+ \S|\S \S+ #$")
_SECTION_HEADINGS = ("h1", "h2", "h3", "h4")


def running_heads(table: Table) -> list[LexborNode]:
    """The elements of the lines that stand at a page's edge, and recur there but for the page's number."""
    breaks = sorted({min(block, len(table.blocks)) for block in table.page_breaks()})
    if len(breaks) < 2:
        return []
    texts = table.texts()
    pages = [range(*edges) for edges in pairwise([0, *breaks, len(texts)])]
    least = max(2, _LEAST_SHARE_OF_PAGES * sum(len(page) > 1 for page in pages))
    feet = _recurring(table, texts, [page[::-1] for page in pages[:-1] if len(page) > 1], least, True)
    heads = _recurring(table, texts, pages[1:], least, False)
    # No break follows the last page, and the site's own footer may.
    numbered = {_pattern(texts[block]) for block in feet if _NUMBER.search(texts[block])}
    last = [
        block for block in pages[-1] if _is_line(table, texts, block) and _pattern(texts[block]) in numbered
    ]
    return [_container_of(table, block).node for block in (*feet, *heads, *last[-1:])]


def _recurring(table: Table, texts: list[str], pages: list[range], least: float, is_foot: bool) -> list[int]:
    """Each page's blocks are given from its edge inwards. A line counts only if those outside it do."""
    found: list[int] = []
    for line in range(_MOST_LINES):
        alike = defaultdict(list)
        for page in pages:
            if line < len(page) and _is_line(table, texts, page[line]):
                alike[_pattern(texts[page[line]])].append(page)
        pages = [
            page
            for pattern, group in alike.items()
            if len(group) >= least and _is_furniture(pattern, [texts[each[line]] for each in group], is_foot)
            for page in group
        ]
        found += (page[line] for page in pages)
    return found


def _pattern(text: str) -> str:
    return _NUMBER.sub("#", " ".join(text.lower().split()))


def _is_furniture(pattern: str, lines: list[str], is_foot: bool) -> bool:
    """`Chapter 2` and `Exercise Sheet 2` open pages too, and are titles."""
    if len(set(lines)) == 1:
        return True
    if not (
        _PAGE_NUMBER.match(pattern)
        or _SEPARATED_NUMBER.search(pattern)
        or (is_foot and _NUMBER_BESIDE_WORDS.search(pattern))
    ):
        return False
    numbers = [[int(each) for each in re.findall(r"\d{1,6}", line)] for line in lines]
    steps = [sum(later) - sum(earlier) for earlier, later in pairwise(numbers)]
    return not any(numbers) or 2 * sum(step in (1, 2) for step in steps) > len(steps)


def _container_of(table: Table, block: int) -> Container:
    return table.containers[table.blocks[block].container]


def _is_line(table: Table, texts: list[str], block: int) -> bool:
    """A short block with an element of its own, and no heading, code, or part of a list or table."""
    if len(texts[block]) > _LONGEST_LINE:
        return False
    container = _container_of(table, block)
    if container.hi - container.lo > 1 or container.code:
        return False
    for _ in range(_LEVELS_ASKED):
        tag, size = container.tag, container.hi - container.lo
        if tag in _SECTION_HEADINGS or tag == "li" or (tag == "table" and size > _MOST_LINES):
            return False
        if container.parent < 0 or (size > _MOST_LINES and tag in ("div", "td")):
            break
        container = table.containers[container.parent]
    return True
