"""Which pages a batch or a crawl keeps."""

from dataclasses import dataclass

from pagepith.errors import OptionError
from pagepith.result import Result

ANY_WARNING = "any"
UNKNOWN_LANGUAGE = "und"


@dataclass(frozen=True)
class Filters:
    min_quality: float = 0
    page_types: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    """In lower case. `en` takes `en-gb` too."""
    dropped_warnings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 <= self.min_quality <= 1:
            raise OptionError(f"the least quality must be from 0 to 1, not {self.min_quality!r}")

    def reason_to_drop(self, result: Result) -> str | None:
        if result.quality_score < self.min_quality:
            return "quality"
        if self.page_types and result.page_type not in self.page_types:
            return "page_type"
        if self.languages:
            tag = f"{(result.language or UNKNOWN_LANGUAGE).lower()}-"
            if not any(tag.startswith(f"{language}-") for language in self.languages):
                return "language"
        if any(not {warning, ANY_WARNING}.isdisjoint(self.dropped_warnings) for warning in result.warnings):
            return "warning"
        return None
