"""The comments or reviews that readers added under a page's own content."""

import numpy as np

from pagepith.fields._core import names_of, repeats
from pagepith.fields.bylines import read_bylines
from pagepith.fields.page_view import PageView
from pagepith.fields.post_evidence import Evidence
from pagepith.fields.threads import MOSTLY, likeliest_posts
from pagepith.lazy import regex
from pagepith.page.model import Container
from pagepith.select.selection import PostPlace

_READERS = regex(r"comment|(?<!p)review|answer|repl(?:y|ies)|kommentar|komentar|comentario|bewertung|\bavis")
_FURNITURE = regex(r"respond|form\b|related|teaser")
_LEVELS_ASKED, _FULL_WORDS = 6, 6


def find_comments(view: PageView, evidence: Evidence) -> list[PostPlace]:
    """Much of a page is repeated, so those of no such name count only if they are both signed and dated."""
    layout, content = view.layout, view.scores > 0.5
    written = ~(evidence.furniture | evidence.stamped | evidence.linked | layout.heading)
    gains = evidence.weights * np.where(written, np.minimum(layout.words / _FULL_WORDS, 1) - 0.3, -0.5)
    first = max(layout.headline, int(content.argmax()))
    aside = layout.lies_in("navigation", "consent", after=first) | layout.has_character("copyright")
    groups = [
        group for group in repeats(view.containers, 1) if group[0].lo > first and not aside[group[0].lo]
    ]
    named = [
        group
        for group in groups
        if _is_named_as_readers(view, group[0]) and _is_named_as_readers(view, group[-1])
    ]
    unnamed = [group for group in groups if len(group) > 1 and not content[[each.lo for each in group]].any()]

    def are_by_readers(places: list[PostPlace], is_named: bool) -> bool:
        bylines = read_bylines(view, places, None)
        signed = np.mean([bool(byline.author) for byline in bylines]) > MOSTLY
        dated = np.mean([bool(byline.printed_date) for byline in bylines]) > MOSTLY
        is_varied = len({byline.author for byline in bylines}) > 1
        if not is_named:
            return bool(signed and dated and is_varied) and not _lead_elsewhere(view, evidence, places)
        is_own_name = _READERS.search(names_of(places[0].body, places[0].frame)) is not None
        # A story's own reviews of products are named as a shop's are, but they are its content.
        is_added = np.mean([content[place.body.lo] for place in places]) < 0.5
        is_list = is_own_name and len(places) > 1 and (dated or (signed and is_varied and is_added))
        return bool((signed and dated) or is_list)

    return likeliest_posts(
        view, evidence, gains, named, lambda places: are_by_readers(places, True), named=True
    ) or likeliest_posts(view, evidence, gains, unnamed, lambda places: are_by_readers(places, False))


def _is_named_as_readers(view: PageView, member: Container) -> bool:
    """A wrapper that begins above the headline is named for what the page has, and not for what it is."""
    around = [each for each in view.around(member, _LEVELS_ASKED) if each.lo > view.layout.headline]
    is_form = any(each.tag == "form" for each in around) or _FURNITURE.search(names_of(*around[:3]))
    return not is_form and _READERS.search(names_of(*around)) is not None


def _lead_elsewhere(view: PageView, evidence: Evidence, places: list[PostPlace]) -> bool:
    """Teasers have authors and dates too, and a title that links to their story."""
    titles = evidence.linked & ~evidence.stamped & (view.layout.words > 3)
    return bool(np.mean([titles[place.before.start : place.after.stop].any() for place in places]) > 0.5)
