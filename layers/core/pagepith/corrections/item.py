"""A correction, as it is listed."""

from dataclasses import dataclass
from datetime import datetime

from pagepith.errors import PagepithError

CORRECTIONS_UNREADABLE = "corrections_unreadable"


class NoSuchCorrectionError(PagepithError):
    code = "not_found"


@dataclass(frozen=True)
class Correction:
    id: str
    """It follows from the page's address and bytes, so correcting one page again gives the same."""
    url: str | None
    site: str
    """Empty for the pages that have no address, which count as one site."""
    created_at: datetime
