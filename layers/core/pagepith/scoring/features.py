"""What the models see of a page. Training and serving both call this.

A bundle names the columns that each of its models reads, and only those are computed. A column never changes
its meaning: a new feature gets a new name, and raises FEATURE_VERSION.
"""

from dataclasses import dataclass
from math import log1p

import numpy as np

from pagepith.arrays import Floats, Mask, sigmoid
from pagepith.lazy import cached_property
from pagepith.options import PAGE_TYPES
from pagepith.page.read import read_page
from pagepith.scoring._core import (
    Baseline,
    BlockFeatures,
    Columns,
    NetworkFeatures,
    PageFeatures,
    SelectionFeatures,
)
from pagepith.scoring.baseline import judge
from pagepith.scoring.layout import Layout, read_layout
from pagepith.scoring.page_type import RULES, certainly, rule_votes
from pagepith.scoring.spec import ModelColumns

FEATURE_VERSION = 3
"""The newest set of features that this pagepith has, the policy's state and the fused graph included."""

SURE = np.float32(8)
"""The log-odds of a block whose verdict is known."""
_VOTE_COLUMNS = [f"page.{rule}.{page_type}" for page_type in PAGE_TYPES for rule in RULES]


@dataclass(frozen=True)
class Logits:
    """Each block's log-odds of being content."""

    network: Floats
    final: Floats

    @cached_property
    def scores(self) -> Floats:
        return sigmoid(self.final)

    def shifted(self, by: Floats) -> "Logits":
        return Logits(self.network + by, self.final + by)

    def sure_of(self, content: Mask, others: Mask | bool = False) -> "Logits":
        return Logits(
            *(np.where(content, SURE, np.where(others, -SURE, own)) for own in (self.network, self.final))
        )


def page_features(layout: Layout) -> PageFeatures:
    path = layout.address.partition("/")[2].strip("/")
    stated = {
        "page.folders": log1p(path.count("/") + bool(path)) / 4,
        "page.slug": log1p(path.rpartition("/")[2].count("-")) / 4,
        "page.news": float(any("NewsArticle" in name for name in layout.schema)),
    }
    return PageFeatures(
        layout, stated | dict(zip(_VOTE_COLUMNS, rule_votes(layout).ravel().tolist(), strict=True))
    )


class Features:
    """A page whose type is settled, and on which the baseline has spoken."""

    def __init__(self, page: PageFeatures, page_types: Floats, baseline: Baseline) -> None:
        self.layout, self.page_types, self.baseline = page.layout, page_types, baseline
        self._features = BlockFeatures(page, page_types, baseline)

    def of_blocks(
        self, columns: Columns, rows: np.ndarray | None = None, network: NetworkFeatures | None = None
    ) -> Floats:
        """A row for each block, or for each of `rows`. `network` comes from `as_read_by`."""
        rows = np.arange(len(self.layout.blocks), dtype=np.int32) if rows is None else rows
        return self._features.of_blocks(columns, rows, network)

    def of_regions(self, columns: Columns, rows: np.ndarray) -> Floats:
        return self._features.of_regions(columns, rows)

    def as_read_by(self, network_log_odds: Floats) -> NetworkFeatures:
        return NetworkFeatures(self._features, network_log_odds)

    def of_selection(self, columns: Columns, logits: Logits, keep: Mask) -> Floats:
        return SelectionFeatures(self._features, logits.network, logits.final, keep).row(columns)


def check_columns(columns: ModelColumns) -> None:
    """Computes each on a tiny page, so that an unknown one is a BundleError now and not on every page."""
    page = page_features(read_layout(read_page("<p>A page.")))
    features = Features(page, certainly("article"), judge(page.layout, "article"))
    zero = np.zeros(1, np.float32)
    page.row(columns.page_type)
    features.of_blocks(columns.network_blocks)
    features.of_regions(columns.network_regions, zero)
    features.of_blocks(columns.trees, network=features.as_read_by(zero))
    features.of_selection(columns.quality, Logits(zero, zero), features.baseline.keep)
