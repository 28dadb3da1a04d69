"""The base of everything that the service stores or sends."""

import json
from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from pagepith.cloud.errors import FormatError, VersionError


def now() -> datetime:
    return datetime.now(UTC)


def describe(error: ValidationError) -> str:
    """Where and why validation failed, without the input, which may be a page."""
    return "; ".join(
        f"{'.'.join(map(str, problem['loc'])) or 'body'}: {problem['msg']}" for problem in error.errors()[:3]
    )


class Document(BaseModel):
    schema_version: Literal[1] = 1

    @classmethod
    def parse(cls, raw: bytes | str) -> Self:
        try:
            return cls.model_validate_json(raw)
        except ValidationError as error:
            for problem in error.errors():
                if problem["loc"][-1:] == ("schema_version",):
                    raise VersionError(
                        f"{cls.__name__} has schema version {str(problem['input'])[:20]}, "
                        "which this pagepith does not know"
                    ) from None
            raise FormatError(f"not a {cls.__name__}: {describe(error)}") from None

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode()

    def to_message(self) -> str:
        """ASCII only, because SQS refuses some characters that a key may hold."""
        return json.dumps(self.model_dump(mode="json"))
