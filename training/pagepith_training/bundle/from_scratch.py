"""Every model but the policy, trained once for each fold and once on everything.

Each model learns from the out-of-fold outputs of the one before it. On in-sample outputs it would learn
that its predecessor is never wrong.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from pagepith.arrays import Floats, Indexes
from pagepith.pipeline import score
from pagepith.scoring.baseline import judge
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits, page_features
from pagepith.scoring.graph import build_graph
from pagepith.scoring.page_type import likeliest, types_by_rules
from pagepith.scoring.scorer import ensemble, is_small, type_inputs
from pagepith.scoring.spec import Spec
from pagepith_training.bundle.checkpoints import Checkpoints
from pagepith_training.bundle.served import served_rows
from pagepith_training.data.examples import Example
from pagepith_training.data.folds import WHOLE
from pagepith_training.scorer import fit_trees
from pagepith_training.scorer.fit_network import LabelledGraph, train_ensemble, train_network
from pagepith_training.scorer.fit_page_type import TypedPage, train_type_model
from pagepith_training.scorer.fit_trees import block_rows, train_trees
from pagepith_training.settings import Effort

_MOST_BLOCKS = 2500
_QUALITY_TREES = 400

Item = TypeVar("Item")


class FoldTrainer:
    """Features and log-odds are listed by view: the examples in their order, then all their variants."""

    def __init__(
        self,
        examples: list[Example],
        folds: Indexes,
        spec: Spec,
        effort: Effort,
        seed: int,
        checkpoints: Checkpoints,
    ) -> None:
        self.models: dict[int, dict[str, bytes]] = defaultdict(dict)
        """For each fold and for WHOLE, the ONNX files by name."""
        self._spec, self._effort, self._seed, self._checkpoints = spec, effort, seed, checkpoints
        self._examples = [*examples, *(variant for example in examples for variant in example.variants)]
        self._originals = [*range(len(examples)), *(i for i, e in enumerate(examples) for _ in e.variants)]
        self._folds = folds[self._originals]

    @cached_property
    def features(self) -> list[Features]:
        layouts = [example.layout for example in self._examples]
        pages = [page_features(layout) for layout in layouts]
        inputs = [type_inputs(page, self._spec) for page in pages]
        typed = {}
        for view, example in enumerate(self._examples):
            # Where nobody gave a type, the rules' word stands in.
            page_type = example.source.page_type or likeliest(types_by_rules(layouts[self._originals[view]]))
            if example.weight:
                typed[view] = TypedPage(inputs[view], example.source.site, page_type, example.weight)
        self._fit("page_type", typed, train_type_model)
        return [
            Features(page, page_types, judge(page.layout, likeliest(page_types)))
            for page, page_types in zip(pages, self._predict("page_type", inputs.__getitem__), strict=True)
        ]

    @cached_property
    def logits(self) -> list[Logits]:
        network = self._first_network
        if self._effort.fallback_networks:
            views = zip(self.features, network, self._all_networks, strict=True)
            network = [every if is_small(page, self._spec) else first for page, first, every in views]
        self._trees("trees", network, fit_trees.SCORER, self._effort.trees)
        return list(map(score, self.features, self._unaware_bundles(), network))

    def views(self) -> list[list[int]]:
        """For each example, its own view and then those of its variants."""
        views: dict[int, list[int]] = defaultdict(list)
        for view, original in enumerate(self._originals):
            views[original].append(view)
        return list(views.values())

    def train_fallback(self) -> None:
        self._trees("fallback_trees", self._all_networks, fit_trees.FALLBACK, 2 * self._effort.trees)

    def train_quality(self, policies: Mapping[int, bytes]) -> None:
        """Pages whose reference the markup lacks count too: those are the failures to foresee."""
        views = zip(self._examples, self.features, self.logits, self._unaware_bundles(policies), strict=True)
        rows = {
            view: served_rows(example, features, logits, bundle, np.random.default_rng([self._seed, view]))
            for view, (example, features, logits, bundle) in enumerate(views)
            if example.weight and example.source.text is not None
        }
        train = partial(train_trees, shape=fit_trees.QUALITY, count=_QUALITY_TREES, seed=self._seed)
        self._fit("quality", rows, train)

    @cached_property
    def _first_network(self) -> list[Floats]:
        return self._network("network", train_network)

    @cached_property
    def _all_networks(self) -> list[Floats]:
        return list(map(ensemble, self._first_network, self._network("fallback_network", train_ensemble)))

    def _network(
        self, name: str, train: Callable[[Sequence[LabelledGraph], Effort, int], bytes]
    ) -> list[Floats]:
        graphs = [build_graph(features, self._spec) for features in self.features]
        pages = {
            view: LabelledGraph(graphs[view], e.labels, e.source.site, e.weight)
            for view, e in enumerate(self._examples)
            if e.labels and e.teaches and len(e.texts) <= _MOST_BLOCKS
        }
        self._fit(name, pages, lambda chosen: train(chosen, self._effort, self._seed))
        return self._predict(name, graphs.__getitem__)

    def _trees(self, name: str, network: list[Floats], shape: dict[str, Any], count: int) -> None:
        rows = {
            view: block_rows(
                self.features[view], self._spec, network[view], example.labels, example.weight, view
            )
            for view, example in enumerate(self._examples)
            if example.labels and example.teaches
        }
        self._fit(name, rows, partial(train_trees, shape=shape, count=count, seed=self._seed))

    def _fit(self, name: str, items: dict[int, Item], train: Callable[[list[Item]], bytes]) -> None:
        parts = [*np.unique(self._folds).tolist(), WHOLE]
        for part in tqdm(parts, f"Training {name.replace('_', ' ')}", unit="model", disable=None):
            chosen = [
                item for view, item in items.items() if self._examples[view].trains(part, self._folds[view])
            ]
            key = f"{name}-{'whole' if part == WHOLE else part}"
            self.models[part][name] = self._checkpoints.model(key, partial(train, chosen))

    def _predict(self, name: str, inputs: Callable[[int], dict[str, np.ndarray]]) -> list[Floats]:
        return [bundle.run(name, inputs(view)) for view, bundle in enumerate(self._unaware_bundles())]

    def _unaware_bundles(self, policies: Mapping[int, bytes] | None = None) -> list[Bundle]:
        """For each view, the models so far that never saw its site, to run as they are served."""
        bundles = {}
        for fold in np.unique(self._folds).tolist():
            policy = {"policy": policies[fold]} if policies else {}
            bundles[fold] = Bundle(self.models[fold] | policy, f"fold-{fold}", self._spec)
        return [bundles[fold] for fold in self._folds.tolist()]
