"""A document's sections. Each heading opens one, and so does each entry of an API's reference."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote

from pagepith.chunks.model import SectionStart
from pagepith.lazy import regex
from pagepith.page._core import anchor_of
from pagepith.page.model import Page
from pagepith.render._core import Node, to_markdown
from pagepith.render.headline import own_headlines

Piece = Node | str
"""Text is a block of Markdown from a stored record."""

_HEADING_OR_TERM = regex(r"#+ .*|\*\*(?:[^*\\]|\\.){1,200}\*\*")
_ENTRY_LEVEL = 7
_LONGEST_HEADING, _LONGEST_ANCHOR = 200, 200


@dataclass
class Section:
    headings: tuple[str, ...]
    url: str | None
    pieces: list[Piece] = field(default_factory=list)


def sections_of(
    nodes: list[Node], page: Page, url: str | None, title: str | None, urls: Mapping[int, str]
) -> list[Section]:
    """`urls` are the addresses of headings that have their own, by container."""
    # The headline is often left to the metadata, but everything still stands under it.
    headlines = own_headlines(nodes, title) if title else []
    path: dict[int, tuple[str, str | None]] = {0: (title, url)} if title else {}
    sections, has_text = [Section(tuple(text for text, _ in path.values()), url)], False
    deepest = 0
    for node, level, opens in _with_levels(nodes, _ENTRY_LEVEL):
        if not opens and deepest < level:
            sections[-1].pieces.append(node)
            has_text = True
            continue
        path = {outer: heading for outer, heading in path.items() if outer < level}
        place = path[max(path)][1] if path else url
        if opens:
            anchor = _anchor(page, node.container)
            linked = f"{(url or '').partition('#')[0]}#{anchor}" if anchor else place
            place = urls.get(node.container, linked)
            if title and node in headlines:
                path = {0: (title, place)}
            else:
                path[level] = heading_text(node.text), place
        section = Section(tuple(text for text, _ in path.values()), place)
        # A heading with nothing under it shares the next one's section.
        if not has_text:
            section.pieces = sections.pop().pieces
        section.pieces.append(node)
        sections.append(section)
        has_text, deepest = not opens, max(path, default=0)
    return sections


def starts_in(markdown: str, sections: list[Section]) -> list[SectionStart]:
    """`markdown` is that of all the sections, with perhaps a headline and front matter before them."""
    starts: list[SectionStart] = []
    position = line = 0
    for section in sections:
        if section.pieces and not isinstance(first := section.pieces[0], str):
            opening = to_markdown([first]).partition("\n")[0]
            found = markdown.find(f"\n\n{opening}", position) + 2 if starts else 0
            if not starts or found > 1:
                line += markdown.count("\n", position, found)
                position = found
                starts.append(SectionStart(line, section.headings, section.url))
    return starts


def opens_section(piece: Piece) -> bool:
    if isinstance(piece, str):
        return _HEADING_OR_TERM.fullmatch(piece) is not None
    return piece.kind in ("heading", "term")


def _with_levels(nodes: list[Node], depth: int) -> Iterator[tuple[Node, int, bool]]:
    """Each node, the level of section that it ends, and whether it opens one. Entries are unwrapped."""
    for node in nodes:
        if node.kind == "heading":
            yield node, (node.number or 1) if depth == _ENTRY_LEVEL else depth, True
        elif node.kind == "definitions" and any(map(_is_signature, node.children)):
            for part in node.children:
                if part.kind == "definition":
                    yield from _with_levels(part.children, depth + 2)
                else:
                    yield part, depth + 1, part.kind == "term"
        else:
            yield node, depth + 1, False


def _is_signature(node: Node) -> bool:
    return node.kind == "term" and all(span.kind == "code" for span in node.spans if span.text.strip())


def heading_text(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_HEADING]


def _anchor(page: Page, index: int) -> str | None:
    # A headline that the metadata supplied stands nowhere on the page.
    name = anchor_of(page.containers[index]) if index else ""
    return quote(name, safe="/:@!$&'*+,;=()") if 0 < len(name) <= _LONGEST_ANCHOR else None
