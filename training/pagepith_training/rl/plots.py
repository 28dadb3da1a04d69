"""Plots of one run, and of algorithms side by side."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from pagepith_training.rl.report import PolicyReport
from pagepith_training.rl.run import Record


def _curve(axes: Axes, history: Sequence[Record], name: str, **style: str) -> None:
    points = [(record["episodes"], record[name]) for record in history if name in record]
    axes.plot([x for x, _ in points], [y for _, y in points], **style)  # type: ignore[arg-type]


def plot_run(history: Sequence[Record], report: PolicyReport, path: Path) -> None:
    figure = Figure((13, 3.6))
    margins = {"left": 0.06, "right": 0.99, "bottom": 0.14, "top": 0.91, "wspace": 0.24}
    reward, loss, validation = figure.subplots(1, 3, gridspec_kw=margins)
    _curve(reward, history, "reward")
    reward.set(title="Reward of an exploring episode", xlabel="episodes")
    _curve(loss, history, "value", label="critic")
    _curve(loss, history, "actor", label="actor")
    loss.set(title="Loss", xlabel="episodes")
    loss.legend()
    _curve(validation, history, "validation", label=report.algorithm, marker="o")
    validation.axhline(report.before, color="grey", linestyle="--", label="before")
    validation.set(title=f"Held-out {report.measure}", xlabel="episodes")
    validation.legend()
    figure.savefig(path, dpi=100)


def plot_comparison(panels: Mapping[str, Mapping[str, Sequence[float]]], measure: str, path: Path) -> None:
    """A panel for each title, with a dot for each seed of each algorithm and a bar at their mean."""
    figure = Figure((5 * len(panels), 3.6), layout="constrained")
    for axes, (title, gains) in zip(
        figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True
    ):
        axes.bar(
            list(gains), [sum(values) / len(values) for values in gains.values()], color="lightsteelblue"
        )
        for algorithm, values in gains.items():
            axes.plot([algorithm] * len(values), values, "k.")
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.set(title=title, ylabel=f"change in held-out {measure}")
    figure.savefig(path, dpi=100)
