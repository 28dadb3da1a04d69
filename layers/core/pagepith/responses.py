"""Extraction from the response of an HTTP client."""

from typing import Any

from pagepith.errors import InputError
from pagepith.extractor import Extractor, extract
from pagepith.options import Options
from pagepith.result import Result, with_status


def extract_response(
    response: Any, *, options: Options | None = None, extractor: Extractor | None = None
) -> Result:
    """Extract a Scrapy, httpx or requests response, using its final URL, its charset and its status."""
    body = response.content if hasattr(response, "content") else getattr(response, "body", None)
    if not isinstance(body, bytes):
        raise InputError(f"expected a Scrapy, httpx or requests response, not {type(response).__name__}")
    # The header, not the client's own guess: requests takes undeclared text for Latin-1.
    content_type = response.headers.get("Content-Type")
    if isinstance(content_type, bytes):
        content_type = content_type.decode("latin-1")
    run = extractor.extract if extractor else extract
    result = run(body, _url(response), content_type=content_type, options=options)
    return with_status(result, getattr(response, "status_code", None) or getattr(response, "status", None))


def _url(response: Any) -> str | None:
    try:
        return str(response.url) if response.url else None
    except RuntimeError:  # an httpx response that was made without a request
        return None
