"""Footnotes: the small references in the text, and the notes that they lead to."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from pagepith.lazy import regex
from pagepith.page._core import RAISED, Container, Mark, Table
from pagepith.page.endnotes import find_endnotes
from pagepith.source.tags import names

_LABEL = regex(r"\s*[\[(]?(\d{1,4}|[a-z]|[ivx]{1,4}|note \d{1,3}|[*†‡]{1,3})[\])]?\s*")
_NOTE_NAME = regex(r"note|fn|ftn", re.IGNORECASE)
_NOTE_TAGS = names("li p div aside dd")
_CITED_TAGS = _NOTE_TAGS | names("span section")
_MAX_NOTE_BLOCKS = 12
_LONGEST_LABEL = 13


class Footnote(NamedTuple):
    block: int
    """The block that refers to the note."""
    link: int
    """The mark of the reference."""
    label: str
    note: int
    """The note's container."""


def find_footnotes(table: Table) -> tuple[Footnote, ...]:
    found = [*_linked_notes(table), *map(Footnote._make, table.inline_notes())]
    found += _cited_notes(table, {each.note for each in found})
    marks, notes = {each.link for each in found}, {each.note for each in found}
    unlinked = map(Footnote._make, find_endnotes(table, marks))
    return tuple(sorted([*found, *(each for each in unlinked if each.note not in notes)], key=_place))


def _place(footnote: Footnote) -> tuple[int, int]:
    return footnote.block, footnote.link


def _cited_notes(table: Table, taken: set[int]) -> list[Footnote]:
    cited = ((each, table.containers[each.note]) for each in map(Footnote._make, table.cited_notes()))
    return [
        each
        for each, note in cited
        if note.index not in taken and note.tag in _CITED_TAGS and note.hi - note.lo <= _MAX_NOTE_BLOCKS
    ]


def _linked_notes(table: Table) -> list[Footnote]:
    references = [
        (block, link, labelled[1])
        for block, text, mark, link in table.fragment_links(_LONGEST_LABEL)
        if (labelled := _LABEL.fullmatch(text)) and (mark.style & RAISED or _is_named_a_note(link))
    ]
    if not references:
        return []
    notes = _targets(table)
    found = []
    for block, link, label in references:
        note = notes.get(unquote(_fragment(link)))
        if note is not None and note.lo > block:
            found.append(Footnote(block, link.index, label, note.index))
    return found


def _fragment(link: Mark) -> str:
    return link.attrs["href"].partition("#")[2]


def _is_named_a_note(link: Mark) -> bool:
    name = f"{link.attrs.get('class')} {link.attrs.get('role')} {_fragment(link)}"
    return _NOTE_NAME.search(name) is not None


def _targets(table: Table) -> dict[str, Container]:
    """The containers that may be notes, by their id or that of an anchor at their start."""
    targets: dict[str, Container] = {}
    for container in table.containers_tagged(_NOTE_TAGS):
        if 0 < container.hi - container.lo <= _MAX_NOTE_BLOCKS:
            node = container.node
            first = next(node.iter(), None)
            anchor = first.attributes if first is not None and first.tag in ("a", "span", "sup") else {}
            for name in (node.id, anchor.get("id"), anchor.get("name")):
                if name:
                    targets.setdefault(name, container)
    return targets
