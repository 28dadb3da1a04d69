"""Crawl archives often keep `NAME.json`, with the page's `url`, beside `NAME.html`."""

import json
import os
from pathlib import Path
from typing import NamedTuple

from pagepith.batch.files import sidecar_name
from pagepith.source.streams import Readable, read_up_to

_MAX_BYTES = 1 << 26
_MAX_URL_LENGTH = 8192


class Sidecar(NamedTuple):
    url: str | None = None
    warnings: tuple[str, ...] = ()


UNREADABLE = Sidecar(warnings=("unreadable_sidecar",))


def read_sidecar(stream: Readable) -> Sidecar:
    try:
        fields = json.loads(read_up_to(stream, _MAX_BYTES))
    except (ValueError, RecursionError, MemoryError):
        return UNREADABLE
    url = fields.get("url") if isinstance(fields, dict) else None
    if not isinstance(url, str):
        return Sidecar()
    return Sidecar(url) if len(url) <= _MAX_URL_LENGTH else UNREADABLE


def sidecar_beside(page: Path) -> Sidecar:
    name = sidecar_name(page.name)
    try:
        if not name or not os.path.isfile(page.with_name(name)):  # noqa: PTH113 (a name may be too long)
            return Sidecar()
        with page.with_name(name).open("rb") as file:
            return read_sidecar(file)
    except OSError:
        return UNREADABLE
