"""A correction, as it is listed."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pagepith.errors import PagepithError

CORRECTIONS_UNREADABLE = "corrections_unreadable"
CORRECTION_NOT_FOLLOWED = "correction_not_followed"

Scope = Literal["site", "page"]


class NoSuchCorrectionError(PagepithError):
    code = "not_found"


@dataclass(frozen=True)
class Correction:
    id: str
    """It follows from the page's address and bytes, so correcting one page again gives the same."""
    url: str | None
    site: str
    """Empty for a page that has no address on the web."""
    created_at: datetime
    scope: Scope = "site"
    """Whether the site's other pages follow it, or it applies to its own page only."""

    @property
    def note(self) -> str | None:
        """Why it applies to its own page only, if it does."""
        if self.scope == "site":
            return None
        if not self.site:
            return "it applies to this page only, because the page has no address on the web"
        return "it applies to this page only, because it would remove much of the site's other pages"
