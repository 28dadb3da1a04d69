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

from pagepith.corrections.item import Correction, NoSuchCorrectionError
from pagepith.corrections.label import Label, corpus_keys
from pagepith.corrections.lesson import (
    Lesson,
    SiteLessons,
    UnreadableCorrectionsError,
    Verdicts,
    parse_lessons,
)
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


class CorrectionBook:
    def __init__(self, store: CorrectionStore) -> None:
        self.store = store

    def lessons(self, site: str) -> list[Lesson]:
        text = self.store.load(site)
        return _current_lessons(site, text) if text else []

    def add(self, utf8: bytes, label: Label, paths: Paths, verdicts: Verdicts, quality: float) -> Correction:
        """The page comes first, so that whatever shapes a result can also be listed and undone."""
        site, name = site_of(label.url), label.page_id(utf8)
        lesson = Lesson.model_validate(
            {"id": name, "created_at": datetime.now(UTC), "quality": min(round(quality, 3), 1)}
            | label.model_dump(include={"url", "title", "page_type"})
            | Lesson.pack(paths, verdicts)
        )

        def with_lesson(text: str | None) -> str:
            lessons = [each for each in parse_lessons(site, text).lessons if not _is_repeat(each, lesson)]
            revisions = [index for index, each in enumerate(lessons) if each.id == name]
            if len(revisions) >= _MOST_REVISIONS:
                del lessons[revisions[0]]
            return SiteLessons(lessons=[*lessons, lesson]).model_dump_json()

        parse_lessons(site, self.store.load(site))
        page_key, label_key = corpus_keys(CORPUS, name)
        # The label first: a corpus is read by its pages, and one without a label would count as unlabelled.
        self.store.write(label_key, label.to_corpus_json("correction"))
        self.store.write(page_key, gzip.compress(utf8, mtime=0))
        self.store.update(site, with_lesson)
        return Correction(name, label.url, site, lesson.created_at)

    def listed(self, site: str | None = None, after: str = "") -> Iterator[Correction]:
        """In the order of their ids."""
        if site is not None:
            lessons = sorted(self.lessons(site), key=lambda lesson: lesson.id)
            yield from (
                Correction(each.id, each.url, site, each.created_at) for each in lessons if each.id > after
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
        earlier: list[Lesson] = []

        def without_lesson(text: str | None) -> str:
            lessons = parse_lessons(site, text).lessons
            earlier[:] = [] if every_revision else [each for each in lessons if each.id == name][:-1]
            left = [each for each in lessons if each.id != name or any(each is kept for kept in earlier)]
            return SiteLessons(lessons=left).model_dump_json()

        self.store.update(site, without_lesson)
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
def _current_lessons(site: str, text: str) -> list[Lesson]:
    return parse_lessons(site, text).current()


def _is_repeat(earlier: Lesson, lesson: Lesson) -> bool:
    """As when a request is sent twice."""
    return earlier.id == lesson.id and earlier.verdicts.kept.tobytes() == lesson.verdicts.kept.tobytes()


def _origin(key: str, label: bytes) -> Origin:
    try:
        return Origin.model_validate_json(label)
    except ValueError as error:
        raise UnreadableCorrectionsError(f"{key} is damaged") from error


def _label_of(lesson: Lesson, html: bytes) -> Label:
    page = read_page(html, lesson.url, max_bytes=_ANY_SIZE)
    kept = np.isin(read_paths(page, read_layout(page)).identity, lesson.paths.identity[lesson.verdicts.kept])
    text = "\n".join(compress(page.table.texts(), kept))
    return Label(url=lesson.url, text=text, title=lesson.title, page_type=lesson.page_type)
