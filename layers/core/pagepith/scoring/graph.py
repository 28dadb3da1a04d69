"""The scorer network's inputs: features, tokens, and the indexes along which blocks inform each other."""

import numpy as np

from pagepith.scoring.features import Features

Graph = dict[str, np.ndarray]


def build_graph(features: Features) -> Graph:
    layout = features.layout
    structure, ranges = layout.structure, layout.regions
    index = np.arange(len(layout.words))
    by_end = np.argsort(ranges.hi, kind="stable")
    group_sizes = np.bincount(structure.group)
    group_ends = np.cumsum(group_sizes)
    graph = {
        "blocks": np.column_stack([features.blocks.values, np.tile(features.page_types, (len(index), 1))]),
        "regions": np.ascontiguousarray(features.regions.values),
        "weight": np.sqrt(layout.words)[:, None],
        "lo": ranges.lo,
        "hi": ranges.hi,
        "parent": np.maximum(ranges.parent, 0),
        "region": ranges.of_block,
        "root": np.zeros_like(index),
        "previous": np.maximum(index - 1, 0),
        "next": np.minimum(index + 1, index[-1]),
        # A block's ancestors are the regions opened before it, less those closed before it.
        "opened": np.searchsorted(ranges.lo, index, "right"),
        "by_end": by_end,
        "closed": np.searchsorted(ranges.hi[by_end], index, "right"),
        "by_group": np.argsort(structure.group, kind="stable"),
        "group_lo": (group_ends - group_sizes)[structure.group],
        "group_hi": group_ends[structure.group],
        "behind": np.maximum(index - 6, 0),
        "ahead": np.minimum(index + 7, len(index)),
    }
    for name, bags in (
        ("block_names", structure.block_names),
        ("region_names", structure.region_names),
        ("words", layout.leading_words),
    ):
        graph[name], graph[f"{name}_sizes"] = bags.hashes, bags.sizes
    return graph
