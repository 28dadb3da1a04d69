"""What the routes under /corrections do."""

import logging
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict, dataclass, replace
from itertools import islice
from typing import NamedTuple

from pagepith.cloud.api import schemas
from pagepith.cloud.api.http import BadRequestError, NotFoundError, ReplacedError
from pagepith.cloud.aws.messages import Delivery, Pointer, Sweep, send
from pagepith.cloud.documents import Document, now
from pagepith.cloud.extraction.archives import is_archive
from pagepith.cloud.extraction.ingest import Ingest
from pagepith.cloud.extraction.leases import leased
from pagepith.cloud.extraction.records import Source, Submission
from pagepith.cloud.extraction.sources import open_source
from pagepith.corrections.item import Correction, NoSuchCorrectionError
from pagepith.corrections.repository import CorrectionRepository
from pagepith.editable import EditablePage
from pagepith.record import ResultRecord
from pagepith.sites.names import site_of

PAGE_SIZE = 50

logger = logging.getLogger(__name__)


class _Subject(NamedTuple):
    """The page to correct. One from the bucket has its source, and may have a result."""

    editable: EditablePage
    shown: ResultRecord | None = None
    source: Source | None = None


class Withdrawal(Document):
    """What is still to be redone for a correction that has been removed."""

    site: str
    key: str | None


@dataclass(frozen=True)
class Correcting:
    ingest: Ingest

    def add(self, asked: schemas.CorrectionRequest, key: str | None) -> schemas.CorrectionAnswer:
        with self._leased(key):
            correction = self._save(asked, key)
            logger.info("corrected", extra={"key": key, "correction_id": correction.id})
            answer = self._spread(correction.id, correction.site, key, asked.redo_site)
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
        logger.info("correction withdrawn", extra={"key": withdrawal.key, "correction_id": name})
        with self._leased(withdrawal.key):
            answer = self._spread(name, withdrawal.site, withdrawal.key, redo_site)
        results.bucket.delete(unfinished)
        return answer

    def _save(self, asked: schemas.CorrectionRequest, key: str | None) -> Correction:
        results = self.ingest.service.results
        editable, shown, source = self._of_html(asked) if key is None else self._of_object(key, asked)
        if not editable.site:
            raise BadRequestError("url: needed, because corrections and training tell sites apart by it")
        if key is not None:
            results.note_label(self._pointer(key), editable.id)
        label = {"title": asked.title, "page_type": asked.page_type, "key": key}
        correction = editable.save_as_asked(asked.text, asked.keep, asked.drop, shown, **label)
        if source and not results.is_current(pointer := self._pointer(source.key), source):
            with suppress(NoSuchCorrectionError):
                self._corrections.undo(editable.id)
            if results.is_deleted(pointer):
                raise NotFoundError("the page was deleted while it was being corrected")
            raise ReplacedError("the page was replaced while it was being corrected")
        return correction

    def _of_html(self, asked: schemas.CorrectionRequest) -> _Subject:
        html, sent = (asked.html or "").encode(), _as_served(Submission(url=asked.url), asked, None)
        return _Subject(self.ingest.service.editable(html, schemas.UTF8_HTML, sent))

    def _of_object(self, key: str, asked: schemas.CorrectionRequest) -> _Subject:
        service, pointer, url = self.ingest.service, self._pointer(key), asked.url
        if is_archive(key):
            raise BadRequestError("key: a WARC file is many pages; send the one page's html instead")
        if service.results.is_deleted(pointer) or (page := open_source(pointer)) is None:
            raise NotFoundError("the page is not in the bucket; send its html instead")
        record = service.results.read(pointer)
        sent = (record and record.submission) or Submission()
        shown = record.result if record and record.source == page.source else None
        with page:
            sent = sent.model_copy(update={"url": url or sent.url or page.url})
            html = page.read(service.max_bytes)
        editable = service.editable(html, page.content_type, _as_served(sent, asked, shown))
        if url and record and record.result and site_of(record.result.url) != site_of(url):
            # Or the page, whose own site is another or none, would not meet its correction.
            service.results.update(pointer, lambda stored: stored and stored.changed(submission=sent))
        return _Subject(editable, shown, page.source)

    def _spread(self, name: str, site: str, key: str | None, redo_site: bool) -> schemas.CorrectionAnswer:
        began = now()
        rewritten = False
        if key is not None and not self.ingest.service.results.is_deleted(self._pointer(key)):
            pointer = self._pointer(key).model_copy(update={"redo_before": began})
            rewritten = self.ingest(Delivery(pointer)).written
        if redo_site:
            sweep = {"sweep": Sweep(site=site), "redo_before": began}
            send(self.ingest.archive_queue, [self._pointer("").model_copy(update=sweep)])
        return schemas.CorrectionAnswer(correction_id=name, rewritten=rewritten)

    def _leased(self, key: str | None) -> AbstractContextManager[None]:
        return nullcontext() if key is None else leased(self.ingest.service.results, self._pointer(key))

    def _pointer(self, key: str) -> Pointer:
        return Pointer(bucket=self.ingest.service.results.pages_bucket, key=key)

    @property
    def _corrections(self) -> CorrectionRepository:
        return CorrectionRepository(self.ingest.service.corrections)


def _as_served(sent: Submission, asked: schemas.CorrectionRequest, shown: ResultRecord | None) -> Submission:
    """Selectors change the result that stands. A text is compared with the final one, whenever it comes."""
    had_fallback = shown is not None and any(stage.name == "fallback" for stage in shown.stages)
    options = replace(sent.options, fallback=had_fallback or asked.text is not None)
    return sent.model_copy(update={"options": options})
