"""Fitting a bundle's scorer to the user's labelled pages, with trees that correct it."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pagepith.arrays import Indexes
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits
from pagepith.scoring.scorer import adapter_names, run_adapters
from pagepith_training.bundle.checkpoints import Checkpoints
from pagepith_training.data.example_context import ExampleContext
from pagepith_training.data.examples import Example
from pagepith_training.scorer.fit_trees import block_rows, train_trees


@dataclass(frozen=True)
class Tuning:
    models: dict[str, bytes]
    """The new trees, or nothing if they did not help."""
    logits: list[Logits]
    """Out of fold, from the scorer that was kept."""
    summary: str


def fine_tune(
    bundle: Bundle,
    examples: list[Example],
    features: list[Features],
    logits: list[Logits],
    folds: Indexes,
    seed: int,
    checkpoints: Checkpoints,
) -> Tuning:
    rows = {
        i: block_rows(features[i], bundle.spec, logits[i].network, e.labels, e.weight, i, logits[i].final)
        for i, e in enumerate(examples)
        if e.labels and e.teaches
    }
    judges = [i for i, e in enumerate(examples) if e.weight and e.source.text is not None]
    if not judges or len({folds[i] for i, row in rows.items() if len(row.targets)}) < 2:
        return Tuning(
            {}, logits, "scorer: unchanged, since tuning it needs reference texts from at least 2 sites."
        )

    def train(without_fold: int) -> bytes:
        chosen = [row for i, row in rows.items() if folds[i] != without_fold]
        return train_trees(chosen, "adapter", seed)

    by_fold = {
        fold: Bundle(
            {"adapter_1": checkpoints.model(f"adapter-{fold}", partial(train, fold))}, "fold", bundle.spec
        )
        for fold in set(folds)
    }
    tuned = [
        replace(old, final=old.final + run_adapters(page, by_fold[fold], old.network))
        for page, old, fold in zip(features, logits, folds, strict=True)
    ]
    before, after = (
        np.mean(
            [
                examples[i].f1(
                    ExampleContext(examples[i], features[i], scores[i], bundle).decided("policy").keep
                )
                for i in judges
            ]
        )
        for scores in (logits, tuned)
    )
    figures = f"scorer: word F1 on {len(judges)} held-out pages went from {before:.4f} to {after:.4f}."
    if after <= before:
        verdict = "made things worse" if after < before else "changed nothing"
        return Tuning({}, logits, f"{figures} The run {verdict}, so its scorer was not kept.")
    name = f"adapter_{len(adapter_names(bundle)) + 1}"
    return Tuning({name: checkpoints.model("adapter-whole", partial(train, -1))}, tuned, figures)
