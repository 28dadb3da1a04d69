"""The stages that give each block its log-odds."""

from dataclasses import replace

import numpy as np

from pagepith.pipeline.context import Context
from pagepith.scoring.features import Logits
from pagepith.scoring.page_type import likeliest
from pagepith.select.best_f1 import best_f1
from pagepith.select.selection import Selection

# The baseline says only yes or no. Each counts as this sure, so that a correction can outweigh it.
_BASELINE_LOG_ODDS = np.float32(2)


def by_baseline(context: Context, selection: Selection) -> Selection:
    if context.bundle:
        return selection
    keep = context.baseline.keep
    log_odds = np.where(keep, _BASELINE_LOG_ODDS, -_BASELINE_LOG_ODDS)
    return replace(_with_page_type(context, selection), keep=keep, logits=Logits(log_odds, log_odds))


def by_scorer(context: Context, selection: Selection) -> Selection:
    if context.bundle is None:
        return selection
    return rescored(context, _with_page_type(context, selection), context.logits)


def by_site_memory(context: Context, selection: Selection) -> Selection:
    evidence = context.memory.recall(selection.keep) if context.memory else None
    if evidence is None or context.bundle is None:
        return selection
    shift = evidence.log_odds_shift(context.page_types, context.bundle.spec)
    return rescored(context, replace(selection, site=evidence), selection.logits.shifted(shift))


def rescored(context: Context, selection: Selection, logits: Logits) -> Selection:
    """With other log-odds, and the blocks that give the best expected F1 under them."""
    keep = best_f1(logits.scores, context.layout.words, context.options.recall)
    return selection.keeping(keep, logits=logits, quality=None)


def _with_page_type(context: Context, selection: Selection) -> Selection:
    chances = context.page_types
    return replace(
        selection, page_type=likeliest(chances), page_types=tuple(chances.tolist()), layout=context.layout
    )
