"""How fast the DQN trains and serves, and whether the curriculum and the shaped reward help."""

import time
from argparse import ArgumentParser
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import torch

from benchmarks.reproduce import NEVER_TRAINED_ON, add_fold_arguments
from pagepith.evaluation.corpus import read_corpus
from pagepith.policy.serve import refine
from pagepith.scoring.bundle import Bundle, load_bundle
from pagepith.scoring.scorer import measure, score
from pagepith.scoring.spec import first_spec
from pagepith_training.bundle.cross_validation import OutOfFold
from pagepith_training.bundle.episodes import episode_page
from pagepith_training.data.examples import read_examples
from pagepith_training.data.folds import is_locked
from pagepith_training.rl.algorithms.dqn import DqnConfig
from pagepith_training.rl.comparison import HELD_OUT_SHARE, compare, table
from pagepith_training.rl.pages import EpisodePage
from pagepith_training.rl.run import Run, learn_forecast
from pagepith_training.rl.served import to_onnx
from pagepith_training.rl.split import Split, split_by_site
from pagepith_training.settings import PolicySettings

_SEEDS = 3
_FEW_UPDATES = 1 / 32


def scored_pages(data: Path, folds: Path) -> list[EpisodePage]:
    chooser, load = OutOfFold(folds), cache(load_bundle)
    pages = []
    for example in read_examples(
        [
            page
            for page in read_corpus(data)
            if page.corpus not in NEVER_TRAINED_ON and not is_locked(page.site)
        ]
    ):
        bundle = load(chooser.bundle_for(example.source))
        features = measure(example.layout, bundle)
        pages.append(episode_page(example, features, score(features, bundle)))
    return pages


def time_training(pages: list[EpisodePage], updates_per_episode: float) -> Run:
    settings = PolicySettings(hyperparameters={"updates_per_episode": updates_per_episode})
    started = time.perf_counter()
    split = split_by_site(pages)
    run = Run(split, settings, learn_forecast(split, settings.seed))
    while not run.finished:
        run.play_round()
    rate, updates = run.episodes * 60 / (time.perf_counter() - started), run.agent.updates
    batch = run.agent.config.batch_size
    print(f"{rate:,.0f} episodes a minute on one thread, with the forecast, updates and validation")
    print(f"{run.episodes:,} episodes, {run.steps:,} steps, {updates:,} updates of batch {batch}")
    return run


def time_serving(pages: list[EpisodePage], run: Run) -> None:
    bundle = Bundle({"policy": to_onnx(run.policy)}, "benchmark", first_spec())
    bundle.session("policy")
    started = time.process_time()
    for page in pages:
        refine(page.scored, bundle)
    print(f"serving: {1000 * (time.process_time() - started) / len(pages):.2f} CPU ms a page\n")


def compare_aids(split: Split) -> None:
    variants = {
        "plain": PolicySettings(),
        "curriculum": PolicySettings(curriculum=True),
        "improved": PolicySettings(curriculum=True, shaped_reward=True),
    }
    outcomes = [
        replace(outcome, algorithm=name)
        for name, settings in variants.items()
        for outcome in compare(split, ["dqn"], settings, _SEEDS)
    ]
    before = np.mean([task.score(task.start) for task in split.validation])
    print(f"Change in word F1 from {before:.4f}, on {len(split.validation)} held-out pages:\n")
    print(table(outcomes))


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    parser.add_argument("--speed-only", action="store_true")
    args = parser.parse_args()
    torch.set_num_threads(1)
    pages = scored_pages(args.data_dir, args.folds)
    time_serving(pages, time_training(pages, DqnConfig().updates_per_episode))
    time_training(pages, _FEW_UPDATES)
    if not args.speed_only:
        compare_aids(split_by_site(pages, HELD_OUT_SHARE))


if __name__ == "__main__":
    main()
