"""Requests, responses, and the status that each error gets."""

import re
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
from pagepith.source.gunzip import GZIP_MAGIC, gunzip

Model = TypeVar("Model", bound=BaseModel)
_GZIP_AS_TEXT = GZIP_MAGIC.decode(errors="replace").encode()


class BadRequestError(PagepithError):
    code = "bad_request"


class NotFoundError(PagepithError):
    code = "not_found"


class NoResultError(PagepithError):
    code = "no_result"


class ReplacedError(PagepithError):
    code = "page_replaced"


class EncodingError(PagepithError):
    code = "unsupported_encoding"


_STATUSES: list[tuple[tuple[type[PagepithError], ...], int]] = [
    ((BadRequestError, OptionError, EmptyInputError), 400),
    ((NotFoundError, NoSuchCorrectionError), 404),
    ((NoResultError, ReplacedError), 409),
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
    is_base64: bool = False


@dataclass(frozen=True)
class Request:
    body: bytes
    headers: Mapping[str, str]
    """Names in lower case."""
    parameters: Mapping[str, str]
    """From the path and the query."""

    came_as_text: bool = False
    """API Gateway has decoded it as UTF-8, and replaced whatever was not."""

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def is_packed(self) -> bool:
        return self.body.startswith(GZIP_MAGIC)

    @property
    def accepts_gzip(self) -> bool:
        return (
            re.search(r"\bgzip\b(?! *; *q=0(?:\.0*)? *(?:,|$))", self.headers.get("accept-encoding", ""))
            is not None
        )

    def flag(self, name: str) -> bool:
        value = self.parameters.get(name, "false").lower()
        if value not in ("", "true", "1", "false", "0"):
            raise BadRequestError(f"{name}: must be true or false")
        return value not in ("false", "0")

    def content(self, max_bytes: int) -> bytes:
        encoding = self.headers.get("content-encoding", "identity").strip().lower()
        if encoding not in ("identity", "gzip", "x-gzip"):
            raise EncodingError("the only Content-Encoding accepted is gzip")
        if self.came_as_text and self.body.startswith(_GZIP_AS_TEXT):
            raise EncodingError(
                "API Gateway destroys gzip under a text or JSON Content-Type: send it as application/gzip"
            )
        if encoding == "identity" and not self.is_packed:
            return self.body
        content, error = gunzip(self.body, max_bytes + 1)
        if error:
            raise BadRequestError("the body is not complete gzip data")
        if len(content) > max_bytes:
            raise TooLargeError(f"the body unpacks to more than {max_bytes:,} bytes")
        return content

    def query(self, model: type[Model]) -> Model:
        return from_parameters(model, self.parameters)

    def parse(self, model: type[Model], max_bytes: int) -> Model:
        try:
            return model.model_validate_json(self.content(max_bytes) or b"{}")
        except ValidationError as error:
            raise BadRequestError(describe(error)) from None


def from_parameters(model: type[Model], parameters: Mapping[str, object]) -> Model:
    """The model's own fields among them. An empty one counts as missing."""
    try:
        return model.model_validate(
            {name: parameters[name] for name in model.model_fields if parameters.get(name, "") != ""}
        )
    except ValidationError as error:
        raise BadRequestError(describe(error)) from None
