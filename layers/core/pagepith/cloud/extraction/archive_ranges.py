"""Where a WARC stream can be cut into byte ranges that are each a readable WARC."""

from collections.abc import Iterator
from itertools import pairwise

from pagepith.cloud.extraction.records import ErrorDetail
from pagepith.source.streams import Readable
from pagepith.source.warc import WarcError, WarcPage, read_warc

PART_BYTES = 32 * 1024 * 1024
_SNIFFED_BYTES = 1024


def pages_by_start(stream: Readable, max_bytes: int) -> Iterator[tuple[int, WarcPage]]:
    """Each page, with the byte at which a range may begin with it."""
    for page in read_warc(stream, max_bytes):
        if page.start is None:
            raise WarcError("the WARC is gzipped as a whole: `fastwarc recompress` mends that")
        yield page.start, page


def find_ranges(stream: Readable, size: int, pages: int) -> tuple[list[tuple[int, int]], ErrorDetail | None]:
    """Ranges `[start, end)` of at most `pages` pages, and what stopped the reading early, if anything."""
    starts: list[int] = []
    in_part = 0
    damage = None if size else ErrorDetail.of(WarcError("the archive is empty"))
    try:
        for start, _ in pages_by_start(stream, _SNIFFED_BYTES):
            if not starts or in_part >= pages or start - starts[-1] >= PART_BYTES:
                starts.append(start)
                in_part = 0
            in_part += 1
    except WarcError as error:
        damage = ErrorDetail.of(error)
    return list(pairwise([*starts, size])), damage
