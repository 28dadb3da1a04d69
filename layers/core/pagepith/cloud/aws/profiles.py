"""Site memory in DynamoDB."""

import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from botocore.exceptions import ClientError

from pagepith.cloud.aws.clients import aws_errors, client, error_code
from pagepith.cloud.errors import CloudError
from pagepith.sites.store import BusyError, StoreError

_ATTEMPTS = 8
_BACKOFF_SECONDS = 0.02
_REST_SECONDS = 30
_THROTTLED = ("ProvisionedThroughputExceededException", "ThrottlingException")


class DynamoProfileStore:
    """One item for each site: `site`, `profile` (JSON text) and a `revision` that guards each write."""

    def __init__(self, table: str) -> None:
        self._table = table
        self._down_until = 0.0

    def load(self, site: str) -> str | None:
        with self._guarded():
            return self._read(site)[0]

    def update(self, site: str, change: Callable[[str | None], str]) -> None:
        with self._guarded():
            for attempt in range(_ATTEMPTS):
                profile, revision = self._read(site)
                changed = change(profile)
                if changed == profile or self._write(site, changed, revision):
                    return
                time.sleep(random.uniform(0, _BACKOFF_SECONDS * 1.5**attempt))
        raise BusyError(f"the site's profile was changed by other writers {_ATTEMPTS} times running")

    def _read(self, site: str) -> tuple[str | None, int]:
        answer = client("dynamodb", optional=True).get_item(
            TableName=self._table, Key={"site": {"S": site}}, ConsistentRead=True
        )
        item = answer.get("Item", {})
        return item.get("profile", {}).get("S"), int(item.get("revision", {}).get("N", 0))

    def _write(self, site: str, profile: str, revision: int) -> bool:
        try:
            client("dynamodb", optional=True).put_item(
                TableName=self._table,
                Item={"site": {"S": site}, "profile": {"S": profile}, "revision": {"N": str(revision + 1)}},
                ConditionExpression="attribute_not_exists(#revision) OR #revision = :read",
                ExpressionAttributeNames={"#revision": "revision"},
                ExpressionAttributeValues={":read": {"N": str(revision)}},
            )
        except ClientError as error:
            if error_code(error) == "ConditionalCheckFailedException":
                return False
            raise
        return True

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """After a failure, leave the table alone for a while, so that not every page waits for a timeout."""
        if time.monotonic() < self._down_until:
            raise StoreError("site memory was unreachable a moment ago")
        try:
            with aws_errors("reach site memory"):
                yield
        except CloudError as error:
            if isinstance(error.__cause__, ClientError) and error_code(error.__cause__) in _THROTTLED:
                raise BusyError(str(error)) from error
            self._down_until = time.monotonic() + _REST_SECONDS
            raise StoreError(str(error)) from error
