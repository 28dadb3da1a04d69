"""Cuts a node that is too long, where a reader would."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from itertools import accumulate, product

from pagepith.chunks.grouping import grouped
from pagepith.render._core import Node, Span, is_header_row, plain_paragraph

_SENTENCE_ENDS, _UNSPACED_SENTENCE_ENDS, _UNSPACED_PAUSES = ".!?…؟।", "。！？", "，、；"
# Where to cut text, best first, each with the characters that a text needs to be worth searching.
_CUTS = (
    ("\n", re.compile(r"\n\n+")),
    ("\n", re.compile(r"\n")),
    (
        _SENTENCE_ENDS + _UNSPACED_SENTENCE_ENDS,
        re.compile(rf"(?<=[{_SENTENCE_ENDS}]) |(?<=[{_UNSPACED_SENTENCE_ENDS}])"),
    ),
    (f" {_UNSPACED_PAUSES}", re.compile(rf" |(?<=[{_UNSPACED_PAUSES}])")),
)
_FIRST_REACH = 256
# A text of shorter lines or sentences is only halved, since each would cost a measurement.
_LEAST_MEAN_LINE = 16


def fitting_parts(node: Node, fits: Callable[[Node], bool]) -> list[Node] | None:
    """Runs of rows, items, lines or sentences, each of which fits unless it is a single one.

    Unlike `halves`, most of them stay the same when one row or line is added.
    """
    header, children = _header_and_body(node) if node.kind == "table" else ([], node.children)
    if len(children) > 1 and node.kind != "definitions":
        return _runs(
            list(map(text_of, children)), lambda lo, hi: node.with_children(header + children[lo:hi]), fits
        )
    spans = node.spans
    text, offsets = _joined(spans)
    for characters, cut in _CUTS[:-1]:
        count = sum(map(text.count, characters))
        if count * _LEAST_MEAN_LINE > len(text):
            break
        if count and len(places := _between(cut, text)) > 1:
            return _runs(
                [text[start:end] for start, end in places],
                lambda lo, hi: node.with_spans(
                    _slice(spans, text, offsets, places[lo][0], places[hi - 1][1])
                ),
                fits,
            )
    return halves(node)


def text_of(node: Node) -> str:
    return "".join(leaf.text for leaf in node.leaves())


def _runs(texts: list[str], part: Callable[[int, int], Node], fits: Callable[[Node], bool]) -> list[Node]:
    def is_smaller_and_fits(lo: int, hi: int) -> bool:
        return hi - lo < len(texts) and fits(part(lo, hi))

    return [part(lo, hi) for lo, hi in grouped(texts, is_smaller_and_fits)]


def _between(cut: re.Pattern[str], text: str) -> list[tuple[int, int]]:
    edges = [0, *(edge for match in cut.finditer(text) for edge in match.span()), len(text)]
    return [(start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if start < end]


def _header_and_body(table: Node) -> tuple[list[Node], list[Node]]:
    rows = [row for row in table.children if row.leaves()]
    header = rows[:1] if is_header_row(rows[0]) else []
    return header, rows[len(header) :]


def _joined(spans: list[Span]) -> tuple[str, list[int]]:
    """The text, and where each span starts in it. A formula, an image or a note is one character."""
    texts = [span.text if span.kind in ("text", "code") else "\ufffc" for span in spans]
    return "".join(texts), [0, *accumulate(map(len, texts))]


def halves(node: Node) -> list[Node] | None:
    """Smaller nodes with the same text, or None for a single character."""
    if node.kind == "table":
        header, body = _header_and_body(node)
        if len(body) < 2:
            return node.leaves()
        return [
            node.with_children(header + part) for part in (body[: len(body) // 2], body[len(body) // 2 :])
        ]
    if node.kind == "definitions":
        return _entries(node)
    if len(node.children) > 1:
        middle = len(node.children) // 2
        return [node.with_children(part) for part in (node.children[:middle], node.children[middle:])]
    if node.children:
        return node.children[0].children if node.kind == "list" else node.children
    if len(node.spans) > 1 or any(
        span.kind in ("text", "code") and len(span.text) > 1 for span in node.spans
    ):
        return [node.with_spans(part) for part in _cut(node.spans) if part]
    if node.spans and (span := node.spans[0]).kind == "image":
        return []
    if node.spans and (not span.plain or node.kind != "paragraph"):
        return [plain_paragraph(node.container, span.text)]
    return None


def _entries(definitions: Node) -> list[Node]:
    """Each term with its definition or, of one such entry, the term and the definition apart."""
    entries: list[list[Node]] = []
    for part in definitions.children:
        if not entries or (part.kind == "term" and entries[-1][-1].kind != "term"):
            entries.append([])
        entries[-1].append(part)
    return list(map(definitions.with_children, entries)) if len(entries) > 1 else definitions.children


def _cut(spans: list[Span]) -> tuple[list[Span], list[Span]]:
    text, offsets = _joined(spans)
    cuts = [cut for characters, cut in _CUTS if any(character in text for character in characters)]
    for margin, cut in product((len(text) // 8, 0), cuts):
        if found := _nearest_to_middle(cut, text, margin):
            start, end = found
            break
    else:
        if any(span.href for span in spans):
            return [span.unlinked() for span in spans], []
        start = end = len(text) // 2
    return _slice(spans, text, offsets, 0, start), _slice(spans, text, offsets, end, len(text))


def _nearest_to_middle(cut: re.Pattern[str], text: str, margin: int) -> tuple[int, int] | None:
    """Searches ever wider windows, so that a long text's every space is not listed at each halving."""
    middle, reach = len(text) // 2, _FIRST_REACH
    while True:
        first, last = middle - reach, middle + reach
        found = [match.span() for match in cut.finditer(text, max(first, 0), last)]
        inside = [(start, end) for start, end in found if margin < start and end < len(text) - margin]
        nearest = min(inside, key=lambda span: abs(span[0] - middle), default=None)
        # A match at the window's edge may be only part of one.
        if first < 0 or (nearest and first < nearest[0] and nearest[1] < last):
            return nearest
        reach *= 8


def _slice(spans: list[Span], text: str, offsets: list[int], start: int, end: int) -> list[Span]:
    """`text` and `offsets` are those of `_joined`. A span's own `text` is decoded whole on each use."""
    if start == end:
        return []
    first, last = bisect_right(offsets, start) - 1, bisect_left(offsets, end) - 1
    sliced = spans[first : last + 1]
    for edge in {first, last}:
        if offsets[edge] < start or end < offsets[edge + 1]:
            part = text[max(start, offsets[edge]) : min(end, offsets[edge + 1])]
            sliced[edge - first] = spans[edge].with_text(part)
    return sliced


def without_links(node: Node) -> Node | None:
    """Images go too, as they are nothing but addresses."""
    if node.children:
        children = [kept for child in node.children if (kept := without_links(child))]
        return node.with_children(children) if children or node.kind == "cell" else None
    spans = [span.unlinked() for span in node.spans if span.kind != "image"]
    if node.spans and not any(span.text.strip() for span in spans):
        return None
    return node.with_spans(spans) if node.spans else node
