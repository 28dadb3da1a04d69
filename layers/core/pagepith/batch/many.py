"""Many pages in one call."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from pagepith.batch.items import Extracted, Failure
from pagepith.chunks.page_ids import PageIds
from pagepith.llm.language_model import LanguageModel
from pagepith.options import Options
from pagepith.result import Result

if TYPE_CHECKING:
    from pagepith.batch.sources import Source

Input = str | bytes | os.PathLike[str] | tuple[str | bytes, str | None]


def extract_many(
    inputs: Iterable[Input] | str | os.PathLike[str],
    *,
    options: Options | None = None,
    model: str | Path | None = None,
    site_profiles: str | Path | None = None,
    site_memory: bool = False,
    site_rules: str | Path | None = None,
    language_model: LanguageModel | None = None,
    workers: int | None = None,
    skip: Container[str] = (),
) -> Iterator[Extracted | Failure]:
    """Extract pages on all cores, and yield an Extracted or a Failure for each, in order.

    An input is the path of a file, a folder or an archive, a page's HTML, or a pair `(html, url)`.
    A string is HTML if it holds a `<`. To resume, pass the `source` of each finished page in `skip`.
    """
    from pagepith.batch.pool import Setup, run_all

    options = options or Options()
    listed = [inputs] if isinstance(inputs, str | bytes | os.PathLike) else inputs
    sources = (
        s for s in sources_of(listed, options.max_bytes) if isinstance(s, Failure) or s.name not in skip
    )
    setup = Setup(model, options, site_profiles, site_rules, language_model, site_memory)
    return run_all(sources, setup, workers, _extracted)


def _extracted(source: Source, result: Result) -> Extracted:
    return Extracted(source.name, result.to_record())


def sources_of(
    inputs: Iterable[Input], max_bytes: int, page_ids: PageIds | None = None
) -> Iterator[Source | Failure]:
    """With `page_ids`, a page gets the id that `extract-batch` gives it. HTML with no URL gets none."""
    from pagepith.batch.files import list_files
    from pagepith.batch.sources import Source, read_pages

    for position, given in enumerate(inputs):
        if isinstance(given, os.PathLike) or (isinstance(given, str) and given and "<" not in given):
            try:
                for entry in list_files(Path(given)):
                    for page in read_pages(entry._replace(name=str(entry.path)), max_bytes):
                        if page_ids and isinstance(page, Source):
                            name = entry.name + page.name.removeprefix(str(entry.path))
                            page = page._replace(page_id=page_ids.next(page.url, name))
                        yield page
            except (OSError, ValueError) as error:
                yield Failure(
                    str(position), "unreadable", f"neither HTML nor a path ({type(error).__name__})"
                )
        elif isinstance(given, tuple):
            page_id = (
                page_ids.next(given[1], "") if page_ids and isinstance(given[1], str) and given[1] else None
            )
            yield Source(str(position), *given, page_id=page_id)
        else:
            yield Source(str(position), given)
