"""The JSON-LD objects that describe the page itself, as against its site, comments or products."""

import html
import re
from collections.abc import Iterator
from typing import Any

from pagepith.page.head import Head, schema_types
from pagepith.page.model import without_invisibles

Item = dict[str, Any]

_WORK = re.compile(r"Article|Posting|Report|Recipe|HowTo|Question|Review|Episode|Course|CreativeWork|Blog$")
_MAX_TEXT = 5000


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


class Schema:
    def __init__(self, head: Head) -> None:
        self._by_id = {item["@id"]: item for item in head.json_ld if isinstance(item.get("@id"), str)}
        inner = [entity for item in head.json_ld if isinstance(entity := item.get("mainEntity"), dict)]
        typed = [(" ".join(schema_types(item)), item) for item in (*head.json_ld, *inner)]
        self.works = [item for types, item in typed if _WORK.search(types) and types != "Review"]
        if len(self.works) > 1:
            # A page may describe the stories that it links to as well. Its title names its own.
            titles = one_line(f"{head.title} {head.meta.get('og:title', '')}").lower()
            self.works.sort(key=lambda work: (one_line(work.get("headline")).lower() or "\0") not in titles)
        self.pages = [item for types, item in typed if "Page" in types]
        self.products = [item for types, item in typed if "Product" in types]
        self.sites = [item for types, item in typed if "WebSite" in types]
        self.own = self.works[:3] + self.pages[:2]

    def texts(self, items: list[Item], key: str, inner_key: str = "name") -> list[str]:
        """The values of `key` in the first of `items` that has any. An object stands for its `inner_key`."""
        for item in items:
            if key in item and (found := list(filter(None, self._values(item[key], inner_key)))):
                return found
        return []

    def text(self, items: list[Item], key: str, inner_key: str = "name") -> str | None:
        return next(iter(self.texts(items, key, inner_key)), None)

    def _values(self, given: Any, inner_key: str) -> Iterator[str]:
        for value in given if isinstance(given, list) else [given]:
            if isinstance(value, dict):
                name = value.get("@id")
                target = self._by_id.get(name, value) if isinstance(name, str) else value
                value = value.get(inner_key) or target.get(inner_key) or value.get("@value")
            yield from map(one_line, value if isinstance(value, list) else [value])
