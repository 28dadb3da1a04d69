"""Whether a candidate is at least as good as the model in service, on pages that training never sees."""

import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from pagepith import Extractor
from pagepith.errors import BundleError, DataError
from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.scoring import PageScore, score_page


class Measurement(BaseModel):
    model_version: str
    pages: int
    f1: float
    f1_by_type: dict[str, float]
    cpu_ms: float
    whole: float | None = None
    right: float | None = None
    """The shares of pages that lose no part, and that are precise too. An older report has neither."""


def measure(extractors: Sequence[Extractor], pages: Sequence[CorpusPage]) -> list[Measurement]:
    """The extractors take turns on each page, so that none gains from a warm cache or a quiet machine."""
    if not pages:
        raise DataError("there are no pages to compare the models on")
    scores: list[list[PageScore]] = [[] for _ in extractors]
    seconds = [0.0] * len(extractors)
    for number, page in enumerate(pages):
        for index in range(len(extractors))[:: 1 if number % 2 else -1]:
            started = time.process_time()
            scores[index].append(_score(page, extractors[index]))
            seconds[index] += time.process_time() - started
    return list(map(_measurement, extractors, scores, seconds))


def _score(page: CorpusPage, extractor: Extractor) -> PageScore:
    try:
        return score_page(page, extractor)
    except Exception as error:  # Any failure of a candidate must end in a report.
        raise BundleError(
            f"{extractor.model_version} fails on {page.url} with {type(error).__name__}"
        ) from error


def _measurement(extractor: Extractor, scores: list[PageScore], seconds: float) -> Measurement:
    by_type: dict[str | None, list[float]] = defaultdict(list)
    for score in scores:
        by_type[score.page.page_type].append(score.text.f1 if score.text else 0.0)
    with_parts = [score for score in scores if score.whole is not None]
    return Measurement(
        model_version=extractor.model_version,
        pages=len(scores),
        f1=statistics.fmean(f1 for of_type in by_type.values() for f1 in of_type),
        f1_by_type={kind: statistics.fmean(of_type) for kind, of_type in by_type.items() if kind},
        cpu_ms=1000 * seconds / len(scores),
        whole=statistics.fmean(bool(score.whole) for score in with_parts) if with_parts else None,
        right=statistics.fmean(bool(score.right) for score in with_parts) if with_parts else None,
    )


@dataclass(frozen=True)
class Gate:
    max_type_drop: float
    max_latency_ratio: float

    def objections(self, candidate: Measurement, current: Measurement) -> list[str]:
        found = []
        if candidate.f1 < current.f1:
            found.append(f"F1 falls from {current.f1:.4f} to {candidate.f1:.4f}")
        if (whole := candidate.whole or 0) < (current.whole or 0):
            found.append(f"pages that lose no part fall from {current.whole:.1%} to {whole:.1%}")
        for kind, before in sorted(current.f1_by_type.items()):
            if before - (after := candidate.f1_by_type[kind]) > self.max_type_drop:
                found.append(f"F1 on {kind} pages falls from {before:.3f} to {after:.3f}")
        if candidate.cpu_ms > self.max_latency_ratio * current.cpu_ms:
            found.append(f"CPU time rises from {current.cpu_ms:.1f} to {candidate.cpu_ms:.1f} ms a page")
        return found
