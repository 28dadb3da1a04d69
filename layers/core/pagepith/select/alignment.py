"""Which of a page's blocks a text came from."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pagepith.arrays import Floats
from pagepith.words import tokens

_GRAM = 3
_ANCHOR_TOKENS = 5
_NEARBY_TOKENS = 60
_MOST_PLACES = 60
_REWORDED_SHARE = 0.35


class Alignment(NamedTuple):
    tokens: Floats
    matched: Floats
    """How many of each block's tokens the text has."""
    reference_tokens: float


def align(texts: list[str], reference: str, known: Mapping[int, int] | None = None) -> Alignment:
    """`known` has the blocks that stand whole in the reference, each with the place of its first token."""
    claims = _Claims(texts, reference)
    for index, place in (known or {}).items():
        claims.grant(index, place)
    return claims.settle()


class _Claims:
    """Blocks claim each of the reference's tokens once: long unique blocks first, then their neighbours."""

    def __init__(self, texts: list[str], reference: str) -> None:
        self.blocks = [tokens(text, split_han=True) for text in texts]
        self.reference: list[str] = []
        self.lines: set[tuple[int, int]] = set()
        for line in reference.splitlines():
            start = len(self.reference)
            self.reference += tokens(line, split_han=True)
            self.lines.add((start, len(self.reference)))
        self.places: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for size in range(1, _GRAM + 1):
            for at in range(len(self.reference) - size + 1):
                self.places[tuple(self.reference[at : at + size])].append(at)
        self.free = [True] * len(self.reference)
        self.matched = np.zeros(len(texts), np.float32)
        self.place_of = np.zeros(len(texts))

    def grant(self, index: int, place: int) -> None:
        size = len(self.blocks[index])
        self.free[place : place + size] = [False] * size
        self.matched[index], self.place_of[index] = size, place

    def settle(self) -> Alignment:
        sizes = np.array([len(block) for block in self.blocks], np.float32)
        copies = Counter(map(tuple, self.blocks))
        clear = np.array([len(b) >= _ANCHOR_TOKENS and copies[tuple(b)] == 1 for b in self.blocks])
        # Whole matches go first, so that a teaser cannot take the words of the paragraph it quotes.
        for least_share in (0.8, _REWORDED_SHARE):
            for index in np.argsort(-sizes, kind="stable"):
                if clear[index] and not self.matched[index]:
                    self._claim(index, None, least_share)
        anchors = np.flatnonzero(self.matched > 0.6 * sizes)
        rest = np.flatnonzero(~clear & (sizes > 0) & (self.matched == 0))
        if len(anchors):
            right = np.searchsorted(anchors, rest).clip(max=len(anchors) - 1)
            left = (right - 1).clip(min=0)
            nearest = anchors[np.where(abs(anchors[left] - rest) < abs(anchors[right] - rest), left, right)]
            for at in np.argsort(abs(nearest - rest) / np.sqrt(sizes[rest]), kind="stable"):
                anchor = nearest[at]
                expected = self.place_of[anchor] + (sizes[anchor] if rest[at] > anchor else 0)
                self._claim(rest[at], expected, 0.6)
        else:
            for index in rest.tolist():
                self._claim(index, 0, 0.6)
        self._share_leftovers(sizes)
        return Alignment(sizes, self.matched, float(len(self.reference)))

    def _claim(self, index: int, expected: float | None, least_share: float) -> None:
        block, reference, free = self.blocks[index], self.reference, self.free
        gram = min(len(block), _GRAM)
        claimed: list[int] = []
        at = 0
        while at <= len(block) - gram:
            places = [p for p in self.places.get(tuple(block[at : at + gram]), ()) if free[p]]
            if len(block) < _ANCHOR_TOKENS and expected is not None:
                places = [
                    p
                    for p in places
                    if abs(p - expected) < _NEARBY_TOKENS or (p, p + len(block)) in self.lines
                ]
            if expected is not None:
                places.sort(key=lambda place: abs(place - expected))
            best, longest = 0, 0
            for place in places[:_MOST_PLACES]:
                run, most = 0, min(len(block) - at, len(reference) - place)
                while run < most and free[place + run] and reference[place + run] == block[at + run]:
                    run += 1
                if run > longest:
                    best, longest = place, run
            if longest >= gram:
                claimed += range(best, best + longest)
                free[best : best + longest] = [False] * longest
            at += longest if longest >= gram else 1
        if claimed and len(claimed) >= least_share * len(block):
            self.matched[index], self.place_of[index] = len(claimed), claimed[0]
        else:
            for place in claimed:
                free[place] = True

    def _share_leftovers(self, sizes: Floats) -> None:
        """Word F1 ignores order, so a reworded block also earns the unclaimed words that it has."""
        left = Counter(token for token, free in zip(self.reference, self.free, strict=True) if free)
        for index in np.flatnonzero((self.matched > 0) & (self.matched < sizes)):
            shared = list((Counter(self.blocks[index]) & left).elements())
            shared = shared[: int(sizes[index] - self.matched[index])]
            left.subtract(shared)
            self.matched[index] += len(shared)
