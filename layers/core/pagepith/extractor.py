"""The extraction call."""

from functools import lru_cache
from pathlib import Path

from pagepith.metadata.head import read_head
from pagepith.options import Options
from pagepith.page.read import read_page
from pagepith.result import Result
from pagepith.select.selector import select


class Extractor:
    def __init__(
        self, model: str | Path | None = None, options: Options | None = None, site_profiles: object = None
    ) -> None:
        self.options = options or Options()
        self.model_version: str | None = None

    def extract(
        self,
        html: str | bytes,
        url: str | None = None,
        *,
        content_type: str | None = None,
        options: Options | None = None,
    ) -> Result:
        options = options or self.options
        page = read_page(html, url, content_type, options.max_bytes)
        head = read_head(page)
        return Result(page, head, select(page, head, options), options, self.model_version)


_shared_extractor = lru_cache(maxsize=4)(Extractor)


def extract(
    html: str | bytes,
    url: str | None = None,
    *,
    content_type: str | None = None,
    options: Options | None = None,
    model: str | Path | None = None,
) -> Result:
    return _shared_extractor(model).extract(html, url, content_type=content_type, options=options)
