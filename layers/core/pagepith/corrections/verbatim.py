"""The blocks that a text repeats word for word, in the page's order."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pagepith.arrays import Mask
from pagepith.words import tokens

# The search takes the product of the page's and the text's numbers of pieces.
_MOST_PAIRS = 500_000_000
# A word outweighs all the preferences between blocks that have the same words.
_WORD, _SAME_SPELLING, _KEPT_BY_MODELS = 1 << 32, 2, 1


class Verbatim(NamedTuple):
    places: dict[int, int]
    """For each such block, the number of the text's words before it."""
    is_whole: bool
    """Whether the text has nothing else."""


def verbatim_blocks(texts: Sequence[str], text: str, kept_by_models: Mask) -> Verbatim:
    """Those that cover the most of it. So a heading wins over its copy in a table of contents."""
    by_lines = _covering(texts, text, kept_by_models, _lines_and_cells)
    if by_lines.is_whole:
        return by_lines
    # Its lines may have been wrapped or joined. A partial cover would take a menu's words from a sentence.
    by_words = _covering(texts, text, kept_by_models, str.split)
    return by_words if by_words.is_whole else by_lines


def _lines_and_cells(text: str) -> list[str]:
    return [" ".join(line.split()) for line in text.replace("\t", "\n").splitlines() if line.strip()]


class _Piece(NamedTuple):
    spelling: str
    words: tuple[str, ...]

    @property
    def key(self) -> tuple[str, ...]:
        return self.words or (self.spelling,)


class _Text:
    def __init__(self, pieces: list[_Piece]) -> None:
        self._keys = {piece.key: number for number, piece in enumerate(pieces)}
        self._spellings = {piece.spelling: number for number, piece in enumerate(pieces)}
        self._key_at = np.array([self._keys[piece.key] for piece in pieces])
        self._spelling_at = np.array([self._spellings[piece.spelling] for piece in pieces])

    def starts_of(self, block: list[_Piece]) -> np.ndarray:
        if not block or any(piece.key not in self._keys for piece in block):
            return np.zeros(0, int)
        starts = np.arange(len(self._key_at) - len(block) + 1)
        for offset, piece in enumerate(block):
            starts = starts[self._key_at[starts + offset] == self._keys[piece.key]]
        return starts

    def is_spelled_as(self, piece: _Piece, at: np.ndarray) -> Mask:
        return self._spelling_at[at] == self._spellings.get(piece.spelling, -1)


def _covering(
    texts: Sequence[str], text: str, kept_by_models: Mask, split: Callable[[str], list[str]]
) -> Verbatim:
    """A weighted longest common subsequence, in which a block matches whole or not at all."""
    parts = [split(each) for each in (text, *texts)]
    if len(parts[0]) * sum(map(len, parts[1:])) > _MOST_PAIRS:
        return Verbatim({}, False)
    pieces, *blocks = ([_Piece(part, tuple(tokens(part, split_han=True))) for part in own] for own in parts)
    given = _Text(pieces)
    # For each number of the text's first pieces: the best worth so far, and where each block raised it.
    best, raised = np.zeros(len(pieces) + 1, np.int64), {}
    for index, block in enumerate(blocks):
        if len(starts := given.starts_of(block)):
            preference = _SAME_SPELLING * given.is_spelled_as(block[0], starts)
            preference += _KEPT_BY_MODELS * kept_by_models[index]
            worth = _WORD * sum(len(piece.key) for piece in block) + len(block) * preference
            with_block = np.zeros_like(best)
            with_block[starts + len(block)] = best[starts] + worth
            earlier, best = best, np.maximum.accumulate(np.maximum(best, with_block))
            raised[index] = np.packbits([best > earlier, best == with_block], axis=1)
    words_before = np.cumsum([0, *(len(piece.words) for piece in pieces)])
    places, end = {}, len(pieces)
    for index in reversed(raised):
        is_raised, ends_here = np.unpackbits(raised[index], axis=1, count=end + 1)
        if is_raised[end]:
            end = int(np.flatnonzero(ends_here)[-1]) - len(blocks[index])
            places[index] = int(words_before[end])
    return Verbatim(places, sum(len(blocks[index]) for index in places) == len(pieces))
