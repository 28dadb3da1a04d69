"""Episodes a minute in training, updates included, and the CPU time that the served policy adds to a page."""

import time
from argparse import ArgumentParser

import numpy as np
import onnxruntime
import torch

from benchmarks.episode_pages import add_page_arguments, episode_pages
from pagepith.policy.serve import refine
from pagepith_training.rl.run import Run, learn_forecast
from pagepith_training.rl.served import to_onnx
from pagepith_training.rl.settings import PolicySettings
from pagepith_training.rl.split import split_by_site


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_page_arguments(parser)
    pages = episode_pages(parser.parse_args())
    torch.set_num_threads(1)
    settings = PolicySettings()

    started = time.process_time()
    split = split_by_site(pages)
    run = Run(split, settings, learn_forecast(split, settings.seed))
    prepared, wall = time.process_time(), time.perf_counter()
    while not run.finished:
        run.play_round()
    ended, wall = time.process_time(), time.perf_counter() - wall
    updates, batch = run.agent.updates, run.agent.config.batch_size
    print(
        f"{run.episodes:,} episodes, {run.steps:,} steps and {updates:,} updates of batch {batch}, on one thread"
    )
    print(
        f"one update for {run.steps / updates:.1f} steps; each step is replayed {updates * batch / run.steps:.1f} times"
    )
    print(
        f"{run.episodes * 60 / (ended - prepared):,.0f} episodes a CPU minute ({run.episodes * 60 / wall:,.0f} by the clock)"
    )
    print(
        f"{run.episodes * 60 / (ended - started):,.0f} counting the {prepared - started:.1f} s for pages and forecast"
    )

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(to_onnx(run.policy), options, providers=["CPUExecutionProvider"])
    times = []
    for page in pages:
        started = time.process_time()
        refine(page.scored, session)
        times.append(1000 * (time.process_time() - started))
    blocks = max(len(page.scored.keep) for page in pages)
    print(
        f"serving: {np.mean(times):.2f} ms a page, and at most {max(times):.0f} ms (up to {blocks:,} blocks)"
    )


if __name__ == "__main__":
    main()
