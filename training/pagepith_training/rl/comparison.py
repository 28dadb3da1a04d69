"""Algorithms side by side: the same pages, episodes and seeds for each."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from pagepith_training.rl.play import mean_score
from pagepith_training.rl.run import Run, learn_forecast
from pagepith_training.rl.served import NEVER, Policy
from pagepith_training.rl.split import Split
from pagepith_training.settings import PolicySettings

FORMAT_VERSION = 1
HELD_OUT_SHARE = 0.3
"""Differences between algorithms are small, so more is held out than in training."""


@dataclass(frozen=True)
class Outcome:
    algorithm: str
    seed: int
    served: float
    """The change in the held-out score."""
    unguarded: float
    """The same without the margin, which shows what the agent learned by itself."""
    cpu_seconds: float


def compare(split: Split, algorithms: Sequence[str], settings: PolicySettings, seeds: int) -> list[Outcome]:
    before = mean_score(None, split.validation)
    outcomes = []
    with tqdm(
        desc="Comparing", total=seeds * len(algorithms) * settings.episodes, unit="episode", disable=None
    ) as bar:
        for seed in range(settings.seed, settings.seed + seeds):
            forecast = learn_forecast(split, seed)
            for algorithm in algorithms:
                started, played = time.process_time(), bar.n
                run = Run(split, replace(settings, algorithm=algorithm, seed=seed), forecast)
                while not run.finished:
                    run.play_round()
                    bar.update(played + run.episodes - bar.n)
                seconds = time.process_time() - started
                unguarded = mean_score(Policy(forecast, run.agent, -NEVER), split.validation)
                served = run.history[-1]["validation"]
                outcomes.append(Outcome(algorithm, seed, served - before, unguarded - before, seconds))
    return outcomes


def by_algorithm(outcomes: Sequence[Outcome], figure: str) -> dict[str, list[float]]:
    values: dict[str, list[float]] = {}
    for outcome in outcomes:
        values.setdefault(outcome.algorithm, []).append(getattr(outcome, figure))
    return values


def table(outcomes: Sequence[Outcome]) -> str:
    """Markdown: the mean and the standard deviation over seeds."""
    served, unguarded, seconds = (
        by_algorithm(outcomes, name) for name in ("served", "unguarded", "cpu_seconds")
    )
    lines = ["| Algorithm | As served        | Without the margin | CPU seconds |", "|---|---|---|---|"]
    for name in served:
        gains = [
            f"{np.mean(values[name]):+.4f} ± {np.std(values[name]):.4f}" for values in (served, unguarded)
        ]
        lines.append(f"| {name:9} | {gains[0]} | {gains[1]:18} | {np.mean(seconds[name]):11.0f} |")
    return "\n".join(lines)
