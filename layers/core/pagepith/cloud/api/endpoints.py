"""What each route does."""

import re
import uuid
from dataclasses import dataclass
from datetime import timedelta

from pagepith import Options, __version__
from pagepith.cloud.api import schemas
from pagepith.cloud.api.http import BadRequestError, NotFoundError, Request
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.clients import aws_errors
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.documents import now
from pagepith.cloud.errors import CloudError
from pagepith.cloud.extraction.records import ErrorDetail, PageRecord, Submission
from pagepith.cloud.extraction.service import Service
from pagepith.cloud.extraction.sources import open_source
from pagepith.cloud.training_data import Label, TrainingData, check_text_is_on_page
from pagepith.record import ResultRecord
from pagepith.source.markup import storable_url

API_PREFIX = "api/"
UPLOAD_SECONDS = 900
UPLOAD_EXPIRED = ErrorDetail(
    code="upload_expired", message="no page arrived before the upload address expired"
)
FALLBACK_UNAVAILABLE = "fallback_unavailable"
_UTF8_HTML = "text/html; charset=utf-8"


@dataclass(frozen=True)
class Endpoints:
    service: Service
    training: TrainingData

    def extract(self, request: Request) -> schemas.ExtractAnswer:
        if request.is_json:
            asked = request.parse(schemas.ExtractRequest, self.service.max_bytes)
            html, content_type = asked.html.encode(), _UTF8_HTML
            submission = Submission(url=asked.url, options=asked.options)
        else:
            html = request.content(self.service.max_bytes)
            content_type = _charset_only(request.headers.get("content-type", ""))
            submission = Submission(url=storable_url(request.parameters.get("url")))
        result = self.service.extract(html, submission.url, content_type, submission.options).to_record()
        if submission.options.fallback or not self.service.is_doubtful(result.quality_score):
            return schemas.ExtractAnswer(result=result, fallback_follows=False)
        try:
            with aws_errors("keep the page for the fallback"):
                name = self._open(submission, result)
                self._pages.put(self._pointer(name).key, html, ContentType=content_type)
        except CloudError:
            result.warnings.append(FALLBACK_UNAVAILABLE)
            return schemas.ExtractAnswer(result=result, fallback_follows=False)
        return schemas.ExtractAnswer(result=result, fallback_follows=True, id=name)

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

    def correct(self, request: Request) -> schemas.CorrectionAnswer:
        asked = request.parse(schemas.CorrectionRequest, self.service.max_bytes)
        html, url, content_type = (
            self._held_page(asked.id) if asked.id else ((asked.html or "").encode(), None, _UTF8_HTML)
        )
        result = self.service.extract(html, asked.url or url, content_type, Options())
        if not result.url:
            raise BadRequestError("url: needed, because training and the gate tell sites apart by it")
        check_text_is_on_page(asked.text, result)
        label = Label(url=result.url, text=asked.text, title=asked.title, page_type=asked.page_type)
        return schemas.CorrectionAnswer(
            correction_id=self.training.add_label("corrections", html, content_type, label)
        )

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

    def _held_page(self, name: str) -> tuple[bytes, str | None, str | None]:
        submission = self._record(name).submission or Submission()
        page = open_source(self._pointer(name))
        if page is None:
            raise NotFoundError("the page with this id is not in the bucket; send its html instead")
        with page:
            return page.read(self.service.max_bytes), submission.url, page.content_type

    def _pointer(self, name: str) -> Pointer:
        return Pointer(bucket=self._pages.name, key=API_PREFIX + name)

    @property
    def _pages(self) -> Bucket:
        return Bucket(self.service.results.pages_bucket)


def _charset_only(content_type: str) -> str:
    """Clients label a raw body carelessly (curl calls it a form), but a charset is worth keeping."""
    charset = re.search(r"""charset=["']?([A-Za-z0-9_.:-]{1,40})""", content_type, re.IGNORECASE)
    return f"text/html; charset={charset[1]}" if charset else "text/html"
