"""A block's text from its pieces, spaced as a browser shows it."""

import re

from pagepith.page import model
from pagepith.page.model import Mark, Piece
from pagepith.source.tags import names

LINE_END: Piece = ("\n", None)
"""In code, the edge of an element that is a line: a newline, unless the source has one there."""
BLANK_LINE: Piece = ("\n\n", None)

# Stands in for a `br` while the source's own newlines are collapsed; the parser lets no NUL through.
_BREAK = "\0"
# Soft hyphens, joiners that only steer wrapping, and controls. Thai and its neighbours need their U+200B.
_INVISIBLE = re.compile(
    "[\x01-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u2060\ufeff]|(?<![\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])\u200b"
)
CURRENCIES = "$€£¥₹"
_OPENERS = "([{“‘«/"
_STRUCK = names("del s strike")
_BLOCK_CLASSES = names("block d-block")
_FLEX_CLASSES = names("flex d-flex inline-flex d-inline-flex grid")
_FLEX_STYLE = re.compile(r"display\s*:\s*(?:inline-)?(?:flex|grid)")
_UNSPACED = "[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"
_UNSPACED_WRAP = rf"(?<={_UNSPACED})[ \t]*+\n[ \t\n]*+(?={_UNSPACED})"
_EXPONENT = re.compile(r"[-−+]?(?:\d+(?:[.,/]\d+)?|[a-df-nxyz](?:\s?[-−+]\s?\d+)?)")
_NOTE_LABEL = re.compile(r"\d{1,3}|[a-z]|[ivx]{1,4}")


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


def stand_apart(previous: Piece, text: str, mark: Mark | None) -> bool:
    """Whether touching texts are separate labels that only CSS spaces, not one cut word."""
    before, before_mark = previous
    if before_mark is mark or before[-1:].isspace() or (mark and mark.style & model.CODE):
        return False
    if not before:
        return True
    tags = (before_mark and before_mark.tag, mark and mark.tag)
    last, first = before[-1], text[0]
    if "sub" in tags or "sup" in tags or last in _OPENERS:
        return False
    if "button" in tags or (len(before) > 1 and len(text) > 1 and (_is_box(mark) or _is_box(before_mark))):
        return True
    if last.isdigit() and (first in CURRENCIES or (first.isdigit() and not _STRUCK.isdisjoint(tags))):
        return first not in CURRENCIES or text[1:2].isdigit()  # an old price and a new one
    if mark is None or before_mark is None:
        # A styled span of several words against bare text, as with a subtitle inside its heading.
        span = mark or before_mark
        styled = span is not None and span.tag in ("span", "small") and "class" in span.attrs
        return styled and last.islower() and first.isupper() and " " in (text if mark else before).strip()
    if mark.tag == before_mark.tag and mark.tag in ("a", "label"):
        return mark.attrs.get("href", 0) != before_mark.attrs.get("href", 1)
    if last.islower():
        return len(before) > 1 and (first.isupper() or first.isdigit())
    return first.isupper() and last.isalnum() and not last.isupper()


def _is_box(mark: Mark | None) -> bool:
    """Whether a `span` is laid out by itself: as a block, or as an item of a flex or grid box."""
    if mark is None or mark.tag != "span":
        return False
    if not _BLOCK_CLASSES.isdisjoint((mark.attrs.get("class") or "").split()):
        return True
    outer = parent.attributes if (parent := mark.node.parent) else {}
    return not _FLEX_CLASSES.isdisjoint((outer.get("class") or "").split()) or bool(
        _FLEX_STYLE.search(outer.get("style") or "")
    )


def without_unspaced_wraps(pieces: list[Piece]) -> list[Piece]:
    """Between Chinese or Japanese characters, a newline in the source is no space."""
    return [(re.sub(_UNSPACED_WRAP, "", text), mark) for text, mark in pieces]


def raised_text(text: str, mark: Mark, previous: Piece) -> str:
    """Keeps a superscript from joining the word before it: `10^3`, and `[1]` for a footnote."""
    link = mark if mark.tag == "a" else mark.outer
    href = (link.attrs.get("href") or "") if link and link.tag == "a" else ""
    if "#" in href:
        bare = _NOTE_LABEL.fullmatch(text) and not previous[0].endswith(("[", "("))
        return f"[{text}]" if bare else text
    last = previous[0][-1:]
    touches = last.isalnum() or (last in (".", ",", ")") and previous[1] is not mark)
    return f"^{text}" if touches and _EXPONENT.fullmatch(text) else text
