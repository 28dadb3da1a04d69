"""Which blocks are content, and how that was decided."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.options import PageType

Method = Literal["rl", "baseline", "site_profile", "structured_data", "fallback"]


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

    @classmethod
    def of_nothing(cls, page_type: PageType) -> Self:
        """For a page with no blocks."""
        return cls(np.zeros(0, bool), np.zeros(0, np.float32), page_type, 0.0, 0.0, "baseline")
