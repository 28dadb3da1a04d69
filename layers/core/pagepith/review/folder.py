"""A folder of pages under review: their order, their scores, and what a correction changes among them."""

import hashlib
import logging
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from math import inf

from pagepith.arrays import Mask
from pagepith.batch.items import Failure
from pagepith.errors import DataError, PagepithError, naming_memory_errors
from pagepith.extractor import Extractor
from pagepith.review.draft import Action, Draft, View
from pagepith.review.edits import EditStore
from pagepith.review.sources import PageSource
from pagepith.sites.names import site_of

_LISTED_AT_ONCE = 500

log = logging.getLogger(__name__)


class NoSuchPageError(PagepithError):
    code = "not_found"


@dataclass(eq=False)
class _Entry:
    key: str
    source: PageSource
    site: str
    scored: View = field(default_factory=lambda: {"state": "waiting", "warnings": []})
    rank: float = inf
    """Its first quality, so that the list holds still while pages are corrected."""
    keep: Mask | None = None
    failure: str | None = None

    def summary(self) -> View:
        name, url = self.source.name, self.source.url
        return {"key": self.key, "name": name, "title": name, "url": url, "site": self.site, **self.scored}


class Folder:
    """A page's key follows from its name in the folder. For one thread at a time."""

    def __init__(
        self, sources: Iterator[PageSource | Failure], extractor: Extractor, edits: EditStore
    ) -> None:
        self._sources, self._extractor, self._edits = sources, extractor, edits
        self._is_listed = False
        self._entries: dict[str, _Entry] = {}
        self._failures: list[Failure] = []
        self._unscored: deque[_Entry] = deque()
        self._outdated: dict[_Entry, None] = {}
        """The pages that a correction may have changed, in the order in which to score them again."""
        self._before: dict[_Entry, Mask] = {}
        """What the other pages of its site kept before the last save or withdrawal."""

    def work(self) -> bool:
        """One step of listing or scoring. False if there is nothing left to do."""
        if not (self._outdated or self._is_listed):
            self._list_more()
        elif self._outdated or self._unscored:
            with suppress(DataError):  # the listing names it
                self._open(next(iter(self._outdated), None) or self._unscored.popleft())
        else:
            return False
        return True

    def listing(self) -> View:
        """The least confident first, and each site where its least confident page is."""
        if not self._entries:
            self._list_more()
        pages = sorted(
            (each for each in self._entries.values() if not each.failure), key=lambda each: each.rank
        )
        sites = {site: place for place, site in enumerate(dict.fromkeys(each.site for each in pages))}
        failures = [(each.source, each.message) for each in self._failures]
        failures += [(each.source.name, each.failure) for each in self._entries.values() if each.failure]
        return {
            "pages": [each.summary() for each in sorted(pages, key=lambda each: sites[each.site])],
            "failures": [{"name": name, "cause": cause} for name, cause in sorted(failures)],
            "complete": self._is_listed,
            "outdated": len(self._outdated),
            "changed": list(self._changes()),
        }

    def page(self, key: str) -> View:
        draft = self._open(entry := self._entry(key))
        return entry.summary() | draft.outline() | draft.view()

    def act(self, key: str, action: Action) -> View:
        entry = self._entry(key)
        outcome = self._open(entry).perform(action)
        if outcome["done"] in ("saved", "withdrawn"):
            others = (
                each for each in self._entries.values() if each.site == entry.site and each is not entry
            )
            self._before = {each: each.keep for each in others if entry.site and each.keep is not None}
            self._outdated = dict.fromkeys([*self._before, *self._outdated])
        draft = self._open(entry)
        return entry.summary() | draft.view() | {"note": None} | outcome

    def _entry(self, key: str) -> _Entry:
        while key not in self._entries and not self._is_listed:
            self._list_more()
        if key not in self._entries:
            raise NoSuchPageError("That page is no longer in the folder.")
        return self._entries[key]

    def _list_more(self) -> None:
        found = list(islice(self._sources, _LISTED_AT_ONCE))
        self._is_listed = len(found) < _LISTED_AT_ONCE
        for source in found:
            if isinstance(source, Failure):
                self._failures.append(source)
            else:
                key = hashlib.sha256(source.name.encode(errors="replace")).hexdigest()[:16]
                self._entries[key] = entry = _Entry(key, source, site_of(source.url))
                self._unscored.append(entry)

    def _open(self, entry: _Entry) -> Draft:
        """Extracts the page afresh, and brings its line in the list up to date."""
        self._outdated.pop(entry, None)
        try:
            with naming_memory_errors():
                draft = Draft(entry.source.read(), self._extractor, self._edits)
        except Exception as error:
            if not isinstance(error, PagepithError | OSError):
                log.exception("%r could not be extracted", entry.source.name)
            entry.failure, entry.keep = str(error) or type(error).__name__, None
            raise DataError(f"{entry.source.name}: {entry.failure}") from error
        result = draft.result
        entry.site, entry.keep, entry.failure = draft.page.site, draft.kept_in(result), None
        entry.rank = result.quality_score if entry.rank == inf else entry.rank
        entry.scored = {
            "title": result.title or entry.source.name,
            "url": draft.page.url,
            "quality": result.quality_score,
            "type": result.page_type,
            "warnings": result.warnings,
            "state": draft.state,
        }
        return draft

    def _changes(self) -> Iterator[View]:
        for entry, before in self._before.items():
            after = entry.keep
            if after is not None and len(after) == len(before) and (after != before).any():
                added, dropped = int((after & ~before).sum()), int((before & ~after).sum())
                yield {"key": entry.key, "title": entry.scored["title"], "added": added, "dropped": dropped}
