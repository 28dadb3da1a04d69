"""The members of zip and tar archives, as streams. Nothing is unpacked to disk."""

import bz2
import gzip
import lzma
import os
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple, cast

from fastwarc.stream_io import ZstdReader

from pagepith.errors import InputError
from pagepith.source.gunzip import GZIP_MAGIC
from pagepith.source.streams import Readable, read_up_to

# Twice gzip's highest ratio, so that one oversized member of a .tar.gz does not fail the whole archive.
_MAX_RATIO = 2000
_FREE_BYTES = 1 << 28
_MAX_HEADER_BYTES = 1 << 16
_SKIP_STEP = 1 << 20
_DECOMPRESSORS: dict[bytes, Callable[[Any], Readable]] = {
    GZIP_MAGIC: lambda file: gzip.GzipFile(fileobj=file),
    b"BZh": bz2.BZ2File,
    b"\xfd7zXZ": lzma.LZMAFile,
    b"\x28\xb5\x2f\xfd": ZstdReader,
}
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError,
    OSError, EOFError, ValueError, IndexError, OverflowError, RuntimeError,
)  # fmt: skip


class ArchiveError(InputError):
    """A zip or tar archive, or one of its members, is damaged or malicious."""

    code = "bad_archive"


class Member(NamedTuple):
    name: str
    """As the archive has it, so not to be trusted."""
    size: int
    open: Callable[[], Readable] | None
    """None for a link. The stream is good until the next member is asked for."""


@contextmanager
def archive_errors() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ArchiveError(f"the archive is damaged or cut short ({error})") from error


def zip_members(file: IO[bytes]) -> Iterator[Member]:
    with archive_errors(), zipfile.ZipFile(file) as archive:
        if sum(info.compress_size for info in archive.infolist()) > os.fstat(file.fileno()).st_size:
            raise ArchiveError("the archive's members overlap, as in a decompression bomb")
        for info in archive.infolist():
            if not info.filename.endswith(("/", "\\")):
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                # Some Windows tools write their own separator.
                name = info.filename.replace("\\", "/")
                yield Member(name, info.file_size, None if is_link else partial(_open_zipped, archive, info))


def _open_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Readable:
    if info.flag_bits & 1:
        raise ArchiveError("the member is encrypted")
    # For its other methods, zipfile unpacks a whole block at once, however large that turns out.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArchiveError("the member is not compressed with Deflate: unpack the archive first")
    return archive.open(info)


def tar_members(file: IO[bytes]) -> Iterator[Member]:
    stream = _TarStream(file)
    with archive_errors(), tarfile.open(fileobj=cast(Any, stream), mode="r:", encoding="utf-8") as archive:
        while info := archive.next():
            # tarfile would keep every header.
            cast(Any, archive).members.clear()
            stream.header_bytes_left = None
            if info.isreg():
                yield Member(info.name, info.size, cast(Any, partial(archive.extractfile, info)))
            elif info.issym() or info.islnk():
                yield Member(info.name, 0, None)
            stream.header_bytes_left = _MAX_HEADER_BYTES
    # tarfile takes a damaged or missing header for the end.
    if stream.last_read != bytes(tarfile.BLOCKSIZE):
        raise ArchiveError(f"the archive is damaged or cut short after {stream.tell():,} plain bytes")


class _TarStream:
    """A tar's plain bytes, within the bounds that tarfile does not set."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        start = file.read(tarfile.BLOCKSIZE)
        file.seek(0)
        opener = next((opener for magic, opener in _DECOMPRESSORS.items() if start.startswith(magic)), None)
        self._plain = opener(file) if opener and start[257:262] != b"ustar" else file
        self._most = _FREE_BYTES + _MAX_RATIO * os.fstat(file.fileno()).st_size
        self._position = 0
        self.header_bytes_left: int | None = _MAX_HEADER_BYTES
        self.last_read = b""

    def read(self, size: int) -> bytes:
        if self.header_bytes_left is not None:
            self.header_bytes_left -= size
            if self.header_bytes_left < 0:
                raise ArchiveError(f"a member's header is over {_MAX_HEADER_BYTES:,} bytes")
        self.last_read = self._take(size)
        return self.last_read

    def seek(self, position: int) -> None:
        if position < self._position:
            raise ArchiveError("the archive is damaged: a member has a negative size")
        self._check(position)
        while self._take(min(position - self._position, _SKIP_STEP)):
            pass

    def tell(self) -> int:
        return self._position

    def seekable(self) -> bool:
        return True

    def _take(self, size: int) -> bytes:
        self._check(self._position + size)
        data = read_up_to(self._plain, size)
        self._position += len(data)
        return data

    def _check(self, position: int) -> None:
        if position > self._most:
            raise ArchiveError(f"the archive unpacks to over {_MAX_RATIO:,} times its size, as a bomb does")
