"""What the routes under /corrections do."""

from dataclasses import asdict, dataclass, replace
from itertools import islice

from pagepith.cloud.api import schemas
from pagepith.cloud.api.http import BadRequestError, NotFoundError
from pagepith.cloud.aws.messages import Delivery, Pointer, Sweep, send
from pagepith.cloud.documents import now
from pagepith.cloud.extraction.archives import is_archive
from pagepith.cloud.extraction.ingest import Ingest
from pagepith.cloud.extraction.records import Submission
from pagepith.cloud.extraction.sources import open_source
from pagepith.corrections.repository import CorrectionRepository
from pagepith.editable import EditablePage
from pagepith.sites.names import site_of

PAGE_SIZE = 50


@dataclass(frozen=True)
class Correcting:
    ingest: Ingest

    def add(self, asked: schemas.CorrectionRequest, key: str | None) -> schemas.CorrectionAnswer:
        if key is None:
            html = (asked.html or "").encode()
            editable = self.ingest.service.editable(html, schemas.UTF8_HTML, Submission(url=asked.url))
        else:
            editable = self._editable_of_object(key, asked.url)
        if not editable.site:
            raise BadRequestError("url: needed, because corrections and training tell sites apart by it")
        if key is not None:
            self.ingest.service.results.note_label(self._pointer(key), editable.id)
        correction = editable.save_as_asked(
            asked.text, asked.keep, asked.drop, title=asked.title, page_type=asked.page_type, key=key
        )
        answer = self._spread(correction.id, editable.site, key, asked.redo_site)
        return answer.model_copy(update={"scope": correction.scope, "note": correction.note})

    def listed(self, site: str | None, after: str) -> schemas.CorrectionList:
        found = list(islice(self._corrections.listed(site, after), PAGE_SIZE))
        return schemas.CorrectionList(
            corrections=[schemas.ListedCorrection(**asdict(each)) for each in found],
            next=found[-1].id if len(found) == PAGE_SIZE else None,
        )

    def withdraw(self, name: str, redo_site: bool) -> schemas.CorrectionAnswer:
        origin = self._corrections.undo(name, every_revision=True)
        return self._spread(name, origin.site, origin.key, redo_site)

    def _editable_of_object(self, key: str, url: str | None) -> EditablePage:
        service, pointer = self.ingest.service, self._pointer(key)
        if is_archive(key):
            raise BadRequestError("key: a WARC file is many pages; send the one page's html instead")
        page = open_source(pointer)
        if page is None:
            raise NotFoundError("the page is not in the bucket; send its html instead")
        record = service.results.read(pointer)
        sent = (record and record.submission) or Submission()
        with page:
            asked = Submission(url=url or sent.url or page.url, options=sent.options)
            # Selectors change the result that the caller has seen, which the heavier models may have given.
            stages = record.result.stages if record and record.result else []
            options = replace(asked.options, fallback=any(stage.name == "fallback" for stage in stages))
            as_served = asked.model_copy(update={"options": options})
            editable = service.editable(page.read(service.max_bytes), page.content_type, as_served)
        if url and record and record.result and site_of(record.result.url) != site_of(url):
            # Or the page, whose own site is another or none, would not meet its correction.
            service.results.update(pointer, lambda stored: stored and stored.changed(submission=asked))
        return editable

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
