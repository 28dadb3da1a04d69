"""Text as the words that are counted when two texts are compared."""

import re

_WORD = re.compile(r"\w+")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_WORD_OR_HAN = re.compile(f"[{_UNSPACED}]|[^\\W{_UNSPACED}]+")


def tokens(text: str, split_han: bool = False) -> list[str]:
    return (_WORD_OR_HAN if split_han else _WORD).findall(text.lower())
