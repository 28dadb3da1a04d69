from collections.abc import Iterable

from pagepith.page._core import Table

# `fragments` are in lower case, with a space between them.
# An element's words are its `<tag>`, and the first six letters of each word in its class, id and the like.

def short_blocks(table: Table, blocks: Iterable[int], longest: int) -> list[int]:
    """Those that exist and have at most `longest` bytes."""

def blocks_named(table: Table, blocks: list[int], fragments: bytes) -> list[int]:
    """Those with a fragment in the names of a close wrapper or an inline element, or in a link's address."""

def blocks_saying(table: Table, blocks: list[int], fragments: bytes) -> list[int]: ...
def blocks_dated(table: Table, blocks: list[int]) -> list[int]:
    """Those with four digits in a row, or an element that is marked as a time."""

def blocks_equal(table: Table, text: str, most: int) -> list[int]:
    """The first blocks with this text, whatever the case of its ASCII letters."""

def wrapper_words(table: Table, block: int, apart_from: int) -> tuple[set[str], set[str]]:
    """Of the containers that hold little but the block, and of the wider ones that lack `apart_from`."""

def mark_words(table: Table, mark: int) -> set[str]:
    """Of the mark and the nearest around it."""

def mark_address(table: Table, mark: int) -> str | None: ...
