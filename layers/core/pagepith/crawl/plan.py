"""What a user asks of a crawl."""

import re
from dataclasses import dataclass

DEFAULT_MAX_PAGES, DEFAULT_MAX_DEPTH, DEFAULT_MAX_REPEATS = 100_000, 1000, 50


@dataclass(frozen=True)
class Plan:
    names: tuple[str, ...]
    """Of the starts as they were given: addresses, and the names of files."""
    starts: tuple[str, ...]
    listed: tuple[str, ...] = ()
    """The addresses in the files."""
    is_partial: bool = False
    """One of the files is a feed, which names only the latest pages."""
    scopes: tuple[str, ...] = ()
    """Places that replace those which would follow from the starts."""
    included: tuple[re.Pattern[str], ...] = ()
    excluded: tuple[re.Pattern[str], ...] = ()
    max_depth: int | None = None
    """With it, the links of listed pages are followed too."""
    max_pages: int = DEFAULT_MAX_PAGES
    max_repeats: int = DEFAULT_MAX_REPEATS

    def matches(self, url: str) -> bool:
        is_included = not self.included or any(pattern.search(url) for pattern in self.included)
        return is_included and not any(pattern.search(url) for pattern in self.excluded)

    @property
    def extent(self) -> str:
        """What decides which addresses are queued. A crawl resumes only with the same."""
        patterns = [[pattern.pattern for pattern in each] for each in (self.included, self.excluded)]
        return repr((self.starts, self.listed, self.scopes, patterns, self.max_depth, self.max_repeats))
