"""The accuracy of pagepith and five rivals on the same pages."""

import statistics
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure
from tqdm import tqdm

import pagepith
from benchmarks.reproduce import add_fold_arguments
from benchmarks.rival_environment import ROOT, Figures, install, table, worker
from pagepith.errors import InputError
from pagepith.evaluation.corpus import CorpusPage, read_corpora
from pagepith.evaluation.report import build_report, format_report
from pagepith.evaluation.scoring import PageScore, score_text
from pagepith.options import PAGE_TYPES
from pagepith.result import parts_of
from pagepith.scoring.bundle import DEFAULT_BUNDLE
from pagepith.scoring.provenance import trained_on
from pagepith_training.bundle.cross_validation import OutOfFold, headline_figures
from pagepith_training.data.folds import is_locked

SYSTEMS = (
    *("pagepith", "pagepith, baseline"),
    *("rs-trafilatura", "trafilatura", "ChromeRAG", "resiliparse", "pagesift"),
)


def run_pages(pages: list[CorpusPage]) -> tuple[dict[str, list[PageScore]], dict[str, list[float]]]:
    scores, seconds = defaultdict(list), defaultdict(list)
    with worker() as ask:
        ask(pages[0], SYSTEMS)  # what is loaded on first use is not timed
        for page in tqdm(pages, "Extracting", unit="page", disable=None):
            title, blocks = title_and_blocks(page)
            for name, (text, spent) in ask(page, SYSTEMS).items():
                scores[name].append(score_text(page, text, title, blocks))
                seconds[name].append(spent)
    return scores, seconds


def title_and_blocks(page: CorpusPage) -> tuple[str, list[str]]:
    """Every system is given pagepith's title, so that none loses a part by leaving out the headline."""
    try:
        result = pagepith.extract(page.path.read_bytes(), page.url)
    except InputError:
        return "", []
    return result.title or "", parts_of(result)[0].table.texts()


def held_out_scores(scores: list[PageScore], folds: Path) -> list[PageScore]:
    """The shipped bundle's scores, with a fold's in their place wherever it was trained on the site."""
    seen = trained_on(DEFAULT_BUNDLE, (score.page.site for score in scores))
    if not any(seen):
        return scores
    redone = iter(OutOfFold(folds).scores([s.page for s, known in zip(scores, seen, strict=True) if known]))
    # The other pages have no quality score, so a figure for it would be of these alone.
    return [
        replace(next(redone), quality=None) if known else s for s, known in zip(scores, seen, strict=True)
    ]


def shares(scores: list[PageScore], measure: str) -> dict[str, float]:
    """For each corpus, the share of its pages that are `whole`, or `right`."""
    verdicts = defaultdict(list)
    for score in scores:
        if score.whole is not None:
            verdicts[score.page.corpus].append(bool(getattr(score, measure)))
    return {corpus: statistics.fmean(own) for corpus, own in verdicts.items()}


def by_page_type(scores: list[PageScore]) -> dict[str, float]:
    f1s = {name: [s.text.f1 for s in scores if s.text and s.page.page_type == name] for name in PAGE_TYPES}
    return {name: statistics.mean(values) for name, values in f1s.items() if values}


def plot(accuracy: Figures, cost: dict[str, float], path: Path) -> None:
    figure = Figure(figsize=(6.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, figures in accuracy.items():
        point = cost[name], statistics.mean(figures.values())
        axes.scatter(*point, s=60, color="crimson" if name.startswith("pagepith") else "slategrey")
        axes.annotate(name, point, xytext=(7, 4), textcoords="offset points")
    axes.set(xscale="log", xlabel="CPU ms a page", ylabel="F1, mean over the corpora")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.2)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    parser.add_argument("--corpora", nargs="+", default=(), metavar="NAME", help="default: all")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth page")
    parser.add_argument("--output-dir", type=Path, default=ROOT / ".cache" / "bench")
    args = parser.parse_args()
    folders = [args.data_dir / name for name in args.corpora] or [args.data_dir]
    pages = [page for page in read_corpora(folders) if page.labelled][:: args.every]
    if not pages:
        parser.error(f"{args.data_dir} has no labelled pages")
    seen = 0 if args.folds.is_dir() else sum(trained_on(DEFAULT_BUNDLE, (page.site for page in pages)))
    install()
    scores, seconds = run_pages(pages)
    if not seen:
        scores["pagepith"] = held_out_scores(scores["pagepith"], args.folds)

    timed = statistics.mode(page.corpus for page in pages)
    accuracy = {name: headline_figures(own) for name, own in scores.items()}
    cost = {
        name: 1000 * statistics.mean(s for s, p in zip(spent, pages, strict=True) if p.corpus == timed)
        for name, spent in seconds.items()
    }
    parts = ["Word F1, or snippet F1 where there are only passages:\n", table(accuracy)]
    for measure in ("whole", "right"):
        figures = {name: shares(own, measure) for name, own in scores.items()}
        parts += [f"The share of pages that are {measure}:\n", table(figures)] if figures["pagepith"] else []
    locked = {name: [s for s in own if is_locked(s.page.site)] for name, own in scores.items()}
    if locked["pagepith"]:
        parts += [
            "On the locked sites alone:\n",
            table({n: headline_figures(own) for n, own in locked.items()}),
        ]
    parts += ["pagepith in full:\n", format_report(build_report(scores["pagepith"], 0)), ""]
    if any(page.page_type for page in pages):
        parts += ["By page type:\n", table({name: by_page_type(own) for name, own in scores.items()})]
    parts += [
        f"For the chart, over {timed}:\n",
        table({name: {"CPU ms a page": cost[name]} for name in cost}),
    ]
    if seen:
        parts.append(
            f"Warning: pagepith was trained on the sites of {seen} of these pages, so its F1 here is not its "
            "accuracy. Run `make bundle` first, and those pages are scored out of fold."
        )
    args.output_dir.mkdir(parents=True, exist_ok=True)
    (args.output_dir / "rivals.md").write_text("\n".join(parts))
    plot(accuracy, cost, args.output_dir / "rivals.png")
    print("\n".join(parts), f"\nWrote rivals.md and rivals.png to {args.output_dir}")


if __name__ == "__main__":
    main()
