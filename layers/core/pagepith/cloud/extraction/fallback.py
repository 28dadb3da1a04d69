"""The second pass: redo a doubtful page with heavier methods and make its result final."""

from collections.abc import Sequence
from dataclasses import dataclass

from pagepith import Result
from pagepith.arrays import Mask
from pagepith.cloud.aws.messages import Delivery, Pointer
from pagepith.cloud.extraction.records import (
    GAVE_UP,
    PAGE_DELETED,
    PAGE_REPLACED,
    ErrorDetail,
    FallbackReport,
    PageRecord,
)
from pagepith.cloud.extraction.results import Outcome
from pagepith.cloud.extraction.service import PAGE_ERRORS, Service, markup_of
from pagepith.cloud.extraction.sources import SourceObject, open_source
from pagepith.cloud.training_data import TrainingData
from pagepith.corrections.label import Label
from pagepith.errors import naming_memory_errors
from pagepith.llm.chat import MisconfiguredError, NoAnswerError
from pagepith.llm.selector import BlockSelector
from pagepith.record import ResultRecord


@dataclass(frozen=True)
class Fallback:
    service: Service
    language_model: BlockSelector | None = None
    model_labels: TrainingData | None = None
    """Where to keep the language model's answers for training, if anywhere."""

    def __call__(self, delivery: Delivery) -> Outcome:
        pointer, give_up = delivery.pointer, delivery.give_up
        results = self.service.results
        outcome = results.update(
            pointer, lambda stored: self._change(pointer, stored, give_up), delivery.retried
        )
        # An earlier attempt may have kept a label, and died before it saw that the page was deleted.
        may_have_left = delivery.retried and outcome.record is None
        if (
            may_have_left
            and self.model_labels
            and (name := results.bucket.read(self._last_label(pointer))[0])
        ):
            self.model_labels.remove_model_label(name.decode())
        return outcome

    def _change(self, pointer: Pointer, stored: PageRecord | None, give_up: bool) -> PageRecord | None:
        if stored is None or stored.result is None:
            return None
        if stored.status != "provisional" and not stored.fallback_gave_up:
            return None
        first = stored.fallback.first if stored.fallback else stored.result

        def keep_first(reason: str) -> PageRecord:
            report = FallbackReport(winner="first", reason=reason, first=first)
            return stored.changed(status="final", result=first, fallback=report)

        page = open_source(pointer)
        if page is None:
            return keep_first(PAGE_DELETED.code)
        with page:
            if page.source != stored.source:
                # Final, because the newer state may be deleted before its own event replaces this record.
                return keep_first(PAGE_REPLACED)
            if give_up:
                return keep_first(GAVE_UP.code)
            # The first answer may hold a correction that was made since this invocation began.
            self.service.corrections.look_again()
            try:
                with naming_memory_errors():
                    html = page.read(self.service.max_bytes)
                    asked = _AskedModel(self.language_model) if self.language_model else None
                    redone = self.service.extract_object(page, html, stored.submission, True, asked)
                    result, report = _winner(first, redone, asked)
                    markup = (
                        markup_of(redone, stored.submission, report.winner)
                        if report.winner != "first"
                        else {}
                    )
                    if report.winner == "language_model":
                        self._keep_label(pointer, page, html, redone)
            except PAGE_ERRORS as error:
                return keep_first(error.code)
        # Once the stack is put right, a redrive finishes the page.
        status = "provisional" if report.is_misconfigured else "final"
        return stored.changed(status=status, result=result, fallback=report, markup=stored.markup | markup)

    def _keep_label(self, pointer: Pointer, page: SourceObject, html: bytes, answer: Result) -> None:
        results = self.service.results
        if not (self.model_labels and answer.url) or results.expires(pointer):
            return

        def note(name: str) -> None:
            results.note_label(pointer, name)
            results.bucket.put(self._last_label(pointer), name.encode())

        label = Label(url=answer.url, text=answer.content)
        name = self.model_labels.add_model_label(html, page.content_type, label, note)
        if not results.is_current(pointer, page.source):
            self.model_labels.remove_model_label(name)

    def _last_label(self, pointer: Pointer) -> str:
        """Unlike the label's note, this outlasts the page's deletion."""
        return self.service.results.scratch_key(f"label {pointer.bucket}/{pointer.key}")


@dataclass
class _AskedModel:
    """The language model for one page. What it cost, or why it gave no answer, goes into the record."""

    selector: BlockSelector
    tokens: int = 0
    error: ErrorDetail | None = None

    def __call__(self, title: str, texts: Sequence[str]) -> Mask | None:
        try:
            keep, self.tokens = self.selector.choose(title, texts)
        except (NoAnswerError, MisconfiguredError) as error:
            self.error = ErrorDetail.of(error)
            return None
        return keep


def _winner(
    first: ResultRecord, redone: Result, asked: _AskedModel | None
) -> tuple[ResultRecord, FallbackReport]:
    if asked and any(stage.name == "language_model" for stage in redone.stages):
        return redone.to_record(), FallbackReport(
            winner="language_model",
            reason="still_doubtful_after_local_model",
            first=first,
            language_model_tokens=asked.tokens,
        )
    error = asked.error if asked else None
    if redone.method == "fallback":
        return redone.to_record(), FallbackReport(
            winner="local_model", reason="preferred_by_local_model", first=first, language_model_error=error
        )
    return first.model_copy(update={"stages": redone.stages}), FallbackReport(
        winner="first", reason="no_better_answer", first=first, language_model_error=error
    )
