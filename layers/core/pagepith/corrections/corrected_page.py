"""What is stored of a site's corrections for extraction to read. It holds hashes, and no page's text."""

import json
from typing import Annotated, NamedTuple, Self

import numpy as np
from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from pagepith.arrays import Floats, Mask
from pagepith.corrections.item import CORRECTIONS_UNREADABLE
from pagepith.corrections.paths import Paths
from pagepith.errors import PagepithError
from pagepith.options import PageType
from pagepith.sites.profile import Hashes, PackedHashes

FORMAT_VERSION = 1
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


class CorrectedPage(BaseModel):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    id: str
    url: str | None
    created_at: AwareDatetime
    quality: Annotated[float, Field(ge=0, le=1)]
    """How nearly the kept blocks give the text that the user asked for."""
    title: str | None = None
    page_type: PageType | None = None
    blocks: PackedHashes
    """Six numbers for each block: the first five fields of Paths, then its tenths of words over two flags."""
    containers: PackedHashes
    """Two for each container: its path, and its parent's index plus one."""

    @staticmethod
    def pack(paths: Paths, verdicts: Verdicts) -> dict[str, Hashes]:
        flags = verdicts.kept * _KEPT + verdicts.kept_by_model * _KEPT_BY_MODEL
        sized = np.ceil(verdicts.words * _TENTHS).astype(np.int64) << _FLAG_BITS | flags
        columns = (paths.path, paths.place, paths.tail, paths.identity, paths.container, sized)
        return {
            "blocks": np.column_stack(columns).astype(np.uint32).ravel(),
            "containers": np.column_stack([paths.container_paths, paths.parents + 1])
            .astype(np.uint32)
            .ravel(),
        }

    @property
    def paths(self) -> Paths:
        path, place, tail, identity, container, _ = self.blocks.reshape(-1, 6).T
        container_paths, parents = self.containers.reshape(-1, 2).T
        return Paths(path, place, tail, identity, container, container_paths, parents.astype(int) - 1)

    @property
    def verdicts(self) -> Verdicts:
        sized = self.blocks[5::6]
        words = (sized >> _FLAG_BITS).astype(np.float32) / _TENTHS
        return Verdicts(words, sized & _KEPT > 0, sized & _KEPT_BY_MODEL > 0)

    @model_validator(mode="after")
    def _check_tables(self) -> Self:
        paths = self.paths
        count = len(paths.parents)
        if not len(paths.path) or paths.container.max() >= count or (paths.parents >= np.arange(count)).any():
            raise ValueError("the blocks and containers do not fit together")
        return self


class SiteCorrections(BaseModel):
    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    format_version: int = FORMAT_VERSION
    pages: list[CorrectedPage] = Field(default=[], validation_alias="lessons", serialization_alias="lessons")
    """The oldest first. Of several with one id the last counts, and the others wait for an undo."""

    def current(self) -> list[CorrectedPage]:
        latest = {page.id: page for page in self.pages}
        return [page for page in self.pages if latest[page.id] is page]


def parse_corrections(site: str, text: str | None) -> SiteCorrections:
    if text is None:
        return SiteCorrections()
    try:
        document = json.loads(text)
        if (version := document["format_version"]) != FORMAT_VERSION:
            raise UnreadableCorrectionsError(
                f"the corrections of {site} have format version {version}; "
                f"this pagepith reads {FORMAT_VERSION}"
            )
        return SiteCorrections.model_validate(document)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise UnreadableCorrectionsError(f"the stored corrections of {site} are damaged") from error
