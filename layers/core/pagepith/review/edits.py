"""What was done to a page in the review and is no correction yet, kept on disk as each step is made."""

from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter

from pagepith.arrays import Mask
from pagepith.editable import EditablePage
from pagepith.errors import DataError
from pagepith.files import write_atomically
from pagepith.sites.profile import Hashes

Mark = Literal["fine", "skipped"]


class Edit(BaseModel):
    blocks: list[int]
    """Their identities, which hold when a site rule or a newer pagepith renumbers the page's blocks."""
    keep: bool


class Edits(BaseModel):
    format_version: Literal[2] = 2
    pending: list[Edit] = []
    saved: list[Edit] = []
    """The edits of the last save. Undoing the save makes them pending again."""
    mark: Mark | None = None
    marked_content: str = ""
    """A digest. A mark lapses when the page's content changes."""

    def applied_to(self, keep: Mask, identities: Hashes) -> Mask:
        keep = keep.copy()
        for edit in self.pending:
            keep[np.isin(identities, edit.blocks)] = edit.keep
        return keep


class _RangeEdit(BaseModel):
    lo: int = Field(ge=0)
    hi: int = Field(ge=0)
    keep: bool


class _RangeEdits(BaseModel):
    """Version 1 named the blocks `lo` to `hi - 1` by their numbers."""

    format_version: Literal[1]
    pending: list[_RangeEdit] = []
    saved: list[_RangeEdit] = []

    def upgraded(self, identities: Hashes) -> Edits:
        pending, saved = (
            [Edit(blocks=identities[edit.lo : edit.hi].tolist(), keep=edit.keep) for edit in edits]
            for edits in (self.pending, self.saved)
        )
        return Edits(pending=pending, saved=saved)


_STORED: TypeAdapter[Edits | _RangeEdits] = TypeAdapter(
    Annotated[Edits | _RangeEdits, Field(discriminator="format_version")]
)


class EditStore:
    """A file for each page, named after its address and its bytes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, page: EditablePage) -> Edits:
        path = self._folder / f"{page.id}.json"
        try:
            stored = _STORED.validate_json(path.read_bytes()) if path.exists() else Edits()
        except ValueError as error:
            raise DataError(f"{path} is damaged, or from a newer pagepith") from error
        return stored if isinstance(stored, Edits) else stored.upgraded(page.paths.identity)

    def store(self, page: EditablePage, edits: Edits) -> None:
        write_atomically(self._folder / f"{page.id}.json", edits.model_dump_json().encode())
