"""Reads structured data through its prefixes and `@id` references, in a bounded number of steps."""

import html
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pagepith.lazy import cached_property
from pagepith.page.head import local_name
from pagepith.page.model import without_invisibles

Item = dict[str, Any]

MOST_STEPS = 20_000
"""Values that one `LinkedData` gives out. References let a few kilobytes stand for millions of values."""
_MOST_VALUES, _MOST_KEYS, _MOST_INDEXED, _MAX_TEXT = 250, 200, 5000, 5000
_CHARACTERS_IN_STEP = 200


def one_line(text: object) -> str:
    """One line of text. Publishing systems escape entities twice and leave tags in."""
    if not isinstance(text, str):
        return ""
    text = text[:_MAX_TEXT]
    if "&" in text:
        text = re.sub(r"&#?\w{1,8};", lambda found: html.unescape(found[0]), text)
    if "</" in text or "<br" in text:
        text = re.sub(r"</?(?:p|br|b|i|a|em|strong|span|div)\b[^<>]*+>", " ", text)
    return without_invisibles(" ".join(text.replace("\0", "").split())).strip()


class LinkedData:
    """Once its steps are spent, every property is empty."""

    def __init__(self, items: list[Item]) -> None:
        self._items, self.steps = items, 0
        # Each entry holds its object too, so that no other object can get the same `id`.
        self._properties: dict[int, tuple[Item, Item]] = {}

    def values(self, item: Item, key: str) -> list[Any]:
        if self.steps >= MOST_STEPS or (given := self._properties_of(item).get(key.lower())) is None:
            return []
        if isinstance(given, dict):
            given = given.get("@list", given.get("@set", given))
        values = given[:_MOST_VALUES] if isinstance(given, list) else [given]
        self.steps += len(values)
        return values

    def objects(self, item: Item, key: str) -> list[Item]:
        """Each one once. A text stands for an object if it is that object's `@id`."""
        found = (self._by_id.get(each) if isinstance(each, str) else each for each in self.values(item, key))
        return list({_identity(each): each for each in found if isinstance(each, dict)}.values())

    def scalars(self, item: Item, *keys: str, inner: tuple[str, ...] = ("name",)) -> Iterator[Any]:
        """Texts and numbers. An object stands for the values of its first `inner` key that has any."""
        for value in (value for key in keys for value in self.values(item, key)):
            is_object = isinstance(value, dict)
            within = (self.values(value, key) for key in (*inner, "@value"))
            for each in next(filter(any, within), ()) if is_object else [value]:
                if type(each) in (str, int, float) and self.steps < MOST_STEPS + _MOST_VALUES:
                    self.steps += min(len(each), _MAX_TEXT) // _CHARACTERS_IN_STEP if type(each) is str else 0
                    yield each

    def texts(self, item: Item, *keys: str, inner: tuple[str, ...] = ("name",)) -> list[str]:
        return [text for each in self.scalars(item, *keys, inner=inner) if (text := one_line(str(each)))]

    def text(self, item: Item, *keys: str, inner: tuple[str, ...] = ("name",)) -> str:
        texts = (one_line(str(each)) for each in self.scalars(item, *keys, inner=inner))
        return next(filter(None, texts), "")

    def _properties_of(self, item: Item) -> Item:
        """Its own and those of the object that it refers to, by their names in lower case with no prefix."""
        if id(item) not in self._properties:
            name = item.get("@id")
            is_reference = isinstance(name, str) and len(item) <= 3
            parts = (self._by_id.get(str(name), {}), item) if is_reference else (item,)
            pairs = [pair for part in parts for pair in islice(part.items(), _MOST_KEYS)]
            self.steps += 1 + len(pairs) // 20
            named = {(local_name(key[-100:]) if ":" in key else key).lower(): value for key, value in pairs}
            self._properties[id(item)] = item, named
        return self._properties[id(item)][1]

    @cached_property
    def _by_id(self) -> dict[str, Item]:
        """The fullest object with each `@id`. It may be defined inside another."""
        found: dict[str, Item] = {}
        pending: deque[Any] = deque(self._items[:_MOST_INDEXED])
        left = _MOST_INDEXED
        while pending:
            if isinstance(each := pending.popleft(), dict):
                if isinstance(name := each.get("@id"), str) and len(each) > len(found.get(name, "@")):
                    found[name] = each
                each = each.values()
            inner = [value for value in islice(each, _MOST_VALUES) if isinstance(value, dict | list)][:left]
            pending.extend(inner)
            left -= len(inner)
        return found


def _identity(item: Item) -> object:
    name = item.get("@id")
    return name if isinstance(name, str) and len(item) <= 2 else id(item)
