"""Pages or their chunks, with metadata that any vector store accepts."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from pagepith.batch.items import Extracted, Failure
from pagepith.batch.many import Input, extract_many
from pagepith.errors import InputError
from pagepith.extractor import shared_extractor
from pagepith.options import Options
from pagepith.record import ResultRecord
from pagepith.result import Result
from pagepith.web.fetch import fetch

Metadata = dict[str, str | int | float]
Inputs = Input | Iterable[Input]

_FIELDS = ("url", "title", "author", "date", "site_name", "language", "page_type", "quality_score")

log = logging.getLogger(__name__)


class Document(NamedTuple):
    id: str
    text: str
    metadata: Metadata


def metadata_of(page: Result | ResultRecord) -> Metadata:
    """No lists and no None, which many stores refuse."""
    values = {name: getattr(page, name) for name in _FIELDS} | {"warnings": ",".join(page.warnings) or None}
    return {name: value for name, value in values.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class Reading:
    chunk_size: int | None = None
    """Without it, each page is one document."""
    chunk_overlap: int = 0
    options: Options | None = None
    model: str | None = None
    workers: int | None = 1
    continue_on_failure: bool = False
    """Log a page that cannot be read, instead of raising an error."""

    def documents(self, inputs: Inputs) -> Iterator[Document]:
        for page in self._pages([inputs] if isinstance(inputs, str | bytes | os.PathLike) else inputs):
            if isinstance(page, Extracted):
                yield from self._documents_of(page)
            elif self.continue_on_failure:
                log.warning("left out %s: %s [%s]", page.source, page.message, page.code)
            else:
                raise InputError(f"{page.source}: {page.message} [{page.code}]")

    def _pages(self, inputs: Iterable[Any]) -> Iterator[Extracted | Failure]:
        """Inputs that are URLs are fetched after all the others."""
        addresses: list[str] = []
        others: list[Input] = []
        for given in inputs:
            is_address = (
                isinstance(given, str) and given.startswith(("http://", "https://")) and "<" not in given
            )
            (addresses if is_address else others).append(given)
        yield from extract_many(others, options=self.options, model=self.model, workers=self.workers)
        for url in addresses:
            try:
                result = fetch(url, options=self.options, extractor=shared_extractor(self.model))
                yield Extracted(url, result.to_record())
            except InputError as error:
                yield Failure(url, error.code, str(error))

    def _documents_of(self, page: Extracted) -> Iterator[Document]:
        record, metadata = page.record, {"source": page.source, **metadata_of(page.record)}
        if self.chunk_size is None:
            yield Document(record.url or page.source, record.markdown, metadata)
            return
        for chunk in record.chunks(self.chunk_size, overlap=self.chunk_overlap):
            own: Metadata = {"headings": " > ".join(chunk.headings), "position": chunk.position}
            yield Document(chunk.id, chunk.text, metadata | own | ({"url": chunk.url} if chunk.url else {}))
