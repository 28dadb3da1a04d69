"""Whether a candidate is at least as good as the model in service, on pages that training never sees."""

import statistics
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import BaseModel

from pagepith import Extractor
from pagepith.errors import BundleError, DataError, InputError
from pagepith.evaluation.corpus import CorpusPage
from pagepith.evaluation.measures import word_score


class Measurement(BaseModel):
    model_version: str | None
    pages: int
    f1: float
    f1_by_type: dict[str, float]
    cpu_ms: float


def measure(extractors: Sequence[Extractor], pages: Sequence[CorpusPage]) -> list[Measurement]:
    """The extractors take turns on each page, so that none gains from a warm cache or a quiet machine."""
    scores: list[dict[str | None, list[float]]] = [defaultdict(list) for _ in extractors]
    seconds = [0.0] * len(extractors)
    for number, page in enumerate(pages):
        html = page.path.read_bytes()
        for index in range(len(extractors))[:: 1 if number % 2 else -1]:
            started = time.process_time()
            content = _content(extractors[index], html, page)
            seconds[index] += time.process_time() - started
            scores[index][page.page_type].append(word_score(content, page.text or "", page.split_han).f1)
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


def _content(extractor: Extractor, html: bytes, page: CorpusPage) -> str:
    try:
        return extractor.extract(html, page.url).content
    except InputError:
        return ""
    except Exception as error:  # onnxruntime's errors have no common base
        raise BundleError(
            f"{extractor.model_version} fails on {page.url} with {type(error).__name__}"
        ) from error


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
