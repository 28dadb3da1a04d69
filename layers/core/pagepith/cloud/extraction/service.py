"""What the ingest, fallback, archive and API steps have in common."""

from dataclasses import dataclass, replace

from pagepith import Options, Result
from pagepith.cloud.corrections import BucketCorrections
from pagepith.cloud.extraction.records import Submission, Winner
from pagepith.cloud.extraction.results import ResultStore
from pagepith.cloud.extraction.serving import ServingModel
from pagepith.cloud.extraction.sources import SourceObject
from pagepith.editable import EditablePage
from pagepith.errors import InputError, OptionError
from pagepith.extractor import with_language_model
from pagepith.pipeline.context import ChooseBlocks

PAGE_ERRORS = (InputError, OptionError)
"""Errors that trying again cannot mend. They are recorded as the page's result."""


def markup_of(result: Result, asked: Submission | None, winner: Winner) -> dict[Winner, str]:
    return {winner: getattr(result, asked.format)} if asked and asked.format else {}


@dataclass(frozen=True)
class Service:
    model: ServingModel
    results: ResultStore
    threshold: float
    max_bytes: int
    corrections: BucketCorrections

    def extract(
        self,
        html: bytes | str,
        url: str | None,
        content_type: str | None,
        options: Options,
        language_model: ChooseBlocks | None = None,
    ) -> Result:
        extractor, warnings = self.model.current()
        extractor = with_language_model(extractor, language_model) if language_model else extractor
        result = extractor.extract(html, url, content_type=content_type, options=self._bounded(options))
        result.warnings.extend(warnings)
        return result

    def extract_object(
        self,
        page: SourceObject,
        html: bytes,
        asked: Submission | None,
        fallback: bool,
        language_model: ChooseBlocks | None = None,
    ) -> Result:
        asked = asked or Submission()
        options = replace(asked.options, fallback=fallback)
        return self.extract(html, asked.url or page.url, page.content_type, options, language_model)

    def editable(self, html: bytes, content_type: str | None, asked: Submission) -> EditablePage:
        return self.model.current()[0].editable(html, asked.url, content_type, self._bounded(asked.options))

    def _bounded(self, options: Options) -> Options:
        return replace(
            options, max_bytes=min(options.max_bytes, self.max_bytes), quality_threshold=self.threshold
        )

    def is_doubtful(self, quality_score: float) -> bool:
        return quality_score < self.threshold
