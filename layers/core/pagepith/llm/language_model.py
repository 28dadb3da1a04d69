"""A language model as the library's last resort for doubtful pages."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from pagepith.arrays import Mask
from pagepith.errors import OptionError
from pagepith.llm.selector import ANSWER_TOKENS, PAGE_TOKENS, BlockSelector


@dataclass(frozen=True)
class LanguageModel:
    """A server that speaks OpenAI's chat completions. `base_url` ends before `/chat/completions`."""

    base_url: str
    model: str
    api_key: str | None = field(default=None, repr=False)
    """By default, `PAGEPITH_LLM_API_KEY`."""
    page_tokens: int = PAGE_TOKENS
    """The most to spend on a page, in and out."""
    answer_tokens: int = ANSWER_TOKENS
    """The most for one answer, a reasoning model's thinking included."""

    def __post_init__(self) -> None:
        if not str(self.base_url).startswith(("http://", "https://")) or not self.model:
            raise OptionError("a language model needs its server's http or https address, and its name")
        for name in ("page_tokens", "answer_tokens"):
            if not isinstance(getattr(self, name), int) or getattr(self, name) < 1:
                raise OptionError(f"{name} must be a positive whole number, not {getattr(self, name)!r}")


def choose_blocks(settings: LanguageModel, title: str, texts: Sequence[str]) -> Mask:
    from pagepith.llm.openai import OpenAIChat  # needs an extra

    key = (settings.api_key or os.environ.get("PAGEPITH_LLM_API_KEY", "")).strip()
    chat = OpenAIChat(settings.base_url, settings.model, lambda: key)
    selector = BlockSelector(chat, settings.page_tokens, answer_tokens=settings.answer_tokens)
    return selector.choose(title, texts)[0]
