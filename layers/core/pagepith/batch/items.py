"""What a batch gives for each page."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pagepith.record import ResultRecord


@dataclass(frozen=True)
class Extracted:
    source: str
    """The file's path, `ARCHIVE/MEMBER`, `WARC/OFFSET`, or the position of a page given as HTML."""
    record: ResultRecord


@dataclass(frozen=True)
class Failure:
    source: str
    code: str
    """The error's `code`, or `unreadable`, `unsafe_name`, `worker_died` or `internal_error`."""
    message: str
