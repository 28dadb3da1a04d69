"""Fetches a page and extracts it."""

from pagepith.errors import HttpStatusError, InputError, OptionError
from pagepith.extractor import Extractor, shared_extractor
from pagepith.options import Options
from pagepith.responses import extract_body
from pagepith.result import Result, with_status
from pagepith.text_documents import text_document
from pagepith.web.urls import check_address

DEFAULT_TIMEOUT = 30.0


def fetch(
    url: str,
    *,
    options: Options | None = None,
    extractor: Extractor | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    render: bool = False,
) -> Result:
    """The main content of the page at an address. `timeout` is in seconds, for the whole download.

    With `render`, a page that is doubtful as it was sent is run in Chromium, and extracted again.
    """
    from pagepith.web.download import download  # needs an extra

    check_address(url)
    check_timeout(timeout)
    extractor = extractor or shared_extractor()
    options = options or extractor.options
    page = download(url, timeout, options.max_bytes)
    try:
        result = extract_body(extractor, page.body, page.url, page.content_type, options)
    except InputError:
        # The status says more than that an error's body is empty or JSON.
        check_status(page.url, page.status)
        raise
    is_doubtful = result.warnings or result.quality_score < options.quality_threshold or _is_brief(result)
    if (
        render
        and is_doubtful
        and not text_document(page.body, page.url, page.content_type, options.max_bytes)
    ):
        from pagepith.web.browser import rendered  # needs an extra

        page = rendered(page, timeout, url)
        result = extractor.extract(page.body, page.url, options=options)
    return with_status(result, page.status)


def check_status(url: str | None, status: int | None) -> None:
    if status is not None and status >= 400:
        raise HttpStatusError(f"{url} answered with status {status}")


def check_timeout(timeout: float) -> None:
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise OptionError(f"the time limit must be a positive number of seconds, not {timeout!r}")


def _is_brief(result: Result) -> bool:
    """A JavaScript shell can get a high quality score, so its short content is checked too."""
    return len(result.content) < 500
