"""The categories that features are counted in. Bundles name them, so each list may only grow at its end."""

import tomllib
from functools import lru_cache
from pathlib import Path
from typing import Any


def read_data(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{name}.toml").read_text(encoding="utf-8"))


ROLE_WORDS, PHRASE_WORDS, PAGE_TYPE_RULES = map(read_data, ("names", "phrases", "page_types"))
ALWAYS_DROPPED = PAGE_TYPE_RULES.pop("always_drop").split()

BUCKETS = 1 << 18
"""Words and names are hashed into this many."""
CHARACTER_KINDS = (
    *("space", "newline", "stop", "comma", "colon", "separator", "currency", "quote", "copyright", "other"),
    *("lower", "upper", "digit", "unspaced"),
)
TAG_KINDS = ("other", "p", "h1", "h2", "h3", "h4", "li", "td", "th", "dt", "dd", "pre", "blockquote", "div")
STYLES = ("link", "strong", "emphasis", "code", "control", "time", "small")
LINK_KINDS = ("none", "local", "fragment", "external", "action")
PHRASES = tuple(PHRASE_WORDS)
ROLES = (*ROLE_WORDS, "type_content", "type_furniture", "collapsed", "aria_hidden")
"""What an element may be, going by its tag, role, classes and id."""
_BITS = (*ROLES, *(f"{page_type}_marker" for page_type in PAGE_TYPE_RULES))


@lru_cache
def role_bits(*roles: str) -> int:
    """A page type's marker classes have a bit too, such as `forum_marker`."""
    return sum(1 << _BITS.index(role) for role in set(roles))
