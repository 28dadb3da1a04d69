"""Reading evidence about a page from its site's profile, and then adding the page to the profile."""

import logging
from contextlib import suppress

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.errors import PagepithError
from pagepith.page.model import Page
from pagepith.select.site_evidence import SiteEvidence
from pagepith.sites.fingerprint import Fingerprint, read_fingerprint
from pagepith.sites.names import site_of
from pagepith.sites.patterns import blocks_at, content_pattern
from pagepith.sites.profile import (
    MAX_PAGES,
    MAX_PATTERNS,
    DamagedProfileError,
    Pattern,
    ProfileVersionError,
    SiteProfile,
    parse_profile,
)
from pagepith.sites.store import ProfileStore, StoreError

log = logging.getLogger(__name__)

RETIRE_AFTER_MISSES = 6
_HELD_SHARE = 0.8
_LEAST_QUALITY = 0.5


class SiteMemory:
    """One page's use of its site's profile. Trouble with the store becomes a warning, never an error.

    `url` is used when the page has no URL on the web.
    """

    def __init__(self, store: ProfileStore, page: Page, words: Floats, url: str | None = None) -> None:
        self._store, self._page = store, page
        self._fingerprint = fingerprint = read_fingerprint(
            page, words, page.url if site_of(page.url) else url
        )
        self._places: dict[str, Mask] = {}
        self._may_learn = True
        self.warnings: list[str] = []
        self._profile = SiteProfile()
        self._inherited: str | None = None
        if fingerprint:
            try:
                stored = store.load(fingerprint.site)
                self._inherited = None if stored is not None else _former_profile(store, fingerprint)
                self._profile = parse_profile(self._inherited or stored)
            except PagepithError as error:
                self._report(fingerprint, error)
                # A damaged profile is started again; one from a newer pagepith is left as it is.
                self._may_learn = isinstance(error, DamagedProfileError)

    def recall(self, keep: Mask) -> SiteEvidence | None:
        """None if no other page of the site is remembered. `keep` tells a copy of this page from another."""
        fingerprint, profile = self._fingerprint, self._profile
        others = [page for page in profile.pages if fingerprint and not fingerprint.is_copy_of(page, keep)]
        if not (fingerprint and others):
            return None
        repeated = np.array([fingerprint.among(other.blocks) for other in others], np.float32).mean(0)
        quality = float(np.mean([other.quality for other in others]))
        return SiteEvidence(repeated, self._placed(profile.patterns), len(others), quality)

    def learn(self, keep: Mask, quality: float) -> None:
        """Add the page to its site's profile, with the selection that was finally made."""
        fingerprint = self._fingerprint
        if not fingerprint or not self._may_learn or not keep.any():
            return

        def change(text: str | None) -> str:
            try:
                profile = parse_profile(self._inherited if text is None else text)
            except DamagedProfileError:
                profile = SiteProfile()
            return self._with_page(fingerprint, profile, keep, quality).model_dump_json()

        try:
            self._store.update(fingerprint.site, change)
        except PagepithError as error:
            self._report(fingerprint, error)

    def _placed(self, patterns: list[Pattern]) -> Floats:
        """The vote of the patterns that this page has, each weighted by how often it held the content."""
        votes = np.zeros(len(self._page.blocks), np.float32)
        voices = 0.0
        for pattern in patterns:
            if (inside := self._blocks_at(pattern.xpath)).any():
                trust = min(pattern.held / (pattern.found + 1), 1)
                votes += trust * (2 * inside - 1)
                voices += trust
        return votes / max(voices, 1)

    def _with_page(
        self, fingerprint: Fingerprint, profile: SiteProfile, keep: Mask, quality: float
    ) -> SiteProfile:
        others = [other for other in profile.pages if not fingerprint.is_copy_of(other, keep)]
        is_new = len(others) == len(profile.pages)
        patterns = profile.patterns
        # A page seen before updates the patterns only if none matches it now, as after a redesign.
        if quality >= _LEAST_QUALITY and (is_new or not self._placed(patterns).any()):
            patterns = self._with_verdicts(patterns, fingerprint.words * keep)
        pages = [*others, fingerprint.remembered(keep, quality)][-MAX_PAGES:]
        return SiteProfile(pages_seen=profile.pages_seen + is_new, pages=pages, patterns=patterns)

    def _with_verdicts(self, patterns: list[Pattern], kept_words: Floats) -> list[Pattern]:
        judged = []
        for pattern in patterns:
            inside = self._blocks_at(pattern.xpath)
            held = bool(kept_words @ inside >= _HELD_SHARE * kept_words.sum())
            misses = 0 if held else pattern.misses + 1
            if misses < RETIRE_AFTER_MISSES:
                found = pattern.found + bool(inside.any())
                judged.append(
                    Pattern(xpath=pattern.xpath, held=pattern.held + held, found=found, misses=misses)
                )
        xpath = content_pattern(self._page, kept_words)
        if xpath and all(pattern.xpath != xpath for pattern in judged):
            judged.sort(key=lambda pattern: (pattern.misses, -pattern.held))
            judged = [*judged[: MAX_PATTERNS - 1], Pattern(xpath=xpath, held=1)]
        return judged

    def _blocks_at(self, xpath: str) -> Mask:
        if xpath not in self._places:
            self._places[xpath] = blocks_at(self._page, xpath)
        return self._places[xpath]

    def _report(self, fingerprint: Fingerprint, error: PagepithError) -> None:
        log.warning("site memory for %r: %s", fingerprint.site, error)
        code = error.code if isinstance(error, DamagedProfileError | ProfileVersionError) else StoreError.code
        if code not in self.warnings:
            self.warnings.append(code)


def _former_profile(store: ProfileStore, fingerprint: Fingerprint) -> str | None:
    """The version 1 profile that served this site, if that had another name."""
    text = store.load(fingerprint.former_site) if fingerprint.former_site != fingerprint.site else None
    with suppress(DamagedProfileError, ProfileVersionError):
        if parse_profile(text).format_version == 1:
            return text
    return None
