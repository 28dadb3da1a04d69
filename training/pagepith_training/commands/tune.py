"""`pagepith tune`: search for a policy's hyperparameters."""

from argparse import ArgumentParser, Namespace

from pagepith.errors import OptionError
from pagepith.evaluation.corpus import read_corpora
from pagepith_training.rl.arguments import add_search_arguments, best_hyperparameters_file, data_folders
from pagepith_training.settings import ALGORITHMS, PolicySettings


def configure(parser: ArgumentParser) -> None:
    add_search_arguments(parser)
    parser.add_argument("--algorithm", choices=ALGORITHMS, default="dqn", help="default: %(default)s")
    parser.add_argument("--trials", type=int, default=20, metavar="N", help="in all (default: %(default)s)")
    parser.add_argument(
        "--episodes-per-trial", type=int, default=4000, metavar="N", help="default: %(default)s"
    )
    parser.add_argument("--sampler", choices=("tpe", "grid"), default="tpe", help="default: %(default)s")
    parser.add_argument("--resume", action="store_true", help="carry on the search in the output folder")


def run(args: Namespace) -> int:
    if args.trials < 1:
        raise OptionError(f"the number of trials must be 1 or more, not {args.trials}")
    settings = PolicySettings(
        algorithm=args.algorithm,
        episodes=args.episodes_per_trial,
        curriculum=args.improved,
        shaped_reward=args.improved,
        seed=args.seed,
        resume=args.resume,
    )
    corpus = read_corpora(data_folders(args))
    from pagepith_training.bundle.episodes import load_episode_pages
    from pagepith_training.rl.split import split_by_site
    from pagepith_training.rl.tuning import tune

    split = split_by_site(load_episode_pages(corpus, args.model))
    best = tune(split, settings, args.trials, args.sampler == "grid", args.output_dir)
    print(
        f"Best of {best['trials']} trials: {best['measure']} {best['score']:.4f} "
        f"on {len(split.validation)} held-out pages, against {best['without_policy']:.4f} with no policy. "
        "Being the best of several flatters it."
    )
    for name, value in best["hyperparameters"].items():
        print(f"  {name}: {value}")
    print(f"Wrote {args.output_dir / best_hyperparameters_file(args.algorithm)}")
    return 0
