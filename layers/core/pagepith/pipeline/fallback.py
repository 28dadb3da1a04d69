"""The stages that redo a doubtful page: with the heavier models, and with a language model."""

from collections.abc import Callable
from dataclasses import replace

from pagepith.arrays import Floats
from pagepith.llm.chat import MalformedError, NoAnswerError
from pagepith.pipeline.context import Context
from pagepith.pipeline.finish import predict_quality
from pagepith.pipeline.score import rescored
from pagepith.scoring.scorer import score_again
from pagepith.select.best_f1 import expected_f1
from pagepith.select.selection import Selection

# On a longer page, the heavier models would take too much time.
_MOST_BLOCKS = 50_000
# Below these, a change is about as often for the worse as for the better.
_LEAST_F1_GAIN, _LEAST_QUALITY_GAIN = 0.04, 0.02
_SURE_SCORE, _MOST_SURE_SHARE_CUT = 0.8, 0.1

Decide = Callable[[Context, Selection], Selection]


def by_heavier_models(context: Context, selection: Selection, decide: Decide) -> Selection:
    """The first selection stands unless theirs is plainly better."""
    bundle = context.bundle
    if not (context.options.fallback and bundle and "fallback_trees" in bundle):
        return selection
    if len(selection.keep) > _MOST_BLOCKS:
        return selection
    first = predict_quality(context, selection)
    if not _is_doubtful(context, first):
        return selection
    second = predict_quality(context, second_opinion(context, first, decide))
    return second if is_better(second, first, context.layout.words) else replace(first)


def second_opinion(context: Context, selection: Selection, decide: Decide) -> Selection:
    """The heavier models give other log-odds, from which `decide` chooses again."""
    assert context.bundle
    logits = score_again(context.features, context.bundle, context.logits)
    return decide(context, rescored(context, replace(selection, steps=(), posts=(), quality=None), logits))


def is_better(second: Selection, first: Selection, words: Floats) -> bool:
    """The quality model must prefer it. To take text out, the heavier models must expect a clear gain."""
    cut, quality_gain = first.keep & ~second.keep, (second.quality or 0) - (first.quality or 0)
    if quality_gain <= _LEAST_QUALITY_GAIN or (second.keep == first.keep).all():
        return False
    if words @ (cut & (first.scores > _SURE_SCORE)) > _MOST_SURE_SHARE_CUT * (words @ first.keep):
        return False
    before, after = (expected_f1(second.scores, words, each.keep) for each in (first, second))
    return not cut.any() or after - before > _LEAST_F1_GAIN


def by_language_model(context: Context, selection: Selection) -> Selection:
    """A bad answer becomes a warning. Trouble with the server is raised."""
    if context.language_model is None or not _is_doubtful(context, selection):
        return selection
    from pagepith.metadata.read import read_metadata  # compiles many patterns

    title = read_metadata(context.page, selection).title or ""
    try:
        keep = context.language_model(title, context.page.table.texts())
        if keep is None:
            return selection
        if not (chosen := selection.keeping(keep)).keep.any():
            raise MalformedError("the model kept nothing")
    except NoAnswerError as error:
        context.warnings.append(f"language_model_{error.code}")
        return selection
    return chosen


def _is_doubtful(context: Context, selection: Selection) -> bool:
    return (predict_quality(context, selection).quality or 0) < context.options.quality_threshold
