"""Deleting a page with all that came from it."""

import logging
import math
from contextlib import suppress
from dataclasses import dataclass

from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.messages import Pointer
from pagepith.cloud.corrections import BucketCorrections
from pagepith.cloud.extraction.api_keys import id_of
from pagepith.cloud.extraction.leases import wait_for_leases
from pagepith.cloud.extraction.records import PageRecord
from pagepith.cloud.extraction.results import ResultStore
from pagepith.cloud.extraction.sources import open_source
from pagepith.cloud.training_data import TrainingData
from pagepith.corrections.item import NoSuchCorrectionError
from pagepith.corrections.label import Label
from pagepith.corrections.repository import CorrectionRepository
from pagepith.errors import InputError
from pagepith.options import DEFAULT_MAX_BYTES
from pagepith.source.markup import read_markup

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Erasure:
    results: ResultStore
    training: Bucket
    most_wait_seconds: float = math.inf

    def __call__(self, pointer: Pointer) -> bool:
        """Whether there was anything to delete. The record goes last, so that a second run can finish."""
        results, bucket = self.results, Bucket(pointer.bucket)
        record, page = results.read(pointer), open_source(pointer, with_body=False)
        # An object in another bucket is not the stack's to delete.
        versions = bucket.versions(pointer.key) if pointer.bucket == results.pages_bucket else []
        # A correction outlasts a page that has expired.
        found = page or versions or results.bucket.head(results.key(pointer, ".json")) or self._notes(pointer)
        if not found and results.tombstone(pointer) is None:
            return False
        results.bury(pointer, page.source.revision if page else None)
        wait_for_leases(results, pointer, self.most_wait_seconds)
        self._forget_labels(pointer, record)
        for version in versions:
            bucket.delete(pointer.key, VersionId=version)
        for key in (*results.part_keys(pointer), *self._answers(pointer)):
            results.bucket.delete(key)
        results.remove(pointer)
        logger.info("deleted", extra={"bucket": pointer.bucket, "key": pointer.key})
        return bool(found)

    def _notes(self, pointer: Pointer) -> list[str]:
        return [item["Key"] for item in self.results.bucket.objects(self.results.labels_prefix(pointer))]

    def _answers(self, pointer: Pointer) -> list[str]:
        if pointer.bucket != self.results.pages_bucket or not (name := id_of(pointer.key)):
            return []
        answers = self.results.bucket.objects(self.results.answers_prefix(name))
        # Version 0.1 kept its one answer among the scratch files.
        return [*(item["Key"] for item in answers), self.results.scratch_key(f"answer {pointer.key}")]

    def _forget_labels(self, pointer: Pointer, record: PageRecord | None) -> None:
        corrections = CorrectionRepository(BucketCorrections(self.results.bucket, self.training))
        notes = self._notes(pointer)
        for name in {*(note.rpartition("/")[2] for note in notes), *_unnoted_label(pointer, record)}:
            with suppress(NoSuchCorrectionError):
                corrections.undo(name, every_revision=True)
            TrainingData(self.training).remove_model_label(name)
        for note in notes:
            self.results.bucket.delete(note)


def _unnoted_label(pointer: Pointer, record: PageRecord | None) -> list[str]:
    """A correction that was sent as HTML has no note, so its name is computed from the page."""
    if record and record.result and (page := open_source(pointer)):
        with page, suppress(InputError):
            utf8 = read_markup(page.read(DEFAULT_MAX_BYTES), page.content_type, DEFAULT_MAX_BYTES, []).utf8
            return [Label(url=record.result.url, text=None).page_id(utf8)]
    return []
