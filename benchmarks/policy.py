"""What the policy gains on sites that it never saw, beside the best fixed `recall` and a greedy rule."""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import compress
from pathlib import Path

import numpy as np

from benchmarks.reproduce import add_fold_arguments
from pagepith import Options
from pagepith.arrays import Mask
from pagepith.evaluation.corpus import CorpusPage, read_corpus
from pagepith.evaluation.scoring import PageScore, score_text
from pagepith.metadata.read import read_metadata
from pagepith.page.read import read_page
from pagepith.pipeline.context import Context
from pagepith.pipeline.revise import by_rules
from pagepith.pipeline.stages import DECIDING, SCORING, Stages, run, without
from pagepith.scoring.bundle import Bundle, load_bundle
from pagepith.select.scored import PART_WEIGHT, scored_page
from pagepith.select.selection import Selection
from pagepith_training.bundle.cross_validation import OutOfFold
from pagepith_training.rl.greedy import greedy_edits

_RECALLS = (0.6, 0.7, 0.8, 0.9)
_MARGINS = (0, 0.001)
_WITH_POLICY: Stages = {**SCORING, **DECIDING}


def selections(context: Context) -> Iterator[tuple[str, Mask]]:
    def kept(stages: Stages, recall: float = Options.recall) -> Mask:
        context.options = Options(recall=recall)
        return run(stages, context, context.empty_selection()).keep

    def with_greedy_rule(margin: float) -> Stages:
        def edit(context: Context, selection: Selection) -> Selection:
            edited = greedy_edits(scored_page(context.features, selection), margin)
            return by_rules(context, selection.keeping(edited))

        return {**_WITH_POLICY, "policy": edit}

    yield "the scorer", kept(without(_WITH_POLICY, "policy"))
    yield "the DQN", kept(_WITH_POLICY)
    for margin in _MARGINS:
        yield f"greedy, over {margin}", kept(with_greedy_rule(margin))
    for recall in _RECALLS:
        yield f"recall {recall}", kept(without(_WITH_POLICY, "policy"), recall)


def score_systems(labels: CorpusPage, bundle: Bundle) -> dict[str, PageScore]:
    context = Context(read_page(labels.path.read_bytes(), labels.url), Options(), bundle)
    if not (texts := context.page.table.texts()):
        return {}
    title = read_metadata(context.page, run(SCORING, context, context.empty_selection())).title or ""

    @cache
    def scored(keep: bytes) -> PageScore:
        return score_text(labels, "\n".join(compress(texts, keep)), title, texts)

    return {name: scored(keep.tobytes()) for name, keep in selections(context)}


def reward(score: PageScore) -> float:
    assert score.text
    return score.text.f1 + PART_WEIGHT * 0.5 ** (score.lost_parts or 0)


def gain(scores: list[PageScore], others: list[PageScore]) -> str:
    """The standard error is by site, since a site's pages gain and lose together."""
    gains = np.array(list(map(reward, scores))) - list(map(reward, others))
    _, sites = np.unique([score.page.site for score in scores], return_inverse=True)
    error = np.sqrt(np.sum(np.bincount(sites, gains - gains.mean()) ** 2)) / len(gains)
    return f"{gains.mean():+.4f} ± {error:.4f}"


def figures(scores: list[PageScore]) -> str:
    f1 = np.mean([score.text.f1 for score in scores if score.text])
    whole, right = np.mean([(bool(s.whole), bool(s.right)) for s in scores if s.whole is not None], axis=0)
    return f"{f1:.4f} | {whole:.1%} | {right:.1%}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_fold_arguments(parser)
    args = parser.parse_args()
    chooser, load = OutOfFold(args.folds), cache(load_bundle)
    systems: dict[str, list[PageScore]] = defaultdict(list)
    for page in read_corpus(Path(args.data_dir)):
        for name, score in score_systems(page, load(chooser.bundle_for(page))).items() if page.text else ():
            systems[name].append(score)
    scorer, dqn = systems["the scorer"], systems["the DQN"]
    print(f"{len(scorer)} pages\n\n| | Edited | Word F1 | Whole | Right | Reward gained | The DQN's lead |")
    for name, scores in systems.items():
        edited = np.mean([own is not first for own, first in zip(scores, scorer, strict=True)])
        print(f"| {name} | {edited:.0%} | {figures(scores)} | {gain(scores, scorer)} | {gain(dqn, scores)} |")
    print("\n| | The scorer: F1 | Whole | Right | The DQN: F1 | Whole | Right |")
    for corpus in dict.fromkeys(score.page.corpus for score in scorer):
        before, after = ([s for s in scores if s.page.corpus == corpus] for scores in (scorer, dqn))
        print(f"| {corpus} | {figures(before)} | {figures(after)} |")


if __name__ == "__main__":
    main()
