"""A remote store behind a cache, so that a crawl of one site makes few reads and writes of its profile."""

import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from pagepith.sites.store import BusyError, ProfileStore

_SITES = 200
_FRESH_SECONDS = 300.0
# A new profile changes most, so the pause between a site's writes starts short, and doubles.
_FIRST_PAUSE, _LONGEST_PAUSE = 1.0, 300.0


@dataclass
class _Entry:
    profile: str | None = None
    stored: str | None = None
    """As the store last had it."""
    stale_at: float = 0.0
    writable_at: float = 0.0
    pause: float = _FIRST_PAUSE


class CachedProfiles:
    """For one thread. What is learned between two writes serves only this process."""

    def __init__(self, store: ProfileStore, clock: Callable[[], float] = time.monotonic) -> None:
        self._store, self._clock = store, clock
        self._entries: OrderedDict[str, _Entry] = OrderedDict()

    def load(self, site: str) -> str | None:
        return self._entry(site).profile

    def update(self, site: str, change: Callable[[str | None], str]) -> None:
        entry = self._entry(site)
        local = entry.profile = change(entry.profile)
        if self._clock() < entry.writable_at:
            return
        entry.writable_at, entry.pause = self._clock() + entry.pause, min(2 * entry.pause, _LONGEST_PAUSE)

        def change_stored(stored: str | None) -> str:
            # Unless another process has written meanwhile, the stored profile is only an older copy of ours.
            entry.profile = local if stored == entry.stored else change(stored)
            return entry.profile

        with suppress(BusyError):
            self._store.update(site, change_stored)
            entry.stored = entry.profile

    def _entry(self, site: str) -> _Entry:
        entry = self._entries.pop(site, None) or _Entry()
        self._entries[site] = entry
        if len(self._entries) > _SITES:
            self._entries.popitem(last=False)
        if self._clock() >= entry.stale_at:
            with suppress(BusyError):
                if (stored := self._store.load(site)) != entry.stored:
                    entry.profile = entry.stored = stored
            entry.stale_at = self._clock() + _FRESH_SECONDS
        return entry
