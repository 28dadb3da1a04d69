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
from pagepith.evaluation.scoring import score_page


class Measurement(BaseModel):
    model_version: str
    pages: int
    f1: float
    f1_by_type: dict[str, float]
    cpu_ms: float


def measure(extractors: Sequence[Extractor], pages: Sequence[CorpusPage]) -> list[Measurement]:
    """The extractors take turns on each page, so that none gains from a warm cache or a quiet machine."""
    scores: list[dict[str | None, list[float]]] = [defaultdict(list) for _ in extractors]
    seconds = [0.0] * len(extractors)
    for number, page in enumerate(pages):
        for index in range(len(extractors))[:: 1 if number % 2 else -1]:
            started = time.process_time()
            scores[index][page.page_type].append(_f1(page, extractors[index]))
            seconds[index] += time.process_time() - started
    if not pages:
        raise DataError("there are no pages to compare the models on")
    return [
        Measurement(
            model_version=extractor.model_version,
            pages=len(pages),
            f1=statistics.fmean(f1 for of_type in by_type.values() for f1 in of_type),
            f1_by_type={kind: statistics.fmean(of_type) for kind, of_type in by_type.items() if kind},
            cpu_ms=1000 * spent / len(pages),
        )
        for extractor, by_type, spent in zip(extractors, scores, seconds, strict=True)
    ]


def _f1(page: CorpusPage, extractor: Extractor) -> float:
    try:
        score = score_page(page, extractor).text
    except Exception as error:  # Any failure of a candidate must end in a report.
        raise BundleError(
            f"{extractor.model_version} fails on {page.url} with {type(error).__name__}"
        ) from error
    return score.f1 if score else 0.0


@dataclass(frozen=True)
class Gate:
    max_type_drop: float
    max_latency_ratio: float

    def objections(self, candidate: Measurement, current: Measurement) -> list[str]:
        found = []
        if candidate.f1 < current.f1:
            found.append(f"F1 falls from {current.f1:.4f} to {candidate.f1:.4f}")
        for kind, before in sorted(current.f1_by_type.items()):
            if before - (after := candidate.f1_by_type[kind]) > self.max_type_drop:
                found.append(f"F1 on {kind} pages falls from {before:.3f} to {after:.3f}")
        if candidate.cpu_ms > self.max_latency_ratio * current.cpu_ms:
            found.append(f"CPU time rises from {current.cpu_ms:.1f} to {candidate.cpu_ms:.1f} ms a page")
        return found
