"""What two addresses of one picture have in common."""

import re

from pagepith.lazy import regex

_IMAGE_FILE = regex(r"\.(?:jpe?g|png|gif|webp|avif)$", re.IGNORECASE)
_SIZE = regex(r"[-_.](?:\d{2,4}x\d{2,4}|scaled|thumb|thumbnail)$|@[23]x$")
_SIZING_PARAMETERS = frozenset(
    ("w", "h", "width", "height", "q", "quality", "resize", "fit", "auto", "dpr", "fm", "format", "ssl")
)


def picture_of(address: str) -> str:
    """The address without its size and format."""
    path, _, query = address.partition("?")
    stem = _IMAGE_FILE.sub("", path)
    if stem == path:
        return address
    rest = (part for part in query.split("&") if part.partition("=")[0] not in _SIZING_PARAMETERS)
    return f"{_SIZE.sub('', stem)}?{'&'.join(rest)}"
