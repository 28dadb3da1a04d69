"""The edits to a page that have not been saved as a correction, kept on disk as each is made."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from pagepith.arrays import Mask
from pagepith.errors import DataError
from pagepith.files import write_atomically


class Edit(BaseModel):
    """Keeps or drops the blocks `lo` to `hi - 1`."""

    lo: int = Field(ge=0)
    hi: int = Field(ge=0)
    keep: bool


class Edits(BaseModel):
    format_version: Literal[1] = 1
    pending: list[Edit] = []
    saved: list[Edit] = []
    """The edits of the last save. Undoing the save makes them pending again."""

    def applied_to(self, keep: Mask) -> Mask:
        keep = keep.copy()
        for edit in self.pending:
            keep[edit.lo : edit.hi] = edit.keep
        return keep


class EditStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def load(self, page_id: str) -> Edits:
        path = self._folder / f"{page_id}.json"
        try:
            return Edits.model_validate_json(path.read_bytes()) if path.exists() else Edits()
        except ValueError as error:
            raise DataError(f"{path} is damaged, or from a newer pagepith") from error

    def store(self, page_id: str, edits: Edits) -> None:
        write_atomically(self._folder / f"{page_id}.json", edits.model_dump_json().encode())
