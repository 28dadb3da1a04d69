"""The stages that do as a person asked. They pin the blocks that they decide."""

from pagepith.fields.page_view import MOST_BLOCKS_FOR_POSTS, PageView
from pagepith.pipeline.context import Context
from pagepith.select.overrides import UNMATCHED, blocks_matching
from pagepith.select.rules import reader_comments
from pagepith.select.selection import Selection


def follow_corrections(context: Context, selection: Selection) -> Selection:
    """The site's corrected pages shift the log-odds, and pin the blocks on which their verdict is final."""
    if not context.corrections:
        return selection
    from pagepith.pipeline.corrected import corrected  # brings in pydantic

    return corrected(context, selection)


def add_comments(context: Context, selection: Selection) -> Selection:
    """A forum's replies are often named comments, so a page that the caller calls a forum gets them too."""
    options = context.options
    if not (options.comments or options.page_type == "forum"):
        return selection
    from pagepith.fields.posts import blocks_of, with_comments  # compiles many patterns

    comments = reader_comments(context.layout) & ~blocks_of(selection.posts, len(selection.keep))
    added = selection.keeping(selection.keep | comments)
    if options.comments and not selection.posts and len(comments) <= MOST_BLOCKS_FOR_POSTS:
        added = with_comments(PageView(context.page, selection.scores, context.layout), added)
    return added.pinning(keep=added.keep & ~selection.keep)


def keep_only(context: Context, selection: Selection) -> Selection:
    """All that is in the named elements, but for what a correction has dropped."""
    if not context.options.only:
        return selection
    inside = blocks_matching(context.page, context.options.only)
    if not inside.any():
        context.warnings.append(UNMATCHED)
        return selection
    return selection.pinning(keep=selection.keeping(inside).keep & inside, drop=~inside)


def include(context: Context, selection: Selection) -> Selection:
    if not context.options.include:
        return selection
    return selection.pinning(keep=blocks_matching(context.page, context.options.include))
