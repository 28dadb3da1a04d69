"""What the results bucket holds for an object: `K.json`."""

from typing import Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field

from pagepith.cloud.documents import Document, now
from pagepith.cloud.errors import GaveUpError
from pagepith.errors import PagepithError
from pagepith.llm.chat import MisconfiguredError
from pagepith.options import Options
from pagepith.record import ResultRecord

Status = Literal["pending", "provisional", "final", "failed"]
Winner = Literal["first", "local_model", "language_model"]
Markup = Literal["html", "tei"]
"""The formats that cannot be made from a stored result."""


class ErrorDetail(BaseModel):
    model_config = ConfigDict(title="Failure")

    code: str
    message: str

    @classmethod
    def of(cls, error: PagepithError) -> Self:
        return cls(code=error.code, message=str(error))


PAGE_DELETED = ErrorDetail(code="page_deleted", message="the object was deleted before it could be read")
PAGE_REPLACED = "page_replaced"
GAVE_UP = ErrorDetail(code=GaveUpError.code, message="every attempt failed; `pagepith redrive` tries again")


class Source(BaseModel):
    """The state of the object that a result was made from."""

    bucket: str
    key: str
    etag: str
    size: int
    revision: str = Field(description="Changes with every upload.")


class Submission(BaseModel):
    """What an API caller asked for."""

    url: str | None = None
    options: Options = Options()
    format: Markup | None = Field(default=None, description="To be stored with the result.")


class FallbackReport(BaseModel):
    winner: Winner
    reason: str
    first: ResultRecord = Field(description="The provisional answer.")
    language_model_error: ErrorDetail | None = None
    language_model_tokens: int = 0

    @property
    def is_misconfigured(self) -> bool:
        return (
            self.language_model_error is not None
            and self.language_model_error.code == MisconfiguredError.code
        )


class Part(BaseModel):
    """A JSON Lines object with the results of the WARC records in the bytes `[start, end)`."""

    key: str
    start: int
    end: int
    pages: int | None = None
    failed: int | None = None


class ArchiveManifest(BaseModel):
    parts: list[Part]
    damage: ErrorDetail | None = Field(None, description="Why the end of the file could not be read.")


class ArchiveLine(Document):
    """One line of a part: a result or a named failure."""

    record_id: str | None
    url: str | None
    http_status: int | None
    result: ResultRecord | None = None
    error: ErrorDetail | None = None


class Tombstone(Document):
    """Says that a page was deleted. It is stored under a hash, and holds nothing of the page."""

    revision: str | None
    deleted_at: AwareDatetime = Field(default_factory=now)


class PageRecord(Document):
    status: Status
    updated_at: AwareDatetime = Field(default_factory=now)
    as_of: AwareDatetime | None = Field(default=None, description="The result knows each earlier correction.")
    source: Source | None = None
    submission: Submission | None = None
    result: ResultRecord | None = None
    error: ErrorDetail | None = None
    fallback: FallbackReport | None = None
    archive: ArchiveManifest | None = None
    metadata: dict[str, str] = Field(default={}, description="The object's own.")
    markup: dict[Winner, str] = Field(default={}, description="Each answer in the submission's `format`.")

    @property
    def served_markup(self) -> str | None:
        return self.markup.get(self.fallback.winner if self.fallback else "first")

    @property
    def gave_up(self) -> bool:
        """Whether extraction ran out of attempts, so that a redrive should run it again."""
        return self.error is not None and self.error.code == GAVE_UP.code

    @property
    def fallback_gave_up(self) -> bool:
        return self.fallback is not None and self.fallback.reason == GAVE_UP.code

    def changed(self, **fields: object) -> Self:
        return self.model_copy(update={"as_of": self.as_of or self.updated_at, **fields, "updated_at": now()})
