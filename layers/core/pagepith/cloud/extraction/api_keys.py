"""Where the pages bucket holds what came through the API."""

import re
from typing import NamedTuple

API_PREFIX = "api/"
EXPIRING_PREFIX = f"{API_PREFIX}expiring/"
"""For pages whose callers did not ask to have them kept. A lifecycle rule on each bucket empties it."""
_KEY = re.compile(f"(?:{API_PREFIX}|{EXPIRING_PREFIX})([0-9a-f]{{32}})(?:[.]warc)?")


class ApiKeys(NamedTuple):
    """An ID stands for one of these."""

    page: str
    expiring: str
    archive: str


def keys_of(name: str) -> ApiKeys:
    return ApiKeys(API_PREFIX + name, EXPIRING_PREFIX + name, f"{API_PREFIX}{name}.warc")


def id_of(key: str) -> str | None:
    found = _KEY.fullmatch(key)
    return found[1] if found else None
