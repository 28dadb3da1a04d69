"""Groups neighbours at boundaries that depend on their text, so that an edit moves only those near it.

Filling each group in turn would shift every boundary after an inserted paragraph.
"""

from collections.abc import Callable, Sequence
from hashlib import blake2b


def grouped(texts: Sequence[str], fits: Callable[[int, int], bool]) -> list[tuple[int, int]]:
    """Ranges of `texts`, no two neighbours of which would fit together.

    Boundaries are taken away in the order of a hash of the text after them, unless the group would not fit.
    """
    end_of = list(range(1, len(texts) + 1))
    start_of = list(range(-1, len(texts)))

    def order(boundary: int) -> tuple[bool, bytes, int]:
        introduces_next = texts[boundary - 1].endswith((":", "："))
        digest = blake2b(texts[boundary].encode(errors="replace"), digest_size=8).digest()
        # Equal texts join in pairs, then in fours, so that a long run of them is measured few times.
        return not introduces_next, digest, boundary & -boundary

    for boundary in sorted(range(1, len(texts)), key=order):
        start, end = start_of[boundary], end_of[boundary]
        if fits(start, end):
            end_of[start], start_of[end] = end, start
    groups, start = [], 0
    while start < len(texts):
        groups.append((start, end_of[start]))
        start = end_of[start]
    return groups
