"""The settings of every function that extracts."""

from pydantic import Field

from functions.shared.settings import Settings
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.profiles import DynamoProfileStore
from pagepith.cloud.extraction.results import ResultStore
from pagepith.cloud.extraction.service import Service
from pagepith.cloud.extraction.serving import ServingModel
from pagepith.cloud.model_store import ModelStore


class ServiceSettings(Settings):
    pages_bucket: str
    results_bucket: str
    models_bucket: str
    profiles_table: str | None = None
    quality_threshold: float = Field(ge=0, le=1)
    max_page_bytes: int = Field(gt=0)
    model_refresh_seconds: float = Field(ge=0)

    def service(self) -> Service:
        profiles = DynamoProfileStore(self.profiles_table) if self.profiles_table else None
        models = ModelStore(Bucket(self.models_bucket, optional=True))
        return Service(
            model=ServingModel(models, self.model_refresh_seconds, profiles),
            results=ResultStore(Bucket(self.results_bucket), self.pages_bucket),
            threshold=self.quality_threshold,
            max_bytes=self.max_page_bytes,
        )
