"""A stored record's Markdown, as sections again."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from html import escape
from itertools import pairwise

import numpy as np
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from pagepith.chunks.model import SectionStart
from pagepith.chunks.notes import stored_as_text
from pagepith.chunks.sections import Section, heading_text
from pagepith.errors import EmptyInputError
from pagepith.options import Options
from pagepith.page.addresses import Addresses
from pagepith.page.read import read_page
from pagepith.render._core import Node, build_document


def stored_sections(
    markdown: str, starts: list[SectionStart], url: str | None, title: str | None
) -> list[Section]:
    """Older records name no starts, and have them at their headings."""
    tokens, lines = _parser().parse(markdown), markdown.split("\n")
    starts = starts or list(_at_headings(tokens, url, title))
    sections = [Section(_under(title, start.headings), start.url) for start in starts]
    first_lines, read = [start.line for start in starts], 0
    for line, block in _blocks(tokens, lines):
        if line < read:
            continue
        pieces = sections[max(bisect_right(first_lines, line) - 1, 0)].pieces
        if note := stored_as_text(lines, line):
            text, read = note
            pieces += [part for _, part in _blocks(_parser().parse(text), text.split("\n"))]
        else:
            pieces.append(block)
    return sections


def _blocks(tokens: list[Token], lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each outermost block but the front matter, with its first line's number."""
    starts = [(token.map[0], token.type) for token in tokens if token.level == 0 and token.map]
    for (lo, kind), (hi, _) in zip(starts, [*starts[1:], (len(lines), "")], strict=False):
        if kind != "front_matter":
            yield lo, "\n".join(lines[lo:hi]).rstrip("\n")


def _under(title: str | None, headings: tuple[str, ...]) -> tuple[str, ...]:
    """In an older record, a page with several `h1` has sections that do not begin with its title."""
    return headings if not title or headings[:1] in ((title,), (heading_text(title),)) else (title, *headings)


def nodes_of(markdown: str) -> list[Node]:
    """One block, read back so that it can be cut without breaking its markup."""
    html = f"<!doctype html><body>{_parser().render(markdown)}"
    try:
        page = read_page(html, max_bytes=8 * len(html))
    except EmptyInputError:
        return []
    everything = np.ones(len(page.blocks), bool)
    return build_document(page, everything, Options(include=("body",)), Addresses(page)).children


def _at_headings(tokens: list[Token], url: str | None, title: str | None) -> Iterator[SectionStart]:
    path = {1: title} if title else {}
    yield SectionStart(0, tuple(path.values()), url)
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0 and token.map:
            level = int(token.tag[1])
            path = {outer: text for outer, text in path.items() if outer < level}
            path[level] = "".join(child.content for child in inline.children or ())
            yield SectionStart(token.map[0], tuple(path.values()), url)


def html_of(markdown: str) -> str:
    """A whole document, whose headings have the ids that GitHub gives them."""
    return (
        _new_parser()
        .enable("reference")
        .use(footnote_plugin)
        .use(anchors_plugin, max_level=6)
        .render(markdown)
    )


@cache
def _parser() -> MarkdownIt:
    return _new_parser()


def _new_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    # A footnote would pass for the definition of a link, and vanish.
    parser.disable("reference")
    return parser.use(front_matter_plugin).use(dollarmath_plugin, renderer=_formula, double_inline=True)


def _formula(tex: str, style: dict[str, bool]) -> str:
    display = "block" if style["display_mode"] else "inline"
    annotation = f'<annotation encoding="application/x-tex">{escape(tex)}</annotation>'
    return f"<math display={display}><semantics>{annotation}</semantics></math>"
