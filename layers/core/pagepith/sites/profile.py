"""What is remembered of one site: its latest pages, where their content was, and how extraction went."""

import base64
import json
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainSerializer

from pagepith.errors import PagepithError

# Version 1 has the same fields, but one profile served all ports of a host and all sites in a web archive.
FORMAT_VERSION = 2
# Together these keep a profile under 100 KB.
MAX_PAGES = 16
MAX_BLOCKS = 800
MAX_CONTENT_BLOCKS = 64
MAX_PATTERNS = 8

Hashes = NDArray[np.uint32]


class DamagedProfileError(PagepithError):
    code = "site_profile_damaged"


class ProfileVersionError(PagepithError):
    code = "site_profile_unknown_version"


def _unpack(value: Any) -> Any:
    return np.frombuffer(base64.b64decode(value, validate=True), "<u4") if isinstance(value, str) else value


def _pack(hashes: np.ndarray) -> str:
    return base64.b64encode(hashes.astype("<u4").tobytes()).decode()


PackedHashes = Annotated[np.ndarray, BeforeValidator(_unpack), PlainSerializer(_pack)]


class RememberedPage(BaseModel):
    """Hashes only: a profile holds none of a page's text, nor its address."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    address: int
    blocks: PackedHashes
    content: PackedHashes
    """Its longest kept blocks, which identify a copy of it at another address."""
    quality: Annotated[float, Field(ge=0, le=1)]


class Pattern(BaseModel):
    xpath: str
    held: Annotated[int, Field(ge=0)] = 0
    """On how many pages it held the content."""
    found: Annotated[int, Field(ge=1)] = 1
    """On how many pages it was there."""
    misses: int = 0
    """On how many pages in a row it has not held the content."""


class SiteProfile(BaseModel):
    format_version: int = FORMAT_VERSION
    pages_seen: int = 0
    pages: list[RememberedPage] = []
    """The oldest first."""
    patterns: list[Pattern] = []


def parse_profile(text: str | None) -> SiteProfile:
    if text is None:
        return SiteProfile()
    try:
        document = json.loads(text)
        if (version := document["format_version"]) not in (1, FORMAT_VERSION):
            raise ProfileVersionError(
                f"the profile has format version {version}; this pagepith reads up to {FORMAT_VERSION}"
            )
        return SiteProfile.model_validate(document)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise DamagedProfileError("the site's profile is damaged") from error
