"""What a caller may choose about an extraction."""

from dataclasses import dataclass
from typing import Literal, get_args

from pagepith.errors import OptionError

PageType = Literal["article", "forum", "product", "collection", "listing", "documentation", "service"]
PAGE_TYPES: tuple[PageType, ...] = get_args(PageType)
DEFAULT_MAX_BYTES = 20 * 1024 * 1024
DEFAULT_QUALITY_THRESHOLD = 0.80


def selectors_in(name: str, given: object) -> tuple[str, ...]:
    """One selector, or several."""
    selectors = [given] if isinstance(given, str) else given
    if not isinstance(selectors, list | tuple) or not all(isinstance(each, str) for each in selectors):
        raise OptionError(f"{name} must be CSS selectors, not {given!r}")
    return tuple(selectors)


@dataclass(frozen=True, kw_only=True)
class Options:
    only: tuple[str, ...] = ()
    """CSS selectors whose text is kept, all of it and nothing else."""
    include: tuple[str, ...] = ()
    """CSS selectors whose text is always kept."""
    exclude: tuple[str, ...] = ()
    """CSS selectors whose text is never kept. They win over `include`."""
    comments: bool = False
    """Keep readers' comments too. A forum's posts are always content."""
    page_type: PageType | None = None
    """Treat the page as this type instead of detecting one."""
    recall: float = 0.5
    """From 0 (keep only what is certain) to 1 (keep whatever may be content)."""
    fallback: bool = False
    """Redo doubtful pages with the heavier local models."""
    quality_threshold: float = DEFAULT_QUALITY_THRESHOLD
    """A page whose predicted quality is under this is doubtful."""
    links: bool = True
    images: bool = True
    headline: bool = True
    """Begin the Markdown and the HTML with the title, as a heading."""
    front_matter: bool = False
    """Begin the Markdown with the page's metadata as YAML."""
    max_bytes: int = DEFAULT_MAX_BYTES

    def __post_init__(self) -> None:
        for name in ("only", "include", "exclude"):
            object.__setattr__(self, name, selectors_in(name, getattr(self, name)))
        if self.page_type is not None and self.page_type not in PAGE_TYPES:
            raise OptionError(f"page_type must be one of {', '.join(PAGE_TYPES)}, not {self.page_type!r}")
        for name in ("recall", "quality_threshold"):
            value = getattr(self, name)
            if not isinstance(value, int | float) or not 0 <= value <= 1:
                raise OptionError(f"{name} must be a number from 0 to 1, not {value!r}")
        if not isinstance(self.max_bytes, int) or self.max_bytes < 1:
            raise OptionError(f"max_bytes must be a positive whole number, not {self.max_bytes!r}")
