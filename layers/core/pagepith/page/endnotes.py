"""Numbered notes at the foot of a text that cites them without links."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from pagepith.lazy import regex
from pagepith.page._core import RAISED, Container, Table

_LONGEST_REFERENCE = 16
_REFERENCE = regex(r"\^?[\[(]?(\d{1,3}(?:, ?\d{1,3})*|\*{1,3}|[†‡])[\])]?")
# After a number, a variable or a unit, a raised figure is an exponent.
_BASE = regex(r"(?:(?<!\d)\d{1,3}|(?<![^\W\d])(?:[^\W\d]|[kcdmµ]m|ft|mi|yd|mc|sin|cos|tan))$")
_OWN_LABEL = regex(r"[\[(]?(\d{1,3}(?![\d^]|[.,:]\d)|\*{1,3}|[†‡])")
_SECTION_TITLE = regex(
    r"(?:(?:foot|end) ?)?notes?(?: (?:and|&) \w+)?|references?|sources?|citations|works cited|bibliograph\w+|"
    r"anmerkungen|fu(?:ß|ss)noten|quellen|literatur|notas|referencias|références|noten|przypisy|"
    r"примечания|сноски|источники|注释?|註釋?|脚注|参考文献",
    re.IGNORECASE,
)
_SECTION_NAME = regex(r"notes|footnote|endnote|references|citations", re.IGNORECASE)
_LEVELS_ASKED = 3
_MOST_NOTE_BLOCKS = 12
_MOST_SECTIONS_TRIED = 200


class _Reference(NamedTuple):
    block: int
    mark: int
    label: str


def find_endnotes(table: Table, other_references: Collection[int]) -> list[tuple[int, int, str, int]]:
    """(block, mark, label, container) for each reference. `other_references` are marks to pass over."""
    references = [each for each in _references(table) if each.mark not in other_references]
    first = next((each for each in references if each.label in ("1", "*")), None)
    if first is None:
        return []
    notes = _notes_after(table, first.block, first.label)
    start = min((note.lo for note in notes.values()), default=0)
    return [
        (block, mark, label, notes[label].index)
        for block, mark, label in references
        if label in notes and first.block <= block < start
    ]


def _references(table: Table) -> Iterator[_Reference]:
    for block, earlier, text, mark in table.unlinked_labels(_LONGEST_REFERENCE):
        found = _REFERENCE.fullmatch(text.strip())
        if found and not (text.startswith("^") and _BASE.search(earlier)):
            yield from (_Reference(block, mark, label.strip()) for label in found[1].split(","))


def _notes_after(table: Table, citing: int, first_label: str) -> dict[str, Container]:
    """By label. They are a numbered list or paragraphs that open with numbers, in a section for notes."""
    texts, tried = table.texts(), 0
    lists = {each.lo: each for each in table.containers_tagged(["ol"]) if citing < each.lo < each.hi}
    for block in range(citing + 1, len(texts)):
        if block in lists or _own_label(texts[block]) == first_label:
            if _opens_notes(table, texts, block):
                return _items(table, lists[block]) if block in lists else _paragraphs(table, texts, block)
            tried += 1
            if tried == _MOST_SECTIONS_TRIED:
                break
    return {}


def _own_label(text: str) -> str | None:
    found = _OWN_LABEL.match(text)
    return found[1] if found and len(text) > found.end() + 1 else None


def _opens_notes(table: Table, texts: list[str], block: int) -> bool:
    if _SECTION_TITLE.fullmatch(texts[block - 1].rstrip(":：")):
        return True
    mark = table.blocks[block].pieces[0][1]
    if (mark and mark.style & RAISED) or texts[block].startswith("[1]"):
        return True
    container = table.containers[table.blocks[block].container]
    for _ in range(_LEVELS_ASKED):
        if container.parent < 0 or container.lo < block - 1:
            break
        if _SECTION_NAME.search(f"{container.attrs.get('class')} {container.attrs.get('id')}"):
            return True
        container = table.containers[container.parent]
    return False


def _items(table: Table, numbered: Container) -> dict[str, Container]:
    items = [each for each in table.containers_tagged(["li"]) if each.parent == numbered.index]
    return {
        str(number): item
        for number, item in enumerate(items, 1)
        if 0 < item.hi - item.lo <= _MOST_NOTE_BLOCKS
    }


def _paragraphs(table: Table, texts: list[str], first: int) -> dict[str, Container]:
    notes: dict[str, Container] = {}
    for block in range(first, len(texts)):
        label, container = _own_label(texts[block]), table.containers[table.blocks[block].container]
        if label is None or label in notes or container.hi - container.lo > 1:
            break
        if container.tag in ("p", "div", "li", "aside"):
            notes[label] = container
    return notes
