"""Scored pages for the policy to learn on."""

import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from pagepith.evaluation.corpus import CorpusPage
from pagepith.scoring.bundle import DEFAULT_BUNDLE, Bundle, load_bundle, spec_of
from pagepith.scoring.features import Features, Logits
from pagepith.scoring.provenance import trained_on
from pagepith.scoring.scorer import measure, score
from pagepith.select.scored import scored_page
from pagepith_training.bundle.checkpoints import Checkpoints
from pagepith_training.bundle.fold_models import (
    FoldModels,
    train_networks,
    train_page_types,
    train_scorer_trees,
)
from pagepith_training.data.examples import Example, read_examples
from pagepith_training.data.folds import assign_folds
from pagepith_training.data.validation import check_enough
from pagepith_training.recipe import RECIPE
from pagepith_training.rl.pages import EpisodePage, Target


def episode_page(example: Example, features: Features, logits: Logits) -> EpisodePage:
    labels, source = example.labels, example.source
    target = None
    if labels:
        # A passage says nothing of the other blocks, so they count neither for nor against.
        known = labels.known > 0
        target = Target(labels.tokens * known, labels.matched, labels.reference_tokens)
    scored = scored_page(features, logits.final)
    return EpisodePage(source.name, source.site, source.corpus, scored, target, source.weight)


def out_of_fold_pages(
    models: FoldModels, features: list[Features], logits: list[Logits]
) -> list[EpisodePage]:
    views_of = defaultdict(list)
    for view, original in enumerate(models.originals):
        views_of[original].append(view)
    pages = []
    for example, (own, *views) in zip(models.examples, views_of.values(), strict=True):
        masked = scored_page(features[views[0]], logits[views[0]].final) if views else None
        spliced = tuple(
            replace(episode_page(variant, features[view], logits[view]), weight=variant.weight)
            for variant, view in zip(example.variants, views, strict=True)
            if variant.is_spliced
        )
        page = episode_page(example, features[own], logits[own])
        pages.append(replace(page, masked=masked, spliced=spliced))
    return pages


def score_examples(examples: Sequence[Example], bundle: Bundle) -> tuple[list[Features], list[Logits]]:
    features = [measure(example.layout, bundle) for example in examples]
    return features, [
        score(one, bundle) for one in tqdm(features, "Scoring pages", unit="page", disable=None)
    ]


def load_episode_pages(pages: Sequence[CorpusPage], model: Path | None = None) -> list[EpisodePage]:
    """Pages scored by `model` or the shipped bundle; out of fold, if that was trained on most of them."""
    seen = sum(trained_on(DEFAULT_BUNDLE, (page.site for page in pages if page.labelled)))
    if model or 2 * seen <= len(pages):
        examples = read_examples(pages)
        return list(
            map(episode_page, examples, *score_examples(examples, load_bundle(model or DEFAULT_BUNDLE)))
        )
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
