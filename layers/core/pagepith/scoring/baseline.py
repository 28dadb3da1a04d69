"""The heuristic's verdict on a page. It answers when there is no bundle, and is a feature when there is."""

import numpy as np

from pagepith.arrays import Mask
from pagepith.options import PageType
from pagepith.scoring._core import Baseline
from pagepith.scoring.layout import Layout
from pagepith.scoring.type_rules import TYPE_RULES

_DIAL_RANGE = 4


def judge(layout: Layout, page_type: PageType, recall: float = 0.5) -> Baseline:
    """The type's rules are made stricter below a recall of 0.5, and laxer above."""
    rules, laxness = TYPE_RULES[page_type], _DIAL_RANGE ** (2 * recall - 1)
    return Baseline(layout, rules.drop, rules.link_limit ** (1 / laxness), rules.clutter_cost / laxness)


def baseline_quality(layout: Layout, keep: Mask) -> float:
    """The baseline does well where it keeps much prose, and most of the page's. A line fitted to its F1."""
    prose = layout.words * layout.blocks["prose"]
    kept_prose = float(prose @ keep)
    purity = kept_prose / max(float(layout.words @ keep), 1)
    coverage = kept_prose / max(float(prose.sum()), 1)
    return float(np.clip(0.2 + 0.22 * purity + 0.58 * coverage, 0, 1))
