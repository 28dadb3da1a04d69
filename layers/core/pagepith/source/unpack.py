"""Opens gzip, and refuses files of other formats than HTML."""

import re

from pagepith.errors import NotHtmlError, TooLargeError
from pagepith.lazy import regex
from pagepith.source.gunzip import GZIP_MAGIC, CutShortError, TooManyMembersError, gunzip

# A .gz file that was served with gzip encoding arrives wrapped twice.
_MAX_WRAPPINGS = 3
_MAX_MEMBERS = 10_000
_OTHER_FORMATS = {
    "a PDF": rb"(?:\xef\xbb\xbf)?\s*%PDF-",
    "a PNG image": rb"\x89PNG",
    "a JPEG image": rb"\xff\xd8\xff",
    "a GIF image": rb"GIF8[79]a",
    "a WebP image": rb"RIFF....WEBP",
    "a TIFF image": rb"II\*\0|MM\0\*",
    "a BMP image": rb"BM....\0\0\0\0",
    "an AVIF or HEIC image": rb"\0\0..ftyp(?:avi|hei|mif)",
    "an SVG image": rb"\s*<\?xml[^>]*>(?:\s|<!--[^>]*>)*+<(?:!DOCTYPE )?svg",
    "an audio or video file": rb"\0\0..ftyp|ID3[\0-\4]|OggS\0|\x1a\x45\xdf\xa3|RIFF....(?:WAVE|AVI )",
    "a ZIP archive, which `pagepith extract-batch` reads, or an Office document": rb"PK\x03\x04",
    "an Office document": rb"\xd0\xcf\x11\xe0",
    "compressed with bzip2, xz or Zstandard": rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd",
    "a tar archive, which `pagepith extract-batch` reads": rb".{257}ustar(?:\0|  \0)",
    "a WARC archive, which `pagepith extract-batch` reads": rb"WARC/\d\.\d+\r?\n",
}
_OTHER_FORMAT = regex(b"|".join(b"(%s)" % magic for magic in _OTHER_FORMATS.values()), re.DOTALL)
_LONE_SVG = regex(rb"\s*<svg[\s>]")


def unpack(data: bytes, max_bytes: int, warnings: list[str]) -> bytes:
    for _ in range(_MAX_WRAPPINGS):
        check_size(len(data), max_bytes)
        if not data.startswith(GZIP_MAGIC):
            break
        data = _unwrap(data, max_bytes, warnings)
    name = None
    if found := _OTHER_FORMAT.match(data, 0, 1024):
        name = list(_OTHER_FORMATS)[(found.lastindex or 1) - 1]
    elif _LONE_SVG.match(data) and data[data.find(b"</svg>") :].rstrip() == b"</svg>":
        name = "an SVG image"
    if name:
        raise NotHtmlError(f"the input is not HTML: it is {name}")
    return data


def check_size(size: int, max_bytes: int, when: str = "") -> None:
    if size > max_bytes:
        raise TooLargeError(f"the page is over the limit of {max_bytes:,} bytes{when}")


def _unwrap(data: bytes, max_bytes: int, warnings: list[str]) -> bytes:
    unpacked, error = gunzip(data, max_bytes + 1, ignore_rest=True, max_members=_MAX_MEMBERS)
    check_size(len(unpacked), max_bytes, " once decompressed")
    if isinstance(error, CutShortError):
        if not unpacked:
            raise NotHtmlError("the input is gzip data that is cut short")
        warnings.append("truncated_input")
    elif isinstance(error, TooManyMembersError):
        raise NotHtmlError(f"the input is gzip data of {error}")
    elif error:
        raise NotHtmlError(f"the input is damaged gzip data ({error})") from error
    return unpacked
