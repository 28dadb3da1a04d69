"""Signals and hashed tokens from an element's tag, role, class and id."""

import re
from collections import defaultdict
from functools import lru_cache
from zlib import crc32

from pagepith.page.model import Attributes
from pagepith.scoring.text import BUCKETS
from pagepith.scoring.type_rules import TYPE_RULES
from pagepith.scoring.word_lists import read_table

_TABLE = read_table("names")
ROLES = (*_TABLE, "profile_content", "profile_furniture", "collapsed", "aria_hidden")
"""What an element may be. Each is one bit of its signals, and a column of the features."""
BIT = {name: 1 << i for i, name in enumerate((*ROLES, *(f"{page_type}_marker" for page_type in TYPE_RULES)))}

_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
# These describe a state or a post's subject (`has-sidebar`, `tag-cookies`), not the element.
_INCIDENTAL = re.compile(
    r"(?:has|no|with|without|tag|category|author|format|status)-(?!bio|box|info|list|name)"
)
# Manuals put their notes and warnings in an `aside`, in the middle of the text.
_CALLOUT = re.compile(r"\b(?:admonition|callout|note|tip|warning|caution|footnotes?)\b")
_RARER_ATTRIBUTES = frozenset(("id", "role", "itemprop", "data-testid", "aria-hidden"))
_LONGEST_NAME = 240
_CACHED_NAMES = 30_000

Name = tuple[int, tuple[int, ...]]
"""Signal bits and token hashes."""


def _index() -> tuple[dict[str, int], dict[str, int]]:
    words: dict[str, int] = defaultdict(int)
    for role, entry in _TABLE.items():
        for word in entry["words"].split():
            words[word] |= BIT[role]
    for page_type, profile in TYPE_RULES.items():
        for role, names in (
            (f"{page_type}_marker", profile.markers),
            ("profile_content", profile.content),
            ("profile_furniture", profile.furniture),
        ):
            for name in names:
                words["." + name] |= BIT[role]
    return dict(words), {stem: BIT[role] for role in _TABLE for stem in _TABLE[role].get("stems", "").split()}


_WORDS, _STEMS = _index()
_ANY_STEM = re.compile("|".join(_STEMS).replace("comment", "comment(?!ar[yi])"))


def token_hash(token: str) -> int:
    return crc32(token.encode(errors="replace")) % BUCKETS


def describe(tag: str, attrs: Attributes) -> Name:
    names = (attrs.get("class") or "")[:_LONGEST_NAME]
    if _RARER_ATTRIBUTES.isdisjoint(attrs):
        return _describe(tag, names, None)
    get = attrs.get
    signals, hashes = _describe(tag, names, get("role"))
    # Ids seldom come twice, so they are kept out of that cache's key.
    for name in (get("id"), get("itemprop") or get("data-testid")):
        if name:
            name_signals, name_hashes = _name(name[:_LONGEST_NAME])
            signals, hashes = signals | name_signals, hashes + name_hashes
    return signals | BIT["aria_hidden"] if get("aria-hidden") == "true" else signals, hashes


@lru_cache(_CACHED_NAMES)
def _describe(tag: str, names: str, role: str | None) -> Name:
    signals, hashes = _part("<" + tag)
    if role:
        role_signals, role_hashes = _part("<" + role)
        signals, hashes = signals | role_signals, hashes + role_hashes
    for name in names.split():
        name_signals, name_hashes = _name(name)
        signals |= name_signals
        hashes += name_hashes
    if tag == "aside" and _CALLOUT.search(names):
        signals &= ~BIT["sidebar"]
    return signals, hashes


@lru_cache(_CACHED_NAMES)
def _name(name: str) -> Name:
    lowered = name.lower()
    signals = _WORDS.get(lowered, 0) | _WORDS.get("." + lowered, 0)
    # Utility classes with a variant or a value (`md:flex`, `h-[var(--nav)]`) say nothing of purpose.
    if ":" in name or "[" in name or _INCIDENTAL.match(lowered):
        return signals, ()
    hashes: tuple[int, ...] = ()
    for part in _PART.findall(name):
        part_signals, part_hashes = _part(part.lower())
        signals |= part_signals
        hashes += part_hashes
    return signals, hashes


@lru_cache(_CACHED_NAMES)
def _part(part: str) -> Name:
    signals = _WORDS.get(part, 0)
    for stem in _ANY_STEM.findall(part):
        signals |= _STEMS[stem]
    return signals, (token_hash(part),)
