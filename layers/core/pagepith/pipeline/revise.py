"""The stages that revise the scorer's selection by themselves."""

import re
from collections.abc import Callable
from dataclasses import replace

from pagepith.fields.page_view import MOST_BLOCKS_FOR_POSTS, PageView
from pagepith.llm.chat import MalformedError, NoAnswerError
from pagepith.pipeline.context import Context
from pagepith.pipeline.finish import predict_quality
from pagepith.pipeline.score import rescored
from pagepith.policy.serve import policy_version, refine
from pagepith.scoring.scorer import score_again
from pagepith.scoring.spec import RULES
from pagepith.select.rules import apply_rules
from pagepith.select.scored import scored_page
from pagepith.select.selection import Selection

# On a longer page, the heavier models would take too much time.
_MOST_BLOCKS_TO_REVISE = 50_000
# A page's type is sometimes missed, so posts are also sought where a forum is only this likely.
_POSSIBLE = 0.05
_THREADS_ADDRESS = re.compile(r"forum|thread|discuss|/(?:view)?topic\b|^(?:bbs|community)\.")
_LONGEST_ADDRESS = 500


def by_rules(context: Context, selection: Selection) -> Selection:
    rules = context.bundle.spec.rules if context.bundle else RULES
    keep = apply_rules(context.layout, selection.keep, context.baseline, context.page_types, rules)
    return selection.keeping(keep)


def by_policy(context: Context, selection: Selection) -> Selection:
    """It sees what the rules left, and they hold for its edits too."""
    if context.bundle is None or policy_version(context.bundle) is None:
        return selection
    scored = scored_page(context.features, selection, context.options.recall)
    keep, steps = refine(scored, context.bundle, selection.site)
    if not steps:
        return selection
    edited = selection.keeping(keep, steps=steps)
    return edited if keep is selection.keep else by_rules(context, edited)


def by_posts(context: Context, selection: Selection) -> Selection:
    """A thread's content is the bodies of its posts."""
    address = "" if context.options.page_type else context.layout.address[:_LONGEST_ADDRESS]
    may_be_thread = selection.chance_of("forum") > _POSSIBLE or _THREADS_ADDRESS.search(address)
    if not may_be_thread or len(selection.keep) > MOST_BLOCKS_FOR_POSTS:
        return selection
    from pagepith.fields.posts import with_thread  # compiles many patterns

    return with_thread(PageView(context.page, selection.scores, context.layout), selection)


def by_heavier_models(
    context: Context, selection: Selection, decide: Callable[[Context, Selection], Selection]
) -> Selection:
    """They give a doubtful page other log-odds, from which `decide` chooses again."""
    bundle = context.bundle
    if not (context.options.fallback and bundle and "fallback_trees" in bundle):
        return selection
    if len(selection.keep) > _MOST_BLOCKS_TO_REVISE or not _is_doubtful(context, selection):
        return selection
    second = second_opinion(context, selection, decide)
    return second if (second.keep != selection.keep).any() else replace(selection)


def second_opinion(
    context: Context, selection: Selection, decide: Callable[[Context, Selection], Selection]
) -> Selection:
    assert context.bundle
    logits = score_again(context.features, context.bundle, context.logits)
    return decide(context, rescored(context, replace(selection, steps=(), posts=()), logits))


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
