"""Redoes doubtful pages and makes their results final."""

from typing import Any, Literal

from functions.shared.batch import process_batch
from functions.shared.service import QueueSettings
from functions.shared.telemetry import count, logger, metrics
from pagepith.cloud.aws.buckets import Bucket
from pagepith.cloud.aws.language_models import BedrockChat, Secret
from pagepith.cloud.aws.messages import Delivery
from pagepith.cloud.errors import GaveUpError
from pagepith.cloud.extraction.fallback import Fallback
from pagepith.cloud.extraction.results import Outcome
from pagepith.cloud.training_data import TrainingData
from pagepith.llm.chat import ChatModel
from pagepith.llm.openai import OpenAIChat
from pagepith.llm.selector import BlockSelector


class FallbackSettings(QueueSettings):
    llm_provider: Literal["none", "bedrock", "openai"]
    llm_model: str = ""
    llm_base_url: str = ""
    llm_secret_arn: str | None = None
    llm_page_tokens: int
    llm_answer_tokens: int
    model_labels_bucket: str | None = None

    def selector(self) -> BlockSelector | None:
        if self.llm_provider == "none":
            return None
        key = Secret(self.llm_secret_arn) if self.llm_secret_arn else None
        chat: ChatModel = (
            BedrockChat(self.llm_model)
            if self.llm_provider == "bedrock"
            else OpenAIChat(self.llm_base_url, self.llm_model, key)
        )
        return BlockSelector(chat, self.llm_page_tokens, answer_tokens=self.llm_answer_tokens)


settings = FallbackSettings.from_environment()
labels = TrainingData(Bucket(settings.model_labels_bucket)) if settings.model_labels_bucket else None
fallback = Fallback(settings.service(), settings.selector(), labels)


def step(delivery: Delivery) -> Outcome:
    outcome = fallback(delivery)
    if outcome.written and outcome.record and (report := outcome.record.fallback):
        if report.is_misconfigured and report.language_model_error:
            count(LanguageModelMisconfigured=1)
            raise GaveUpError(f"the language model is misconfigured: {report.language_model_error.message}")
        count(
            Finalised=1,
            FallbackWon=report.winner != "first",
            LanguageModelTokens=report.language_model_tokens,
            LanguageModelNoAnswer=report.language_model_error is not None,
        )
    return outcome


@logger.inject_lambda_context(clear_state=True)
@metrics.log_metrics
def handler(event: dict[str, Any], context: Any) -> dict[str, Any]:
    fallback.service.corrections.look_again()
    return process_batch(event, step, settings.attempts())
