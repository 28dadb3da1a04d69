"""boto3 clients with finite timeouts, made once for each process."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from pagepith.cloud.errors import CloudError

_PATIENT = Config(connect_timeout=3, read_timeout=20, retries={"mode": "standard"})
_IMPATIENT = Config(connect_timeout=1, read_timeout=2, retries={"mode": "standard", "total_max_attempts": 2})
_BY_SERVICE = {"bedrock-runtime": Config(read_timeout=60)}

_session = cache(boto3.Session)


def forget_clients() -> None:
    """For when the environment has changed: credentials and endpoints are read once."""
    _session.cache_clear()
    client.cache_clear()
    presigner.cache_clear()


@cache
def client(service: str, *, optional: bool = False) -> Any:
    """An `optional` client gives up quickly: extraction carries on without what it fetches."""
    config = _IMPATIENT if optional else _PATIENT
    return _session().client(service, config=config.merge(_BY_SERVICE.get(service, Config())))


@cache
def presigner() -> Any:
    """By default boto3 signs for S3's global address, which redirects for a new bucket in most regions."""
    return _session().client(
        "s3", config=Config(signature_version="s3v4", s3={"addressing_style": "virtual"})
    )


def error_code(error: ClientError) -> str:
    return str(error.response.get("Error", {}).get("Code"))


@contextmanager
def aws_errors(doing: str) -> Iterator[None]:
    """Turn boto3's errors into a CloudError that says what was being done."""
    try:
        yield
    except (BotoCoreError, ClientError) as error:
        raise CloudError(f"cannot {doing}: {error}") from error
