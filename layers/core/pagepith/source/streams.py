"""Streams that can only be read forwards, and that may give less than was asked for."""

import io
from typing import Protocol

_STEP = 1 << 16


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


def read_up_to(stream: Readable, size: int) -> bytes:
    """Fewer than `size` bytes only at the end. Memory is taken as the bytes come."""
    data = io.BytesIO()
    while data.tell() < size and (piece := stream.read(min(size - data.tell(), _STEP))):
        data.write(piece)
    return data.getvalue()


class Peeked:
    """A stream whose `start` can be looked at, and is still there to read."""

    def __init__(self, stream: Readable, size: int) -> None:
        self.start = read_up_to(stream, size)
        self._unread, self._stream = io.BytesIO(self.start), stream

    def read(self, size: int, /) -> bytes:
        return self._unread.read(size) or self._stream.read(size)
