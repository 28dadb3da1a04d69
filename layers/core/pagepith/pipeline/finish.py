"""The stages that come once the blocks are chosen."""

from dataclasses import replace

import numpy as np

from pagepith.pipeline.context import Context
from pagepith.scoring import scorer
from pagepith.scoring.baseline import baseline_quality
from pagepith.scoring.features import SURE, Logits
from pagepith.select.interstitials import find_interstitial
from pagepith.select.selection import Selection
from pagepith.select.structured import structured_paragraphs
from pagepith.source.not_pages import MISTAKEN_INPUTS

_INTERSTITIAL_QUALITY = 0.1
# JSON-LD often holds only a summary, so such a result is always doubtful.
_STRUCTURED_QUALITY = 0.5


def remember(context: Context, selection: Selection) -> Selection:
    """Site memory learns what the site's pages are like, so it comes before what one caller asks for."""
    if (memory := context.memory) is None:
        return selection
    selection = predict_quality(context, selection)
    if not (context.options.exclude or _interstitial(context, selection)):
        memory.learn(selection.keep, selection.quality or 0)
    context.warnings += memory.warnings
    return selection


def use_structured_data(context: Context, selection: Selection) -> Selection:
    """Where the markup holds little, the text of the page's JSON-LD is added to the page and kept instead."""
    page, options = context.page, context.options
    # JSON-LD would bring back text that a person has taken out of the markup.
    if options.exclude or selection.pinned is not None or selection.correction_ids:
        return selection
    if not (paragraphs := structured_paragraphs(page.head, context.kept_words(selection))):
        return selection
    log_odds = np.append(selection.logits.final, np.full(len(paragraphs), SURE))
    return replace(
        selection,
        keep=np.arange(len(log_odds)) >= len(selection.keep),
        logits=Logits(log_odds, log_odds),
        quality=_STRUCTURED_QUALITY,
        posts=(),
        layout=None,
        extended_page=replace(page, table=page.table.with_paragraphs(paragraphs)),
    )


def predict_quality(context: Context, selection: Selection) -> Selection:
    """A change to the kept blocks clears a selection's quality, so one that has a quality has its own."""
    if selection.quality is not None:
        return selection
    if not selection.keep.any():
        return replace(selection, quality=0.0)
    if context.bundle is None:
        return replace(selection, quality=baseline_quality(context.layout, selection.keep))
    quality = scorer.predict_quality(
        context.features, context.bundle, selection.settled_logits, selection.keep
    )
    return replace(selection, quality=quality)


def add_warnings(context: Context, selection: Selection) -> Selection:
    page, quality, warnings = context.page, selection.quality or 0.0, [*context.warnings]
    if not MISTAKEN_INPUTS.isdisjoint(page.warnings):
        quality = 0.0
    elif interstitial := _interstitial(context, selection):
        quality = quality if selection.extended_page else min(quality, _INTERSTITIAL_QUALITY)
        warnings.append(interstitial)
    elif not selection.keep.any():
        warnings.append("no_content")
    return replace(selection, quality=quality, warnings=tuple(warnings))


def _interstitial(context: Context, selection: Selection) -> str | None:
    page = context.page
    return find_interstitial(
        page, context.layout if page.blocks else None, selection.keep[: len(page.blocks)]
    )
