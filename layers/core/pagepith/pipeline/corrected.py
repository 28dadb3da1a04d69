"""How a selection follows the corrections of its page and its site."""

from dataclasses import replace

from pagepith.corrections.advice import Advice, advise, advisers, own_advice
from pagepith.corrections.comparison import Comparison
from pagepith.corrections.corrected_page import LEAST_SHARE_LEFT
from pagepith.corrections.item import CORRECTION_NOT_FOLLOWED
from pagepith.corrections.paths import read_paths
from pagepith.pipeline.context import Context
from pagepith.pipeline.score import rescored
from pagepith.select.selection import Selection
from pagepith.select.structured import structured_paragraphs
from pagepith.sites.names import address_of


def corrected(context: Context, selection: Selection) -> Selection:
    paths, url = read_paths(context.page, context.layout), address_of(context.page)
    if own := own_advice(context.corrections, paths, url):
        return _following(context, selection, own)

    def if_harmless(advising: list[Comparison]) -> Selection | None:
        if not advising:
            return selection
        followed = _following(context, selection, advice := advise(advising))
        return followed if advice.is_own or not _loses_most(context, selection, followed) else None

    advising = advisers(context.corrections, paths, url, selection.scores * context.layout.words)
    if followed := if_harmless(advising):
        return followed
    context.warnings.append(CORRECTION_NOT_FOLLOWED)
    return if_harmless([each for each in advising if if_harmless([each])]) or selection


def _following(context: Context, selection: Selection, advice: Advice) -> Selection:
    keep, drop, touched = advice.verdict > 0, advice.verdict < 0, ~advice.untouched
    # Untouched blocks keep their log-odds, so that the posts and fields found by them stay as they were.
    logits = selection.logits.shifted(advice.shift).sure_of(keep & touched, drop & touched)
    scored, rejected = rescored(context, selection, logits), drop & touched
    # Where the corrected pages and the scores agree, no later stage should decide otherwise.
    keep |= (advice.leaning > 0) & scored.keep & ~drop
    drop |= (advice.leaning < 0) & ~scored.keep & ~keep
    # Only what a person took out stays out of the comments or the elements that a caller asks for.
    asks_for_more = context.options.comments or context.options.only
    followed = scored.pinning(keep=keep, drop=rejected if asks_for_more else drop)
    return replace(followed, rejected=rejected, correction_ids=advice.ids, quality=advice.quality)


def _loses_most(context: Context, before: Selection, after: Selection) -> bool:
    """A corrected page never gets its JSON-LD's text, so it may not be left in need of that either."""
    had, left = context.kept_words(before), context.kept_words(after)
    return left < LEAST_SHARE_LEFT * had or bool(structured_paragraphs(context.page.head, max(had, left)))
