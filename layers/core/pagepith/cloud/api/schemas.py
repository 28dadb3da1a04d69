"""The API's requests and answers. The OpenAPI document is generated from these."""

from typing import Annotated, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from pagepith.cloud.extraction.records import ErrorDetail, FallbackReport, Status
from pagepith.corrections.item import Scope
from pagepith.options import Options, PageType
from pagepith.record import ResultRecord

UTF8_HTML = "text/html; charset=utf-8"
ID_PATTERN = "^[0-9a-f]{32}$"
Id = Annotated[str, Field(pattern=ID_PATTERN)]
Url = Annotated[str, Field(max_length=8192, description="The page's address. It is never fetched.")]


class UploadRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: Url | None = None
    options: Options = Options()


class ExtractRequest(UploadRequest):
    html: str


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


class ResultAnswer(BaseModel):
    id: Id
    status: Status
    result: ResultRecord | None = None
    error: ErrorDetail | None = None
    fallback: FallbackReport | None = None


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
