"""Any server that speaks OpenAI's chat completions, such as vLLM, Ollama or llama.cpp."""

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
_COMPLETE = {"stop", "eos", "eos_token", "end_turn", "stop_sequence"}
# Ollama ignores the newer name and would run without a cap. OpenAI refuses the older one beside it, and a
# strict server refuses a name that it does not know.
_CAP_NAMES = (("max_tokens", "max_completion_tokens"), ("max_completion_tokens",), ("max_tokens",))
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


class _CapNameError(MisconfiguredError):
    """The server refused the request, and named a parameter that caps the answer."""


class OpenAIChat:
    def __init__(self, base_url: str, model: str, api_key: Callable[[], str] | None = None) -> None:
        self._url = f"{base_url.rstrip('/')}/chat/completions"
        self._model = model
        self._api_key = api_key
        self._cap_names: tuple[str, ...] = _CAP_NAMES[0]
        # No retries also means no redirects, so the key goes to this host alone.
        self._http = urllib3.PoolManager(retries=False, timeout=_TIMEOUT)

    def ask(self, system: str, prompt: str, max_tokens: int) -> Reply:
        messages = [{"role": "system", "content": system}, {"role": "user", "content": prompt}]
        # Reasoning models refuse any `temperature`.
        raw = self._post_capped({"model": self._model, "messages": messages}, max_tokens)
        try:
            completion = _Completion.model_validate_json(raw)
        except ValidationError:
            raise MisconfiguredError("the server's answer is not a chat completion") from None
        choice = completion.choices[0]
        if choice.finish_reason == "length":
            raise CutOffError("the model ran out of tokens")
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            raise RefusedError("the model declined to answer")
        if choice.finish_reason not in _COMPLETE or choice.message.content is None:
            raise MalformedError("the model did not finish with text")
        return Reply(choice.message.content, completion.usage.total_tokens if completion.usage else None)

    def _post_capped(self, request: dict[str, object], max_tokens: int) -> bytes:
        """The names that the server has accepted are tried first from then on."""
        refusals = []
        for names in dict.fromkeys((self._cap_names, *_CAP_NAMES)):
            try:
                raw = self._post(request | dict.fromkeys(names, max_tokens))
            except _CapNameError as error:
                refusals.append(str(error))
            else:
                self._cap_names = names
                return raw
        raise MisconfiguredError(" ".join(dict.fromkeys(refusals)))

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
            refused = refusal(
                f"HTTP {response.status}", message.replace(key, "[the key]") if key else message
            )
            if isinstance(refused, MisconfiguredError) and any(name in message for name in _CAP_NAMES[0]):
                raise _CapNameError(str(refused))
            raise refused
        return raw
