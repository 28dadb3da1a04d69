"""The stages that revise the scorer's selection by themselves."""

import re

import numpy as np

from pagepith.fields.page_view import MOST_BLOCKS_FOR_FIELDS, MOST_BLOCKS_FOR_POSTS, PageView
from pagepith.pipeline.context import Context
from pagepith.policy.serve import policy_version, refine
from pagepith.scoring.spec import RULES
from pagepith.select.rules import apply_rules
from pagepith.select.scored import scored_page
from pagepith.select.selection import Selection

# A page's type is sometimes missed, so posts are also sought where a forum is only this likely.
_POSSIBLE = 0.05
# The rules give every type up to 0.12 on a page that shows no sign of any.
_POSSIBLE_BY_RULES = 0.15
_THREADS_ADDRESS = re.compile(r"forum|thread|discuss|/(?:view)?topic\b|^(?:bbs|community)\.")
_LONGEST_ADDRESS = 500
# Where the type is less sure, the cards are as often related reading.
_SURELY_A_LIST, _FEWEST_LINKS_IN_LIST = 0.8, 3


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
    possible = _POSSIBLE if context.bundle else _POSSIBLE_BY_RULES
    may_be_thread = selection.chance_of("forum") > possible or _THREADS_ADDRESS.search(address)
    if not may_be_thread or len(selection.keep) > MOST_BLOCKS_FOR_POSTS:
        return selection
    from pagepith.fields.posts import with_thread  # compiles many patterns

    return with_thread(PageView(context.page, selection.scores, context.layout), selection)


def by_items(context: Context, selection: Selection) -> Selection:
    """A listing's content has its entries, even if the scorer prefers some prose beside them."""
    chance = max(selection.chance_of("listing"), selection.chance_of("collection"))
    if chance < _SURELY_A_LIST or len(selection.keep) > MOST_BLOCKS_FOR_FIELDS:
        return selection
    if np.count_nonzero(selection.keep & (context.layout.blocks["links"] > 0)) >= _FEWEST_LINKS_IN_LIST:
        return selection
    from pagepith.fields.items import blocks_of_items

    cards = blocks_of_items(PageView(context.page, selection.scores, context.layout))
    return (
        selection.keeping(selection.keep | cards)
        if cards.any() and not selection.keep[cards].any()
        else selection
    )
