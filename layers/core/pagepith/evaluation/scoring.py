"""Scoring an extractor on labelled pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

import numpy as np

from pagepith.errors import InputError
from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.fields import Tally, post_tallies, product_tallies
from pagepith.evaluation.measures import (
    RIGHT_PRECISION,
    Score,
    SnippetCounts,
    bootstrap_interval,
    covered_blocks,
    lost_parts,
    snippet_counts,
    snippet_score,
    word_score,
)
from pagepith.extractor import Extractor
from pagepith.options import DEFAULT_QUALITY_THRESHOLD
from pagepith.result import Result, parts_of

_LOWEST_SHARE = 0.15
_COMBINED_WEIGHTS = {"text": 0.6, "title": 0.2, "snippets": 0.2}


@dataclass(frozen=True)
class PageScore:
    page: CorpusPage
    text: Score | None
    snippets: SnippetCounts | None
    title_f1: float | None = None
    page_type: str | None = None
    quality: float | None = None
    error: str | None = None
    lost_parts: int | None = None
    fields: dict[str, Tally] = field(default_factory=dict)

    @property
    def whole(self) -> bool | None:
        return None if self.lost_parts is None else self.lost_parts == 0

    @property
    def right(self) -> bool | None:
        """Whole, and with little that is not content."""
        return self.whole and self.text is not None and self.text.precision >= RIGHT_PRECISION


def score_text(
    page: CorpusPage, output: str, title: str = "", blocks: Sequence[str] = (), **more: Any
) -> PageScore:
    """Where the labels list no parts, they are those of the page's `blocks` that the reference covers."""
    parts = page.parts or (covered_blocks(blocks, page.text) if page.text else ())
    return PageScore(
        page,
        None if page.text is None else word_score(output, page.text, page.split_han),
        snippet_counts(output, page.wanted, page.unwanted) if page.wanted or page.unwanted else None,
        lost_parts=lost_parts(f"{title}\n{output}", parts) if parts else None,
        **more,
    )


def score_page(page: CorpusPage, extractor: Extractor) -> PageScore:
    """A page that is refused scores as empty output."""
    try:
        result = extractor.extract(page.path.read_bytes(), page.url)
    except InputError as error:
        return score_text(
            page, "", title_f1=0.0 if page.title else None, error=error.code, fields=_fields(page, None)
        )
    title_f1 = word_score(result.title or "", page.title, page.split_han).f1 if page.title else None
    return score_text(
        page,
        result.content,
        result.title or "",
        parts_of(result)[0].table.texts(),
        title_f1=title_f1,
        page_type=result.page_type,
        quality=result.quality_score,
        fields=_fields(page, result),
    )


def _fields(page: CorpusPage, result: Result | None) -> dict[str, Tally]:
    product = result.product if result and page.product else None
    tallies = product_tallies(product, dict(page.product))
    return tallies | (
        post_tallies(result.posts if result else [], page.posts, page.url) if page.posts else {}
    )


def summarise(scores: Sequence[PageScore]) -> dict[str, Any]:
    """The figures that the pages' labels allow, each F1 with its 95% interval."""
    summary: dict[str, Any] = {"pages": len(scores), "refused": sum(s.error is not None for s in scores)}
    if texts := [s for s in scores if s.text]:
        rows = np.array([s.text for s in texts])
        interval = bootstrap_interval(rows[:, 2], _sites(texts))
        summary["text"] = Score(*rows.mean(axis=0).tolist())._asdict() | {"interval": interval}
    if passages := [s for s in scores if s.snippets]:
        rows = np.array([s.snippets for s in passages])
        interval = bootstrap_interval(rows, _sites(passages), lambda drawn: snippet_score(drawn).f1)
        summary["snippets"] = snippet_score(rows)._asdict() | {"interval": interval}
    if titled := [s for s in scores if s.title_f1 is not None]:
        rows = np.array([s.title_f1 for s in titled])
        interval = bootstrap_interval(rows, _sites(titled))
        summary["title"] = {
            "f1": float(rows.mean()),
            "exact": float(np.mean(rows == 1)),
            "interval": interval,
        }
    if weights := {name: weight for name, weight in _COMBINED_WEIGHTS.items() if name in summary}:
        summary["combined"] = sum(summary[name]["f1"] * w for name, w in weights.items()) / sum(
            weights.values()
        )
    if with_parts := [s for s in scores if s.whole is not None]:
        summary["whole"] = fmean(bool(s.whole) for s in with_parts)
        summary["right"] = fmean(bool(s.right) for s in with_parts)
    if typed := [s.page_type == s.page.page_type for s in scores if s.page.page_type and s.page_type]:
        summary["page_type_accuracy"] = float(np.mean(typed))
    if pairs := [(s.quality, s.text.f1) for s in scores if s.text and s.quality is not None]:
        summary["quality"] = _quality_figures(*np.array(pairs).T)
    if names := dict.fromkeys(name for score in scores for name in score.fields):
        summary["fields"] = {
            name: _field_figures([s for s in scores if name in s.fields], name) for name in names
        }
    return summary


def _field_figures(scores: Sequence[PageScore], name: str) -> dict[str, Any]:
    tallies = (score.fields[name] for score in scores)
    rows = np.array(
        [SnippetCounts(right, expected - right, given - right) for right, given, expected in tallies]
    )
    interval = bootstrap_interval(rows, _sites(scores), lambda drawn: snippet_score(drawn).f1)
    return snippet_score(rows)._asdict() | {"interval": interval, "pages": len(scores)}


def _quality_figures(predicted: np.ndarray, actual: np.ndarray) -> dict[str, float | None]:
    poor = actual < DEFAULT_QUALITY_THRESHOLD
    good = np.sort(predicted[~poor])
    auc = None
    if poor.any() and len(good):
        below = (
            np.searchsorted(good, predicted[poor], "left") + np.searchsorted(good, predicted[poor], "right")
        ) / 2
        auc = float(1 - below.mean() / len(good))
    tenths = np.array_split(np.argsort(predicted), 10)
    return {
        "auc": auc,
        "poor_in_lowest": float(
            poor[np.argsort(predicted)[: round(_LOWEST_SHARE * len(poor))]].sum() / max(poor.sum(), 1)
        ),
        "routed": float(np.mean(predicted < DEFAULT_QUALITY_THRESHOLD)),
        "poor": float(poor.mean()),
        "calibration_error": float(
            sum(abs((predicted - actual)[tenth].sum()) for tenth in tenths) / len(actual)
        ),
    }


def _sites(scores: Sequence[PageScore]) -> list[str]:
    return [score.page.site for score in scores]
