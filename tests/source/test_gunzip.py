import gzip
import io
import random

import pytest

from pagepith.source.gunzip import CutShortError, GzipError, GzipReader, TooManyMembersError, gunzip

ONE, TWO = gzip.compress(b"one", mtime=0), gzip.compress(b"two", mtime=0)


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(1)


@pytest.mark.parametrize("file", [io.BytesIO, Trickle])
def test_members_are_joined_wherever_the_reads_fall(file):
    parts = [random.Random(0).randbytes(40_000), b"", b"a" * 100_000, b"end"]
    reader = GzipReader(file(b"\0\0\0".join(map(gzip.compress, parts))))
    pieces = list(iter(lambda: reader.read(999), b""))
    assert b"".join(pieces) == b"".join(parts) and max(map(len, pieces)) <= 999


@pytest.mark.parametrize(
    ("data", "options", "plain", "error"),
    [
        (b"", {}, b"", None),
        (b"<html>", {}, b"", GzipError),
        (ONE + b"\0\0", {}, b"one", None),
        (ONE + b"rest", {}, b"one", GzipError),
        (ONE + b"rest", {"ignore_rest": True}, b"one", None),
        (ONE + TWO[:-4], {}, b"onetwo", CutShortError),
        (ONE + TWO[:-8] + bytes(8), {}, b"onetwo", GzipError),
        (ONE + TWO, {"max_members": 2}, b"onetwo", None),
        (ONE + TWO + ONE, {"max_members": 2}, b"onetwo", TooManyMembersError),
        (ONE * 50 + b"never reached", {}, b"oneoneoneo", None),
    ],
)
def test_what_was_read_and_what_went_wrong(data, options, plain, error):
    found, raised = gunzip(data, 10, **options)
    assert (found, raised and type(raised)) == (plain, error)
