"""A page that is being corrected."""

from collections.abc import Sequence
from itertools import compress

from pagepith.arrays import Mask
from pagepith.corrections.corrected_page import Verdicts
from pagepith.corrections.item import Correction
from pagepith.corrections.label import Label
from pagepith.corrections.paths import read_paths
from pagepith.corrections.repository import CorrectionRepository
from pagepith.corrections.wanted import blocks_of_text, with_selectors
from pagepith.errors import DataError, OptionError
from pagepith.options import Options, selectors_in
from pagepith.page.model import Page
from pagepith.pipeline.context import Context
from pagepith.pipeline.stages import FINISHING, STAGES, run, without
from pagepith.result import Result
from pagepith.scoring.bundle import Bundle
from pagepith.select.selection import Selection
from pagepith.sites.names import address_of, site_of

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
        self.id = Label(url=self.url, text=None).page_id(utf8)
        """That of its correction, whether or not it has one yet."""
        corrected = corrections.corrected_pages(site_of(self.url))
        self._context = context = Context(page, options, bundle, corrections=corrected)
        self.layout, self.selection = context.layout, _select(context)

    def result(self, keep: Mask) -> Result:
        """The page with the blocks that a person has chosen."""
        before = self.selection.keep
        pinned = self.selection.pinning(keep=keep & ~before, drop=before & ~keep)
        return Result(self.page, run(FINISHING, self._context, pinned), self._context.options, None)

    def save_as_asked(
        self, text: str | None, keep: Selectors, drop: Selectors, **label: str | None
    ) -> Correction:
        """Selectors change the text's blocks, or else those that are kept now."""
        keep, drop = selectors_in("keep", keep or ()), selectors_in("drop", drop or ())
        if text is None and not (keep or drop):
            raise OptionError("give the page's right text, or CSS selectors to keep or drop")
        if text is not None and not isinstance(text, str):
            raise OptionError(f"text must be a string, not {type(text).__name__}")
        blocks, quality = (self.selection.keep, 1.0) if text is None else blocks_of_text(self.page, text)
        if keep or drop:
            blocks, text = with_selectors(self.page, blocks, keep, drop), None
        return self.save(blocks, quality, text=text, **label)

    def save(self, keep: Mask, quality: float = 1.0, **label: str | None) -> Correction:
        if not keep.any():
            raise DataError("the correction keeps none of the page")
        text = label.get("text") or "\n".join(compress(self.page.table.texts(), keep))
        uncorrected = Context(self.page, self._context.options, self._context.bundle)
        by_models = (_select(uncorrected) if self.selection.correction_ids else self.selection).keep
        return self._corrections.add(
            self._utf8,
            Label.model_validate({**label, "url": self.url, "text": text}),
            read_paths(self.page, self.layout),
            Verdicts(self.layout.words, keep, by_models),
            quality,
        )


def _select(context: Context) -> Selection:
    """Paragraphs that JSON-LD supplies are no blocks of the page, and cannot be corrected."""
    return run(without(STAGES, "structured_data"), context, context.empty_selection())
