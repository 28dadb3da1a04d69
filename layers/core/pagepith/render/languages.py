"""The language that an element's attributes give its code."""

import re

from pagepith.lazy import regex
from pagepith.source.tags import names

_NAME = r"([A-Za-z][\w+#-]{0,24})"
_WHOLE_NAME = regex(_NAME, re.ASCII)
_LANGUAGE_CLASS = regex(
    rf"(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+|src src-)"
    rf"{_NAME}(?![^\s;])",
    re.ASCII,
)
LANGUAGE_ATTRIBUTES = ("data-lang", "data-language", "data-code-language", "data-tagsearch-lang")
_NO_LANGUAGE = ("none", "default", "plain", "plaintext", "text", "undefined", "auto", "wrapper", "container")
# A class or a `lang` with no prefix is a language only if it is one of these.
_LANGUAGES = names(
    "bash clojure cpp csharp css diff dockerfile elixir go haskell html ini java javascript js json kotlin "
    "lua makefile matlab perl php powershell python ruby rust scala shell sql swift toml typescript xml yaml"
)


def language_named(classes: str, lang: str, *declared: str) -> str:
    """`declared` are the values of `LANGUAGE_ATTRIBUTES`. Empty if nothing names a language."""
    bare = filter(_LANGUAGES.__contains__, f"{lang} {classes}".lower().split())
    for name in (*declared, *_LANGUAGE_CLASS.findall(classes), *bare):
        if name and _WHOLE_NAME.fullmatch(name) and name.lower() not in _NO_LANGUAGE:
            return str(name.lower())
    return ""


def language_titled(title: str, declared: str) -> str:
    """The language, if the title of a listing is only its name."""
    name = title.lower()
    return name if name == declared or (not declared and name in _LANGUAGES) else ""
