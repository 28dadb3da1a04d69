"""A folder of pages under review: their order, their edits, and what a correction changes among them."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from pagepith.arrays import Mask
from pagepith.batch.items import Failure
from pagepith.batch.sources import Source
from pagepith.editable import EditablePage
from pagepith.errors import DataError, InputError
from pagepith.extractor import Extractor
from pagepith.review.edits import Edit, Edits, EditStore
from pagepith.sites.names import site_of

View = dict[str, Any]


@dataclass
class _Entry:
    source: Source
    """Its HTML is compressed, since every page is held."""
    id: str = ""
    site: str = ""
    title: str = ""
    quality: float = 0.0
    is_corrected: bool = False
    keep: Mask | None = None


class Folder:
    """Pages are known by their position in the folder. For one thread at a time."""

    def __init__(self, sources: Iterable[Source | Failure], extractor: Extractor, edits: EditStore) -> None:
        self._extractor, self._edits = extractor, edits
        self._entries: list[_Entry] = []
        self.failures: list[Failure] = []
        for source in sources:
            if isinstance(source, Failure):
                self.failures.append(source)
                continue
            assert isinstance(source.html, bytes)
            entry = _Entry(source._replace(html=zlib.compress(source.html, 1)))
            try:
                self._refresh(entry)
                self._entries.append(entry)
            except (InputError, DataError) as error:
                self.failures.append(Failure(source.name, error.code, str(error)))

    def __len__(self) -> int:
        return len(self._entries)

    def listing(self) -> View:
        sites = groupby(self._in_order(), lambda number: self._entries[number].site)
        return {
            "sites": [{"site": site, "pages": list(map(self._summary, pages))} for site, pages in sites],
            "failures": [f"{failure.source}: {failure.message}" for failure in self.failures],
        }

    def page(self, number: int) -> View:
        editable = self._refresh(self._entries[number])
        blocks, regions = editable.layout.blocks, editable.layout.regions
        containers = editable.page.containers
        return {
            **self._state(number, editable),
            "url": editable.url,
            "blocks": [
                {"text": block.text, "tag": containers[block.container].tag, "region": region}
                for block, region in zip(editable.page.blocks, blocks["region"].tolist(), strict=True)
            ],
            "regions": regions[["lo", "hi", "parent"]].tolist(),
        }

    def edit(self, number: int, edit: Edit) -> View:
        editable = self._refresh(self._entries[number])
        edits = self._edits.load(editable.id)
        edits.pending.append(edit)
        self._edits.store(editable.id, edits)
        return self._state(number, editable)

    def save(self, number: int) -> View:
        editable = self._refresh(self._entries[number])
        edits = self._edits.load(editable.id)
        editable.save(edits.applied_to(editable.selection.keep))
        self._edits.store(editable.id, Edits(saved=edits.pending))
        changed = self._changes(number)
        following = next((each for each in self._in_order() if not self._entries[each].is_corrected), None)
        return {"changed": changed, "next": following}

    def undo(self, number: int) -> View:
        """The page's last edit or, if it has none, its correction."""
        entry = self._entries[number]
        edits = self._edits.load(entry.id)
        if edits.pending or not entry.is_corrected:
            self._edits.store(entry.id, Edits(pending=edits.pending[:-1], saved=edits.saved))
            return {"changed": None}
        self._extractor.undo_correction(entry.id)
        self._edits.store(entry.id, Edits(pending=edits.saved))
        return {"changed": self._changes(number)}

    def _refresh(self, entry: _Entry) -> EditablePage:
        source = entry.source
        assert isinstance(source.html, bytes)
        editable = self._extractor.editable(zlib.decompress(source.html), source.url, source.content_type)
        selection = editable.selection
        entry.id, entry.site, entry.keep = editable.id, site_of(editable.url), selection.keep
        entry.title = editable.result(selection.keep).title or source.name
        entry.quality, entry.is_corrected = selection.quality or 0, editable.id in selection.correction_ids
        return editable

    def _changes(self, number: int) -> list[View]:
        """Extracts the page's site again, and tells which of its other pages now differ."""
        changed = []
        for other, entry in enumerate(self._entries):
            if entry.site == self._entries[number].site:
                before, after = entry.keep, self._refresh(entry).selection.keep
                assert before is not None
                if other != number and (before != after).any():
                    counts = {"added": int((after & ~before).sum()), "dropped": int((before & ~after).sum())}
                    changed.append(self._summary(other) | counts)
        return changed

    def _in_order(self) -> list[int]:
        """The least confident first, and each site where its least confident page is."""
        by_quality = sorted(range(len(self._entries)), key=lambda number: self._entries[number].quality)
        ranks: dict[str, int] = {}
        for number in by_quality:
            ranks.setdefault(self._entries[number].site, len(ranks))
        return sorted(by_quality, key=lambda number: ranks[self._entries[number].site])

    def _summary(self, number: int) -> View:
        entry = self._entries[number]
        return {
            "number": number,
            "name": entry.source.name,
            "title": entry.title,
            "quality": entry.quality,
            "corrected": entry.is_corrected,
        }

    def _state(self, number: int, editable: EditablePage) -> View:
        edits = self._edits.load(editable.id)
        keep = edits.applied_to(editable.selection.keep)
        return {
            **self._summary(number),
            "keep": keep.tolist(),
            "edits": len(edits.pending),
            "markdown": editable.result(keep).markdown,
        }
