"""The stored form of a result."""

from typing import Literal

from pydantic import BaseModel, Field

from pagepith.options import PageType
from pagepith.select.selection import Method


class ResultRecord(BaseModel):
    schema_version: Literal[1] = 1
    url: str | None
    title: str | None
    author: str | None
    date: str | None
    content: str
    markdown: str
    page_type: PageType
    page_type_confidence: float = Field(ge=0, le=1)
    quality_score: float = Field(ge=0, le=1)
    method: Method
    xpath: str | None
    warnings: list[str]
    model_version: str | None
