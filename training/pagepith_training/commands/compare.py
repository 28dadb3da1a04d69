"""`pagepith compare`: train several algorithms over several seeds, and show a table and a plot."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from pagepith.errors import OptionError
from pagepith.evaluation.corpus import read_corpora
from pagepith_training.rl.arguments import add_search_arguments, data_folders
from pagepith_training.settings import ALGORITHMS, DEFAULT_EPISODES, PolicySettings


def configure(parser: ArgumentParser) -> None:
    add_search_arguments(parser)
    parser.add_argument(
        "--algorithms", default=",".join(ALGORITHMS), metavar="A,B", help="default: %(default)s"
    )
    parser.add_argument(
        "--episodes",
        type=int,
        default=DEFAULT_EPISODES,
        metavar="N",
        help="for each run (default: %(default)s)",
    )
    parser.add_argument(
        "--seeds", type=int, default=3, metavar="N", help="runs of each (default: %(default)s)"
    )


def run(args: Namespace) -> int:
    algorithms = list(dict.fromkeys(name.strip().lower() for name in args.algorithms.split(",")))
    if unknown := [name for name in algorithms if name not in ALGORITHMS]:
        raise OptionError(f"the algorithms are {', '.join(ALGORITHMS)}, not {unknown[0]!r}")
    if args.seeds < 1:
        raise OptionError(f"the number of seeds must be 1 or more, not {args.seeds}")
    settings = PolicySettings(
        episodes=args.episodes, curriculum=args.improved, shaped_reward=args.improved, seed=args.seed
    )
    corpus = read_corpora(data_folders(args))
    args.output_dir.mkdir(parents=True, exist_ok=True)
    from pagepith_training.bundle.episodes import load_episode_pages
    from pagepith_training.rl.comparison import FORMAT_VERSION, HELD_OUT_SHARE, by_algorithm, compare, table
    from pagepith_training.rl.play import mean_score
    from pagepith_training.rl.plots import plot_comparison
    from pagepith_training.rl.split import split_by_site

    split = split_by_site(load_episode_pages(corpus, args.model), HELD_OUT_SHARE)
    outcomes = compare(split, algorithms, settings, args.seeds)
    before = mean_score(None, split.validation)
    print(f"Change in {split.measure} from {before:.4f}, on {len(split.validation)} held-out pages:\n")
    print(table(outcomes))

    figures, plot = args.output_dir / "comparison.json", args.output_dir / "comparison.png"
    document = {"format_version": FORMAT_VERSION, "measure": split.measure, "without_policy": before}
    figures.write_text(json.dumps(document | {"runs": list(map(asdict, outcomes))}, indent=2))
    panels = {
        "As served": by_algorithm(outcomes, "served"),
        "Without the margin": by_algorithm(outcomes, "unguarded"),
    }
    plot_comparison(panels, split.measure, plot)
    print(f"\nWrote {figures} and {plot}")
    return 0
