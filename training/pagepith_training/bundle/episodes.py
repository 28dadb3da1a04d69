"""Scored pages for the policy to learn on."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pagepith.evaluation.corpus import CorpusPage
from pagepith.options import Options
from pagepith.scoring.bundle import DEFAULT_BUNDLE, Bundle, load_bundle, spec_of
from pagepith.scoring.features import Features, Logits
from pagepith.scoring.provenance import trained_on
from pagepith.scoring.scorer import measure, score
from pagepith.scoring.spec import Spec
from pagepith.select.scored import scored_page
from pagepith_training.bundle.checkpoints import Checkpoints
from pagepith_training.bundle.fold_models import (
    FoldModels,
    train_networks,
    train_page_types,
    train_scorer_trees,
)
from pagepith_training.data.example_context import ExampleContext
from pagepith_training.data.examples import Example, read_examples
from pagepith_training.data.folds import assign_folds
from pagepith_training.data.validation import check_enough
from pagepith_training.recipe import RECIPE
from pagepith_training.rl.pages import EpisodePage, Target


def episode_page(
    example: Example, features: Features, logits: Logits, spec: Spec, recall: float = Options.recall
) -> EpisodePage:
    """The page as the stages before the policy leave it."""
    labels, source = example.labels, example.source
    target = None
    if labels:
        # A passage says nothing of the other blocks, so they count neither for nor against.
        known = labels.known > 0
        target = Target(labels.tokens * known, labels.matched, labels.reference_tokens, example.parts)
    context = ExampleContext(example, features, logits, Bundle({}, "training", spec), Options(recall=recall))
    scored = scored_page(features, context.decided("posts", "items"), recall)
    return EpisodePage(
        source.name, source.site, source.corpus, scored, target, example.weight or source.weight
    )


def at_any_recall(
    example: Example, features: Features, logits: Logits, spec: Spec, rng: np.random.Generator
) -> EpisodePage:
    """With a variant at a random `recall`, since the policy runs at every one."""
    other = episode_page(example, features, logits, spec, float(rng.random()))
    other = replace(other, weight=other.weight * RECIPE.policy.other_recall_weight)
    return replace(episode_page(example, features, logits, spec), variants=(other,))


def out_of_fold_pages(
    models: FoldModels, features: list[Features], logits: list[Logits]
) -> list[EpisodePage]:
    rng, variants = np.random.default_rng(models.seed), defaultdict(list)
    for number in range(len(models.examples), len(models.views)):
        view = models.views[number]
        if view.is_spliced or not view.is_edited:
            variants[models.originals[number]].append(number)
    pages = [
        at_any_recall(e, features[n], logits[n], models.spec, rng) for n, e in enumerate(models.examples)
    ]
    for original, numbers in variants.items():
        chosen = rng.permutation(numbers)[: RECIPE.policy.variants_per_page].tolist()
        more = (episode_page(models.views[n], features[n], logits[n], models.spec) for n in chosen)
        pages[original] = replace(pages[original], variants=(*pages[original].variants, *more))
    return pages


def scored_pages(
    examples: Sequence[Example], features: list[Features], logits: list[Logits], spec: Spec, seed: int = 0
) -> list[EpisodePage]:
    rng = np.random.default_rng(seed)
    return [at_any_recall(*scored, spec, rng) for scored in zip(examples, features, logits, strict=True)]


def score_examples(examples: Sequence[Example], bundle: Bundle) -> tuple[list[Features], list[Logits]]:
    features = [measure(example.layout, bundle) for example in examples]
    return features, [
        score(one, bundle) for one in tqdm(features, "Scoring pages", unit="page", disable=None)
    ]


def load_episode_pages(pages: Sequence[CorpusPage], model: Path | None = None) -> list[EpisodePage]:
    """Pages scored by `model` or the shipped bundle; out of fold, if that was trained on most of them."""
    seen = sum(trained_on(DEFAULT_BUNDLE, (page.site for page in pages if page.labelled)))
    if model or 2 * seen <= len(pages):
        examples, bundle = read_examples(pages), load_bundle(model or DEFAULT_BUNDLE)
        return scored_pages(examples, *score_examples(examples, bundle), bundle.spec)
    examples = read_examples(pages, variation_seed=0)
    check_enough(examples, from_scratch=True)
    folds = assign_folds(
        [e.source.site for e in examples], [e.teaches for e in examples], RECIPE.effort.folds
    )
    with tempfile.TemporaryDirectory() as folder:
        checkpoints = Checkpoints(Path(folder), {}, {}, resume=False)
        models = FoldModels(examples, folds, spec_of(RECIPE.requirements()), RECIPE.effort, 0, checkpoints)
        features = train_page_types(models)
        logits = train_scorer_trees(models, features, *train_networks(models, features))
        return out_of_fold_pages(models, features, logits)
