"""Packs each section's pieces into chunks."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from pagepith.chunks.cutting import fitting_parts, halves, text_of, without_links
from pagepith.chunks.grouping import grouped
from pagepith.chunks.model import Chunk, ChunkedPage, Cutting
from pagepith.chunks.notes import as_text
from pagepith.chunks.sections import Piece, Section, opens_section
from pagepith.render._core import Node, to_markdown

_ID_LENGTH = 32


def to_chunks(
    sections: list[Section],
    cutting: Cutting,
    page: ChunkedPage,
    xpath_of: Callable[[list[int]], str] | None = None,
) -> list[Chunk]:
    packed = [
        (section, pieces)
        for section in _joined(sections, cutting)
        for pieces in _Packer(cutting).pack(section)
    ]
    texts = [_written(pieces) for _, pieces in packed]
    # Without an address, only its whole text tells one page from another.
    address = page.url.partition("#")[0] if page.url else _digest(*texts)
    chunks: list[Chunk] = []
    ids = _Ids(address)
    for (section, pieces), text in zip(packed, texts, strict=True):
        sources = [leaf.container for node in pieces if isinstance(node, Node) for leaf in node.leaves()]
        if sources or not xpath_of:
            chunk = Chunk(
                text,
                section.headings,
                xpath_of(sources) if xpath_of else None,
                ids.next(section.headings, text),
                section.url,
                page.title,
                len(chunks),
                page.date,
                page.language,
                page.quality_score,
                tuple(page.warnings),
            )
            chunks.append(chunk)
    return chunks


def identified(chunks: list[Chunk], page_id: str) -> list[Chunk]:
    """One page's chunks, with ids that follow from `page_id` in place of its address."""
    ids = _Ids(page_id)
    return [replace(chunk, id=ids.next(chunk.headings, chunk.text)) for chunk in chunks]


class _Ids:
    def __init__(self, page_id: str) -> None:
        self._page_id = page_id
        self._copies: Counter[str] = Counter()

    def next(self, headings: tuple[str, ...], text: str) -> str:
        key = _digest(self._page_id, *headings, text)
        self._copies[key] += 1
        return _digest(key, str(self._copies[key]))


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:_ID_LENGTH]


def _joined(sections: list[Section], cutting: Cutting) -> list[Section]:
    """Headings with nothing under them join the next section, or at the end the last."""
    joined: list[Section] = []
    waiting: list[Piece] = []
    for section in sections:
        pieces = list(_with_notes_as_text(section.pieces))
        waiting += pieces if cutting.links else _unlinked(pieces)
        if not all(map(opens_section, waiting[-len(pieces) :])):
            joined.append(Section(section.headings, section.url, waiting))
            waiting = []
    if waiting and joined:
        joined[-1].pieces += waiting
    return joined or [Section(sections[-1].headings, sections[-1].url, waiting)]


def _with_notes_as_text(pieces: list[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        yield from as_text(piece) if isinstance(piece, Node) and piece.kind == "note" else [piece]


def _unlinked(pieces: list[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if isinstance(piece, str) and "](" not in piece:
            yield piece
        else:
            yield from filter(None, map(without_links, _parsed(piece) if isinstance(piece, str) else [piece]))


def _parsed(markdown: str) -> list[Node]:
    from pagepith.chunks.markdown import nodes_of  # brings in markdown-it

    return nodes_of(markdown)


def _written(pieces: list[Piece]) -> str:
    parts: list[str] = []
    for _, run in groupby(pieces, type):
        alike = list(run)
        nodes = [piece for piece in alike if isinstance(piece, Node)]
        parts += [to_markdown(nodes)] if nodes else map(str, alike)
    return "\n\n".join(parts)


class _Packer:
    def __init__(self, cutting: Cutting) -> None:
        self._cutting = cutting

    def pack(self, section: Section) -> list[list[Piece]]:
        chunks: list[list[Piece]] = []
        for chunk in self._without_overlap(section.pieces):
            if chunks and all(map(opens_section, chunk)):
                # Headings that end a page take the last words before them along.
                chunk = self._with_end_of(chunks[-1], chunk, self._cutting.size // 2)
            elif chunks and self._cutting.overlap:
                chunk = self._with_end_of(chunks[-1], chunk, self._cutting.overlap)
            chunks.append(chunk)
        return chunks

    def _without_overlap(self, pieces: list[Piece]) -> Iterator[list[Piece]]:
        if pieces and self._fits(pieces):
            yield pieces
            return
        pieces = self._fitted(pieces)
        # No group ends with a heading. One that is too long with its heading is cut by `_next`.
        starts = [n for n in range(len(pieces)) if not n or not opens_section(pieces[n - 1])]
        texts = [piece if isinstance(piece := pieces[start], str) else text_of(piece) for start in starts]
        starts.append(len(pieces))
        for lo, hi in grouped(texts, lambda lo, hi: self._fits(pieces[starts[lo] : starts[hi]])):
            waiting = pieces[starts[lo] : starts[hi]][::-1]
            if hi - lo > 1:
                yield waiting[::-1]
                continue
            while waiting:
                yield self._next(waiting)

    def _fits(self, pieces: list[Piece], size: int | None = None) -> bool:
        room = self._cutting.size - self._cutting.overlap
        return self._cutting.length(_written(pieces)) <= (room if size is None else size)

    def _fitted(self, pieces: list[Piece]) -> list[Piece]:
        fitted, pending = [], pieces[::-1]
        while pending:
            piece = pending.pop()
            if (parts := None if self._fits([piece]) else self._fitting_parts(piece)) is None:
                fitted.append(piece)
            else:
                pending += reversed(parts)
        return fitted

    def _fitting_parts(self, piece: Piece) -> list[Piece] | None:
        parts = (
            _parsed(piece)
            if isinstance(piece, str)
            else fitting_parts(piece, lambda part: self._fits([part]))
        )
        return None if parts is None else [*parts]

    def _parts(self, piece: Piece) -> list[Piece] | None:
        parts = _parsed(piece) if isinstance(piece, str) else halves(piece)
        return None if parts is None else [*parts]

    def _next(self, waiting: list[Piece]) -> list[Piece]:
        """Takes a chunk's pieces from the end of `waiting`. A heading stays with the text under it."""
        chunk = self._longest_fit(waiting)
        while len(chunk) < len(waiting) and all(map(opens_section, chunk)):
            following = -len(chunk) - 1
            if opens_section(waiting[following]) or not (parts := self._parts(waiting[following])):
                break
            if not self._fits(chunk, (self._cutting.size - self._cutting.overlap) * 3 // 4):
                break
            waiting[following : following + 1 or None] = reversed(self._fitted(parts))
            chunk = self._longest_fit(waiting)
        if len(chunk) < len(waiting) and not all(map(opens_section, chunk)):
            while opens_section(chunk[-1]):
                chunk.pop()
        del waiting[-len(chunk) :]
        return chunk

    def _longest_fit(self, waiting: list[Piece]) -> list[Piece]:
        """Gallops and then bisects, so that a chunk of many pieces is measured only a few times."""
        count, step, growing = 1, 1, True
        while step:
            if count + step <= len(waiting) and self._fits(waiting[: -count - step - 1 : -1]):
                count += step
            else:
                growing = False
            step = step * 2 if growing else step // 2
        return waiting[: -count - 1 : -1]

    def _with_end_of(self, earlier: list[Piece], chunk: list[Piece], most: int) -> list[Piece]:
        """The chunk after as much of the end of the earlier one as fits in `most`."""
        end: list[Piece] = []
        pending = list(earlier)
        while pending:
            piece = pending.pop()
            if self._fits([piece, *end], most) and self._fits([piece, *end, *chunk], self._cutting.size):
                end.insert(0, piece)
            elif end or not (pending := self._parts(piece) or []):
                break
        return [*end, *chunk]
