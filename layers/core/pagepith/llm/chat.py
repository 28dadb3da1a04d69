"""What pagepith needs of a language model, and the ways in which it can fail to answer."""

from dataclasses import dataclass
from typing import Protocol

from pagepith.errors import PagepithError


class UnavailableError(PagepithError):
    """The model is busy or unreachable, so asking again later may work."""

    code = "language_model_unavailable"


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


@dataclass(frozen=True)
class Reply:
    text: str
    tokens: int | None
    """Input and output together, where the service reports them."""


class ChatModel(Protocol):
    def ask(self, system: str, prompt: str, max_tokens: int) -> Reply: ...
