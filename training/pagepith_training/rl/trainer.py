"""Training a policy from start to finish: held-out sites, checkpoints, the verdict and the files."""

import json
import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pagepith.errors import PagepithError
from pagepith.files import write_atomically
from pagepith_training.rl.algorithms import make_config
from pagepith_training.rl.forecast import Forecast
from pagepith_training.rl.pages import EpisodePage
from pagepith_training.rl.play import exported_scores, mean_score, scores
from pagepith_training.rl.plots import plot_run
from pagepith_training.rl.report import PolicyReport
from pagepith_training.rl.run import Run, learn_forecast
from pagepith_training.rl.served import NEVER, ONNX_FILE, WEIGHTS_FILE, Policy, load_policy, save_policy
from pagepith_training.rl.split import split_by_site
from pagepith_training.rl.tracking import Tracker, tracked
from pagepith_training.settings import PolicySettings

CHECKPOINT_FILE = "policy-checkpoint.safetensors"
REPORT_FILE, PLOT_FILE = "policy-report.json", "policy-training.png"
CHECKPOINT_SECONDS = 30.0


class TrainingStopped(PagepithError):
    """SIGTERM or Ctrl-C ended the run, after it had written a checkpoint."""

    code = "training_stopped"


def train_policy(
    pages: Sequence[EpisodePage], directory: Path, settings: PolicySettings, start_from: Path | None = None
) -> PolicyReport:
    """Write the policy, its report and its plot to `directory`. The scores in `pages` should be out of fold.

    The run's last policy is the one judged: choosing among several by the held-out pages would flatter it.
    """
    make_config(settings.algorithm, settings.hyperparameters)
    start = load_policy(start_from) if start_from else None
    split = split_by_site(pages)
    directory.mkdir(parents=True, exist_ok=True)
    checkpoint = directory / CHECKPOINT_FILE
    with _stop_requests() as stop:
        resuming = settings.resume and checkpoint.exists()
        run = Run(
            split, settings, Forecast() if resuming else learn_forecast(split, settings.seed, start), start
        )
        if resuming:
            run.restore(checkpoint)
        parameters = {
            name: getattr(settings, name) for name in ("algorithm", "episodes", "curriculum", "seed")
        }
        with tracked(settings.mlflow_uri, parameters | run.agent.config.model_dump()) as tracker:
            _learn(run, checkpoint, tracker, stop)
            report = _judge(run, start, start_from)
            if start_from and not report.accepted:
                for name in (ONNX_FILE, WEIGHTS_FILE):
                    write_atomically(directory / name, start_from.with_name(name).read_bytes())
            else:
                save_policy(
                    run.policy if report.accepted else Policy(run.policy.forecast, run.agent, NEVER),
                    directory,
                )
            write_atomically(directory / REPORT_FILE, json.dumps(asdict(report), indent=2).encode())
            plot_run(run.history, report, directory / PLOT_FILE)
            tracker.metrics({"before": report.before, "after": report.after}, run.episodes)
            for name in (REPORT_FILE, PLOT_FILE, WEIGHTS_FILE):
                tracker.file(directory / name)
    return report


def _learn(run: Run, checkpoint: Path, tracker: Tracker, stop: threading.Event) -> None:
    saved = time.monotonic()
    title = f"Training {run.agent.name}"
    with tqdm(
        desc=title, total=run.settings.episodes, initial=run.episodes, unit="episode", disable=None
    ) as bar:
        while not run.finished:
            record = run.play_round()
            tracker.metrics(record, run.episodes)
            bar.update(run.episodes - bar.n)
            if "validation" in record:
                bar.set_postfix(held_out=f"{record['validation']:.4f}")
            stopping = stop.is_set()
            if stopping or run.finished or time.monotonic() - saved >= CHECKPOINT_SECONDS:
                run.save(checkpoint)
                saved = time.monotonic()
            if stopping:
                raise TrainingStopped(f"stopped after {run.episodes:,} episodes; carry on with --resume")


def _judge(run: Run, start: Policy | None, start_from: Path | None) -> PolicyReport:
    tasks = run.split.validation
    weights = [task.page.weight for task in tasks]
    old = exported_scores(start_from.with_name(ONNX_FILE), tasks) if start_from else scores(None, tasks)
    new = scores(run.policy, tasks)
    before, after = float(np.average(old, weights=weights)), float(np.average(new, weights=weights))
    standard_error = float(np.std(new - old) / len(tasks) ** 0.5)
    inherited = "forecast and agent" if run.inherits_agent else "forecast"
    return PolicyReport(
        algorithm=run.agent.name,
        hyperparameters=run.agent.config.model_dump(mode="json"),
        seed=run.settings.seed,
        device=run.agent.device.type,
        episodes=run.episodes,
        steps=run.steps,
        updates=run.agent.updates,
        training_pages=len({(task.page.corpus, task.page.name) for task in run.split.training}),
        validation_pages=len(tasks),
        started_from=f"an earlier policy's {inherited}" if start else "scratch",
        measure=run.split.measure,
        without_policy=mean_score(None, tasks),
        before=before,
        after=after,
        standard_error=standard_error,
        accepted=after - before > standard_error,
    )


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """Turn the signals into a request that is honoured between rounds, where the state is whole."""
    stop = threading.Event()
    on_main_thread = threading.current_thread() is threading.main_thread()
    numbers = (signal.SIGTERM, signal.SIGINT) if on_main_thread else ()
    handlers = {number: signal.signal(number, lambda *_: stop.set()) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    if stop.is_set():
        raise TrainingStopped("stopped just as the policy was finished; carry on with --resume")
