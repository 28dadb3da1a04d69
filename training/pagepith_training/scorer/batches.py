"""Several pages joined into one graph, with parts hidden at random."""

from collections.abc import Sequence

import numpy as np

from pagepith.scoring.graph import Graph

_BLOCK_INDEXES = ("lo", "hi", "previous", "next", "by_group", "group_lo", "group_hi", "behind", "ahead")
_REGION_INDEXES = ("parent", "region", "root", "opened", "by_end", "closed")
_HIDDEN_FEATURE_SHARE = 0.1
_HIDDEN_TOKEN_SHARE = 0.45
_ALL_HIDDEN_CHANCE = {("words",): 0.15, ("block_names", "region_names"): 0.08}


def join(graphs: Sequence[Graph]) -> Graph:
    offsets: dict[str, np.ndarray] = {}
    for rows, indexes in (("blocks", _BLOCK_INDEXES), ("regions", _REGION_INDEXES)):
        offsets |= dict.fromkeys(indexes, np.cumsum([0, *(len(graph[rows]) for graph in graphs)]))
    return {
        name: np.concatenate(
            [g[name] + offsets[name][i] if name in offsets else g[name] for i, g in enumerate(graphs)]
        )
        for name in graphs[0]
    }


def with_gaps(graph: Graph, rng: np.random.Generator) -> Graph:
    """A feature or token is hidden on the whole page, or the network would read its other occurrences."""
    graph = dict(graph)
    for name in ("blocks", "regions"):
        graph[name] = graph[name] * (rng.random(graph[name].shape[1]) > _HIDDEN_FEATURE_SHARE)
    salt = rng.integers(1 << 30) | 1
    for names, chance in _ALL_HIDDEN_CHANCE.items():
        hidden_share = 1.0 if rng.random() < chance else _HIDDEN_TOKEN_SHARE
        for name in names:
            graph[name] = graph[name] * ((graph[name] * salt >> 13) % 256 >= 256 * hidden_share)
    return graph
