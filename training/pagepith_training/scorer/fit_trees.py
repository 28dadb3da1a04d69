"""Training boosted trees: those that finish the scorer, those that fine-tune it, and the quality model."""

from collections.abc import Sequence
from typing import NamedTuple

import lightgbm
import numpy as np
import torch

from pagepith.arrays import Floats, sigmoid
from pagepith.scoring.features import Features
from pagepith.scoring.spec import Spec
from pagepith_training.data.labels import Labels
from pagepith_training.export import trees_to_onnx
from pagepith_training.recipe import RECIPE
from pagepith_training.scorer.weights import block_weights

_COMMON = {
    "objective": "cross_entropy",
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "use_missing": False,
    "verbose": -1,
}
_ROWS_PER_UNIT_WEIGHT = 70
_ROWS_PER_LEAF = 100


class Rows(NamedTuple):
    inputs: Floats
    targets: Floats
    weights: Floats
    start: Floats | None = None
    """Log-odds that the trees add to."""


def block_rows(
    features: Features,
    spec: Spec,
    network: Floats,
    labels: Labels,
    weight: float,
    seed: int,
    start: Floats | None = None,
) -> Rows:
    """A page's blocks, sampled by weight: most are a word of a menu, and hardly count."""
    weights = block_weights(labels, sigmoid(network)) * weight * _ROWS_PER_UNIT_WEIGHT
    chosen = np.random.default_rng(seed).random(len(weights)) < weights
    return Rows(
        features.of_blocks(spec.columns.trees, np.flatnonzero(chosen), features.as_read_by(network)),
        labels.content[chosen],
        np.maximum(weights[chosen], 1),
        None if start is None else start[chosen],
    )


def train_trees(rows: Sequence[Rows], kind: str, seed: int, count: int | None = None) -> bytes:
    """`kind` names a table under `trees` in the recipe."""
    shape = RECIPE.trees["common"] | RECIPE.trees[kind]
    count = shape.pop("num_trees", count)
    inputs, targets, weights = (np.concatenate([row[column] for row in rows]) for column in range(3))
    starts = [row.start for row in rows if row.start is not None]
    data = lightgbm.Dataset(
        inputs, targets, weight=weights, init_score=np.concatenate(starts) if starts else None
    )
    leaf_rows = min(shape["min_data_in_leaf"], len(targets) // _ROWS_PER_LEAF + 2)
    parameters = (
        _COMMON
        | shape
        | {"seed": seed, "min_data_in_leaf": leaf_rows, "num_threads": torch.get_num_threads()}
    )
    return trees_to_onnx(lightgbm.train(parameters, data, count))
