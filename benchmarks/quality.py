"""How well the quality score predicts poor results, and what the fallback gains, over all labelled sets."""

from argparse import ArgumentParser
from statistics import fmean

from benchmarks.reproduce import add_fold_arguments
from pagepith import Options
from pagepith.evaluation.corpus import read_corpus
from pagepith.evaluation.scoring import PageScore, summarise
from pagepith.options import DEFAULT_QUALITY_THRESHOLD
from pagepith_training.bundle.cross_validation import OutOfFold
from pagepith_training.data.folds import is_locked

_LOWEST_SHARE, _MARKED_CHANGE = 0.15, 0.05


def mean_f1(scores: list[PageScore]) -> float:
    return fmean(score.text.f1 for score in scores if score.text)


def report(name: str, scores: list[PageScore], fallback: OutOfFold) -> None:
    ranked = sorted(scores, key=lambda score: score.quality or 0)
    poor = [mean_f1([score]) < DEFAULT_QUALITY_THRESHOLD for score in ranked]
    caught = sum(poor[: round(_LOWEST_SHARE * len(poor))]) / sum(poor)
    routed = [score for score in ranked if (score.quality or 0) < DEFAULT_QUALITY_THRESHOLD]
    redone = fallback.scores([score.page for score in routed])
    changes = [mean_f1([second]) - mean_f1([first]) for first, second in zip(routed, redone, strict=True)]
    before, after = mean_f1(routed), mean_f1(redone)
    summary = summarise(scores)
    print(f"{name}: {len(scores)} pages; page type right on {summary['page_type_accuracy']:.1%}")
    print("  " + ", ".join(f"{measure} {value:.3f}" for measure, value in summary["quality"].items()))
    print(f"  the lowest-scored {_LOWEST_SHARE:.0%} hold {caught:.0%} of the poor results")
    print(f"  the fallback takes the {len(routed)} routed pages from {before:.3f} to {after:.3f}")
    better, worse = (sum(sign * change > _MARKED_CHANGE for change in changes) for sign in (1, -1))
    print(f"  {better} of them get better by {_MARKED_CHANGE}, and {worse} worse")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    args = parser.parse_args()
    pages = [page for page in read_corpus(args.data_dir) if page.text is not None]
    scores = [score for score in OutOfFold(args.folds).scores(pages) if score.quality is not None]
    fallback = OutOfFold(args.folds, Options(fallback=True))
    for name, locked in {"developed on": False, "locked": True}.items():
        report(name, [score for score in scores if is_locked(score.page.site) == locked], fallback)


if __name__ == "__main__":
    main()
