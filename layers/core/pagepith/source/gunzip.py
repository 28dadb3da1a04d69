"""Reading gzip data of any number of members, never inflating more than was asked for."""

import io
import zlib
from collections import deque
from contextlib import suppress

from pagepith.source.streams import Readable

GZIP_MAGIC = b"\x1f\x8b"
_PACKED_STEP, _PLAIN_STEP = 1 << 14, 1 << 20
_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_REMEMBERED_MEMBERS = 1024


class GzipError(Exception):
    """The data is damaged. Each caller turns this into an error of its own."""


class CutShortError(GzipError):
    pass


class TooManyMembersError(GzipError):
    pass


class GzipReader:
    def __init__(self, file: Readable, *, ignore_rest: bool = False, max_members: int | None = None) -> None:
        """After a member, only zero padding and further members are legal, unless `ignore_rest`."""
        self._file, self._ignore_rest, self._max_members = file, ignore_rest, max_members
        self._packed = b""
        self._member: zlib._Decompress | None = None
        self._members = self._packed_read = self._plain_read = 0
        self._starts: deque[tuple[int, int]] = deque(maxlen=_REMEMBERED_MEMBERS)

    def read(self, size: int) -> bytes:
        """Up to `size` bytes, and none only at the end."""
        plain = self._inflate(size)
        self._plain_read += len(plain)
        return plain

    def member_at(self, plain_offset: int) -> int | None:
        """The file offset of the recently read member that starts at `plain_offset`, if there is one."""
        return next((packed for plain, packed in reversed(self._starts) if plain == plain_offset), None)

    def _read_packed(self) -> bytes:
        packed = self._file.read(_PACKED_STEP)
        self._packed_read += len(packed)
        return packed

    def _inflate(self, size: int) -> bytes:
        while size > 0 and (member := self._open_member()):
            packed = self._packed or self._read_packed()
            before = member.copy()
            try:
                plain = member.decompress(packed, size)
            except zlib.error as error:
                # The failed member stays failed, so the next read raises.
                if intact := _before_damage(before, packed)[:size]:
                    self._packed = packed
                    return intact
                raise GzipError(str(error)) from error
            self._packed = member.unused_data if member.eof else member.unconsumed_tail
            if plain:
                return plain
            if not packed and not member.eof:
                raise CutShortError("the gzip data ends inside a member")
        return b""

    def _open_member(self) -> "zlib._Decompress | None":
        if self._member and not self._member.eof:
            return self._member
        if not self._member_follows():
            return None
        if self._members == self._max_members:
            raise TooManyMembersError(f"more than {self._members:,} members")
        self._members += 1
        self._starts.append((self._plain_read, self._packed_read - len(self._packed)))
        self._member = zlib.decompressobj(_GZIP_WINDOW)
        return self._member

    def _member_follows(self) -> bool:
        while True:
            if self._members and not self._ignore_rest:
                self._packed = self._packed.lstrip(b"\0")
            if len(self._packed) >= len(GZIP_MAGIC) or not (more := self._read_packed()):
                break
            self._packed += more
        if self._packed.startswith(GZIP_MAGIC):
            return True
        if self._packed and not self._ignore_rest:
            raise GzipError("not gzip data")
        return False


def _before_damage(member: "zlib._Decompress", packed: bytes) -> bytes:
    """The bytes before the damage. zlib drops a failed call's output, which may end a WARC record."""
    plain = bytearray()
    with suppress(zlib.error):
        for position in range(len(packed)):
            plain += member.decompress(packed[position : position + 1])
    return bytes(plain)


def gunzip(
    data: bytes, size: int, *, ignore_rest: bool = False, max_members: int | None = None
) -> tuple[bytes, GzipError | None]:
    """The first `size` plain bytes, or as many as came before the error."""
    reader = GzipReader(io.BytesIO(data), ignore_rest=ignore_rest, max_members=max_members)
    plain = io.BytesIO()
    try:
        while piece := reader.read(min(size - plain.tell(), _PLAIN_STEP)):
            plain.write(piece)
    except GzipError as error:
        return plain.getvalue(), error
    return plain.getvalue(), None
