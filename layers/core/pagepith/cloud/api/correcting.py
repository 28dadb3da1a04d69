"""What the routes under /corrections do."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import NoReturn

from pagepith.cloud.api import schemas
from pagepith.cloud.api.http import BadRequestError, NotFoundError, ReplacedError
from pagepith.cloud.aws.messages import Delivery, Pointer, Sweep, send
from pagepith.cloud.documents import Document, now
from pagepith.cloud.extraction.archives import is_archive
from pagepith.cloud.extraction.ingest import Ingest
from pagepith.cloud.extraction.records import Source, Submission
from pagepith.cloud.extraction.sources import open_source
from pagepith.corrections.item import NoSuchCorrectionError
from pagepith.corrections.label import corpus_keys
from pagepith.corrections.repository import CorrectionRepository, Origin
from pagepith.corrections.store import CORPUS
from pagepith.editable import EditablePage
from pagepith.sites.names import site_of

PAGE_SIZE = 50


class Withdrawal(Document):
    """What is still to be redone for a correction that has been removed."""

    site: str
    key: str | None


@dataclass(frozen=True)
class Correcting:
    ingest: Ingest

    def add(self, asked: schemas.CorrectionRequest, key: str | None) -> schemas.CorrectionAnswer:
        results, source = self.ingest.service.results, None
        if key is None:
            html = (asked.html or "").encode()
            editable = self.ingest.service.editable(html, schemas.UTF8_HTML, Submission(url=asked.url))
        else:
            editable, source = self._editable_of_object(key, asked.url)
        if not editable.site:
            raise BadRequestError("url: needed, because corrections and training tell sites apart by it")
        if key is not None:
            results.note_label(self._pointer(key), editable.id)
        try:
            correction = editable.save_as_asked(
                asked.text, asked.keep, asked.drop, title=asked.title, page_type=asked.page_type, key=key
            )
        except Exception:
            # The writes before a failed one have copied the page.
            if source and self._is_deleted(source):
                self._erase(editable)
            raise
        if source and not results.is_current(self._pointer(source.key), source):
            self._take_back(editable, source)
        answer = self._spread(correction.id, editable.site, key, asked.redo_site)
        return answer.model_copy(update={"scope": correction.scope, "note": correction.note})

    def listed(self, site: str | None, after: str) -> schemas.CorrectionList:
        found = list(islice(self._corrections.listed(site, after), PAGE_SIZE))
        return schemas.CorrectionList(
            corrections=[schemas.ListedCorrection(**asdict(each)) for each in found],
            next=found[-1].id if len(found) == PAGE_SIZE else None,
        )

    def withdraw(self, name: str, redo_site: bool) -> schemas.CorrectionAnswer:
        """If the result cannot be rewritten, the next request carries on from the stored Withdrawal."""
        results = self.ingest.service.results
        unfinished = results.scratch_key(f"withdrawal {name}")
        try:
            origin = self._corrections.undo(name, every_revision=True)
        except NoSuchCorrectionError:
            if (stored := results.bucket.read(unfinished)[0]) is None:
                raise
            withdrawal = Withdrawal.parse(stored)
        else:
            withdrawal = Withdrawal(site=origin.site, key=origin.key)
            results.bucket.put(unfinished, withdrawal.to_bytes())
        answer = self._spread(name, withdrawal.site, withdrawal.key, redo_site)
        results.bucket.delete(unfinished)
        return answer

    def _is_deleted(self, source: Source) -> bool:
        results, pointer = self.ingest.service.results, self._pointer(source.key)
        return results.tombstone(pointer) is not None and not results.is_current(pointer, source)

    def _take_back(self, editable: EditablePage, source: Source) -> NoReturn:
        if self._is_deleted(source):
            self._erase(editable)
        with suppress(NoSuchCorrectionError):
            self._corrections.undo(editable.id)
        raise ReplacedError("the page was replaced while it was being corrected")

    def _erase(self, editable: EditablePage) -> NoReturn:
        # The deletion may have removed the label, from which `undo` learns the site.
        origin = Origin(url=f"//{editable.site}").model_dump_json().encode()
        self._corrections.store.write(corpus_keys(CORPUS, editable.id)[1], origin)
        with suppress(NoSuchCorrectionError):
            self._corrections.undo(editable.id, every_revision=True)
        raise NotFoundError("the page was deleted while it was being corrected")

    def _editable_of_object(self, key: str, url: str | None) -> tuple[EditablePage, Source]:
        service, pointer = self.ingest.service, self._pointer(key)
        if is_archive(key):
            raise BadRequestError("key: a WARC file is many pages; send the one page's html instead")
        page = open_source(pointer)
        if page is None:
            raise NotFoundError("the page is not in the bucket; send its html instead")
        record = service.results.read(pointer)
        sent = (record and record.submission) or Submission()
        with page:
            asked = sent.model_copy(update={"url": url or sent.url or page.url})
            # Selectors change the result that the caller has seen, which the heavier models may have given.
            stages = record.result.stages if record and record.result else []
            options = replace(asked.options, fallback=any(stage.name == "fallback" for stage in stages))
            as_served = asked.model_copy(update={"options": options})
            editable = service.editable(page.read(service.max_bytes), page.content_type, as_served)
        if url and record and record.result and site_of(record.result.url) != site_of(url):
            # Or the page, whose own site is another or none, would not meet its correction.
            service.results.update(pointer, lambda stored: stored and stored.changed(submission=asked))
        return editable, page.source

    def _spread(self, name: str, site: str, key: str | None, redo_site: bool) -> schemas.CorrectionAnswer:
        began = now()
        rewritten = False
        if key is not None:
            pointer = self._pointer(key).model_copy(update={"redo_before": began})
            rewritten = self.ingest(Delivery(pointer)).written
        if redo_site:
            sweep = {"sweep": Sweep(site=site), "redo_before": began}
            send(self.ingest.archive_queue, [self._pointer("").model_copy(update=sweep)])
        return schemas.CorrectionAnswer(correction_id=name, rewritten=rewritten)

    def _pointer(self, key: str) -> Pointer:
        return Pointer(bucket=self.ingest.service.results.pages_bucket, key=key)

    @property
    def _corrections(self) -> CorrectionRepository:
        return CorrectionRepository(self.ingest.service.corrections)
