"""Which blocks are content, and how that was decided."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.options import PAGE_TYPES, PageType
from pagepith.page.model import Container, Page
from pagepith.scoring.features import Logits
from pagepith.scoring.layout import Layout
from pagepith.select.site_evidence import SiteEvidence

Method = Literal["rl", "scorer", "baseline", "site_profile", "structured_data", "fallback"]

StageName = Literal[
    "baseline",
    "scorer",
    "site_profile",
    "correction",
    "rules",
    "policy",
    "posts",
    "items",
    "fallback",
    "comments",
    "only",
    "include",
    "language_model",
    "structured_data",
]
STAGE_NAMES: dict[str, StageName] = {name: name for name in get_args(StageName)}
"""Those that can change which blocks are kept. A result lists no others."""


@dataclass(frozen=True)
class Stage:
    """A stage that ran, and whether it changed which blocks are kept."""

    name: StageName
    changed: bool


class Step(NamedTuple):
    """One move of the policy, and the blocks `lo` to `hi - 1` that were in focus after it."""

    action: str
    lo: int
    hi: int


class PostPlace(NamedTuple):
    """Where a post or a comment lies. Its text is the kept blocks of its body."""

    body: Container
    frame: Container
    """The largest container that holds the body and no other post."""
    before: range
    after: range
    """The blocks beside the body that belong to the post, and in which its author and date are sought."""
    is_opening: bool = False
    """A first post that is marked up unlike the others."""


@dataclass(frozen=True)
class Selection:
    keep: Mask
    logits: Logits
    page_type: PageType
    page_types: tuple[float, ...] = ()
    """The probability of each of PAGE_TYPES."""
    pinned: Mask | None = None
    """The blocks that a person has decided. Only `pinning` moves them."""
    rejected: Mask | None = None
    """The blocks that a correction took out, as against those that it only left out."""
    quality: float | None = None
    """None until it has been predicted for these very blocks."""
    posts: tuple[PostPlace, ...] = ()
    posts_are_comments: bool = False
    site: SiteEvidence | None = None
    steps: tuple[Step, ...] = ()
    stages: tuple[Stage, ...] = ()
    correction_ids: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    layout: Layout | None = None
    """What was measured to make it, so that the searches for fields need not measure again."""
    extended_page: Page | None = None
    """The page with its structured data's text added, if that is what is kept."""

    @property
    def scores(self) -> Floats:
        """Each block's probability of being content."""
        return self.logits.scores

    @property
    def settled_logits(self) -> Logits:
        """Where a person has decided, the verdict is right, whatever the models thought."""
        if self.pinned is None:
            return self.logits
        return self.logits.sure_of(self.pinned & self.keep, self.pinned & ~self.keep)

    @property
    def method(self) -> Method:
        changed = {stage.name: stage.changed for stage in self.stages}
        if "structured_data" in changed:
            return "structured_data"
        if "language_model" in changed or changed.get("fallback"):
            return "fallback"
        if "correction" in changed or changed.get("site_profile"):
            return "site_profile"
        return "rl" if "policy" in changed else "scorer" if "scorer" in changed else "baseline"

    def chance_of(self, *names: PageType) -> float:
        return sum(chance for name, chance in zip(PAGE_TYPES, self.page_types, strict=False) if name in names)

    def keeping(self, keep: Mask, **changes: Any) -> Self:
        """With these blocks kept instead, but for those that are pinned."""
        return self._with(keep if self.pinned is None else np.where(self.pinned, self.keep, keep), **changes)

    def pinning(self, keep: Mask | bool = False, drop: Mask | bool = False) -> Self:
        """With a person's verdict on some blocks. It replaces an earlier verdict on them."""
        pinned = np.zeros_like(self.keep) if self.pinned is None else self.pinned
        return self._with((self.keep | keep) & ~np.asarray(drop), pinned=pinned | keep | drop)

    def _with(self, keep: Mask, **changes: Any) -> Self:
        quality = self.quality if keep.tobytes() == self.keep.tobytes() else None
        return replace(self, **{"keep": keep, "quality": quality, **changes})
