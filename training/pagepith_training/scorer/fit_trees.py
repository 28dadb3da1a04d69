"""Training boosted trees: those that finish the scorer, those that fine-tune it, and the quality model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import torch

from pagepith.arrays import Floats, sigmoid
from pagepith.scoring.features import Features
from pagepith.scoring.spec import Spec
from pagepith_training.data.labels import Labels
from pagepith_training.export import trees_to_onnx
from pagepith_training.scorer.weights import block_weights

# Random splits in few bins overfit less on so few pages, and train faster.
_COMMON = {
    "objective": "cross_entropy",
    "extra_trees": True,
    "max_bin": 31,
    "feature_fraction": 0.2,
    "deterministic": True,
    "force_col_wise": True,
    "feature_pre_filter": False,
    "use_missing": False,
    "verbose": -1,
}
SCORER = {"num_leaves": 32, "learning_rate": 0.06, "min_data_in_leaf": 100, "lambda_l2": 30}
FALLBACK = SCORER | {"num_leaves": 48, "learning_rate": 0.03}
ADAPTER = SCORER | {"num_leaves": 12, "learning_rate": 0.08, "min_data_in_leaf": 20}
QUALITY = {"num_leaves": 8, "learning_rate": 0.02, "min_data_in_leaf": 10, "lambda_l2": 1, "max_bin": 63}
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


def train_trees(rows: Sequence[Rows], shape: dict[str, Any], count: int, seed: int) -> bytes:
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
