"""Extraction from the response of an HTTP client."""

from typing import Any

from pagepith.errors import InputError
from pagepith.extractor import Extractor, shared_extractor
from pagepith.options import Options
from pagepith.result import Result, with_status
from pagepith.text_documents import text_document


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
    result = extract_body(extractor or shared_extractor(), body, _url(response), content_type, options)
    return with_status(result, getattr(response, "status_code", None) or getattr(response, "status", None))


def extract_body(
    extractor: Extractor,
    body: str | bytes,
    url: str | None,
    content_type: str | None,
    options: Options | None = None,
) -> Result:
    """What a server sent: HTML is extracted, and Markdown or plain text passes through."""
    chosen = options if isinstance(options, Options) else extractor.options
    if document := text_document(body, url, content_type, chosen.max_bytes):
        return document.as_result(url, chosen)
    return extractor.extract(body, url, content_type=content_type, options=options)


def _url(response: Any) -> str | None:
    try:
        return str(response.url) if response.url else None
    except RuntimeError:  # an httpx response that was made without a request
        return None
