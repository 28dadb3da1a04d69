"""An image's `srcset`."""

from pagepith.lazy import regex

_CANDIDATE = regex(r"[\s,]*+(?P<address>\S++)(?:(?<=,)|\s*+(?:(?P<size>[0-9]{1,6}(?:\.[0-9]+)?)[wx])?[^,]*+)")


def largest_source(source_set: str) -> str:
    """The first of the largest candidates' addresses. Empty if there is none."""
    largest, largest_size, position = "", -1.0, 0
    while candidate := _CANDIDATE.match(source_set, position):
        if (size := float(candidate["size"] or 1)) > largest_size:
            largest, largest_size = candidate["address"], size
        position = candidate.end()
    return largest.rstrip(",")
