"""What an extraction returns. Each format is rendered when first asked for, from one selection."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from pagepith.metadata.head import Head
from pagepith.metadata.read import read_metadata
from pagepith.options import Options
from pagepith.page.model import Page
from pagepith.select.selection import Mask, Method, Selection

if TYPE_CHECKING:
    from pagepith.record import ResultRecord


class Result:
    def __init__(
        self, page: Page, head: Head, selection: Selection, options: Options, model_version: str | None
    ) -> None:
        self._page, self._head, self._selection, self._options = page, head, selection, options
        self._metadata = read_metadata(page, head, selection)
        self.url = page.url
        self.title = self._metadata.title
        self.author = ", ".join(self._metadata.authors) or None
        self.date = self._metadata.date
        self.page_type = selection.page_type
        self.page_type_confidence = selection.page_type_confidence
        self.quality_score = selection.quality
        self.method = selection.method
        self.xpath: str | None = None
        self.warnings = [*page.warnings, *selection.warnings]
        self.model_version = model_version

    @cached_property
    def content(self) -> str:
        return "\n\n".join(self._page.blocks[i].text for i in self._selection.keep.nonzero()[0])

    @cached_property
    def markdown(self) -> str:
        return self.content

    def to_record(self) -> ResultRecord:
        from pagepith.record import ResultRecord

        return ResultRecord.model_validate(self, from_attributes=True)


def parts_of(result: Result) -> tuple[Page, Selection]:
    return result._page, result._selection


def with_blocks(result: Result, keep: Mask, method: Method) -> Result:
    """The same page with other blocks kept."""
    selection = replace(result._selection, keep=keep, method=method)
    return Result(result._page, result._head, selection, result._options, result.model_version)
