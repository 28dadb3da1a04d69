"""Language models that are reached through AWS: Bedrock, and keys held in Secrets Manager."""

import time
from dataclasses import dataclass

from botocore.exceptions import ClientError

from pagepith.cloud.aws.clients import aws_errors, client, error_code
from pagepith.llm.chat import CutOffError, MalformedError, MisconfiguredError, RefusedError, Reply, refusal

_TRANSIENT = {
    "ThrottlingException",
    "ModelTimeoutException",
    "ModelNotReadyException",
    "ModelErrorException",
    "InternalServerException",
    "InternalServiceError",
    "ServiceUnavailableException",
}
_COMPLETE = {"end_turn", "stop_sequence"}
_CUT_OFF = {"max_tokens", "model_context_window_exceeded"}
_REFUSED = {"guardrail_intervened", "content_filtered"}
_SECRET_SECONDS = 300


@dataclass(frozen=True)
class BedrockChat:
    model_id: str

    def ask(self, system: str, prompt: str, max_tokens: int) -> Reply:
        with aws_errors("ask Bedrock"):
            try:
                answer = client("bedrock-runtime").converse(
                    modelId=self.model_id,
                    system=[{"text": system}],
                    messages=[{"role": "user", "content": [{"text": prompt}]}],
                    inferenceConfig={"maxTokens": max_tokens},  # Recent models refuse any `temperature`.
                )
            except ClientError as error:
                if error_code(error) in _TRANSIENT:
                    raise
                raise refusal("Bedrock", str(error)) from None
        stop = answer.get("stopReason")
        if stop not in _COMPLETE:
            kind = CutOffError if stop in _CUT_OFF else RefusedError if stop in _REFUSED else MalformedError
            raise kind(f"the model stopped with {stop}")
        content = answer.get("output", {}).get("message", {}).get("content", [])
        text = "".join(block.get("text", "") for block in content)
        return Reply(text, answer.get("usage", {}).get("totalTokens"))


class Secret:
    """A secret's text, fetched again every five minutes so that a rotated key takes effect."""

    def __init__(self, arn: str) -> None:
        self._arn = arn
        self._value = ""
        self._stale_at = 0.0

    def __call__(self) -> str:
        if time.monotonic() >= self._stale_at:
            with aws_errors("read the language model's key"):
                try:
                    answer = client("secretsmanager").get_secret_value(SecretId=self._arn)
                except ClientError as error:
                    if error_code(error) in _TRANSIENT:
                        raise
                    raise MisconfiguredError(f"the key's secret: {error}") from None
            self._value = answer.get("SecretString", "").strip()
            self._stale_at = time.monotonic() + _SECRET_SECONDS
        return self._value
