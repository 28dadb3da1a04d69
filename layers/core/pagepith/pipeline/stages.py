"""A page's way from its blocks to a selection, top to bottom.

A stage is a function `(context, selection) -> selection`. One that has nothing to do returns the very
selection that it was given, and so is not listed in the result.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from pagepith.page.model import Page
from pagepith.pipeline import fallback, finish, requested, revise, score
from pagepith.pipeline.context import Context
from pagepith.select.selection import STAGE_NAMES, Selection, Stage

Stages = Mapping[str, Callable[[Context, Selection], Selection]]


def run(stages: Stages, context: Context, selection: Selection) -> Selection:
    for name, stage in stages.items():
        revised = stage(context, selection)
        if revised is not selection and name in STAGE_NAMES:
            changed = revised.keep.tobytes() != selection.keep.tobytes()
            revised = replace(revised, stages=(*selection.stages, Stage(STAGE_NAMES[name], changed)))
        selection = revised
    return selection


SCORING: Stages = {
    "baseline": score.by_baseline,
    "scorer": score.by_scorer,
}
DECIDING: Stages = {
    "site_profile": score.by_site_memory,
    "correction": requested.follow_corrections,
    "rules": revise.by_rules,
    "policy": revise.by_policy,
    "posts": revise.by_posts,
    "items": revise.by_items,
}
REVISING: Stages = {
    "fallback": partial(fallback.by_heavier_models, decide=partial(run, DECIDING)),
    "remember": finish.remember,
    "comments": requested.add_comments,
    "only": requested.keep_only,
    "include": requested.include,
    "language_model": fallback.by_language_model,
}
FINISHING: Stages = {
    "structured_data": finish.use_structured_data,
    "quality": finish.predict_quality,
    "warnings": finish.add_warnings,
}
STAGES: Stages = {**SCORING, **DECIDING, **REVISING, **FINISHING}


def without(stages: Stages, *names: str) -> Stages:
    return {name: stage for name, stage in stages.items() if name not in names}


def select_content(context: Context) -> tuple[Page, Selection]:
    """The selection, and the page that it speaks of."""
    selection = run(STAGES if context.page.blocks else FINISHING, context, context.empty_selection())
    return selection.extended_page or context.page, selection
