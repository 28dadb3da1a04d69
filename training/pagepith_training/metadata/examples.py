"""Labelled pages as choices among candidates, gathered by the code that serves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.measures import word_score
from pagepith.metadata.authors import author_candidates
from pagepith.metadata.byline import Byline
from pagepith.metadata.context import Context
from pagepith.metadata.dates import find_days
from pagepith.metadata.language import find_language
from pagepith.metadata.ranker import Ranker
from pagepith.metadata.title import choose_title, title_candidates
from pagepith.options import Options
from pagepith.page.head import Head
from pagepith.page.read import read_page
from pagepith.pipeline.context import Context as PageContext
from pagepith.pipeline.stages import select_content
from pagepith.scoring.bundle import DEFAULT_BUNDLE, load_bundle
from pagepith.select.selection import Selection
from pagepith_training.metadata.fit import Choice

View = Literal["bundle", "baseline", "bare"]
"""Selected by a bundle; by the baseline; or by the bundle, and then left with no `meta` tags or JSON-LD.
Most labelled pages state everything in their heads, and the ranker must also read those that do not."""
_VIEW_WEIGHTS: dict[View, float] = {"bundle": 0.5, "baseline": 0.25, "bare": 0.4}


class Example(NamedTuple):
    labels: CorpusPage
    by_bundle: Selection
    by_baseline: Selection

    def views(self) -> dict[View, Context]:
        """Pages are parsed again each time, since thousands would not fit in memory."""
        page = read_page(self.labels.path.read_bytes(), self.labels.url)
        bare = replace(page, head=Head(page.head.title, {}, []))
        # A selection may end with paragraphs from JSON-LD, which the page as read lacks.
        count = len(page.blocks)
        by_bundle, by_baseline = (replace(each, keep=each.keep[:count]) for each in self[1:])
        return {
            "bundle": Context(page, by_bundle),
            "baseline": Context(page, by_baseline),
            "bare": Context(bare, by_bundle),
        }


def read_examples(pages: Sequence[CorpusPage]) -> Iterator[Example]:
    bundle = load_bundle(DEFAULT_BUNDLE)
    for labels in pages:
        if labels.title or labels.author or labels.date:
            page = read_page(labels.path.read_bytes(), labels.url)
            yield Example(
                labels, *(select_content(PageContext(page, Options(), each))[1] for each in (bundle, None))
            )


def title_choices(example: Example) -> Iterator[Choice]:
    labels = example.labels
    for view, context in example.views().items() if labels.title else ():
        candidates = title_candidates(context)
        merits = [word_score(each.value, labels.title or "", split_han=True).f1 for each in candidates]
        yield Choice(labels.site, [each.features for each in candidates], merits, 0, _VIEW_WEIGHTS[view])


def byline_choices(example: Example, titles: Ranker) -> Iterator[tuple[Choice, Choice]]:
    """For the authors and the date."""
    labels = example.labels
    for view, context in example.views().items():
        byline = Byline(context, choose_title(title_candidates(context), titles, context.kept.start).anchor)
        authors = author_candidates(byline)
        days = find_days(byline, find_language(context)).published
        by_author = [word_score(", ".join(each.value), labels.author or "-").f1 for each in authors]
        by_day = [float(each.value == (labels.date or "")[:10]) for each in days]
        author, day = (
            Choice(
                labels.site,
                [each.features for each in candidates],
                merits if label else [0.0] * len(merits),
                _merit_of_none(labels, label, merits),
                _VIEW_WEIGHTS[view],
            )
            for candidates, merits, label in (
                (authors, by_author, labels.author),
                (days, by_day, labels.date),
            )
        )
        yield author, day


def _merit_of_none(labels: CorpusPage, label: str | None, merits: list[float]) -> float:
    if label:
        return 0.0 if any(merits) else 0.5
    return float(says_what_is_absent(labels))


def says_what_is_absent(labels: CorpusPage) -> bool:
    """Whether a missing author or date means that the page has none. Some sources label only titles."""
    return labels.corpus == "wcxb" or bool(labels.author or labels.date)
