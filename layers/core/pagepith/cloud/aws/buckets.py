"""An S3 bucket, with missing objects as None and failed conditions as ConflictError."""

import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from botocore.exceptions import ClientError

from pagepith.cloud.aws.clients import client, error_code, presigner
from pagepith.cloud.errors import CloudError, ConflictError

MAX_KEY_BYTES = 1024
_MISSING = {"NoSuchKey", "404"}
_LOST_RACE = {"PreconditionFailed", "412", "ConditionalRequestConflict", "NoSuchKey"}


def split_address(address: str) -> tuple[str, str]:
    """The bucket and prefix of `s3://bucket/prefix`. A `?` or `#` is part of the prefix."""
    bucket, _, prefix = address.removeprefix("s3://").partition("/")
    if not address.startswith("s3://") or not bucket:
        raise CloudError(f"{address!r} is not of the form s3://bucket/prefix")
    return bucket, prefix


@dataclass(frozen=True)
class Bucket:
    name: str
    optional: bool = False

    @property
    def _s3(self) -> Any:
        return client("s3", optional=self.optional)

    def open(self, key: str, **conditions: str) -> dict[str, Any] | None:
        """GetObject's answer, with the body still unread."""
        return self._look(self._s3.get_object, key, conditions)

    def head(self, key: str) -> dict[str, Any] | None:
        return self._look(self._s3.head_object, key, {})

    def _look(self, call: Any, key: str, conditions: dict[str, str]) -> dict[str, Any] | None:
        try:
            return call(Bucket=self.name, Key=key, **conditions)
        except ClientError as error:
            if error_code(error) in _MISSING:
                return None
            if error_code(error) in _LOST_RACE:
                raise ConflictError(f"{self.address(key)} has changed") from error
            raise

    def read(self, key: str) -> tuple[bytes, str] | tuple[None, None]:
        """The object's bytes and ETag."""
        found = self.open(key)
        return (found["Body"].read(), found["ETag"]) if found else (None, None)

    def download(self, key: str, path: Path) -> None:
        found = self.open(key)
        if found is None:
            raise CloudError(f"{self.address(key)} does not exist")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            shutil.copyfileobj(found["Body"], file)

    def put(self, key: str, body: bytes | IO[bytes], **arguments: Any) -> str:
        return self._s3.put_object(Bucket=self.name, Key=key, Body=body, **arguments)["ETag"]

    def replace(self, key: str, body: bytes, etag: str | None, **arguments: Any) -> str:
        """Write only if the object still has this ETag or, given None, still does not exist."""
        condition = {"IfMatch": etag} if etag else {"IfNoneMatch": "*"}
        try:
            return self.put(key, body, **condition, **arguments)
        except ClientError as error:
            if error_code(error) in _LOST_RACE:
                raise ConflictError(f"{self.address(key)} was changed by another writer") from error
            raise

    def delete(self, key: str, **arguments: str) -> None:
        try:
            self._s3.delete_object(Bucket=self.name, Key=key, **arguments)
        except ClientError as error:
            if error_code(error) in _LOST_RACE:
                raise ConflictError(f"{self.address(key)} was changed by another writer") from error
            raise

    def versions(self, key: str) -> list[str]:
        """The ids of an object's versions, newest last, and then those of its delete markers."""
        versions, markers = [], []
        for page in self._s3.get_paginator("list_object_versions").paginate(Bucket=self.name, Prefix=key):
            versions += [item["VersionId"] for item in page.get("Versions", ()) if item["Key"] == key]
            markers += [item["VersionId"] for item in page.get("DeleteMarkers", ()) if item["Key"] == key]
            if page.get("NextKeyMarker", key) != key:
                break
        return [*reversed(versions), *markers]

    def objects(self, prefix: str = "", after: str = "") -> Iterator[dict[str, Any]]:
        start = {"StartAfter": after} if after else {}
        for page in self._s3.get_paginator("list_objects_v2").paginate(
            Bucket=self.name, Prefix=prefix, **start
        ):
            yield from page.get("Contents", ())

    def presign(self, operation: str, key: str, seconds: int) -> str:
        return presigner().generate_presigned_url(operation, {"Bucket": self.name, "Key": key}, seconds)

    def address(self, key: str = "") -> str:
        return f"s3://{self.name}/{key}"
