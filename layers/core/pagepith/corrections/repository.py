"""Adding, listing, undoing and exporting the corrections in a store."""

import gzip
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from itertools import compress
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from pagepith.corrections.corrected_page import (
    CorrectedPage,
    SiteCorrections,
    UnreadableCorrectionsError,
    Verdicts,
    parse_corrections,
)
from pagepith.corrections.item import Correction, NoSuchCorrectionError
from pagepith.corrections.label import Label, corpus_keys
from pagepith.corrections.paths import Paths, read_paths
from pagepith.corrections.store import CORPUS, CorrectionStore
from pagepith.page.read import read_page
from pagepith.scoring.layout import read_layout
from pagepith.sites.names import site_of

ID_PATTERN = "^[0-9a-f]{24}$"
_LABELS = f"{CORPUS}/ground-truth/"
_MOST_REVISIONS = 10
# It has been read once already, under the caller's own limit.
_ANY_SIZE = 2**30


class Origin(BaseModel):
    """Where a corrected page came from."""

    url: str | None
    key: str | None = None


class CorrectionRepository:
    def __init__(self, store: CorrectionStore) -> None:
        self.store = store

    def corrected_pages(self, site: str) -> list[CorrectedPage]:
        text = self.store.load(site)
        return _current_pages(site, text) if text else []

    def add(self, utf8: bytes, label: Label, paths: Paths, verdicts: Verdicts, quality: float) -> Correction:
        """The page comes first, so that whatever shapes a result can also be listed and undone."""
        site, name = site_of(label.url), label.page_id(utf8)
        corrected = CorrectedPage.model_validate(
            {"id": name, "created_at": datetime.now(UTC), "quality": min(round(quality, 3), 1)}
            | label.model_dump(include={"url", "title", "page_type"})
            | CorrectedPage.pack(paths, verdicts)
        )

        def with_page(text: str | None) -> str:
            pages = [each for each in parse_corrections(site, text).pages if not _is_repeat(each, corrected)]
            revisions = [index for index, each in enumerate(pages) if each.id == name]
            if len(revisions) >= _MOST_REVISIONS:
                del pages[revisions[0]]
            return SiteCorrections(pages=[*pages, corrected]).model_dump_json()

        parse_corrections(site, self.store.load(site))
        page_key, label_key = corpus_keys(CORPUS, name)
        # The label first: a corpus is read by its pages, and one without a label would count as unlabelled.
        self.store.write(label_key, label.to_corpus_json("correction"))
        self.store.write(page_key, gzip.compress(utf8, mtime=0))
        self.store.update(site, with_page)
        return Correction(name, label.url, site, corrected.created_at)

    def listed(self, site: str | None = None, after: str = "") -> Iterator[Correction]:
        """In the order of their ids."""
        if site is not None:
            pages = sorted(self.corrected_pages(site), key=lambda corrected: corrected.id)
            yield from (
                Correction(each.id, each.url, site, each.created_at) for each in pages if each.id > after
            )
            return
        for key, written in self.store.files(_LABELS, after and corpus_keys(CORPUS, after)[1]):
            if (label := self.store.read(key)) is not None:
                url = _origin(key, label).url
                yield Correction(Path(key).stem, url, site_of(url), datetime.fromtimestamp(written, UTC))

    def undo(self, name: str, *, every_revision: bool = False) -> Origin:
        """Brings back the page's correction before this one, if it had one."""
        page_key, label_key = corpus_keys(CORPUS, name)
        label = self.store.read(label_key) if re.fullmatch(ID_PATTERN, name) else None
        if label is None:
            raise NoSuchCorrectionError(f"there is no correction with the id {name[:40]!r}")
        origin = _origin(label_key, label)
        site = site_of(origin.url)
        earlier: list[CorrectedPage] = []

        def without_page(text: str | None) -> str:
            pages = parse_corrections(site, text).pages
            earlier[:] = [] if every_revision else [each for each in pages if each.id == name][:-1]
            left = [each for each in pages if each.id != name or any(each is kept for kept in earlier)]
            return SiteCorrections(pages=left).model_dump_json()

        self.store.update(site, without_page)
        if earlier and (page := self.store.read(page_key)):
            self.store.write(label_key, _label_of(earlier[-1], page).to_corpus_json("correction"))
        else:
            self.store.delete(page_key)
            self.store.delete(label_key)
        return origin

    def export(self, folder: Path) -> int:
        count = 0
        for correction in self.listed():
            files = {key: self.store.read(key) for key in corpus_keys(CORPUS, correction.id)}
            if all(files.values()):
                count += 1
                for key, data in files.items():
                    path = folder / key.removeprefix(f"{CORPUS}/")
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(data or b"")
        return count


@lru_cache(maxsize=32)
def _current_pages(site: str, text: str) -> list[CorrectedPage]:
    return parse_corrections(site, text).current()


def _is_repeat(earlier: CorrectedPage, corrected: CorrectedPage) -> bool:
    """As when a request is sent twice."""
    return earlier.id == corrected.id and earlier.verdicts.kept.tobytes() == corrected.verdicts.kept.tobytes()


def _origin(key: str, label: bytes) -> Origin:
    try:
        return Origin.model_validate_json(label)
    except ValueError as error:
        raise UnreadableCorrectionsError(f"{key} is damaged") from error


def _label_of(corrected: CorrectedPage, html: bytes) -> Label:
    page = read_page(html, corrected.url, max_bytes=_ANY_SIZE)
    kept = np.isin(
        read_paths(page, read_layout(page)).identity, corrected.paths.identity[corrected.verdicts.kept]
    )
    text = "\n".join(compress(page.table.texts(), kept))
    return Label(url=corrected.url, text=text, title=corrected.title, page_type=corrected.page_type)
