"""pagepith and five rivals on the same pages, in the same process: accuracy, CPU, start-up and memory."""

import json
import os
import statistics
import subprocess
import sys
from argparse import ArgumentParser
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure
from tqdm import tqdm

from benchmarks.reproduce import add_fold_arguments
from benchmarks.rival_worker import LOADERS, read_html
from pagepith.evaluation.corpus import CorpusPage, read_corpus
from pagepith.evaluation.report import build_report, format_report
from pagepith.evaluation.scoring import PageScore, score_text
from pagepith.options import PAGE_TYPES
from pagepith.scoring.bundle import DEFAULT_BUNDLE
from pagepith.scoring.provenance import trained_on
from pagepith_training.bundle.cross_validation import OutOfFold, headline_figures
from pagepith_training.data.folds import is_locked

ROOT = Path(__file__).parent.parent
RIVALS = (
    "rs-trafilatura==0.1.1",
    "trafilatura==2.4.0",
    "chromerag==0.1.4",
    "resiliparse==2.1.0",
    "pagesift==0.80.0",
)
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
_STARTS = 5

Figures = dict[str, dict[str, float]]


def install() -> list[str]:
    """The command that runs the worker in an environment of its own: rs-trafilatura needs Python 3.12."""
    uv, folder = str(Path(sys.executable).with_name("uv")), ROOT / ".cache" / "rivals"
    python = str(folder / "bin" / "python")
    if not folder.exists():
        environment = os.environ | {"PYENV_VERSION": "3.12"}
        subprocess.run([uv, "venv", "--quiet", "--python", "3.12", folder], check=True, env=environment)
    packages = ["--reinstall-package", "pagepith", str(ROOT), *RIVALS]
    subprocess.run(
        [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", python, *packages], check=True
    )
    return [python, "-P", "-W", "ignore", str(Path(__file__).with_name("rival_worker.py"))]


def run_pages(
    worker: list[str], pages: list[CorpusPage]
) -> tuple[dict[str, list[PageScore]], dict[str, list[float]]]:
    scores, seconds = defaultdict(list), defaultdict(list)
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [*worker, "all", *LOADERS], stdin=pipe, stdout=pipe, text=True, env=os.environ | _ONE_THREAD
    ) as process:
        assert process.stdin and process.stdout
        for page in tqdm(pages, "Extracting", unit="page", disable=None):
            print(json.dumps([str(page.path), page.url]), file=process.stdin, flush=True)
            for name, (text, spent) in json.loads(process.stdout.readline()).items():
                scores[name].append(score_text(page, text))
                seconds[name].append(spent)
    return scores, seconds


def run_fresh(worker: list[str], name: str, page: CorpusPage) -> list[float]:
    output = subprocess.check_output([*worker, "one", name, str(page.path)], env=os.environ | _ONE_THREAD)
    return list(json.loads(output))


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


def table(figures: Figures) -> str:
    columns = list(next(iter(figures.values())))
    rows = [["", *columns], ["---", *["---:"] * len(columns)]]
    rows += [
        [name, *(f"{v:.3f}" if v < 1 else f"{v:.1f}" for v in row.values())] for name, row in figures.items()
    ]
    return "\n".join("| " + " | ".join(row) + " |" for row in rows) + "\n"


def by_page_type(scores: list[PageScore]) -> dict[str, float]:
    f1s = {name: [s.text.f1 for s in scores if s.text and s.page.page_type == name] for name in PAGE_TYPES}
    return {name: statistics.mean(values) for name, values in f1s.items() if values}


def plot(accuracy: Figures, cost: Figures, path: Path) -> None:
    figure = Figure(figsize=(6.5, 4), layout="constrained")
    axes = figure.subplots()
    for name, figures in accuracy.items():
        point = cost[name]["CPU ms a page"], statistics.mean(figures.values())
        axes.scatter(*point, s=60, color="crimson" if name.startswith("pagepith") else "slategrey")
        axes.annotate(name, point, xytext=(7, 4), textcoords="offset points")
    axes.set(xscale="log", xlabel="CPU ms a page", ylabel="F1, mean over the corpora")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(0.2)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    parser.add_argument("--output-dir", type=Path, default=ROOT / ".cache" / "bench")
    args = parser.parse_args()
    pages = [page for page in read_corpus(args.data_dir) if page.labelled]
    if not pages:
        parser.error(f"{args.data_dir} has no labelled pages")
    seen = 0 if args.folds.is_dir() else sum(trained_on(DEFAULT_BUNDLE, (page.site for page in pages)))
    worker = install()
    scores, seconds = run_pages(worker, pages)
    if not seen:
        scores["pagepith"] = held_out_scores(scores["pagepith"], args.folds)

    timed = statistics.mode(page.corpus for page in pages)
    by_size = sorted(pages, key=lambda page: len(read_html(str(page.path))))
    del scores["pagepith, whole record"]  # its text is the same, and was not scored out of fold
    accuracy = {name: headline_figures(own) for name, own in scores.items()}
    cost = {
        name: {
            "CPU ms a page": 1000
            * statistics.mean(s for s, p in zip(spent, pages, strict=True) if p.corpus == timed),
            "import and first page, ms": 1000
            * min(run_fresh(worker, name, by_size[len(pages) // 2])[0] for _ in range(_STARTS)),
            "peak MB on the largest page": run_fresh(worker, name, by_size[-1])[1],
        }
        for name, spent in seconds.items()
    }
    parts = ["Word F1, or snippet F1 where there are only passages:\n", table(accuracy)]
    locked = {name: [s for s in own if is_locked(s.page.site)] for name, own in scores.items()}
    if locked["pagepith"]:
        parts += [
            "On the locked sites alone:\n",
            table({n: headline_figures(own) for n, own in locked.items()}),
        ]
    parts += ["pagepith in full:\n", format_report(build_report(scores["pagepith"], 0)), ""]
    if any(page.page_type for page in pages):
        parts += ["By page type:\n", table({name: by_page_type(own) for name, own in scores.items()})]
    parts += [f"Cost (CPU time is the mean over {timed}):\n", table(cost)]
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
