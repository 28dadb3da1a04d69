"""Everything measured on a page before any decision. From here on, selection is array work."""

from dataclasses import dataclass
from urllib.parse import urlsplit

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.lazy import cached_property
from pagepith.page.head import Head, schema_types
from pagepith.page.model import Page
from pagepith.scoring._core import blocks_lying_in, measure_table
from pagepith.scoring.lexicon import lexicon
from pagepith.scoring.vocabulary import CHARACTER_KINDS, PHRASES, STYLES, TAG_KINDS, role_bits

_HEADING_KINDS = np.array([tag in ("h1", "h2", "h3", "h4") for tag in TAG_KINDS])


@dataclass(frozen=True)
class Layout:
    blocks: np.ndarray
    regions: np.ndarray
    """Record arrays, whose fields statistics.pxi explains. A region is a container's range of blocks."""
    block_names: np.ndarray
    region_names: np.ndarray
    leading_words: np.ndarray
    """Token hashes laid end to end. A row's `name_count` or `leading_count` says how many are its own."""
    title_words: np.ndarray
    roles: int
    """The bits of every container on the page."""
    headline: int
    """The block most like the page's title."""
    lists_and_tables: np.ndarray
    """Block ranges that are kept or dropped as one. They do not overlap."""
    footnotes: list[tuple[int, int, int]]
    """A citing block, and the range of its note."""
    address: str
    """Host and path in lower case, without `www.`."""
    schema: frozenset[str]

    @cached_property
    def words(self) -> Floats:
        return np.ascontiguousarray(self.blocks["words"])

    @property
    def heading(self) -> Mask:
        return _HEADING_KINDS[self.blocks["tag"]]

    def share_in(self, style: str) -> Floats:
        """Of each block's text."""
        return self.blocks["styles"][:, STYLES.index(style)]

    def has_character(self, kind: str) -> Mask:
        return self.blocks["characters"][:, CHARACTER_KINDS.index(kind)] > 0

    def has_phrase(self, phrase: str) -> Mask:
        return self.blocks["phrases"] & 1 << PHRASES.index(phrase) > 0

    def is_named(self, *roles: str) -> Mask:
        """By the elements that hold each block and no other."""
        return self.blocks["roles"] & role_bits(*roles) > 0

    def lies_in(self, *roles: str, after: int) -> Mask:
        """Which blocks have one of the roles, or lie in a region with one that begins after a block."""
        return blocks_lying_in(self, role_bits(*roles), after)


def read_layout(page: Page) -> Layout:
    """Measure a page that has at least one block."""
    head, containers = page.head, page.containers
    host, path = _split_address(page.url or head.meta.get("og:url") or "")
    statements = [text.encode(errors="replace") for text in _statements(head)]
    types = (name for item in head.json_ld for name in schema_types(item))
    return Layout(
        **measure_table(page.table, lexicon(), host.encode(errors="replace"), statements),
        footnotes=[(n.block, containers[n.note].lo, containers[n.note].hi) for n in page.footnotes],
        address=host + path,
        schema=frozenset([*types, head.meta.get("og:type", "")]),
    )


def _split_address(url: str) -> tuple[str, str]:
    try:
        parts = urlsplit(url.lower())
        return (parts.hostname or "").removeprefix("www."), parts.path
    except ValueError:
        return "", ""


def _statements(head: Head) -> list[str]:
    """What the head says that the page is about: its title, its description and its structured text."""
    structured = (item.get(key) for item in head.json_ld for key in ("description", "articleBody", "text"))
    return [
        max(head.title, head.meta.get("og:title", ""), key=len),
        f"{head.meta.get('description', '')} {head.meta.get('og:description', '')}",
        " ".join(text for text in structured if isinstance(text, str)),
    ]
