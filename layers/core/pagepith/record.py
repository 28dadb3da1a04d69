"""The stored form of a result."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator

from pagepith.chunks.model import DEFAULT_CHUNK_SIZE, Chunk, Cutting, SectionStart
from pagepith.chunks.packing import to_chunks
from pagepith.fields.model import Item, Post, Product
from pagepith.options import PageType
from pagepith.select.selection import Method, Stage

SCHEMA_VERSION = 1


class ResultRecord(BaseModel):
    """A page's main content and metadata."""

    schema_version: Literal[1] = 1
    url: str | None
    title: str | None
    author: str | None = Field(description="The authors, joined by commas or semicolons.")
    authors: list[str] = []
    date: str | None = Field(description="The day of publication, as YYYY-MM-DD.")
    modified: str | None = Field(default=None, description="The day of the last change, as YYYY-MM-DD.")
    site_name: str | None = None
    description: str | None = None
    language: str | None = None
    canonical_url: str | None = None
    image: str | None = None
    tags: list[str] = []
    content: str = Field(description="Plain text.")
    markdown: str
    page_type: PageType
    page_type_confidence: float = Field(ge=0, le=1)
    quality_score: float = Field(ge=0, le=1, description="The predicted word F1 of the content.")
    method: Method
    stages: list[Stage] = Field(
        default=[], description="Each stage that ran, in order. Empty in older records."
    )
    correction_ids: list[str] = Field(default=[], description="The corrections that shaped it.")
    xpath: str | None
    warnings: list[str]
    model_version: str | None
    content_hash: str | None = Field(default=None, description="The SHA-256 of the content, in UTF-8.")
    http_status: int | None = Field(default=None, description="Of a page that was fetched or is from a WARC.")
    warc_record_id: str | None = None
    warc_date: str | None = Field(default=None, description="When the page was captured.")
    json_ld: list[dict[str, Any]] = []
    product: Product | None = None
    posts: list[Post] = []
    items: list[Item] = []
    sections: list[SectionStart] = Field(default=[], description="Where the Markdown's sections begin.")

    def chunks(
        self,
        size: int = DEFAULT_CHUNK_SIZE,
        length: Callable[[str], int] = len,
        *,
        overlap: int = 0,
        links: bool = True,
    ) -> list[Chunk]:
        """As a result's, but cut from the Markdown, and so with the headline and without XPaths."""
        from pagepith.chunks.markdown import stored_sections  # brings in markdown-it

        cutting = Cutting(size, length, overlap, links)
        sections = stored_sections(self.markdown, self.sections, self.url, self.title)
        return to_chunks(sections, cutting, self)

    @field_validator("schema_version", mode="before")
    @classmethod
    def _refuse_other_versions(cls, version: object) -> object:
        if version != SCHEMA_VERSION:
            raise ValueError(
                f"the result has schema version {version!r}; this pagepith reads {SCHEMA_VERSION}"
            )
        return version
