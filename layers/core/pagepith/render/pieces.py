"""A block's text from its pieces, spaced as a browser shows it."""

import re

from pagepith.page.model import Piece

LINE_END: Piece = ("\n", None)
"""In code, the edge of an element that is a line: a newline, unless the source has one there."""
BLANK_LINE: Piece = ("\n\n", None)

# Stands in for a `br` while the source's own newlines are collapsed; the parser lets no NUL through.
_BREAK = "\0"
# Soft hyphens, joiners that only steer wrapping, and controls. Thai and its neighbours need their U+200B.
_INVISIBLE = re.compile(
    "[\x01-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u2060\ufeff]|(?<![\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])\u200b"
)


def without_invisibles(text: str) -> str:
    return text if text.isprintable() else _INVISIBLE.sub("", text)


def prose_text(pieces: list[Piece]) -> str:
    if len(pieces) == 1:
        text = pieces[0][0].strip()
    else:
        text = "".join([_BREAK if t == "\n" and m and m.tag == "br" else t for t, m in pieces]).strip()
    # The space is the only printable whitespace, so such text needs no collapsing.
    if text.isprintable() and "  " not in text:
        return text
    text = " ".join(text.split())
    if text.isprintable():
        return text
    lines = _INVISIBLE.sub("", text).split(_BREAK)
    return "\n".join(filter(None, [" ".join(line.split()) for line in lines]))


def code_text(pieces: list[Piece]) -> str:
    parts: list[str] = []
    line_ended = False
    for piece in pieces:
        if piece is LINE_END:
            line_ended = True
        elif piece is BLANK_LINE:
            parts.append("\n" if parts and parts[-1][-1] == "\n" else "\n\n")
        elif text := piece[0]:
            if line_ended and parts and parts[-1][-1] != "\n" and not _ends_its_line(piece):
                parts.append("\n")
            line_ended = False
            parts.append(text)
    code = _INVISIBLE.sub("", "".join(parts)).replace("\xa0", " ").replace("\r", "\n").rstrip()
    return code[code.rfind("\n", 0, len(code) - len(code.lstrip())) + 1 :]


def _ends_its_line(piece: Piece) -> bool:
    """Whether a newline just after a line's element ends that line, or else makes an empty one."""
    text, mark = piece
    if mark is not None and mark.tag == "br":
        before = mark.node.prev
        return before is not None and before.tag == "span"
    return text[0] == "\n"
