"""Scoring each page with the bundle of the fold that never saw its site, through the public extractor."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from pagepith import Extractor, Options
from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.scoring import PageScore, score_page, summarise
from pagepith.extractor import BASELINE
from pagepith.options import DEFAULT_QUALITY_THRESHOLD
from pagepith.scoring.provenance import site_digest, trained_sites
from pagepith_training.data.folds import fold_of


class OutOfFold:
    """Chooses, among the bundles in a folder, one that was not trained on a page's site."""

    def __init__(self, folder: Path, options: Options | None = None) -> None:
        bundles = sorted(path for path in folder.iterdir() if path.is_dir())
        self._sites = {bundle: trained_sites(bundle) for bundle in bundles}
        self._extractors = {bundle: Extractor(bundle, options) for bundle in bundles}

    def bundle_for(self, page: CorpusPage) -> Path:
        digest = site_digest(page.site)
        unaware = [bundle for bundle, sites in self._sites.items() if digest not in sites]
        return unaware[fold_of(page.site, len(unaware))]

    def scores(self, pages: Sequence[CorpusPage]) -> list[PageScore]:
        progress = tqdm(pages, "Scoring held-out pages", unit="page", disable=None)
        return [score_page(page, self._extractors[self.bundle_for(page)]) for page in progress]


def ablation(scores: Sequence[PageScore], with_policy: Path, without_policy: Path) -> dict[str, Any]:
    """What each stage adds, for each corpus. `scores` are those of the bundles in `with_policy`."""
    pages = [score.page for score in scores]
    baseline = Extractor(BASELINE)
    routed = [
        i for i, s in enumerate(scores) if s.quality is not None and s.quality < DEFAULT_QUALITY_THRESHOLD
    ]
    redone = dict(
        zip(
            routed,
            OutOfFold(with_policy, Options(fallback=True)).scores([pages[i] for i in routed]),
            strict=True,
        )
    )
    stages = {
        "baseline": [score_page(page, baseline) for page in pages],
        "scorer": OutOfFold(without_policy).scores(pages),
        "policy": scores,
        "fallback": [redone.get(i, score) for i, score in enumerate(scores)],
        "routed_before_fallback": [scores[i] for i in routed],
        "routed_after_fallback": list(redone.values()),
    }
    return {name: headline_figures(stage) for name, stage in stages.items()}


def headline_figures(scores: Sequence[PageScore]) -> dict[str, float]:
    """Each corpus's word F1, or its snippet F1 where it has no reference texts."""
    figures = {}
    for corpus in dict.fromkeys(score.page.corpus for score in scores):
        summary = summarise([score for score in scores if score.page.corpus == corpus])
        figures[corpus] = round((summary.get("text") or summary["snippets"])["f1"], 4)
    return figures


def format_ablation(stages: Mapping[str, Mapping[str, float]]) -> str:
    corpora = list(next(iter(stages.values())))
    rows = [
        f"{name.replace('_', ' '):<24}" + "".join(f"{figures.get(c, np.nan):>14.4f}" for c in corpora)
        for name, figures in stages.items()
    ]
    return "\n".join([" " * 24 + "".join(f"{corpus:>14}" for corpus in corpora), *rows]).replace("nan", "  -")


def plot_calibration(scores: Sequence[PageScore], path: Path) -> None:
    from matplotlib.figure import Figure

    pairs = np.array(sorted((s.quality, s.text.f1) for s in scores if s.text and s.quality is not None))
    tenths = np.array([part.mean(axis=0) for part in np.array_split(pairs, min(10, len(pairs)))])
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], color="grey", linewidth=1)
    axes.scatter(pairs[:, 0], pairs[:, 1], s=5, alpha=0.25, label="a held-out page")
    axes.plot(*tenths.T, "o-", color="crimson", label="mean of each tenth")
    axes.axvline(DEFAULT_QUALITY_THRESHOLD, color="grey", linestyle=":", label="fallback threshold")
    axes.set(xlabel="quality_score", ylabel="word F1", title="Predicted and real quality")
    axes.legend(loc="upper left")
    figure.savefig(path, dpi=110)
