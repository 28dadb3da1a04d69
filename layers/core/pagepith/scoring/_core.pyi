from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from pagepith.arrays import Floats, Mask
from pagepith.page._core import Table
from pagepith.scoring.layout import Layout

class NameRoles:
    def __init__(
        self, whole_names: Mapping[str, int], parts: Mapping[str, int], stems: Mapping[str, int]
    ) -> None: ...

class Lexicon:
    def __init__(
        self,
        kinds: np.ndarray,
        lower_case: np.ndarray,
        worth: Floats,
        stop_words: Iterable[Iterable[str]],
        phrases: Iterable[Iterable[str]],
        names: NameRoles,
    ) -> None: ...
    def count_words(self, text: str) -> float: ...

def measure_table(
    table: Table, lexicon: Lexicon, host: bytes, statements: Sequence[bytes]
) -> dict[str, Any]: ...
def distinct(*bags: np.ndarray) -> np.ndarray: ...

class Baseline:
    keep: Mask
    boilerplate: Mask
    """Its own tag or class, or that of a region around it, names it as boilerplate."""
    main: int
    """The region that holds the content."""

    def __init__(
        self, layout: Layout, dropped_roles: int, link_limit: float, clutter_cost: float
    ) -> None: ...

def blocks_lying_in(layout: Layout, roles: int, after: int) -> Mask: ...
def copyright_line(page: Baseline) -> Mask: ...
def attached_tables(page: Baseline, keep: Mask) -> Mask: ...
def telling_captions(page: Baseline, keep: Mask) -> Mask: ...
def with_whole_lists_and_tables(page: Baseline, keep: Mask, cited: Mask) -> Mask: ...
def section_headings(page: Baseline, keep: Mask) -> Mask: ...

class Columns:
    names: tuple[str, ...]

    def __init__(self, names: Iterable[str]) -> None: ...

class PageFeatures:
    layout: Layout

    def __init__(self, layout: Layout, stated: dict[str, float]) -> None: ...
    def row(self, columns: Columns) -> Floats: ...

class BlockFeatures:
    def __init__(self, page: PageFeatures, page_types: Floats, baseline: Baseline) -> None: ...
    def of_blocks(
        self, columns: Columns, rows: np.ndarray, network: NetworkFeatures | None = None
    ) -> Floats: ...
    def of_regions(self, columns: Columns, rows: np.ndarray) -> Floats: ...

class NetworkFeatures:
    def __init__(self, features: BlockFeatures, log_odds: Floats) -> None: ...

class SelectionFeatures:
    def __init__(
        self, features: BlockFeatures, network_log_odds: Floats, final_log_odds: Floats, keep: Mask
    ) -> None: ...
    def row(self, columns: Columns) -> Floats: ...

class FusedGraph:
    rows: np.ndarray
    region_rows: np.ndarray
    shown_as: np.ndarray
    inputs: dict[str, np.ndarray]

    def __init__(self, baseline: Baseline, start: int, stop: int, samples_menus: bool) -> None: ...
