"""Scored pages for the policy to learn on."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from pagepith.evaluation.corpus import CorpusPage
from pagepith.models.bundle import DEFAULT_BUNDLE, Bundle, load_bundle
from pagepith.models.provenance import trained_on
from pagepith.select.features import Features
from pagepith.select.scorer import Logits, measure_page, score, scored_page
from pagepith_training.checkpoints import Checkpoints
from pagepith_training.examples import Example, read_examples
from pagepith_training.folds import assign_folds
from pagepith_training.from_scratch import Scratch
from pagepith_training.rl.pages import EpisodePage, Target
from pagepith_training.settings import Effort
from pagepith_training.validation import check_enough


def episode_page(example: Example, features: Features, logits: Logits) -> EpisodePage:
    labels, source = example.labels, example.source
    target = None
    if labels:
        # A passage says nothing of the other blocks, so they count neither for nor against.
        known = labels.known > 0
        target = Target(labels.tokens * known, labels.matched, labels.reference_tokens)
    scored = scored_page(features, logits.final)
    return EpisodePage(source.name, source.site, source.corpus, scored, target, source.weight)


def score_examples(examples: Sequence[Example], bundle: Bundle) -> tuple[list[Features], list[Logits]]:
    features = [measure_page(example.layout, bundle) for example in examples]
    return features, [
        score(one, bundle) for one in tqdm(features, "Scoring pages", unit="page", disable=None)
    ]


def load_episode_pages(pages: Sequence[CorpusPage], model: Path | None = None) -> list[EpisodePage]:
    """Pages scored by `model` or the shipped bundle; out of fold, if that was trained on most of them."""
    examples = read_examples(pages, variation_seed=0)
    sites = [example.source.site for example in examples]
    labelled = [example.teaches for example in examples]
    if model or 2 * min(sum(trained_on(DEFAULT_BUNDLE, sites)), sum(labelled)) <= len(sites):
        features, logits = score_examples(examples, load_bundle(model or DEFAULT_BUNDLE))
    else:
        check_enough(examples, from_scratch=True)
        with tempfile.TemporaryDirectory() as folder:
            folds = assign_folds(sites, labelled, Effort.folds)
            scratch = Scratch(examples, folds, Effort(), 0, Checkpoints(Path(folder), {}, resume=False))
            features, logits = scratch.features, scratch.logits
    return list(map(episode_page, examples, features, logits))
