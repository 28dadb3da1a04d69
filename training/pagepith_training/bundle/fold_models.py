"""Training one kind of model for every fold. from_scratch.py has the order."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from pagepith.arrays import Floats, Indexes
from pagepith.scoring.baseline import judge
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits, page_features
from pagepith.scoring.graph import build_fused_graph, build_graph
from pagepith.scoring.page_type import likeliest, types_by_rules
from pagepith.scoring.scorer import ensemble, is_small, run_networks, score, type_inputs
from pagepith.scoring.spec import Spec
from pagepith_training.bundle.checkpoints import Checkpoints
from pagepith_training.bundle.policies import Policies
from pagepith_training.bundle.served import served_rows
from pagepith_training.data.examples import Example
from pagepith_training.data.folds import WHOLE
from pagepith_training.recipe import Effort
from pagepith_training.scorer.fit_network import LabelledGraph, train_ensemble, train_network
from pagepith_training.scorer.fit_page_type import TypedPage, train_type_model
from pagepith_training.scorer.fit_trees import block_rows, train_trees

_MOST_BLOCKS = 2500

Item = TypeVar("Item")


class FoldModels:
    """The models so far. Whatever is listed by view has the examples first, and then all their variants."""

    def __init__(
        self,
        examples: list[Example],
        folds: Indexes,
        spec: Spec,
        effort: Effort,
        seed: int,
        checkpoints: Checkpoints,
    ) -> None:
        self.by_part: dict[int, dict[str, bytes]] = defaultdict(dict)
        """For each fold and for WHOLE, the ONNX files by name."""
        self.spec, self.effort, self.seed, self._checkpoints = spec, effort, seed, checkpoints
        self.examples = examples
        self.views = [*examples, *(variant for example in examples for variant in example.variants)]
        self.originals = [*range(len(examples)), *(i for i, e in enumerate(examples) for _ in e.variants)]
        """For each view, the number of its example."""
        self._folds = folds[self.originals]

    def fit(self, name: str, items: Mapping[int, Item], train: Callable[[list[Item]], bytes]) -> None:
        """`items` are by view."""
        parts = [*np.unique(self._folds).tolist(), WHOLE]
        for part in tqdm(parts, f"Training {name.replace('_', ' ')}", unit="model", disable=None):
            chosen = [
                item for view, item in items.items() if self.views[view].trains(part, self._folds[view])
            ]
            key = f"{name}-{'whole' if part == WHOLE else part}"
            self.by_part[part][name] = self._checkpoints.model(key, partial(train, chosen))

    def predict(self, name: str, inputs: Sequence[Mapping[str, np.ndarray]]) -> list[Floats]:
        return [bundle.run(name, own) for bundle, own in zip(self.unaware_bundles(), inputs, strict=True)]

    def unaware_bundles(self, policies: Policies | None = None) -> list[Bundle]:
        """For each view, the models that never saw its site, to run as they are served."""
        bundles = {}
        for fold in np.unique(self._folds).tolist():
            policy = {"policy": policies.model_for(fold)} if policies else {}
            bundles[fold] = Bundle(self.by_part[fold] | policy, f"fold-{fold}", self.spec)
        return [bundles[fold] for fold in self._folds.tolist()]


def train_page_types(models: FoldModels) -> list[Features]:
    pages = [page_features(view.layout) for view in models.views]
    inputs = [type_inputs(page, models.spec) for page in pages]
    typed = {}
    for number, view in enumerate(models.views):
        # A page without a labelled type gets the one that the rules suggest.
        original = models.examples[models.originals[number]]
        page_type = view.source.page_type or likeliest(types_by_rules(original.layout))
        if view.weight:
            typed[number] = TypedPage(inputs[number], view.source.site, page_type, view.weight)
    models.fit("page_type", typed, train_type_model)
    return [
        Features(page, page_types, judge(page.layout, likeliest(page_types)))
        for page, page_types in zip(pages, models.predict("page_type", inputs), strict=True)
    ]


def train_networks(models: FoldModels, features: list[Features]) -> tuple[list[Floats], list[Floats]]:
    """The log-odds of the scorer's network, and their mean with those of the fallback's networks."""
    pages = {
        number: LabelledGraph(
            build_graph(features[number], models.spec), view.labels, view.source.site, view.weight
        )
        for number, view in enumerate(models.views)
        if view.labels and view.teaches and len(view.texts) <= _MOST_BLOCKS
    }
    example = build_fused_graph(features[0], models.spec)[0]

    def trained(name: str, train: Callable[..., bytes]) -> list[Floats]:
        models.fit(name, pages, partial(train, effort=models.effort, seed=models.seed, example=example))
        bundles = zip(features, models.unaware_bundles(), strict=True)
        return [run_networks(page, bundle, name)[0] for page, bundle in bundles]

    first = trained("network", train_network)
    if not models.effort.fallback_networks:
        return first, first
    return first, list(map(ensemble, first, trained("fallback_network", train_ensemble)))


def train_scorer_trees(
    models: FoldModels, features: list[Features], first_network: list[Floats], all_networks: list[Floats]
) -> list[Logits]:
    views = zip(features, first_network, all_networks, strict=True)
    network = [every if is_small(page, models.spec) else first for page, first, every in views]
    _fit_trees(models, "trees", features, network, "scorer", models.effort.trees)
    return list(map(score, features, models.unaware_bundles(), network))


def train_fallback_trees(models: FoldModels, features: list[Features], all_networks: list[Floats]) -> None:
    if models.effort.fallback_networks:
        _fit_trees(models, "fallback_trees", features, all_networks, "fallback", 2 * models.effort.trees)


def train_quality(
    models: FoldModels, features: list[Features], logits: list[Logits], policies: Policies
) -> None:
    """Pages whose reference the markup lacks count too: those are the failures to foresee."""
    views = zip(models.views, features, logits, models.unaware_bundles(policies), strict=True)
    rows = {
        number: served_rows(view, page, scores, bundle, np.random.default_rng([models.seed, number]))
        for number, (view, page, scores, bundle) in enumerate(views)
        if view.weight and view.source.text is not None
    }
    models.fit("quality", rows, partial(train_trees, kind="quality", seed=models.seed))


def _fit_trees(
    models: FoldModels, name: str, features: list[Features], network: list[Floats], kind: str, count: int
) -> None:
    rows = {
        number: block_rows(features[number], models.spec, network[number], view.labels, view.weight, number)
        for number, view in enumerate(models.views)
        if view.labels and view.teaches
    }
    models.fit(name, rows, partial(train_trees, kind=kind, seed=models.seed, count=count))
