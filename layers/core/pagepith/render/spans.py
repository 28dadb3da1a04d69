"""A block's pieces as styled spans, spaced exactly as its plain text is."""

import re
from functools import cached_property
from itertools import groupby

from pagepith.options import Options
from pagepith.page import model
from pagepith.page.addresses import Addresses
from pagepith.page.model import Mark, Page, Piece
from pagepith.render import media, tex
from pagepith.render.nodes import Span, SpanKind, Style
from pagepith.render.pieces import prose_text, without_invisibles
from pagepith.source.tags import MEDIA_TAGS

DIRECTIONS = ("ltr", "rtl", "auto")
_SPACES = re.compile(r"\s+")
_GAP = re.compile(r"[ \n]{2,}")
_PLAIN = Style()


class SpanReader:
    def __init__(
        self,
        page: Page,
        options: Options,
        addresses: Addresses,
        choice: media.MediaChoice,
        notes: dict[int, str],
    ) -> None:
        self._page, self._options, self._addresses, self._choice = page, options, addresses, choice
        self._notes = notes
        # By the mark's identity: its style, and the footnote link that it lies in.
        self._styles: dict[int, tuple[Style, int | None]] = {}

    def read(self, pieces: list[Piece]) -> list[Span]:
        if len(pieces) == 1 and pieces[0][1] is None:
            text = prose_text(pieces)
            return self._with_formulas(Span("text", text)) if text else []
        spans: list[Span] = []
        last_note = None
        for text, mark in pieces:
            style, note = self._style(mark)
            if note is not None:
                if note != last_note:
                    spans.append(Span("note", self._notes[note]))
                last_note = note
            elif mark is None:
                spans.append(Span("text", _single_spaced(text)))
            elif mark.tag == "br":
                spans.append(Span("text", "\n", style))
            elif mark.tag in MEDIA_TAGS:
                self._add_media(spans, mark, style)
            elif mark.tag == "math":
                spans.append(
                    Span("display_math" if mark.attrs["display"] == "block" else "math", text, style)
                )
            else:
                kind: SpanKind = "code" if mark.style & model.CODE else "text"
                spans.append(Span(kind, _single_spaced(text), style))
        return [part for span in _spaced(_merged(spans)) for part in self._with_formulas(span)]

    def _style(self, mark: Mark | None) -> tuple[Style, int | None]:
        unknown = []
        while mark is not None and mark.index not in self._styles:
            unknown.append(mark)
            mark = mark.outer
        style, note = self._styles[mark.index] if mark else (_PLAIN, None)
        for mark in reversed(unknown):
            tag, attrs = mark.tag, mark.attrs
            if tag in ("b", "strong"):
                style = style._replace(strong=True)
            elif tag in ("i", "em"):
                style = style._replace(emphasis=True)
            elif tag in ("s", "del", "strike"):
                style = style._replace(struck=True)
            elif tag in ("sub", "sup"):
                style = style._replace(shift=tag)
            elif tag == "a" and mark.index in self._notes:
                note = mark.index
            elif tag == "a" and self._options.links and attrs.get("href") != "#":
                style = style._replace(href=self._addresses.link(attrs.get("href")))
            if (direction := attrs.get("dir") or ("auto" if tag == "bdi" else None)) in DIRECTIONS:
                style = style._replace(direction=direction)
            self._styles[mark.index] = style, note
        return style, note

    def _add_media(self, spans: list[Span], mark: Mark, style: Style) -> None:
        attrs = mark.attrs
        if not self._choice.allows(mark):
            return
        if mark.tag not in media.IMAGE_TAGS:
            if self._options.links and (address := media.embed_address(mark, self._addresses)):
                title = _label(attrs.get("title") or attrs.get("aria-label")) or address
                spans += [Span("text", " "), Span("text", title, Style(href=address)), Span("text", " ")]
            return
        description = _label(attrs.get("alt"))
        classes = (attrs.get("class") or "").split()
        if description and ("latex" in classes or "math" in classes):
            spans.append(Span("math", description.strip("$") or description, style))
        elif description and "emoji" in classes and not any(map(str.isalnum, description)):
            spans.append(Span("text", description, style))
        elif self._options.images and (address := media.image_address(mark, self._addresses)):
            previous = next((span for span in reversed(spans[-3:]) if span.kind == "image"), None)
            fallback = mark.outer is not None and mark.outer.tag == "noscript"
            if previous is None or not (fallback or previous.source == address):
                spans.append(Span("image", description, Style(href=style.href), address))

    def _with_formulas(self, span: Span) -> list[Span]:
        if span.kind == "text" and ("$" in span.text or "\\" in span.text):
            return tex.find_formulas(span, lambda: self._typesets)
        return [span]

    @cached_property
    def _typesets(self) -> bool:
        return any(name in self._page.tree.raw_html for name in tex.TYPESETTERS)


def _single_spaced(text: str) -> str:
    return text if text.isprintable() and "  " not in text else _SPACES.sub(" ", text)


def _label(text: str | None) -> str:
    return " ".join(without_invisibles(" ".join((text or "").split())).split())


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for (kind, style), run in groupby(spans, lambda span: (span.kind, span.style)):
        if kind in ("text", "code"):
            merged.append(Span(kind, without_invisibles("".join(span.text for span in run)), style))
        else:
            merged += run
    return merged


def _spaced(spans: list[Span]) -> list[Span]:
    """Collapses whitespace across spans. A gap between two styles belongs to what they share."""
    spaced: list[Span] = []
    gap = ""
    for span in spans:
        lead = trail = ""
        if span.kind in ("text", "code"):
            text = span.text
            if "  " in text or "\n" in text:
                text = _GAP.sub(lambda found: "\n" if "\n" in found[0] else " ", text)
            core = text.strip(" \n")
            lead, trail = (
                (text[0] if text[:1] != core[:1] else ""),
                (text[-1] if text[-1:] != core[-1:] else ""),
            )
            span = Span(span.kind, core, span.style)
        gap += lead
        if span.text or span.kind == "image":
            if gap and spaced:
                spaced.append(
                    Span("text", "\n" if "\n" in gap else " ", _shared(spaced[-1].style, span.style))
                )
            spaced.append(span)
            gap = trail
    return _merged(spaced)


def _shared(first: Style, second: Style) -> Style:
    return Style._make(a if a == b else plain for a, b, plain in zip(first, second, _PLAIN, strict=True))
