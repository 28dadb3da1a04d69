"""Running a bundle's page-type model and block scorer."""

from dataclasses import dataclass
from itertools import count, takewhile

import numpy as np

from pagepith.arrays import Floats
from pagepith.options import PageType
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.context import sigmoid, tree_inputs
from pagepith.scoring.features import Features, Table, measure, page_features
from pagepith.scoring.graph import build_graph
from pagepith.scoring.layout import Layout
from pagepith.scoring.page_type import certainly, type_tokens
from pagepith.select.best_f1 import best_f1
from pagepith.select.scored import BLOCK_EVIDENCE, ScoredPage

_BOILERPLATE_ROLES = ("navigation", "footer", "sidebar", "related", "share", "advert", "signup", "consent")
# Half of all blocks get lower log-odds than this from the network, and the trees would only agree.
_SETTLED = -4.5
_SMALL_PAGE_BLOCKS, _SMALL_PAGE_LOG_ODDS = 50, 3


@dataclass(frozen=True)
class Logits:
    """Each block's log-odds of being content."""

    network: Floats
    final: Floats


def type_inputs(layout: Layout, page: Table) -> dict[str, np.ndarray]:
    tokens, weights = type_tokens(layout)
    return {"features": page.values, "tokens": tokens, "weights": weights}


def measure_page(layout: Layout, bundle: Bundle, page_type: PageType | None = None) -> Features:
    page = page_features(layout)
    page_types = certainly(page_type) if page_type else bundle.run("page_type", type_inputs(layout, page))
    return measure(layout, page, page_types)


def score(features: Features, bundle: Bundle) -> Logits:
    return run_trees(features, bundle, "trees", bundle.run("network", build_graph(features)))


def score_again(features: Features, bundle: Bundle, first: Logits) -> Logits:
    """The heavier tier: an ensemble of networks, read by larger trees."""
    network = ensemble(first.network, bundle.run("fallback_network", build_graph(features)))
    return run_trees(features, bundle, "fallback_trees", network, blend=0.5)


def ensemble(first: Floats, others: Floats) -> Floats:
    return (first + others.sum(axis=0)) / np.float32(1 + len(others))


def adapter_names(bundle: Bundle) -> list[str]:
    """Each round of fine-tuning adds trees that correct what came before."""
    return list(takewhile(bundle.__contains__, (f"adapter_{number}" for number in count(1))))


def run_trees(features: Features, bundle: Bundle, trees: str, network: Floats, blend: float = 0) -> Logits:
    """`blend` is the network's own share in each block's final probability."""
    inputs, final = tree_inputs(features, network), network.copy()
    if (open_blocks := network > _SETTLED).any():
        final[open_blocks] = bundle.run(trees, {"features": inputs[open_blocks]})[:, 0]
    if blend:
        mean = ((1 - blend) * sigmoid(final) + blend * sigmoid(network)).clip(1e-6, 1 - 1e-6)
        final = np.log(mean / (1 - mean))
    final += _small_page_prior(features)
    for name in adapter_names(bundle):
        final += bundle.run(name, {"features": inputs})[:, 0]
    return Logits(network, final)


def _small_page_prior(features: Features) -> Floats:
    """Few labelled pages are tiny, and on a tiny page there is little for the baseline to keep by mistake."""
    trusted = features.verdict.keep.astype(np.float32)
    trusted[features.layout.headline] = 0
    return trusted * _SMALL_PAGE_LOG_ODDS * max(0, 1 - len(trusted) / _SMALL_PAGE_BLOCKS)


def scored_page(features: Features, logits: Floats, recall: float = 0.5) -> ScoredPage:
    layout, blocks = features.layout, features.blocks
    evidence = {
        "link_share": layout.link_share,
        "stop_share": layout.stop_share,
        "ends_sentence": blocks["ends_sentence"],
        "heading": layout.heading,
        "title_overlap": layout.in_title,
        "repeated": layout.is_repeat,
        "baseline": features.verdict.keep,
        "content_name": np.maximum(blocks["role_body"], blocks["role_profile_content"]),
        "boilerplate_name": np.max([blocks[f"role_{role}"] for role in _BOILERPLATE_ROLES], axis=0),
        "comment_name": blocks["role_comment"],
    }
    scores = sigmoid(logits)
    return ScoredPage(
        scores=scores,
        keep=best_f1(scores, layout.words, recall),
        words=layout.words,
        evidence=np.array([evidence[name] for name in BLOCK_EVIDENCE], np.float32).T.clip(0, 1),
        group=layout.structure.group,
        lo=layout.regions.lo,
        hi=layout.regions.hi,
        parent=layout.regions.parent,
        page_types=features.page_types,
    )
