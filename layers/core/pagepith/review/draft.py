"""One page as the review shows it, with its unsaved edits, and what a person can do to it."""

import hashlib
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel, Field

from pagepith.arrays import Mask
from pagepith.batch.sources import Source
from pagepith.errors import DataError, PagepithError
from pagepith.extractor import Extractor
from pagepith.result import Result, parts_of, with_status
from pagepith.review.edits import Edit, Edits, EditStore, Mark

View = dict[str, Any]
State = Literal["open", "edited", "corrected", "fine", "skipped"]


class StaleError(PagepithError):
    """The page has changed since it was shown."""

    code = "stale"


class Action(BaseModel):
    kind: Literal["edit", "save", "undo", "fine", "skipped"]
    shown: str
    """The `shown` of the view that was on screen."""
    lo: int = Field(0, ge=0)
    hi: int = Field(0, ge=0)
    keep: bool = False
    """An edit keeps or drops the blocks `lo` to `hi - 1`."""


class Draft:
    """After `perform` it is out of date, and a new one must be made."""

    def __init__(self, source: Source, extractor: Extractor, store: EditStore) -> None:
        self._source, self._extractor, self._store = source, extractor, store
        self.page = extractor.editable(source.html, source.url, source.content_type)
        self.result = with_status(self.page.result(), source.status, source.warnings)
        """Without the unsaved edits."""
        self._edits = store.load(self.page)

    @property
    def state(self) -> State:
        edits = self._edits
        if edits.pending:
            return "edited"
        if self.page.is_corrected:
            return "corrected"
        return edits.mark if edits.mark and edits.marked_content == _digest(self.result.content) else "open"

    def kept_in(self, result: Result) -> Mask:
        """The paragraphs that JSON-LD supplies come after the page's own blocks."""
        return parts_of(result)[1].keep[: len(self.page.page.blocks)]

    def view(self) -> View:
        return {
            "shown": self._shown,
            "keep": self.kept_in(self._preview).tolist(),
            "edits": len(self._edits.pending),
            "markdown": self._preview.markdown,
        }

    def outline(self) -> View:
        """The blocks and regions, which no edit changes."""
        page, layout = self.page.page, self.page.layout
        return {
            "blocks": [
                {"text": block.text, "tag": page.containers[block.container].tag, "region": region}
                for block, region in zip(page.blocks, layout.blocks["region"].tolist(), strict=True)
            ],
            "regions": layout.regions[["lo", "hi", "parent"]].tolist(),
        }

    def perform(self, action: Action) -> View:
        """What was `done`, and a `note` on it."""
        if action.shown != self._shown:
            raise StaleError("The page had changed since it was shown, so nothing was done. Here it is now.")
        match action.kind:
            case "edit":
                edit = Edit(blocks=self.page.paths.identity[action.lo : action.hi].tolist(), keep=action.keep)
                self._change(pending=[*self._edits.pending, edit])
                return {"done": "edited"}
            case "save":
                return self._save()
            case "undo":
                return {"done": self._undo()}
        return self._mark(action.kind)

    def _save(self) -> View:
        if not self._edits.pending:
            return {"done": "nothing", "note": "There are no edits to save."}
        correction = self.page.save(self.kept_in(self._preview))
        self._store.store(self.page, Edits(saved=self._edits.pending))
        return {"done": "saved", "note": correction.note}

    def _mark(self, mark: Mark) -> View:
        if self.state in ("edited", "corrected"):
            if mark == "skipped":
                return {"done": "nothing"}
            raise DataError(f"The page is {self.state}, so it cannot be marked as fine.")
        self._change(mark=mark, marked_content=_digest(self.result.content))
        return {"done": mark}

    def _undo(self) -> str:
        """The page's last edit, or else its correction, or else its mark. Never another page's."""
        match self.state:
            case "edited":
                self._change(pending=self._edits.pending[:-1])
                return "unedited"
            case "corrected":
                self._withdraw()
                return "withdrawn"
            case "fine" | "skipped":
                self._change(mark=None)
                return "unmarked"
        return "nothing"

    def _withdraw(self) -> None:
        """It leaves unsaved edits that give the withdrawn correction back, whoever made that."""
        self._extractor.undo_correction(self.page.id)
        earlier, identities = Draft(self._source, self._extractor, self._store), self.page.paths.identity
        edits, withdrawn = Edits(pending=self._edits.saved), self.kept_in(self.result)
        differs = edits.applied_to(earlier.kept_in(earlier.result), identities) != withdrawn
        for keep in (True, False):
            if blocks := identities[differs & (withdrawn == keep)].tolist():
                edits.pending.append(Edit(blocks=blocks, keep=keep))
        self._store.store(self.page, edits)

    def _change(self, **changes: Any) -> None:
        self._store.store(self.page, self._edits.model_copy(update=changes))

    @cached_property
    def _preview(self) -> Result:
        """What `extract` gives now or, if there are edits, once they are saved."""
        if not self._edits.pending:
            return self.result
        keep = self._edits.applied_to(self.kept_in(self.result), self.page.paths.identity)
        return self.page.result_if_saved(keep)

    @cached_property
    def _shown(self) -> str:
        keep = self.kept_in(self._preview).tobytes().hex()
        return _digest(f"{self.page.id} {self.state} {len(self._edits.pending)} {keep}")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
