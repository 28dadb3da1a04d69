"""A result in parts that fit an assistant's context, with an outline; and one section of it."""

from itertools import takewhile
from urllib.parse import unquote

from pydantic import BaseModel, Field

from pagepith.chunks.model import Chunk
from pagepith.errors import OptionError
from pagepith.result import Result, parts_of
from pagepith.words import tokens

_MOST_HEADINGS = 200
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class Heading(BaseModel):
    text: str
    level: int
    part: int
    fragment: str | None = Field(description="Add it to the address, after #, to read only this section.")


class PagePart(BaseModel):
    url: str | None
    title: str | None
    quality_score: float = Field(description="From 0 to 1: how much of the main content is likely right.")
    warnings: list[str]
    part: int
    parts: int
    outline: list[Heading] = Field(description="Given with the first of several parts.")
    markdown: str


def part_of(result: Result, fragment: str, number: int, size: int) -> PagePart:
    warnings, texts = list(result.warnings), [result.markdown]
    outline: list[Heading] = []
    if fragment or len(result.markdown) > size:
        chunks = result.to_record().chunks(size)
        section = _section(result, chunks, unquote(fragment)) if fragment else []
        if fragment and not section:
            warnings.append("fragment_not_found")
        if section or len(result.markdown) > size:
            texts, outline = _packed(section or chunks, size)
    if not 1 <= number <= len(texts):
        raise OptionError(f"there is no part {number}: the parts are 1 to {len(texts)}")
    return PagePart(
        url=result.url,
        title=result.title,
        quality_score=round(result.quality_score, 2),
        warnings=warnings,
        part=number,
        parts=len(texts),
        outline=outline if number == 1 < len(texts) else [],
        markdown=texts[number - 1],
    )


def _packed(chunks: list[Chunk], size: int) -> tuple[list[str], list[Heading]]:
    texts: list[str] = []
    outline: list[Heading] = []
    before: tuple[str, ...] = ()
    for chunk in chunks:
        if texts and len(texts[-1]) + len(chunk.text) + 2 <= size:
            texts[-1] += f"\n\n{chunk.text}"
        else:
            texts.append(chunk.text)
        for level, text in enumerate(chunk.headings, 1):
            if chunk.headings[:level] != before[:level]:
                fragment = _fragment(chunk) if level == len(chunk.headings) else None
                outline.append(Heading(text=text, level=level, part=len(texts), fragment=fragment or None))
        before = chunk.headings
    # The outline must fit too, so its innermost levels go first.
    while len(outline) > _MOST_HEADINGS and (deepest := max(each.level for each in outline)) > 2:
        outline = [each for each in outline if each.level < deepest]
    return texts or [""], outline[:: len(outline) // (_MOST_HEADINGS + 1) + 1]


def _fragment(chunk: Chunk) -> str:
    return unquote((chunk.url or "").partition("#")[2])


def _section(result: Result, chunks: list[Chunk], fragment: str) -> list[Chunk]:
    """With its subsections. Empty if the page has no such place, or its text was not kept."""
    first = next((n for n, chunk in enumerate(chunks) if _fragment(chunk) == fragment), None)
    if first is not None:
        path = chunks[first].headings
    elif found := _by_heading(chunks, *_heading_over(result, fragment)):
        first, path = found
    else:
        return []
    return list(takewhile(lambda chunk: chunk.headings[: len(path)] == path, chunks[first:]))


def _heading_over(result: Result, fragment: str) -> tuple[list[str], int]:
    """The words of the heading under which an element stands, and how many before it have the same."""
    body, is_past = parts_of(result)[0].tree.body, False
    headings: list[list[str]] = []
    for node in body.traverse(include_text=True) if body else ():
        if node.is_text_node and is_past and node.text().strip():
            return (headings[-1], headings[:-1].count(headings[-1])) if headings else ([], 0)
        if node.is_element_node:
            is_past |= fragment in (
                node.attributes.get("id"),
                node.tag == "a" and node.attributes.get("name"),
            )
            if node.tag in _HEADINGS:
                headings.append(tokens(node.text()))
    return [], 0


def _by_heading(chunks: list[Chunk], words: list[str], earlier: int) -> tuple[int, tuple[str, ...]] | None:
    found = [
        (n, chunk.headings[:level])
        for n, chunk in enumerate(chunks)
        for level, text in enumerate(chunk.headings, 1)
        if (not n or chunk.headings[:level] != chunks[n - 1].headings[:level]) and tokens(text) == words
    ]
    return found[min(earlier, len(found) - 1)] if words and found else None
