"""Limits that are checked before the parse, because past them the parser takes minutes or gigabytes."""

from typing import NamedTuple

from pagepith.errors import TooComplexError
from pagepith.source._core import first_broken_limit


class Limits(NamedTuple):
    depth: int = 10_000
    attributes: int = 5_000
    tags: int = 2_000_000
    reopened: int = 1_000_000
    """Copies of unclosed formatting elements, which the parser makes anew in each later paragraph."""
    steps: int = 150_000_000
    """Each tag costs the parser its depth, and each attribute the attributes before it."""
    tree_megabytes: int = 400


LIMITS = Limits()
_REFUSALS = {
    "depth": "the page nests elements more than {:,} deep",
    "attributes": "an element has more than {:,} attributes",
    "tags": "the page has more than {:,} tags",
    "reopened": "the page leaves too many formatting tags unclosed",
    "steps": "the page has too many deeply nested tags, long lists of attributes or different names",
    "tree_megabytes": "the page has so many elements and attributes that its tree would take over {:,} MB",
}


def check_markup(data: bytes, limits: Limits = LIMITS) -> None:
    if broken := first_broken_limit(data, limits):
        raise TooComplexError(_REFUSALS[broken].format(getattr(limits, broken)))
