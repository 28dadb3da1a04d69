"""Any server that speaks OpenAI's chat completions, such as vLLM or llama.cpp."""

from collections.abc import Callable

import urllib3
from pydantic import BaseModel, Field, ValidationError

from pagepith.llm.chat import (
    CutOffError,
    MalformedError,
    MisconfiguredError,
    RefusedError,
    Reply,
    UnavailableError,
    refusal,
)

_TRANSIENT = {408, 429, 500, 502, 503, 504, 529}
_MAX_ANSWER_BYTES = 1024 * 1024
_TIMEOUT = urllib3.Timeout(connect=3, read=60)


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class OpenAIChat:
    def __init__(self, base_url: str, model: str, api_key: Callable[[], str] | None = None) -> None:
        self._url = f"{base_url.rstrip('/')}/chat/completions"
        self._model = model
        self._api_key = api_key
        # No retries also means no redirects, so the key goes to this host alone.
        self._http = urllib3.PoolManager(retries=False, timeout=_TIMEOUT)

    def ask(self, system: str, prompt: str, max_tokens: int) -> Reply:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
        # Reasoning models refuse `max_tokens`, and any `temperature`.
        raw = self._post({"model": self._model, "messages": messages, "max_completion_tokens": max_tokens})
        try:
            completion = _Completion.model_validate_json(raw)
        except ValidationError:
            raise MisconfiguredError("the server's answer is not a chat completion") from None
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            raise CutOffError("the model ran out of tokens")
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise RefusedError("the model declined to answer")
        if choice.finish_reason != "stop" or choice.message.content is None:
            raise MalformedError("the model did not finish with text")
        return Reply(choice.message.content, completion.usage.total_tokens if completion.usage else None)

    def _post(self, request: dict[str, object]) -> bytes:
        key = self._api_key() if self._api_key else ""
        if not (key.isascii() and key.isprintable()):
            raise MisconfiguredError("the key is not one line of ASCII")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        try:
            with self._http.request(
                "POST", self._url, json=request, headers=headers, preload_content=False
            ) as response:
                raw = response.read(_MAX_ANSWER_BYTES)
        except urllib3.exceptions.HTTPError as error:
            raise UnavailableError(f"cannot reach the language model: {type(error).__name__}") from error
        if response.status in _TRANSIENT and b"insufficient_quota" not in raw:
            raise UnavailableError(f"the language model answered HTTP {response.status}")
        if response.status != 200:
            message = raw.decode(errors="replace")
            raise refusal(f"HTTP {response.status}", message.replace(key, "[the key]") if key else message)
        return raw
