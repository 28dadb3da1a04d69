"""The first pass: from an object in a bucket to its result."""

from dataclasses import dataclass

from pagepith.cloud.aws.messages import Delivery, Pointer, send
from pagepith.cloud.extraction.archives import is_archive
from pagepith.cloud.extraction.records import ErrorDetail, PageRecord, Status, Submission
from pagepith.cloud.extraction.results import Outcome
from pagepith.cloud.extraction.service import PAGE_ERRORS, Service, markup_of
from pagepith.cloud.extraction.sources import SourceObject, after_deletion, open_source
from pagepith.errors import naming_memory_errors


@dataclass(frozen=True)
class Ingest:
    service: Service
    fallback_queue: str
    archive_queue: str

    def __call__(self, delivery: Delivery) -> Outcome:
        pointer, give_up = delivery.pointer, delivery.give_up
        if is_archive(pointer.key):
            send(self.archive_queue, [pointer])
            return Outcome(None, written=False)
        outcome = self.service.results.update(
            pointer, lambda stored: self._change(pointer, stored, give_up), delivery.retried
        )
        # Also for a duplicate: the first attempt may have died between its write and this send.
        if outcome.record and outcome.record.status == "provisional":
            send(self.fallback_queue, [Pointer(bucket=pointer.bucket, key=pointer.key)])
        return outcome

    def _change(self, pointer: Pointer, stored: PageRecord | None, give_up: bool) -> PageRecord | None:
        page = open_source(pointer)
        if page is None:
            return after_deletion(stored)
        with page:
            is_folder = pointer.key.endswith("/") and page.source.size == 0
            if is_folder or page.is_settled_by(stored, pointer):
                return None
            if give_up:
                return page.given_up(stored)
            if stored:
                # It may hold a correction that was made since this invocation began.
                self.service.corrections.look_again()
            return self._extract(page, stored.submission if stored else None)

    def _extract(self, page: SourceObject, asked: Submission | None) -> PageRecord:
        as_of = self.service.corrections.as_of
        try:
            with naming_memory_errors():
                html = page.read(self.service.max_bytes)
                extracted = self.service.extract_object(page, html, asked, fallback=False)
                result, markup = extracted.to_record(), markup_of(extracted, asked, "first")
        except PAGE_ERRORS as error:
            return page.record("failed", submission=asked, error=ErrorDetail.of(error))
        status: Status = "provisional" if self.service.is_doubtful(result.quality_score) else "final"
        return page.record(status, as_of=as_of, submission=asked, result=result, markup=markup)
