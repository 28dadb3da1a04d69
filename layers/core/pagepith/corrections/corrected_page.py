"""What is stored of a site's corrections for extraction to read. It holds hashes, and no page's text."""

import json
from functools import cached_property
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from pagepith.arrays import Floats, Mask
from pagepith.corrections.item import CORRECTIONS_UNREADABLE, Correction, Scope
from pagepith.corrections.paths import Paths
from pagepith.errors import PagepithError
from pagepith.options import PageType
from pagepith.sites.names import site_of
from pagepith.sites.profile import Hashes, PackedHashes

FORMAT_VERSION = 2
LEAST_SHARE_LEFT = 0.5
"""Of a page's words. A correction that leaves less is followed on no page but its own."""
# A text may be only a part of what its user wants, so it is trusted less than chosen blocks are.
_LEAST_SHARE_LEFT_BY_TEXT = 0.6
_KEPT, _KEPT_BY_MODEL, _FLAG_BITS = 1, 2, 2
_TENTHS = 10


class UnreadableCorrectionsError(PagepithError):
    """Unlike a profile, these cannot be learned again, so they are never written over."""

    code = CORRECTIONS_UNREADABLE


class Verdicts(NamedTuple):
    """Of each block of the corrected page."""

    words: Floats
    kept: Mask
    kept_by_model: Mask
    named: Mask
    """By a selector. Such a verdict is the user's own, even where the models agreed."""

    @property
    def changed(self) -> np.ndarray:
        """1 where the user added the block, -1 where they dropped it, and else 0."""
        return (2 * self.kept - 1) * (self.named | (self.kept != self.kept_by_model))


class CorrectedPage(BaseModel):
    """The defaults are those of version 1."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    id: str
    url: str | None
    canonical_url: str | None = None
    """If it names the site, because `url` names none."""
    created_at: AwareDatetime
    quality: Annotated[float, Field(ge=0, le=1)]
    """How nearly the kept blocks give the text that the user asked for."""
    by_text: bool = False
    title: str | None = None
    page_type: PageType | None = None
    blocks: PackedHashes
    """Six numbers for each block: the first five fields of Paths, then its tenths of words over two flags."""
    containers: PackedHashes
    """Two for each container: its path, and its parent's index plus one."""
    container_kinds: PackedHashes | None = None
    """Version 1 has neither these nor loose paths. Its blocks' third number is not used."""
    named: PackedHashes = Field(default_factory=lambda: np.zeros(0, np.uint32))
    """Indexes of blocks."""

    @staticmethod
    def pack(paths: Paths, verdicts: Verdicts) -> dict[str, Hashes]:
        flags = verdicts.kept * _KEPT + verdicts.kept_by_model * _KEPT_BY_MODEL
        sized = np.ceil(verdicts.words * _TENTHS).astype(np.int64) << _FLAG_BITS | flags
        tables = {
            "blocks": (paths.path, paths.place, paths.loose_path, paths.identity, paths.container, sized),
            "containers": (paths.container_paths, paths.parents + 1),
            "container_kinds": (paths.container_kinds,),
            "named": (np.flatnonzero(verdicts.named),),
        }
        return {name: np.column_stack(table).astype(np.uint32).ravel() for name, table in tables.items()}

    @cached_property
    def paths(self) -> Paths:
        path, place, loose_path, identity, container, _ = self.blocks.reshape(-1, 6).T
        container_paths, parents = self.containers.reshape(-1, 2).T
        kinds = self.container_kinds
        if kinds is None:
            loose_path, kinds = path, np.zeros_like(container_paths)
        return Paths(
            path, place, loose_path, identity, container, container_paths, parents.astype(int) - 1, kinds
        )

    @cached_property
    def verdicts(self) -> Verdicts:
        sized = self.blocks[5::6]
        words = (sized >> _FLAG_BITS).astype(np.float32) / _TENTHS
        named = np.isin(np.arange(len(sized)), self.named)
        return Verdicts(words, sized & _KEPT > 0, sized & _KEPT_BY_MODEL > 0, named)

    @cached_property
    def site(self) -> str:
        return site_of(self.url, self.canonical_url)

    @cached_property
    def scope(self) -> Scope:
        words, kept, kept_by_model, _ = self.verdicts
        least = _LEAST_SHARE_LEFT_BY_TEXT if self.by_text else LEAST_SHARE_LEFT
        return "site" if self.site and words @ kept >= least * (words @ kept_by_model) else "page"

    def listed(self) -> Correction:
        return Correction(self.id, self.url, self.site, self.created_at, self.scope)

    @model_validator(mode="after")
    def _check_tables(self) -> Self:
        paths = self.paths
        count = len(paths.parents)
        fits = len(paths.path) and paths.container.max() < count == len(paths.container_kinds)
        if not fits or (paths.parents >= np.arange(count)).any():
            raise ValueError("the blocks and containers do not fit together")
        return self


class SiteCorrections(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    format_version: int = FORMAT_VERSION
    pages: list[CorrectedPage] = Field(default=[], validation_alias="lessons", serialization_alias="lessons")
    """The oldest first. Of several with one id the last counts, and the others wait for an undo."""
    withdrawn: list[str] = []
    """The ids that an export takes out of its folder."""

    def revisions(self, name: str) -> list[int]:
        return [index for index, page in enumerate(self.pages) if page.id == name]


def parse_corrections(site: str, text: str | None) -> SiteCorrections:
    if text is None:
        return SiteCorrections()
    whose = site or "the pages with no site"
    try:
        document = json.loads(text)
        if (version := document["format_version"]) not in (1, FORMAT_VERSION):
            raise UnreadableCorrectionsError(
                f"the corrections of {whose} have format version {version}; "
                f"this pagepith reads up to {FORMAT_VERSION}"
            )
        return SiteCorrections.model_validate(document | {"format_version": FORMAT_VERSION})
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise UnreadableCorrectionsError(f"the stored corrections of {whose} are damaged") from error
