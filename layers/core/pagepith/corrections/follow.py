"""A selection, revised by the corrections of its site."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pagepith.arrays import Floats, Mask, sigmoid
from pagepith.corrections.advice import advise
from pagepith.corrections.corrected_page import CorrectedPage
from pagepith.corrections.paths import read_paths
from pagepith.page.model import Page
from pagepith.scoring.layout import Layout
from pagepith.select.best_f1 import best_f1
from pagepith.select.selection import Selection

_SURE = 8
# The baseline says only yes or no.
_BASELINE_DOUBT, _MODEL_DOUBT = 0.12, 1e-6


class Followed(NamedTuple):
    selection: Selection
    log_odds: Floats
    quality: float | None


def follow(
    corrected: Sequence[CorrectedPage],
    page: Page,
    layout: Layout,
    selection: Selection,
    recall: float,
    rules: Callable[[Mask], Mask],
) -> Followed | None:
    """None if no correction is of this page's template."""
    advice = advise(corrected, read_paths(page, layout), selection.scores * layout.words)
    if advice is None:
        return None
    doubt = _BASELINE_DOUBT if selection.method == "baseline" else _MODEL_DOUBT
    scores = selection.scores.clip(doubt, 1 - doubt)
    log_odds = np.log(scores / (1 - scores)) + advice.shift
    log_odds[advice.keep], log_odds[advice.drop] = _SURE, -_SURE
    keep = (rules(best_f1(sigmoid(log_odds), layout.words, recall)) | advice.keep) & ~advice.drop
    if not keep.any():
        return None
    revised = replace(
        selection.after("correction", keep), scores=sigmoid(log_odds), correction_ids=advice.ids
    )
    method = "site_profile" if revised.stages[-1].changed else revised.method
    return Followed(replace(revised, method=method), log_odds, advice.quality)
