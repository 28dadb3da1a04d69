"""CPU time and start-up of pagepith as users install it, beside its fastest rivals and its last release."""

from argparse import ArgumentParser
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from benchmarks.drift import RELEASE
from benchmarks.rival_environment import ROOT, Ask, Figures, install, run_fresh, table, worker
from benchmarks.rival_worker import OF_RELEASE, read_html
from pagepith.evaluation.corpus import CorpusPage, read_corpus

# Each sample takes every Nth page of some corpora.
SAMPLES = {"wcxb and news": {"wcxb": 4, "news": 2}, "blogs": {"blogs": 4}}
# One of pagepith's systems, and the rival that it is measured against.
RATIOS = {
    "text": ("pagepith", "rs-trafilatura"),
    "text and metadata": ("pagepith, with metadata", "rs-trafilatura"),
    "whole record": ("pagepith, whole record", "rs-trafilatura"),
    "Markdown": ("pagepith, Markdown", "pagesift"),
    "baseline's text": ("pagepith, baseline", "resiliparse"),
}
_OWN = [own for own, _ in RATIOS.values()]
_RIVALS = list(dict.fromkeys(rival for _, rival in RATIOS.values()))
_STARTED = ("pagepith", "pagepith, with metadata")
_WARMING_PAGES, _STARTS = 12, 5


def turns_on(number: int, systems: list[str]) -> list[str]:
    """The order changes with each page, so that no system always finds the caches as one other left them."""
    start = number % len(systems)
    turned = systems[start:] + systems[:start]
    return turned[::-1] if number // len(systems) % 2 else turned


def milliseconds_a_page(ask: Ask, pages: list[CorpusPage], systems: list[str]) -> dict[str, float]:
    spent = defaultdict(list)
    for number, page in enumerate(tqdm(pages, "Timing", unit="page", disable=None)):
        for name, answer in ask(page, turns_on(number, systems)).items():
            spent[name].append(answer.seconds)
    return {name: 1000 * fmean(spent[name]) for name in systems}


def ratios(costs: Figures, release: str | None) -> Figures:
    versions = {"": "", f", {release}": OF_RELEASE} if release else {"": ""}
    return {
        f"{label}, over {rival}": {
            sample + version: cost[prefix + own] / cost[rival]
            for sample, cost in costs.items()
            for version, prefix in versions.items()
        }
        for label, (own, rival) in RATIOS.items()
    }


def start_up(pages: list[CorpusPage], systems: list[str]) -> Figures:
    """The least of several starts on the page of median size. The systems take turns here too."""
    by_size = sorted(pages, key=lambda page: len(read_html(str(page.path))))
    starts = [[run_fresh(name, by_size[len(pages) // 2])[0] for name in systems] for _ in range(_STARTS)]
    return {
        name: {
            "import and first page, ms": 1000 * min(seconds),
            "peak MB on the largest page": run_fresh(name, by_size[-1])[1],
        }
        for name, seconds in zip(systems, zip(*starts, strict=True), strict=True)
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True, help="the folder that holds the corpora")
    parser.add_argument("--commit", default="HEAD", help="default: the last")
    parser.add_argument(
        "--against", default=RELEASE, metavar="COMMIT", help=f"default: {RELEASE}; '' for none"
    )
    parser.add_argument(
        "--every", type=int, default=1, metavar="N", help="take only every Nth page of a sample"
    )
    parser.add_argument("--output-dir", type=Path, default=ROOT / ".cache" / "bench")
    args = parser.parse_args()
    samples = {
        sample: [page for name, step in steps.items() for page in read_corpus(args.data_dir / name)[::step]][
            :: args.every
        ]
        for sample, steps in SAMPLES.items()
    }
    install(args.commit, args.against)
    prefixes = ("", OF_RELEASE) if args.against else ("",)
    systems = [*(prefix + name for name in _OWN for prefix in prefixes), *_RIVALS]
    first = next(iter(samples.values()))
    with worker() as ask:
        # What is loaded on first use belongs to the start-up.
        for page in first[:: max(len(first) // _WARMING_PAGES, 1)]:
            ask(page, systems)
        costs = {sample: milliseconds_a_page(ask, pages, systems) for sample, pages in samples.items()}
    starts = start_up(first, [*(prefix + name for name in _STARTED for prefix in prefixes), *_RIVALS])
    if args.against:
        for name in _STARTED:
            own, earlier = (starts[prefix + name]["import and first page, ms"] for prefix in prefixes)
            starts[name][f"time over {args.against}'s"] = own / earlier
    sizes = "; ".join(f"{sample}: {len(pages)} pages" for sample, pages in samples.items())
    report = "\n".join([
        f"CPU time as a multiple of a rival's ({sizes}):\n",
        table(ratios(costs, args.against)),
        "CPU ms a page:\n",
        table({name: {sample: cost[name] for sample, cost in costs.items()} for name in systems}),
        "In a new process:\n",
        table(starts),
    ])  # fmt: skip
    args.output_dir.mkdir(parents=True, exist_ok=True)
    (args.output_dir / "speed.md").write_text(report)
    print(report, f"\nWrote speed.md to {args.output_dir}")


if __name__ == "__main__":
    main()
