"""Fetches a page and extracts it."""

from pagepith.errors import OptionError
from pagepith.extractor import Extractor, shared_extractor
from pagepith.options import Options
from pagepith.result import Result, with_status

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

    if not isinstance(url, str) or not url.lower().startswith(("http://", "https://")):
        raise OptionError(f"{url!r} is no address: it must begin with http:// or https://")
    if not isinstance(timeout, int | float) or not timeout > 0:
        raise OptionError(f"the time limit must be a positive number of seconds, not {timeout!r}")
    extractor = extractor or shared_extractor()
    options = options or extractor.options
    page = download(url, timeout, options.max_bytes)
    result = extractor.extract(page.body, page.url, content_type=page.content_type, options=options)
    is_doubtful = result.warnings or result.quality_score < options.quality_threshold or _is_brief(result)
    if render and is_doubtful:
        from pagepith.web.browser import rendered  # needs an extra

        page = rendered(page.url, timeout)
        result = extractor.extract(page.body, page.url, options=options)
    return with_status(result, page.status)


def _is_brief(result: Result) -> bool:
    """A JavaScript shell can get a high quality score, so its short content is checked too."""
    return len(result.content) < 500
