"""What the quality model learns from: selections as they are really served, each with what it is worth."""

from dataclasses import replace
from functools import partial
from itertools import compress

import numpy as np

from pagepith.arrays import Mask
from pagepith.pipeline.fallback import second_opinion
from pagepith.pipeline.stages import DECIDING, run
from pagepith.scoring.bundle import Bundle
from pagepith.scoring.features import Features, Logits
from pagepith.select.best_f1 import expected_f1
from pagepith.select.rules import reader_comments
from pagepith_training.data.example_context import ExampleContext
from pagepith_training.data.examples import Example
from pagepith_training.recipe import RECIPE
from pagepith_training.scorer.fit_trees import Rows

# Which pages are routed is not known until this model is, so the fallback redoes all that might be.
_MAY_BE_ROUTED = 0.88
_ASKING_CHANCE = 0.15
_LATER_WEIGHT = 0.5


def served_rows(
    example: Example, features: Features, logits: Logits, bundle: Bundle, rng: np.random.Generator
) -> Rows:
    """As first decided; after the fallback; and with more that a caller asked for."""
    context = ExampleContext(example, features, logits, bundle)
    first = context.decided()
    served = [(example, first)]
    has_fallback = example.variants and "fallback_trees" in bundle
    if has_fallback and expected_f1(first.scores, example.layout.words, first.keep) < _MAY_BE_ROUTED:
        second = second_opinion(context, first, partial(run, DECIDING))
        served += [(example, second)] if (second.keep != first.keep).any() else []
    if rng.random() < _ASKING_CHANCE and (asked := _asked_for(example, rng) & ~first.keep).any():
        served.append((_wanting(example, asked), first.pinning(keep=asked)))
    columns = bundle.spec.columns.quality
    return Rows(
        np.array([features.of_selection(columns, each.settled_logits, each.keep) for _, each in served]),
        np.array([_worth(judge, each.keep) for judge, each in served], np.float32),
        example.weight * np.array([1, *[_LATER_WEIGHT] * (len(served) - 1)], np.float32),
    )


def _worth(example: Example, keep: Mask) -> float:
    lost = (example.parts & ~keep).sum() if example.labels else 0
    return float(example.f1(keep) * (1 - RECIPE.quality.lost_parts_penalty * (1 - 0.5**lost)))


def _asked_for(example: Example, rng: np.random.Generator) -> Mask:
    """The readers' comments, or else a region that a selector might name."""
    blocks = reader_comments(example.layout)
    if not blocks.any():
        region = rng.choice(example.layout.regions)
        blocks[region["lo"] : region["hi"]] = True
    return blocks


def _wanting(example: Example, blocks: Mask) -> Example:
    assert example.labels
    more = compress(example.texts, blocks & (example.labels.content < 0.5))
    return replace(
        example, source=replace(example.source, text="\n".join([example.source.text or "", *more]))
    )
