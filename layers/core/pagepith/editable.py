"""A page that is being corrected."""

from collections.abc import Sequence
from copy import copy
from datetime import UTC, datetime
from functools import cached_property
from itertools import compress

import numpy as np

from pagepith.arrays import Mask
from pagepith.corrections.corrected_page import CorrectedPage, Verdicts
from pagepith.corrections.item import Correction
from pagepith.corrections.label import Label
from pagepith.corrections.paths import Paths, read_paths
from pagepith.corrections.repository import CorrectionRepository
from pagepith.corrections.wanted import blocks_of_text, named_by
from pagepith.errors import DataError, OptionError
from pagepith.options import Options, selectors_in
from pagepith.page.model import Page
from pagepith.pipeline.context import Context
from pagepith.pipeline.stages import FINISHING, STAGES, run, without
from pagepith.record import ResultRecord
from pagepith.result import Result
from pagepith.scoring.bundle import Bundle
from pagepith.select.selection import Selection
from pagepith.sites.names import address_of, canonical_of, site_of

Selectors = str | Sequence[str] | None


class EditablePage:
    def __init__(
        self,
        corrections: CorrectionRepository,
        page: Page,
        utf8: bytes,
        options: Options,
        bundle: Bundle | None,
    ) -> None:
        if not page.blocks:
            raise DataError("the page has no text to choose from")
        self._corrections, self._utf8 = corrections, utf8
        self.page, self.url = page, address_of(page)
        self._canonical_url = None if site_of(self.url) else canonical_of(page)
        self.site = site_of(self.url, self._canonical_url)
        self.id = Label(url=self.url, text=None).page_id(utf8)
        """That of its correction, whether or not it has one yet."""
        corrected = corrections.corrected_pages(self.url, self._canonical_url)
        self.is_corrected = any(each.id == self.id for each in corrected)
        self._context = context = Context(page, options, bundle, corrections=corrected)
        self.layout, self._selection = context.layout, _choose_blocks(context)

    @cached_property
    def paths(self) -> Paths:
        return read_paths(self.page, self.layout)

    def result(self) -> Result:
        """What `extract` gives now."""
        return _finished(self._context, self._selection)

    def result_if_saved(self, keep: Mask) -> Result:
        """What `extract` would give after `save(keep)`."""
        others = [each for each in self._context.corrections if each.id != self.id]
        return self.result_with([*others, self._corrected(keep)])

    def result_with(self, corrections: Sequence[CorrectedPage]) -> Result:
        """What `extract` would give if these were the site's corrections."""
        context = self._context_with(corrections)
        return _finished(context, _choose_blocks(context))

    def save_as_asked(
        self,
        text: str | None,
        keep: Selectors,
        drop: Selectors,
        shown: Result | ResultRecord | None = None,
        **label: str | None,
    ) -> Correction:
        """Selectors change the text's blocks, or else those that are kept now, in the result `shown`."""
        keep, drop = selectors_in("keep", keep or ()), selectors_in("drop", drop or ())
        if text is None and not (keep or drop):
            raise OptionError("give the page's right text, or CSS selectors to keep or drop")
        if text is not None and not isinstance(text, str):
            raise OptionError(f"text must be a string, not {type(text).__name__}")
        blocks, quality = (self._blocks_of(shown), 1.0) if text is None else self._blocks_of_text(text)
        kept, dropped = named_by(self.page, keep, drop)
        corrected = self._corrected(
            (blocks | kept) & ~dropped,
            kept | dropped,
            quality=min(round(quality, 3), 1),
            by_text=text is not None,
            title=label.get("title"),
            page_type=label.get("page_type"),
        )
        return self._add(corrected, None if keep or drop else text, label.get("key"))

    def save(self, keep: Mask) -> Correction:
        return self._add(self._corrected(keep))

    def _blocks_of(self, shown: Result | ResultRecord | None) -> Mask:
        """No language model is asked here, so what one chose is found from its text."""
        if shown and shown.stages and shown.stages[-1].name == "language_model":
            return self._blocks_of_text(shown.content)[0]
        return self._selection.keep

    def _blocks_of_text(self, text: str) -> tuple[Mask, float]:
        return blocks_of_text(self.page, text, self._kept_by_models)

    def _add(self, corrected: CorrectedPage, text: str | None = None, key: str | None = None) -> Correction:
        if not corrected.verdicts.kept.any():
            raise DataError("the correction keeps none of the page")
        label = Label(
            text=text or "\n".join(compress(self.page.table.texts(), corrected.verdicts.kept)),
            key=key,
            **corrected.model_dump(include={"url", "canonical_url", "title", "page_type"}),
        )
        return self._corrections.add(self._utf8, label, corrected)

    def _corrected(self, keep: Mask, named: Mask | None = None, **fields: object) -> CorrectedPage:
        named = np.zeros_like(keep) if named is None else named
        if (rejected := self._selection.rejected) is not None:
            named = named | (rejected & ~keep)
        return CorrectedPage.model_validate(
            {"id": self.id, "url": self.url, "canonical_url": self._canonical_url}
            | {"created_at": datetime.now(UTC), "quality": 1, **fields}
            | CorrectedPage.pack(self.paths, Verdicts(self.layout.words, keep, self._kept_by_models, named))
        )

    @cached_property
    def _kept_by_models(self) -> Mask:
        is_advised = bool(self._selection.correction_ids)
        return (_choose_blocks(self._context_with([])) if is_advised else self._selection).keep

    def _context_with(self, corrections: Sequence[CorrectedPage]) -> Context:
        """The copy keeps what the models have computed."""
        context = copy(self._context)
        context.corrections, context.warnings = corrections, []
        return context


def _choose_blocks(context: Context) -> Selection:
    return run(without(STAGES, *FINISHING), context, context.empty_selection())


def _finished(context: Context, selection: Selection) -> Result:
    selection = run(FINISHING, context, selection)
    return Result(selection.extended_page or context.page, selection, context.options, None)
