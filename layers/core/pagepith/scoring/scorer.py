"""Running each of a bundle's models on a page."""

from collections.abc import Iterator
from itertools import count, takewhile

import numpy as np

from pagepith.arrays import Floats, Mask, sigmoid
from pagepith.options import PAGE_TYPES, PageType
from pagepith.scoring._core import PageFeatures
from pagepith.scoring.baseline import judge
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits, page_features
from pagepith.scoring.graph import FUSED, build_fused_graph, build_graph
from pagepith.scoring.layout import Layout
from pagepith.scoring.page_type import certainly, likeliest, type_tokens
from pagepith.scoring.spec import Spec

WINDOW = 8192
"""The most blocks that a model is given at once, which bounds its memory."""


def measure(layout: Layout, bundle: Bundle, page_type: PageType | None = None) -> Features:
    """The page's type, and then the baseline's verdict under that type's rules."""
    page = page_features(layout)
    page_types = (
        certainly(page_type) if page_type else bundle.run("page_type", type_inputs(page, bundle.spec))
    )
    return Features(page, page_types, judge(layout, likeliest(page_types)))


def score(features: Features, bundle: Bundle, network: Floats | None = None) -> Logits:
    """The network, or on a small page all of them, unless their verdict is given; and then the trees."""
    if network is None:
        if is_small(features, bundle.spec) and "fallback_network" in bundle:
            network = ensemble(*run_networks(features, bundle, "network", "fallback_network"))
        else:
            (network,) = run_networks(features, bundle, "network")
    return _adjusted(features, bundle, network, run_trees(features, bundle, network))


def score_again(features: Features, bundle: Bundle, first: Logits) -> Logits:
    """The heavier models: an ensemble of networks, blended with the larger trees that read it."""
    network = first.network
    if not is_small(features, bundle.spec):
        network = ensemble(network, *run_networks(features, bundle, "fallback_network"))
    trees = run_trees(features, bundle, network, "fallback_trees")
    return _adjusted(features, bundle, network, blend(trees, network, bundle.spec))


def _adjusted(features: Features, bundle: Bundle, network: Floats, trees: Floats) -> Logits:
    return Logits(network, trees + priors(features, bundle.spec) + run_adapters(features, bundle, network))


def type_inputs(page: PageFeatures, spec: Spec) -> dict[str, np.ndarray]:
    tokens, weights = type_tokens(page.layout)
    return {"features": page.row(spec.columns.page_type), "tokens": tokens, "weights": weights}


def run_networks(features: Features, bundle: Bundle, *names: str) -> list[Floats]:
    """From each network, the blocks' log-odds; from an ensemble, a row of them for each member."""
    windows = list(_windows(len(features.layout.blocks)))
    return [
        np.concatenate([_run_network(features, bundle, name, w) for w in windows], axis=-1) for name in names
    ]


def _run_network(features: Features, bundle: Bundle, name: str, window: slice) -> Floats:
    if FUSED not in bundle.properties(name):
        return bundle.run(name, build_graph(features, bundle.spec, window))
    graph, shown_as = build_fused_graph(features, bundle.spec, window)
    return bundle.run(name, graph).take(shown_as, axis=-1)


def is_small(features: Features, spec: Spec) -> bool:
    return len(features.layout.blocks) <= spec.ensemble_blocks


def ensemble(first: Floats, others: Floats) -> Floats:
    return (first + others.sum(axis=0)) / np.float32(1 + len(others))


def run_trees(features: Features, bundle: Bundle, network: Floats, name: str = "trees") -> Floats:
    """The log-odds once the trees have read the blocks that the network leaves open."""
    spec = bundle.spec
    open_blocks = np.flatnonzero((network > spec.settled_log_odds) & (network < spec.sure_log_odds))
    revised = network.copy()
    revised[open_blocks] = _sum_of_trees(features, bundle, [name], network, open_blocks)
    return revised


def blend(trees: Floats, network: Floats, spec: Spec) -> Floats:
    share = spec.fallback_network_share
    mean = ((1 - share) * sigmoid(trees) + share * sigmoid(network)).clip(1e-6, 1 - 1e-6)
    return np.log(mean / (1 - mean))


def priors(features: Features, spec: Spec) -> Floats:
    manual = features.page_types[PAGE_TYPES.index("documentation")]
    return _small_page_prior(features, spec) + spec.manual_log_odds * manual


def _small_page_prior(features: Features, spec: Spec) -> Floats:
    """Few labelled pages are tiny, and on a tiny page there is little for the baseline to keep by mistake."""
    trusted = features.baseline.keep.astype(np.float32)
    trusted[features.layout.headline] = 0
    return trusted * spec.small_page_log_odds * max(0, 1 - len(trusted) / spec.small_page_blocks)


def adapter_names(bundle: Bundle) -> list[str]:
    """Each round of fine-tuning adds trees that correct what came before."""
    return list(takewhile(bundle.__contains__, (f"adapter_{number}" for number in count(1))))


def run_adapters(features: Features, bundle: Bundle, network: Floats) -> Floats | float:
    """What fine-tuning adds to each block's log-odds."""
    names = adapter_names(bundle)
    return _sum_of_trees(features, bundle, names, network, np.arange(len(network))) if names else 0.0


def predict_quality(features: Features, bundle: Bundle, logits: Logits, keep: Mask) -> float:
    inputs = features.of_selection(bundle.spec.columns.quality, logits, keep)
    return float(sigmoid(bundle.run("quality", {"features": inputs[None]})).item())


def _sum_of_trees(
    features: Features, bundle: Bundle, names: list[str], network: Floats, rows: np.ndarray
) -> Floats:
    verdict, total = features.as_read_by(network), np.zeros(len(rows), np.float32)
    for window in _windows(len(rows)):
        inputs = {"features": features.of_blocks(bundle.spec.columns.trees, rows[window], verdict)}
        for name in names:
            total[window] += bundle.run(name, inputs)[:, 0]
    return total


def _windows(size: int) -> Iterator[slice]:
    """Of about one length, so that the last is not tiny."""
    parts = -(-size // WINDOW)
    return (slice(size * part // parts, size * (part + 1) // parts) for part in range(parts))
