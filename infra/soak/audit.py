"""Compare the results bucket with a direct extraction of what was uploaded last."""

import gzip
import html
import re
import tempfile
from collections import Counter
from collections.abc import Mapping
from os.path import commonprefix
from pathlib import Path

from infra.soak.traffic import History, Upload
from pagepith import Extractor, Options
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.aws.queues import DEAD_LETTER_QUEUES, depth, peek
from pagepith.cloud.aws.stack import Stack
from pagepith.cloud.extraction.records import PageRecord
from pagepith.cloud.extraction.results import RESERVED_PREFIX, ResultStore
from pagepith.cloud.extraction.sources import open_source
from pagepith.errors import InputError

_PLANNED_ERRORS = {"empty": "empty_input", "binary": "not_html", "poison": "gave_up"}
_BOOKKEEPING = tuple(RESERVED_PREFIX + name for name in ("scratch/", "deleted/", "labels/", "corrections/"))
_WORD = re.compile(r"[a-z]{4,}")
_INSIDE_WORDS = re.compile("<[^<>]*>|â?\xad")
"""Tags and soft hyphens. A UTF-8 soft hyphen, read as Latin-1 and lower-cased, begins with `â`."""
_LEAST_WORDS_ON_PAGE = 0.8
_SHOWN = 200


def readable(files: list[Path]) -> list[Path]:
    """Only these are uploaded as pages, so that every failure is one that was planned."""
    extractor, found = Extractor("baseline"), []
    for file in files:
        try:
            extractor.extract(file.read_bytes())
        except InputError:
            continue
        found.append(file)
    return found


class Audit:
    def __init__(self, stack: Stack, threshold: float) -> None:
        self._stack, self._results = stack, ResultStore.of(stack)
        self._options = Options(fallback=True, quality_threshold=threshold)
        self._extractor = Extractor(options=self._options)
        self.endings: Counter[str] = Counter()
        self.finished: dict[str, str] = {}
        """Each finished page's key, and when its record was written."""

    def problems(self, histories: Mapping[str, History]) -> list[str]:
        stack, results = self._stack, self._results
        dead = {
            p.key for queue in DEAD_LETTER_QUEUES for p in peek(stack[queue], depth(stack[queue]).waiting)
        }
        problems, explained = [], set()
        for key, history in histories.items():
            pointer = Pointer(bucket=results.pages_bucket, key=key)
            explained |= {results.key(pointer, suffix) for suffix in (".json", ".md")}
            if problem := self._problem(pointer, history):
                problems.append(f"{key!r}: {problem}")
            elif history.fate == "kept" and (key in dead) != (history.uploads[-1].kind == "poison"):
                problems.append(f"{key!r}: {'is' if key in dead else 'is not'} among the dead letters")
        keys = {item["Key"] for item in results.bucket.objects() if not item["Key"].startswith(_BOOKKEEPING)}
        return problems + [f"{key!r}: a result that no upload explains" for key in sorted(keys - explained)]

    def _problem(self, pointer: Pointer, history: History) -> str | None:
        results = self._results
        record, markdown = results.read(pointer), results.bucket.read(results.key(pointer, ".md"))[0]
        if history.fate == "deleted for good":
            self.endings[history.fate] += 1
            is_back = record or markdown is not None or self._stack.bucket("Pages").versions(pointer.key)
            return "it was deleted, and is there" if is_back else None
        if record is None:
            # A key's tombstone stays until a later upload has a result.
            return None if history.deleted and history.fate == "deleted in S3" else "no result"
        self.endings[f"failed: {record.error.code}" if record.error else record.status] += 1
        if record.status not in ("final", "failed"):
            return f"still {record.status}"
        self.finished[pointer.key] = record.updated_at.isoformat()
        if markdown != (record.result.markdown.encode() if record.result else None):
            return "its Markdown is not its result's"
        if history.fate == "deleted in S3":
            # It may have gone before any of its uploads was read, or before the fallback ran.
            went_early = record.error is not None and record.error.code == "page_deleted"
            fits = (not self._difference(record, upload) for upload in history.uploads)
            return None if went_early or any(fits) else "its result is of none of its uploads"
        page = open_source(pointer, with_body=False)
        if page is None or (record.source, record.metadata) != (page.source, page.metadata):
            return "the result is from an older upload"
        return self._difference(record, history.uploads[-1])

    def _difference(self, record: PageRecord, upload: Upload) -> str | None:
        error = record.error and record.error.code
        if error != _PLANNED_ERRORS.get(upload.kind):
            return f"a {upload.kind} upload ended with the error {error}"
        if error or record.result is None:
            return None
        had_fallback = not record.fallback or record.fallback.reason not in ("page_deleted", "page_replaced")
        direct = self._extract(upload, options := self._options if had_fallback else Options())
        stored = record.result.model_dump(exclude={"stages"})
        if differing := [name for name, value in stored.items() if value != direct[name]]:
            name = differing[0]
            again = "agrees" if self._extract(upload, options) == direct else "differs from the first"
            return (
                f"its {', '.join(differing)} are not those of a direct extraction of {upload.file.name} at "
                f"{upload.url}: {_first_difference(stored[name], direct[name])}. A second one {again}"
            )
        return None if is_from(record.result.content, upload.body) else "its content is not the page's words"

    def _extract(self, upload: Upload, options: Options) -> dict[str, object]:
        with tempfile.TemporaryDirectory() as folder:
            extractor = self._extractor
            if upload.correction:
                extractor = Extractor(options=self._options, site_profiles=folder)
                extractor.correct(upload.body, upload.url, text=upload.correction)
            return extractor.extract(upload.body, upload.url, options=options).to_record().model_dump()


def _first_difference(stored: object, direct: object) -> str:
    texts = [str(stored), str(direct)]
    start = max(len(commonprefix(texts)) - _SHOWN // 4, 0)  # noqa: RUF071 (they are not paths)
    return " against ".join(repr(text[start : start + _SHOWN]) for text in texts)


def is_from(content: str, body: bytes) -> bool:
    """A check that shares no code with the library, in case that is what is broken."""
    source = (gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body).replace(b"\0", b"")
    page, words = html.unescape(source.decode("latin-1")).lower(), set(_WORD.findall(content.lower()))
    known = {*_WORD.findall(page), *_WORD.findall(_INSIDE_WORDS.sub("", page))}
    return len(words & known) >= _LEAST_WORDS_ON_PAGE * len(words)
