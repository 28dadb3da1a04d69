"""Footnotes as ordinary text. A chunk seldom has both a note and its reference, and readers of Markdown
hide a note that nothing refers to, or take it for the definition of a link.
"""

import re

from pagepith.render._core import Node, plain_paragraph

_DEFINITION = re.compile(r"\[\^([\w-]+)\]: ?(.*)")
_OPENS_A_BLOCK = re.compile(r"```|\$\$$|[|>#]|[-*] |\d+[.)] |$")
_INDENT = "    "


def as_text(note: Node) -> list[Node]:
    label, (first, *rest) = plain_paragraph(note.container, f"[{note.label}] "), note.children
    if first.kind == "paragraph":
        return [first.with_spans(label.spans + first.spans), *rest]
    return [plain_paragraph(note.container, f"[{note.label}]"), first, *rest]


def stored_as_text(lines: list[str], start: int) -> tuple[str, int] | None:
    """The note that begins at a line of a record's Markdown, if one does, and the line after it."""
    if not (found := _DEFINITION.fullmatch(lines[start])):
        return None
    end = start + 1
    while end < len(lines) and (not lines[end] or lines[end].startswith(_INDENT)):
        end += 1
    opening = rf"\[{found[1]}\]" + ("\n\n" if _OPENS_A_BLOCK.match(found[2]) else " ") + found[2]
    return "\n".join([opening, *(line.removeprefix(_INDENT) for line in lines[start + 1 : end])]), end
