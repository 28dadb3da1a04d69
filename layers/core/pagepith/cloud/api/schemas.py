"""The API's requests and answers. The OpenAPI document is generated from these."""

from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from pagepith.chunks.model import DEFAULT_CHUNK_SIZE, Cutting
from pagepith.cloud.extraction.records import ErrorDetail, FallbackReport, Status
from pagepith.corrections.item import Scope
from pagepith.options import Options, PageType
from pagepith.record import ResultRecord

UTF8_HTML = "text/html; charset=utf-8"
ID_PATTERN = "^[0-9a-f]{32}$"
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Url = Annotated[str, Field(max_length=8192, description="The page's address. It is never fetched.")]
Format = Literal["json", "text", "markdown", "html", "tei", "chunks"]


class Output(BaseModel):
    format: Format = Field("json", description="`json`, `text`, `markdown`, `html`, `tei` or `chunks`.")
    chunk_size: int = Field(DEFAULT_CHUNK_SIZE, description="The most characters in a chunk.")
    chunk_overlap: int = Field(0, description="How many of them may repeat the chunk before.")

    @model_validator(mode="after")
    def _can_cut(self) -> Self:
        Cutting(self.chunk_size, overlap=self.chunk_overlap)
        return self


class _PageRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: Url | None = None
    options: Options = Options()


class UploadRequest(_PageRequest):
    format: Format = Field("json", description="A result can be read as `html` or `tei` only if named here.")
    warc: bool = Field(False, description="The upload is a WARC file, raw or gzipped record by record.")

    @model_validator(mode="after")
    def _no_format_for_warc(self) -> Self:
        if self.warc and self.format != "json":
            raise ValueError("a WARC file's results are JSON Lines, and have no other format")
        return self


class ExtractRequest(Output, _PageRequest):
    html: str


class ResultQuery(BaseModel):
    prefix: str = Field(
        "", max_length=1024, description="Only keys that begin so. The API's own have `api/`."
    )
    after: str = Field("", max_length=1024, description="The `next` of the answer before.")
    status: Status | None = Field(None, description="`pending`, `provisional`, `final` or `failed`.")
    quality_below: float | None = Field(None, ge=0, le=1, description="Only a lower quality.")
    min_quality: float | None = Field(None, ge=0, le=1, description="Only this quality or more.")
    warning: str | None = Field(None, description="Only this warning, or this error.")
    site: str | None = Field(None, description="Only this host's.")
    model: str | None = Field(None, description="Only by this model version.")


class CorrectionRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    html: str | None = None
    id: Id | None = Field(None, description="Instead of `html`: a page that the API already holds.")
    key: str | None = Field(
        None, min_length=1, max_length=1024, description="Instead of `html`: an object in the pages bucket."
    )
    url: Url | None = Field(None, description="Needed unless the page was sent with one, or names its own.")
    text: str | None = Field(None, min_length=1, description="The page's main content, as plain text.")
    keep: list[str] = Field([], description="CSS selectors for what is content.")
    drop: list[str] = Field([], description="CSS selectors for what is not.")
    redo_site: bool = Field(False, description="Also queue the site's earlier pages again.")
    title: str | None = None
    page_type: PageType | None = None

    @model_validator(mode="after")
    def _one_page(self) -> Self:
        if [self.html, self.id, self.key].count(None) != 2:
            raise ValueError("give either html, id or key")
        if not (self.text or self.keep or self.drop):
            raise ValueError("give text, keep or drop")
        return self


class ExtractAnswer(BaseModel):
    result: ResultRecord
    fallback_follows: bool = Field(description="Whether a final result will appear at `/results/{id}`.")
    id: Id | None = None
    ignored_parameters: list[str] = Field(
        [], description="Those of the query or the form that mean nothing here."
    )


class UploadAnswer(BaseModel):
    id: Id
    upload_url: str = Field(description="PUT the page here, raw or gzipped.")
    expires_at: AwareDatetime
    max_bytes: int


class ArchivePart(BaseModel):
    url: str = Field(description="GET its JSON Lines here, unsigned, within 15 minutes.")
    pages: int | None
    failed: int | None


class ArchiveAnswer(BaseModel):
    parts: list[ArchivePart]
    damage: ErrorDetail | None


class ListedResult(BaseModel):
    id: Id | None = Field(description="Of what came through the API.")
    bucket: str
    key: str
    status: Status
    updated_at: AwareDatetime
    url: str | None
    error: str | None
    quality_score: float | None
    warnings: list[str]
    model_version: str | None


class ResultList(BaseModel):
    results: list[ListedResult]
    next: str | None = Field(description="Pass this as `after` for more, even if `results` is empty.")


class ResultAnswer(BaseModel):
    id: Id
    status: Status
    result: ResultRecord | None = None
    error: ErrorDetail | None = None
    fallback: FallbackReport | None = None
    archive: ArchiveAnswer | None = Field(None, description="Of a WARC file, once it is final.")


class DeleteAnswer(BaseModel):
    id: Id


class CorrectionAnswer(BaseModel):
    correction_id: str
    rewritten: bool = Field(False, description="Whether the page's stored result was made anew.")
    scope: Scope | None = Field(default=None, description="Of a new one: `page` if no other page follows it.")
    note: str | None = Field(default=None, description="Why no other page follows it.")


class ListedCorrection(BaseModel):
    id: str
    url: str | None
    site: str
    created_at: AwareDatetime
    scope: Scope


class CorrectionList(BaseModel):
    corrections: list[ListedCorrection]
    next: str | None = Field(description="Pass this as `after` for more.")


class HealthAnswer(BaseModel):
    version: str
    model_version: str
    warnings: list[str]


class HandoverAnswer(BaseModel):
    location: str = Field(description="Where to GET an answer that is too large to send directly.")


class ErrorAnswer(BaseModel):
    error: ErrorDetail
