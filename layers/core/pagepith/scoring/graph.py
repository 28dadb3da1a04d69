"""The scorer network's inputs: features, tokens, and the indexes along which blocks inform each other."""

import numpy as np

from pagepith.arrays import Indexes
from pagepith.scoring._core import FusedGraph
from pagepith.scoring.features import Features
from pagepith.scoring.spec import Spec

Graph = dict[str, np.ndarray]
FUSED = "fused"
"""The ONNX property of a network that reads a fused graph."""
_NEAR_BLOCKS = 6


def build_fused_graph(
    features: Features, spec: Spec, window: slice = slice(None), samples_menus: bool = True
) -> tuple[Graph, np.ndarray]:
    """For an exported network. Also, for each block of the window, the row that stands for it."""
    start, stop, _ = window.indices(len(features.layout.blocks))
    graph = FusedGraph(features.baseline, start, stop, samples_menus)
    blocks = features.of_blocks(spec.columns.network_blocks, graph.rows)
    regions = features.of_regions(spec.columns.network_regions, graph.region_rows)
    return {"blocks": blocks, "regions": regions, **graph.inputs}, graph.shown_as


def build_graph(features: Features, spec: Spec, window: slice = slice(None)) -> Graph:
    """For training, and for the networks of earlier releases. A window counts as the whole page."""
    layout = features.layout
    start, stop, _ = window.indices(len(layout.blocks))
    blocks, regions = layout.blocks[window], layout.regions
    reaching = (regions["lo"] < stop) & (regions["hi"] > start)
    rows, renumbered = np.flatnonzero(reaching), reaching.cumsum() - 1
    lo = np.maximum(regions["lo"][rows] - start, 0, dtype=np.intp)
    hi = np.minimum(regions["hi"][rows] - start, len(blocks), dtype=np.intp)
    index = np.arange(len(blocks))
    by_end = hi.argsort(kind="stable")
    group = blocks["group"].astype(np.intp)
    group_sizes = np.bincount(group)
    group_ends = group_sizes.cumsum()
    graph = {
        "blocks": features.of_blocks(spec.columns.network_blocks, index + start),
        "regions": features.of_regions(spec.columns.network_regions, rows),
        "weight": np.sqrt(layout.words[window])[:, None],
        "lo": lo,
        "hi": hi,
        "parent": renumbered[np.maximum(regions["parent"][rows], 0)],
        "region": renumbered[blocks["region"]],
        "root": np.zeros(len(blocks), np.intp),
        "previous": np.maximum(index - 1, 0),
        "next": np.minimum(index + 1, len(blocks) - 1),
        # A block's ancestors are the regions opened before it, less those closed before it.
        "opened": lo.searchsorted(index, "right"),
        "by_end": by_end,
        "closed": hi[by_end].searchsorted(index, "right"),
        "by_group": group.argsort(kind="stable"),
        "group_lo": (group_ends - group_sizes)[group],
        "group_hi": group_ends[group],
        "behind": np.maximum(index - _NEAR_BLOCKS, 0),
        "ahead": np.minimum(index + _NEAR_BLOCKS + 1, len(blocks)),
    }
    for name, tokens, sizes, wanted in (
        ("block_names", layout.block_names, layout.blocks["name_count"], window),
        ("region_names", layout.region_names, regions["name_count"], reaching),
        ("words", layout.leading_words, layout.blocks["leading_count"], window),
    ):
        graph[name], graph[f"{name}_sizes"] = _bags(tokens, sizes, wanted)
    return graph


def _bags(tokens: np.ndarray, sizes: np.ndarray, wanted: slice | np.ndarray) -> tuple[Indexes, Indexes]:
    own_sizes = sizes[wanted]
    if len(own_sizes) < len(sizes):
        chosen = np.zeros(len(sizes), bool)
        chosen[wanted] = True
        tokens = tokens[chosen.repeat(sizes)]
    return tokens.astype(np.intp), own_sizes.astype(np.intp)
