"""Which blocks are content, and how that was decided."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.options import PAGE_TYPES, PageType
from pagepith.scoring.layout import Layout

Method = Literal["rl", "baseline", "site_profile", "structured_data", "fallback"]

StageName = Literal[
    "baseline",
    "scorer",
    "site_profile",
    "policy",
    "rules",
    "correction",
    "fallback",
    "comments",
    "only",
    "include",
    "structured_data",
    "language_model",
]


_FIRST_METHODS: dict[str, Method] = {"baseline": "baseline", "scorer": "rl"}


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


@dataclass(frozen=True)
class Selection:
    keep: Mask
    scores: Floats
    """Each block's probability of being content."""
    page_type: PageType
    page_type_confidence: float
    quality: float
    method: Method
    steps: tuple[Step, ...] = ()
    warnings: tuple[str, ...] = ()
    stages: tuple[Stage, ...] = ()
    correction_ids: tuple[str, ...] = ()
    page_types: tuple[float, ...] = ()
    """The probability of each of PAGE_TYPES."""
    layout: Layout | None = None
    """What was measured to make it, so that the searches for fields need not measure again."""

    @classmethod
    def first(
        cls, stage: Literal["baseline", "scorer"], keep: Mask, scores: Floats, page_types: Floats
    ) -> Self:
        """Its quality is not known until the later stages have run."""
        page_type, method = PAGE_TYPES[page_types.argmax()], _FIRST_METHODS[stage]
        chances, stages = tuple(page_types.tolist()), (Stage(stage, True),)
        return cls(keep, scores, page_type, max(chances), 0.0, method, stages=stages, page_types=chances)

    def chance_of(self, *names: PageType) -> float:
        return sum(chance for name, chance in zip(PAGE_TYPES, self.page_types, strict=False) if name in names)

    def after(self, stage: StageName, keep: Mask) -> Self:
        changed = keep.tobytes() != self.keep.tobytes()
        return replace(self, keep=keep, stages=(*self.stages, Stage(stage, changed)))

    @classmethod
    def of_nothing(cls, page_type: PageType) -> Self:
        """For a page with no blocks."""
        return cls(np.zeros(0, bool), np.zeros(0, np.float32), page_type, 0.0, 0.0, "baseline")
