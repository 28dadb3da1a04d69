"""Requests, responses, and the status that each error gets."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from pagepith.cloud.documents import describe
from pagepith.cloud.errors import CloudError
from pagepith.corrections.item import NoSuchCorrectionError
from pagepith.errors import (
    DataError,
    EmptyInputError,
    InputError,
    NotHtmlError,
    OptionError,
    PagepithError,
    TooLargeError,
)
from pagepith.source.gunzip import gunzip

Model = TypeVar("Model", bound=BaseModel)


class BadRequestError(PagepithError):
    code = "bad_request"


class NotFoundError(PagepithError):
    code = "not_found"


class EncodingError(PagepithError):
    code = "unsupported_encoding"


_STATUSES: list[tuple[tuple[type[PagepithError], ...], int]] = [
    ((BadRequestError, OptionError, EmptyInputError), 400),
    ((NotFoundError, NoSuchCorrectionError), 404),
    ((TooLargeError,), 413),
    ((NotHtmlError, EncodingError), 415),
    ((InputError, DataError), 422),
    ((CloudError,), 503),
]


def status_of(error: PagepithError) -> int:
    return next((status for kinds, status in _STATUSES if isinstance(error, kinds)), 500)


@dataclass(frozen=True)
class Response:
    status: int
    body: str
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Request:
    body: bytes
    headers: Mapping[str, str]
    """Names in lower case."""
    parameters: Mapping[str, str]
    """From the path and the query."""

    @property
    def is_json(self) -> bool:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower() == "application/json"

    def flag(self, name: str) -> bool:
        value = self.parameters.get(name, "false").lower()
        if value not in ("", "true", "1", "false", "0"):
            raise BadRequestError(f"{name}: must be true or false")
        return value not in ("false", "0")

    def content(self, max_bytes: int) -> bytes:
        encoding = self.headers.get("content-encoding", "identity").strip().lower()
        if encoding == "identity":
            return self.body
        if encoding not in ("gzip", "x-gzip"):
            raise EncodingError("the only Content-Encoding accepted is gzip")
        content, error = gunzip(self.body, max_bytes + 1)
        if error:
            raise BadRequestError("the body is not complete gzip data")
        if len(content) > max_bytes:
            raise TooLargeError(f"the body unpacks to more than {max_bytes:,} bytes")
        return content

    def parse(self, model: type[Model], max_bytes: int) -> Model:
        try:
            return model.model_validate_json(self.content(max_bytes) or b"{}")
        except ValidationError as error:
            raise BadRequestError(describe(error)) from None
