"""Adding, listing, undoing and exporting the corrections in a store."""

import gzip
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import compress
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from pagepith.corrections.corrected_page import (
    CorrectedPage,
    SiteCorrections,
    UnreadableCorrectionsError,
    parse_corrections,
)
from pagepith.corrections.item import Correction, NoSuchCorrectionError, Scope
from pagepith.corrections.label import Label, corpus_keys
from pagepith.corrections.paths import read_paths
from pagepith.corrections.store import CORPUS, CorrectionStore
from pagepith.page.read import read_page
from pagepith.scoring.layout import read_layout
from pagepith.sites.names import WAYBACK_MACHINE, former_site_of, site_of

ID_PATTERN = "^[0-9a-f]{24}$"
_LABELS = f"{CORPUS}/ground-truth/"
_MOST_REVISIONS = 10
# It has been read once already, under the caller's own limit.
_ANY_SIZE = 2**30


class Origin(BaseModel):
    """Where a corrected page came from."""

    url: str | None
    canonical_url: str | None = None
    key: str | None = None

    @property
    def site(self) -> str:
        return site_of(self.url, self.canonical_url)

    @property
    def stored_under(self) -> list[str]:
        """The names under which its site's corrections may be stored, with today's last.

        Version 1 named a site by the host alone, and filed the Wayback Machine's pages under that archive.
        """
        former = [former_site_of(self.url)]
        if self.site:
            former = [WAYBACK_MACHINE, former_site_of(self.site), *former]
        return [*(name for name in dict.fromkeys(former) if name != self.site), self.site]


class CorrectionRepository:
    def __init__(self, store: CorrectionStore) -> None:
        self.store = store

    def corrected_pages(self, url: str | None, canonical_url: str | None = None) -> list[CorrectedPage]:
        """The current corrections of the site that a page with these addresses is on. The oldest first."""
        origin = Origin(url=url, canonical_url=canonical_url)
        site, pages = origin.site, [page for stored in self._stored(origin) for page in stored.pages]
        latest = {page.id: page for page in pages}
        return [each for each in pages if latest[each.id] is each and (each.site == site or each.url == url)]

    def add(self, utf8: bytes, label: Label, corrected: CorrectedPage) -> Correction:
        """The page comes first, so that whatever shapes a result can also be listed and undone."""
        site = corrected.site

        def with_page(text: str | None) -> str:
            stored = parse_corrections(site, text)
            if len(revisions := stored.revisions(corrected.id)) >= _MOST_REVISIONS:
                del stored.pages[revisions[0]]
            stored.pages.append(corrected)
            stored.withdrawn = [name for name in stored.withdrawn if name != corrected.id]
            return stored.model_dump_json()

        parse_corrections(site, self.store.load(site))
        page_key, label_key = corpus_keys(CORPUS, corrected.id)
        # The label first: a corpus is read by its pages, and one without a label would count as unlabelled.
        self.store.write(label_key, label.to_corpus_json("correction"))
        self.store.write(page_key, gzip.compress(utf8, mtime=0))
        self.store.update(site, with_page)
        return corrected.listed()

    def listed(self, site: str | None = None, after: str = "") -> Iterator[Correction]:
        """In the order of their ids. `site` is a host or an address."""
        if site is not None:
            pages = sorted(
                self.corrected_pages(site if site_of(site) else f"//{site}"), key=lambda each: each.id
            )
            yield from (each.listed() for each in pages if each.id > after)
            return
        for key, written in self.store.files(_LABELS, after and corpus_keys(CORPUS, after)[1]):
            if (label := self.store.read(key)) is not None:
                name, origin = Path(key).stem, _origin(key, label)
                created_at = datetime.fromtimestamp(written, UTC)
                yield Correction(name, origin.url, origin.site, created_at, self._scope(name, origin))

    def undo(self, name: str, *, every_revision: bool = False) -> Origin:
        """Brings back the page's correction before this one, if it had one."""
        page_key, label_key = corpus_keys(CORPUS, name)
        label = self.store.read(label_key) if re.fullmatch(ID_PATTERN, name) else None
        if label is None:
            raise NoSuchCorrectionError(f"there is no correction with the id {name[:40]!r}")
        origin = _origin(label_key, label)
        holders = [site for site in origin.stored_under if self._load(site).revisions(name)]
        # A bucket's index lags after a write that was cut short, so the site is rewritten in any case.
        for site in dict.fromkeys([*holders, origin.site]) if every_revision else holders[-1:]:
            self.store.update(site, partial(_without, site, name, every_revision))
        if (earlier := self._current(name, origin)) and (page := self.store.read(page_key)):
            self.store.write(label_key, _label_of(earlier, page).to_corpus_json("correction"))
        else:
            self.store.delete(page_key)
            self.store.delete(label_key)
        return origin

    def export(self, folder: Path) -> int:
        """It also removes the pages of an earlier export whose corrections have been withdrawn."""
        written = set()
        for correction in self.listed():
            files = [self.store.read(key) for key in corpus_keys(CORPUS, correction.id)]
            if all(files):
                written.add(correction.id)
                for key, data in zip(corpus_keys(".", correction.id), files, strict=True):
                    (folder / key).parent.mkdir(parents=True, exist_ok=True)
                    (folder / key).write_bytes(data or b"")
        for path in sorted(folder.glob("ground-truth/*.json")):
            if path.stem not in written and self._is_withdrawn(path):
                for key in corpus_keys(".", path.stem):
                    (folder / key).unlink(missing_ok=True)
        return len(written)

    def _is_withdrawn(self, label: Path) -> bool:
        if not re.fullmatch(ID_PATTERN, label.stem):
            return False
        return any(label.stem in each.withdrawn for each in self._stored(_origin(label, label.read_bytes())))

    def _scope(self, name: str, origin: Origin) -> Scope:
        """A correction that cannot be read is still listed, and no other page follows it."""
        with suppress(UnreadableCorrectionsError):
            if corrected := self._current(name, origin):
                return corrected.scope
        return "page"

    def _current(self, name: str, origin: Origin) -> CorrectedPage | None:
        pages = self.corrected_pages(origin.url, origin.canonical_url)
        return next((corrected for corrected in pages if corrected.id == name), None)

    def _stored(self, origin: Origin) -> list[SiteCorrections]:
        return [self._load(site) for site in origin.stored_under]

    def _load(self, site: str) -> SiteCorrections:
        """It is shared, and must not be changed."""
        text = self.store.load(site)
        return _parsed(site, text) if text else _NONE


_NONE = SiteCorrections()
_parsed = lru_cache(maxsize=32)(parse_corrections)


def _without(site: str, name: str, every_revision: bool, text: str | None) -> str:
    stored = parse_corrections(site, text)
    revisions = stored.revisions(name)
    for index in reversed(revisions if every_revision else revisions[-1:]):
        del stored.pages[index]
    if not stored.revisions(name) and name not in stored.withdrawn:
        stored.withdrawn.append(name)
    return stored.model_dump_json()


def _origin(key: str | Path, label: bytes) -> Origin:
    try:
        return Origin.model_validate_json(label)
    except ValueError as error:
        raise UnreadableCorrectionsError(f"{key} is damaged") from error


def _label_of(corrected: CorrectedPage, html: bytes) -> Label:
    page = read_page(html, corrected.url, "text/html; charset=utf-8", _ANY_SIZE)
    kept = np.isin(
        read_paths(page, read_layout(page)).identity, corrected.paths.identity[corrected.verdicts.kept]
    )
    stated = corrected.model_dump(include={"url", "canonical_url", "title", "page_type"})
    return Label(text="\n".join(compress(page.table.texts(), kept)), **stated)
