"""What each route does."""

import re
import uuid
from dataclasses import dataclass
from datetime import timedelta

from pagepith import __version__
from pagepith.cloud.api import schemas
from pagepith.cloud.api.correcting import Correcting
from pagepith.cloud.api.http import NotFoundError, Request
from pagepith.cloud.api.submissions import read_submission
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import aws_errors
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.documents import now
from pagepith.cloud.errors import CloudError
from pagepith.cloud.extraction.erasure import Erasure
from pagepith.cloud.extraction.ingest import Ingest
from pagepith.cloud.extraction.records import ErrorDetail, PageRecord, Submission
from pagepith.cloud.extraction.service import Service
from pagepith.record import ResultRecord

API_PREFIX = "api/"
UPLOAD_SECONDS = 900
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

    def extract(self, request: Request) -> schemas.ExtractAnswer:
        html, content_type, submission, ignored = read_submission(request, self.service.max_bytes)
        result = self.service.extract(html, submission.url, content_type, submission.options).to_record()
        name, warnings = None, ["unknown_parameter"] * bool(ignored)
        if request.came_as_text and "\ufffd".encode() in request.body:
            warnings.append("body_not_utf8")
        if not submission.options.fallback and self.service.is_doubtful(result.quality_score):
            try:
                with aws_errors("keep the page for the fallback"):
                    name = self._open(submission, result)
                    self._pages.put(self._pointer(name).key, html, ContentType=content_type)
            except CloudError:
                name, warnings = None, [*warnings, FALLBACK_UNAVAILABLE]
        result.warnings += warnings
        return schemas.ExtractAnswer(
            result=result, fallback_follows=name is not None, id=name, ignored_parameters=ignored
        )

    def upload(self, request: Request) -> schemas.UploadAnswer:
        asked = request.parse(schemas.UploadRequest, self.service.max_bytes)
        name = self._open(Submission(url=asked.url, options=asked.options), None)
        return schemas.UploadAnswer(
            id=name,
            upload_url=self._pages.presign("put_object", self._pointer(name).key, UPLOAD_SECONDS),
            expires_at=now() + timedelta(seconds=UPLOAD_SECONDS),
            max_bytes=self.service.max_bytes,
        )

    def result(self, request: Request) -> schemas.ResultAnswer:
        name = request.parameters["id"]
        record = self._record(name)
        expired = record.status == "pending" and now() > record.updated_at + timedelta(seconds=UPLOAD_SECONDS)
        if expired and self._pages.head(self._pointer(name).key) is None:
            return schemas.ResultAnswer(id=name, status="failed", error=UPLOAD_EXPIRED)
        return schemas.ResultAnswer(
            id=name, status=record.status, result=record.result, error=record.error, fallback=record.fallback
        )

    def delete(self, request: Request) -> schemas.DeleteAnswer:
        name, erase = request.parameters["id"], Erasure(self.service.results, self.training)
        if not (re.fullmatch(schemas.ID_PATTERN, name) and erase(self._pointer(name))):
            raise NotFoundError("there is no result with this id")
        return schemas.DeleteAnswer(id=name)

    def correct(self, request: Request) -> schemas.CorrectionAnswer:
        asked = request.parse(schemas.CorrectionRequest, self.service.max_bytes)
        if asked.id:
            self._record(asked.id)
        return self._correcting.add(asked, self._pointer(asked.id).key if asked.id else asked.key)

    def corrections(self, request: Request) -> schemas.CorrectionList:
        return self._correcting.listed(request.parameters.get("site"), request.parameters.get("after", ""))

    def withdraw(self, request: Request) -> schemas.CorrectionAnswer:
        return self._correcting.withdraw(request.parameters["id"], request.flag("redo_site"))

    def health(self, request: Request) -> schemas.HealthAnswer:
        extractor, warnings = self.service.model.current()
        return schemas.HealthAnswer(
            version=__version__, model_version=extractor.model_version, warnings=warnings
        )

    def _open(self, submission: Submission, result: ResultRecord | None) -> str:
        """A new ID. Its record carries the URL and options to the ingest function."""
        name = uuid.uuid4().hex
        record = PageRecord(
            status="provisional" if result else "pending", submission=submission, result=result
        )
        self.service.results.create(self._pointer(name), record)
        return name

    def _record(self, name: str) -> PageRecord:
        record = (
            self.service.results.read(self._pointer(name)) if re.fullmatch(schemas.ID_PATTERN, name) else None
        )
        if record is None:
            raise NotFoundError("there is no result with this id")
        return record

    def _pointer(self, name: str) -> Pointer:
        return Pointer(bucket=self._pages.name, key=API_PREFIX + name)

    @property
    def _correcting(self) -> Correcting:
        return Correcting(self.ingest)

    @property
    def _pages(self) -> Bucket:
        return Bucket(self.service.results.pages_bucket)
