"""Pages or their chunks, with metadata that any vector store accepts."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, NamedTuple

from pagepith.batch.formats import chunks_of
from pagepith.batch.items import Failure
from pagepith.batch.many import Input, sources_of
from pagepith.batch.pool import Setup, run_all
from pagepith.batch.sources import Source
from pagepith.chunks.model import Cutting
from pagepith.chunks.page_ids import PageIds
from pagepith.errors import InputError, OptionError
from pagepith.options import Options
from pagepith.result import Result
from pagepith.source.markup import without_credentials
from pagepith.web.fetch import DEFAULT_TIMEOUT, check_status
from pagepith.web.urls import check_address, is_address

Metadata = dict[str, str | int | float]
Inputs = Input | Iterable[Input]

FIELDS = ("url", "title", "author", "date", "site_name", "language", "page_type", "quality_score")

log = logging.getLogger(__name__)


class Document(NamedTuple):
    id: str
    text: str
    metadata: Metadata


def metadata_of(page: Result) -> Metadata:
    """No lists and no None, which many stores refuse."""
    values = {name: getattr(page, name) for name in FIELDS} | {"warnings": ",".join(page.warnings) or None}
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
        setup = Setup(self.model, self.options or Options(), None)
        listed = [inputs] if isinstance(inputs, str | bytes | os.PathLike) else inputs
        for page in run_all(
            _sources(listed, setup.options.max_bytes), setup, self.workers, self._documents_of
        ):
            if not isinstance(page, Failure):
                yield from page
            elif self.continue_on_failure:
                log.warning("left out %s: %s [%s]", page.source, page.message, page.code)
            else:
                raise InputError(f"{page.source}: {page.message} [{page.code}]")

    def _documents_of(self, source: Source, result: Result) -> list[Document]:
        metadata = {"source": source.name, **metadata_of(result)}
        # HTML that was given with no URL is known only by its text.
        page_id = source.page_id or sha256(f"{result.url}\0{result.markdown}".encode()).hexdigest()[:32]
        if self.chunk_size is None:
            # A file's whole path, since files of one name may be loaded from two folders.
            is_file = source.page_id and not source.url
            return [Document(source.name if is_file else page_id, result.markdown, metadata)]
        documents = []
        for chunk in chunks_of(result, Cutting(self.chunk_size, overlap=self.chunk_overlap), page_id):
            own: Metadata = {"headings": " > ".join(chunk.headings), "position": chunk.position}
            documents.append(
                Document(chunk.id, chunk.text, metadata | own | ({"url": chunk.url} if chunk.url else {}))
            )
        return documents


def _sources(inputs: Iterable[Any], max_bytes: int) -> Iterator[Source | Failure]:
    """Inputs that are URLs are fetched after all the others."""
    addresses: list[str] = []
    others: list[Input] = []
    for given in inputs:
        (addresses if isinstance(given, str) and is_address(given) and "<" not in given else others).append(
            given
        )
    page_ids = PageIds()
    yield from sources_of(others, max_bytes, page_ids)
    for url in addresses:
        from pagepith.web.download import download  # needs an extra

        name = without_credentials(url)
        try:
            check_address(url)
            page = download(url, DEFAULT_TIMEOUT, max_bytes)
            check_status(page.url, page.status)
        except (InputError, OptionError) as error:
            yield Failure(name, error.code, str(error))
        else:
            yield Source(
                name,
                page.body,
                page.url,
                page.content_type,
                page.status,
                page_id=page_ids.next(page.url, name),
            )
