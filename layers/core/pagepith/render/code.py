"""Code blocks: their language, and those that are not marked as such."""

import re

from pagepith.page import model
from pagepith.page.model import Attributes, Block, Page
from pagepith.render.pieces import code_text
from pagepith.source.tags import names

_NAME = r"([A-Za-z][\w+#-]{0,24})"
_LANGUAGE_CLASS = re.compile(
    rf"(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush:\s*|sourceCode\s+|src src-)"
    rf"{_NAME}(?![^\s;])",
    re.ASCII,
)
_LANGUAGE_ATTRIBUTES = ("data-lang", "data-language", "data-code-language", "data-tagsearch-lang")
_NO_LANGUAGE = ("none", "default", "plain", "plaintext", "text", "undefined", "auto", "wrapper", "container")
# A class or a `lang` with no prefix is a language only if it is one of these.
_LANGUAGES = names(
    "bash clojure cpp csharp css diff dockerfile elixir go haskell html ini java javascript js json kotlin "
    "lua makefile matlab perl php powershell python ruby rust scala shell sql swift toml typescript xml yaml"
)
_WRAPPERS_ASKED = 6


def code_of(page: Page, block: Block) -> str | None:
    """The block's exact text if it is code: in a `pre`, or a `code` element of several lines by itself."""
    container = page.containers[block.container]
    if container.code:
        return block.text
    if not all((mark and mark.style & model.CODE) or text.isspace() for text, mark in block.pieces):
        return None
    inside = [(text, mark) for text, mark in block.pieces if mark and mark.style & model.CODE]
    if len(inside) < len(block.pieces) - 2:
        return None
    if any(mark.tag == "br" for _, mark in inside):
        return code_text([(t if m.tag == "br" else t.strip("\n").replace("\n", " "), m) for t, m in inside])
    code = code_text(list(inside))
    return code if "\n" in code and container.tag == "div" else None


def language_of(page: Page, block: Block) -> str:
    holders: list[Attributes] = []
    index = block.container
    if inner := page.containers[index].node.css_first("code"):
        holders.append(inner.attributes)
    for _ in range(_WRAPPERS_ASKED):
        container = page.containers[index]
        if container.hi - container.lo > 2 and holders:
            break
        holders.append(container.attrs)
        index = max(container.parent, 0)
    for attrs in holders:
        named = _LANGUAGE_CLASS.findall(attrs.get("class") or "")
        bare = f"{attrs.get('lang') or ''} {attrs.get('class') or ''}".lower().split()
        for name in (*map(attrs.get, _LANGUAGE_ATTRIBUTES), *named, *filter(_LANGUAGES.__contains__, bare)):
            if name and re.fullmatch(_NAME, name, re.ASCII) and name.lower() not in _NO_LANGUAGE:
                return str(name.lower())
    return ""
