"""What pagepith needs of a language model, and the ways in which it can fail to answer."""

import re
from dataclasses import dataclass
from typing import Protocol

from pagepith.errors import PagepithError

_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|(?:input|prompt) is too long", re.IGNORECASE)
_FILTERED = re.compile(r"content_filter|content_policy|invalid_prompt")
_LONGEST_MESSAGE = 500


class UnavailableError(PagepithError):
    """The model is busy or unreachable, so asking again later may work."""

    code = "language_model_unavailable"


class MisconfiguredError(PagepithError):
    """The provider refuses the key, the model or the request, as it would for any page. It says why."""

    code = "language_model_misconfigured"


class NoAnswerError(PagepithError):
    """There is no usable answer for this page. Its message never quotes the model or the page."""

    code = "no_answer"


class MalformedError(NoAnswerError):
    code = "malformed_answer"


class CutOffError(NoAnswerError):
    code = "cut_off"


class RefusedError(NoAnswerError):
    code = "refused"


class TokenCapError(NoAnswerError):
    code = "token_cap"


def refusal(provider: str, message: str) -> PagepithError:
    """For a request that was turned away. Only a few causes are the page's own."""
    if _TOO_LONG.search(message):
        return TokenCapError("a window of the page is too long for the model")
    if _FILTERED.search(message):
        return RefusedError("the provider's filter refused the page")
    return MisconfiguredError(f"{provider}: {' '.join(message.split())[:_LONGEST_MESSAGE]}")


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: int | None
    """Input and output together, where the service reports them."""


class ChatModel(Protocol):
    def ask(self, system: str, prompt: str, max_tokens: int) -> Reply: ...
