"""Spans as one stretch of Markdown, in which none of the page's text can act as markup."""

import re
from itertools import groupby
from unicodedata import category
from urllib.parse import quote

from pagepith.render.nodes import Span, Style

_MARKUP = re.compile(
    r"[\\`*\[\]~]|<(?! )|&(?=#?\w{1,32};|#?\w{0,32}$)|(?<![^\W_])_|_(?![^\W_])"
    r"|\$(?=\$|$|[^\s$][^$]*+(?<! )\$(?!\d))"
)
_MAY_BE_MARKUP = re.compile(r"[\\`*\[\]~<&_$]")
_UNSAFE_IN_ADDRESS = re.compile(r'[\s<>"\\`|]')
_BALANCED = re.compile(r"[^()]*+(?:\([^()]*+\)[^()]*+)*+")
_ENTITY_START = re.compile(r"&(?=#?\w+;)")
# TeX ignores spaces, and a space keeps each of these from being markup where formulas are not known.
_MARKUP_IN_TEX = re.compile(
    r"<(?=\S)|\](?=[(\[:])|\[(?=\^)|&(?=#?\w+;)|~(?=~)|(?<![^\W_])\*(?! )|\*(?=[^\W_])"
)
_PLAIN = Style()
_BACKTICKS = re.compile(r"`+")


def inline_markdown(spans: list[Span]) -> str:
    """Line breaks stay newlines, and what is markup only at the start of a line is left to the caller."""
    if len(spans) == 1 and spans[0].kind == "text" and spans[0].style == _PLAIN:
        return _escape(spans[0].text)
    parts: list[str] = []
    for href, run in groupby(spans, lambda span: span.style.href):
        text = _styled(list(run))
        if href is not None:
            text = f"[{text.replace(chr(10), ' ')}]({_destination(href)})"
        _append(parts, text)
    return "".join(parts)


def fence_for(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def safe_tex(tex: str) -> str:
    tex = re.sub(r"\\.|[`$]|\\$", lambda found: found[0] if len(found[0]) == 2 else f"\\{found[0]}", tex)
    return _MARKUP_IN_TEX.sub(r"\g<0> ", tex).replace("\\`", "\\' ").strip()


def _append(parts: list[str], text: str) -> None:
    """Keeps two harmless neighbours from making markup together."""
    if not text:
        return
    last = parts[-1] if parts else ""
    if last.endswith("!") and text[0] == "[":
        parts[-1] = f"{last[:-1]}\\!"
    elif last.startswith("[^") or last.endswith("]"):
        text = f"\\{text}" if text[0] in "(:" and not last.endswith("\\]") else text
    parts.append(text)


def _styled(spans: list[Span]) -> str:
    runs: list[Span] = []
    for (kind, _), group in groupby(
        spans, lambda span: (span.kind, span.kind == "text" and _delimiter(span.style))
    ):
        run = list(group)
        runs += [run[0]._replace(text="".join(s.text for s in run))] if kind in ("text", "code") else run
    parts: list[str] = []
    after_delimiter = False
    for position, span in enumerate(runs):
        delimiter = _delimiter(span.style) if span.kind == "text" else ""
        if delimiter:
            before = parts[-1][-1] if parts else " "
            following = runs[position + 1] if position + 1 < len(runs) else None
            after = following.text[0] if following and following.kind == "text" else " "
            text, after_delimiter = _emphasised(span.text, delimiter, before, after, after_delimiter)
        else:
            text, after_delimiter = _atom(span), False
        _append(parts, text)
    return "".join(parts)


def _delimiter(style: Style) -> str:
    return "~~" if style.struck else "*" * (2 * style.strong + style.emphasis)


def _emphasised(
    text: str, delimiter: str, before: str, after: str, after_delimiter: bool
) -> tuple[str, bool]:
    """A delimiter between a letter and punctuation does nothing, so such punctuation is left outside it."""
    start, end = 0, len(text)
    if after_delimiter or not _is_boundary(before):
        while start < end and _may_be_punctuation(text[start]):
            start += 1
    if not _is_boundary(after):
        while start < end and _may_be_punctuation(text[end - 1]):
            end -= 1
    core = text[start:end].strip()
    start = text.find(core, start)
    end = start + len(core)
    if not core or (after_delimiter and start == 0):
        return _escape(text), False
    lines = "\n".join(f"{delimiter}{_escape(line)}{delimiter}" for line in core.split("\n"))
    return f"{_escape(text[:start])}{lines}{_escape(text[end:])}", end == len(text)


def _is_boundary(character: str) -> bool:
    return character in " \n" or category(character)[0] == "P"


def _may_be_punctuation(character: str) -> bool:
    return character in " \n" or category(character)[0] in "PS"


def _atom(span: Span) -> str:
    match span.kind:
        case "code":
            return "\n".join(map(_code_span, span.text.split("\n")))
        case "math":
            return f"${safe_tex(span.text)}$"
        case "display_math":
            return f"$${safe_tex(span.text)}$$"
        case "image":
            return f"![{_escape(span.text)}]({_destination(span.source)})"
        case "note":
            return f"[^{span.text}]"
    return _escape(span.text)


def _code_span(code: str) -> str:
    fence = fence_for(code, 1)
    padding = " " if code.startswith("`") or code.endswith("`") else ""
    return f"{fence}{padding}{code}{padding}{fence}" if code else ""


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text) if _MAY_BE_MARKUP.search(text) else text


def _destination(address: str) -> str:
    address = _ENTITY_START.sub(r"\\&", _UNSAFE_IN_ADDRESS.sub(lambda found: quote(found[0]), address))
    return address if _BALANCED.fullmatch(address) else address.replace("(", "%28").replace(")", "%29")
