"""What a page says about itself."""

from dataclasses import dataclass, field
from typing import Any

WRITTEN_TYPES = ("article", "forum", "documentation")
"""The types of page that usually have a headline, an author and a date."""


@dataclass(frozen=True)
class Metadata:
    title: str | None = None
    title_block: int | None = None
    """The first block of the heading that the title came from, if it came from one."""
    authors: list[str] = field(default_factory=list)
    date: str | None = None
    modified: str | None = None
    site_name: str | None = None
    description: str | None = None
    language: str | None = None
    canonical_url: str | None = None
    image: str | None = None
    tags: list[str] = field(default_factory=list)
    json_ld: list[dict[str, Any]] = field(default_factory=list)
