"""What each route does."""

import re
import uuid
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from pagepith import __version__
from pagepith.cloud.api import schemas
from pagepith.cloud.api.correcting import Correcting
from pagepith.cloud.api.formats import CONTENT_TYPES, Body, extracted_body, markup_in, stored_body
from pagepith.cloud.api.http import NotFoundError, Request
from pagepith.cloud.api.result_list import list_results
from pagepith.cloud.api.submissions import read_submission
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import aws_errors
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.documents import now
from pagepith.cloud.errors import CloudError
from pagepith.cloud.extraction.api_keys import keys_of
from pagepith.cloud.extraction.erasure import Erasure
from pagepith.cloud.extraction.ingest import Ingest
from pagepith.cloud.extraction.leases import leased
from pagepith.cloud.extraction.records import ArchiveManifest, ErrorDetail, PageRecord, Submission
from pagepith.cloud.extraction.service import Service, markup_of

ADDRESS_SECONDS = 900
"""How long a presigned address is valid."""
DELETION_WAIT_SECONDS = 15
"""For leases. It leaves half of the function's time for the deletion itself."""
MAX_PUT_BYTES = 5 * 1024**3
NO_SUCH_ID = "there is no result with this id"
UPLOAD_EXPIRED = ErrorDetail(
    code="upload_expired", message="no page arrived before the upload address expired"
)
FALLBACK_UNAVAILABLE = "fallback_unavailable"


@dataclass(frozen=True)
class Endpoints:
    ingest: Ingest
    training: Bucket

    @property
    def service(self) -> Service:
        return self.ingest.service

    def extract(self, request: Request) -> schemas.ExtractAnswer | Body:
        html, content_type, asked, output, ignored = read_submission(request, self.service.max_bytes)
        extracted = self.service.extract(html, asked.url, content_type, asked.options)
        result = extracted.to_record()
        name, warnings = None, ["unknown_parameter"] * bool(ignored)
        if request.came_as_text and "\ufffd".encode() in request.body:
            warnings.append("body_not_utf8")
        if not asked.options.fallback and self.service.is_doubtful(result.quality_score):
            markup = markup_of(extracted, asked, "first")
            record = PageRecord(status="provisional", submission=asked, result=result, markup=markup)
            try:
                with aws_errors("keep the page for the fallback"):
                    key = keys_of(name := uuid.uuid4().hex).expiring
                    self._open(key, record)
                    self._pages.put(key, html, ContentType=content_type)
            except CloudError:
                name, warnings = None, [*warnings, FALLBACK_UNAVAILABLE]
        result.warnings += warnings
        answer = schemas.ExtractAnswer(
            result=result, fallback_follows=name is not None, id=name, ignored_parameters=ignored
        )
        return answer if output.format == "json" else extracted_body(extracted, answer, output)

    def upload(self, request: Request) -> schemas.UploadAnswer:
        asked = request.parse(schemas.UploadRequest, self.service.max_bytes)
        keys = keys_of(name := uuid.uuid4().hex)
        key = keys.archive if asked.warc else keys.page
        submission = Submission(url=asked.url, options=asked.options, format=markup_in(asked.format))
        self._open(key, PageRecord(status="pending", submission=submission))
        return schemas.UploadAnswer(
            id=name,
            upload_url=self._pages.presign("put_object", key, ADDRESS_SECONDS),
            expires_at=now() + timedelta(seconds=ADDRESS_SECONDS),
            max_bytes=MAX_PUT_BYTES if asked.warc else self.service.max_bytes,
        )

    def results(self, request: Request) -> schemas.ResultList:
        return list_results(self.service.results, request.query(schemas.ResultQuery))

    def result(self, request: Request) -> schemas.ResultAnswer | Body:
        name, output = request.parameters["id"], request.query(schemas.Output)
        key, record = self._find(name)
        expired = record.status == "pending" and now() > record.updated_at + timedelta(
            seconds=ADDRESS_SECONDS
        )
        if expired and self._pages.head(key) is None:
            record = PageRecord(status="failed", error=UPLOAD_EXPIRED)
        if output.format != "json":
            return stored_body(name, record, output)
        return schemas.ResultAnswer(
            id=name,
            status=record.status,
            result=record.result,
            error=record.error,
            fallback=record.fallback,
            archive=self._archive(record.archive) if record.archive and record.status == "final" else None,
        )

    def delete(self, request: Request) -> schemas.DeleteAnswer:
        name = request.parameters["id"]
        erase = Erasure(self.service.results, self.training, DELETION_WAIT_SECONDS)
        if not any(map(erase, self._pointers(name))):
            raise NotFoundError(NO_SUCH_ID)
        return schemas.DeleteAnswer(id=name)

    def correct(self, request: Request) -> schemas.CorrectionAnswer:
        asked = request.parse(schemas.CorrectionRequest, self.service.max_bytes)
        return self._correcting.add(asked, self._find(asked.id)[0] if asked.id else asked.key)

    def corrections(self, request: Request) -> schemas.CorrectionList:
        return self._correcting.listed(request.parameters.get("site"), request.parameters.get("after", ""))

    def withdraw(self, request: Request) -> schemas.CorrectionAnswer:
        return self._correcting.withdraw(request.parameters["id"], request.flag("redo_site"))

    def health(self, request: Request) -> schemas.HealthAnswer:
        extractor, warnings = self.service.model.current()
        return schemas.HealthAnswer(
            version=__version__, model_version=extractor.model_version, warnings=warnings
        )

    def hand_over(self, body: Body) -> str:
        """Leaves an answer in the results bucket, and gives its address."""
        results, pointers = self.service.results, self._pointers(body.id or "")
        key = results.answers_prefix(body.id or "") + uuid.uuid4().hex
        with leased(results, *pointers):
            if any(map(results.tombstone, pointers)):
                raise NotFoundError(NO_SUCH_ID)
            results.bucket.put(key, body.text.encode(), ContentType=CONTENT_TYPES[body.format])
        return results.bucket.presign("get_object", key, ADDRESS_SECONDS)

    def _archive(self, manifest: ArchiveManifest) -> schemas.ArchiveAnswer:
        sign = partial(self.service.results.bucket.presign, "get_object", seconds=ADDRESS_SECONDS)
        parts = [schemas.ArchivePart(url=sign(p.key), pages=p.pages, failed=p.failed) for p in manifest.parts]
        return schemas.ArchiveAnswer(parts=parts, damage=manifest.damage)

    def _open(self, key: str, record: PageRecord) -> None:
        """The record carries the URL and options to the function that extracts the object."""
        self.service.results.create(Pointer(bucket=self._pages.name, key=key), record)

    def _find(self, name: str) -> tuple[str, PageRecord]:
        """The key that an ID stands for, and its record."""
        for pointer in self._pointers(name):
            if record := self.service.results.read(pointer):
                return pointer.key, record
        raise NotFoundError(NO_SUCH_ID)

    def _pointers(self, name: str) -> list[Pointer]:
        keys = keys_of(name) if re.fullmatch(schemas.ID_PATTERN, name) else ()
        return [Pointer(bucket=self._pages.name, key=key) for key in keys]

    @property
    def _correcting(self) -> Correcting:
        return Correcting(self.ingest)

    @property
    def _pages(self) -> Bucket:
        return Bucket(self.service.results.pages_bucket)
