"""Footnotes: the small links in the text, and the notes that they lead to."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from pagepith.page import model
from pagepith.page.model import Mark, Page, Piece
from pagepith.source.tags import names

_LABEL = re.compile(r"\s*[\[(]?(\d{1,4}|[a-z]|[ivx]{1,4}|note \d{1,3}|[*†‡]{1,3})[\])]?\s*")
_NOTE_NAME = re.compile(r"note|fn|ftn", re.IGNORECASE)
_NOTE_TAGS = names("li p div aside dd")
_MAX_NOTE_BLOCKS = 12
_MAX_LABEL_PIECES = 4


class Footnote(NamedTuple):
    block: int
    """The block that refers to the note."""
    link: int
    """The `mem_id` of the referring link."""
    label: str
    note: int
    """The note's container."""


def find_footnotes(page: Page) -> list[Footnote]:
    references = [
        (index, link, labelled[1])
        for index, block in enumerate(page.blocks)
        if len(block.pieces) > 1
        for text, mark in block.pieces
        if mark and mark.style & model.LINK and len(text) < 14
        if (link := _note_link(mark)) and (labelled := _LABEL.fullmatch(text))
    ]
    if not references:
        return []
    notes = _targets(page)
    found = []
    for index, link, label in references:
        note = notes.get(unquote((link.attrs["href"] or "").partition("#")[2]))
        if note is not None and page.containers[note].lo > index:
            found.append(Footnote(index, link.node.mem_id, label, note))
    return found


def without_label(pieces: list[Piece], label: str) -> list[Piece]:
    """A note's first pieces, less the number that stands before them in an element of its own."""
    for count in range(min(len(pieces), _MAX_LABEL_PIECES), 0, -1):
        opening = "".join(text for text, _ in pieces[:count])
        if opening.strip(" \n\xa0[]().:^") == label and any(mark for _, mark in pieces[:count]):
            return pieces[count:]
    return pieces


def _note_link(mark: Mark) -> Mark | None:
    link = mark if mark.tag == "a" else mark.outer
    if link is None or link.tag != "a" or "#" not in (href := link.attrs.get("href") or ""):
        return None
    name = f"{link.attrs.get('class')} {link.attrs.get('role')} {href.partition('#')[2]}"
    return link if mark.style & model.RAISED or _NOTE_NAME.search(name) else None


def _targets(page: Page) -> dict[str, int]:
    """The containers that may be notes, by their id or that of an anchor at their start."""
    targets: dict[str, int] = {}
    for index, container in enumerate(page.containers):
        if container.tag in _NOTE_TAGS and 0 < container.hi - container.lo <= _MAX_NOTE_BLOCKS:
            first = next(container.node.iter(), None)
            anchor = first.attributes if first is not None and first.tag in ("a", "span", "sup") else {}
            for name in (container.attrs.get("id"), anchor.get("id"), anchor.get("name")):
                if name:
                    targets.setdefault(name, index)
    return targets
