"""Runs the gate on a training job's model when the job ends."""

from typing import Any

from functions.shared.settings import Settings
from functions.shared.telemetry import count, logger, metrics
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.model_store import ModelStore
from pagepith.cloud.retraining.gate import Gate
from pagepith.cloud.retraining.promotion import Promotion
from pagepith.cloud.training_data import TrainingData


class PromoteSettings(Settings):
    training_bucket: str
    models_bucket: str
    max_type_drop: float
    max_latency_ratio: float


settings = PromoteSettings.from_environment()
promotion = Promotion(
    TrainingData(Bucket(settings.training_bucket)),
    ModelStore(Bucket(settings.models_bucket)),
    Gate(settings.max_type_drop, settings.max_latency_ratio),
)


@logger.inject_lambda_context
@metrics.log_metrics
def handler(event: dict[str, Any], context: Any) -> dict[str, Any] | None:
    report = promotion(event["detail"]["TrainingJobName"])
    count(RetrainingProblems=report is not None and report.verdict in ("refused", "job_failed"))
    if report is None:
        return None
    logger.info(report.verdict, extra={"job": report.job, "reasons": report.reasons})
    return report.model_dump(mode="json")
