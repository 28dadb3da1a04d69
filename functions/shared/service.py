"""The settings of every function that extracts."""

from typing import Literal

from pydantic import Field

from functions.shared.settings import Settings
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.profiles import DynamoProfileStore
from pagepith.cloud.corrections import BucketCorrections
from pagepith.cloud.extraction.announcements import Announcements
from pagepith.cloud.extraction.attempts import Attempts
from pagepith.cloud.extraction.results import COMPANIONS, ResultStore
from pagepith.cloud.extraction.service import Service
from pagepith.cloud.extraction.serving import ServingModel
from pagepith.cloud.model_store import ModelStore
from pagepith.extractor import Stores
from pagepith.sites.cache import CachedProfiles


class ServiceSettings(Settings):
    pages_bucket: str
    results_bucket: str
    models_bucket: str
    training_bucket: str | None = None
    profiles_table: str | None = None
    quality_threshold: float = Field(ge=0, le=1)
    max_page_bytes: int = Field(gt=0)
    model_refresh_seconds: float = Field(ge=0)
    result_files: Literal["markdown", "chunks", "both", "none"] = "markdown"
    result_event_bus: str | None = None

    def results(self) -> ResultStore:
        companions = [kind for kind in COMPANIONS if self.result_files in (kind, "both")]
        announce = Announcements(self.result_event_bus) if self.result_event_bus else None
        return ResultStore(Bucket(self.results_bucket), self.pages_bucket, companions, announce)

    def service(self) -> Service:
        profiles = CachedProfiles(DynamoProfileStore(self.profiles_table)) if self.profiles_table else None
        training = Bucket(self.training_bucket) if self.training_bucket else None
        corrections = BucketCorrections(Bucket(self.results_bucket), training)
        models = ModelStore(Bucket(self.models_bucket, optional=True))
        return Service(
            model=ServingModel(models, self.model_refresh_seconds, Stores(profiles, corrections)),
            results=self.results(),
            threshold=self.quality_threshold,
            max_bytes=self.max_page_bytes,
            corrections=corrections,
        )


class QueueSettings(ServiceSettings):
    """Those of a function that reads a queue."""

    max_attempts: int
    dead_letters: str

    def attempts(self) -> Attempts:
        return Attempts(self.results(), self.max_attempts, self.dead_letters)
