"""What a stage may read. Each measurement of the page is made once, when a stage first asks for it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.lazy import cached_property
from pagepith.options import Options
from pagepith.page.model import Page
from pagepith.scoring import scorer
from pagepith.scoring._core import Baseline
from pagepith.scoring.baseline import judge
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits
from pagepith.scoring.layout import Layout, read_layout
from pagepith.scoring.page_type import certainly, likeliest, types_by_rules
from pagepith.select.selection import Selection

if TYPE_CHECKING:
    from pagepith.corrections.corrected_page import CorrectedPage
    from pagepith.sites.memory import SiteMemory
    from pagepith.sites.store import ProfileStore

ChooseBlocks = Callable[[str, Sequence[str]], Mask | None]
"""A language model's choice, from a page's title and its blocks' texts. None leaves the selection alone."""


class Context:
    """Without a bundle, the baseline decides. A stage that meets trouble adds to `warnings`."""

    def __init__(
        self,
        page: Page,
        options: Options,
        bundle: Bundle | None,
        *,
        profiles: ProfileStore | None = None,
        corrections: Sequence[CorrectedPage] = (),
        language_model: ChooseBlocks | None = None,
        warnings: Sequence[str] = (),
    ) -> None:
        self._page, self.options, self.bundle = page, options, bundle
        self.corrections, self.language_model = corrections, language_model
        self._profiles, self.warnings = profiles, list(warnings)

    @property
    def page(self) -> Page:
        return self._page

    @cached_property
    def layout(self) -> Layout:
        return read_layout(self.page)

    @cached_property
    def features(self) -> Features:
        assert self.bundle
        return scorer.measure(self.layout, self.bundle, self.options.page_type)

    @cached_property
    def logits(self) -> Logits:
        """The scorer's own, before any stage has shifted them."""
        assert self.bundle
        return scorer.score(self.features, self.bundle)

    @cached_property
    def page_types(self) -> Floats:
        if self.bundle:
            return self.features.page_types
        return certainly(self.options.page_type) if self.options.page_type else types_by_rules(self.layout)

    @cached_property
    def baseline(self) -> Baseline:
        if self.bundle:
            return self.features.baseline
        return judge(self.layout, likeliest(self.page_types), self.options.recall)

    @cached_property
    def memory(self) -> SiteMemory | None:
        if self._profiles is None or self.bundle is None or not self.page.blocks:
            return None
        from pagepith.sites.memory import SiteMemory  # brings in pydantic

        return SiteMemory(self._profiles, self.page, self.layout.words, self.page.head.canonical)

    def kept_words(self, selection: Selection) -> float:
        """Of the page's markup."""
        return float(self.layout.words @ selection.keep[: len(self.layout.words)]) if self.page.blocks else 0

    def empty_selection(self) -> Selection:
        nothing = np.zeros(0, np.float32)
        page_type = self.options.page_type or "article"
        return Selection(nothing > 0, Logits(nothing, nothing), page_type)
