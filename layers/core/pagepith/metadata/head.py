"""The page's machine-readable statements, read once for both selection and metadata."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pagepith.page.model import Page


@dataclass(frozen=True)
class Head:
    title: str
    meta: dict[str, str]
    """The first content of each `meta` name, property or itemprop, in lower case."""
    json_ld: list[dict[str, Any]]
    """Top-level JSON-LD objects, with lists and `@graph` opened."""


def read_head(page: Page) -> Head:
    title = page.tree.css_first("title")
    meta: dict[str, str] = {}
    for node in page.tree.tags("meta"):
        attrs = node.attributes
        name = attrs.get("property") or attrs.get("name") or attrs.get("itemprop") or attrs.get("http-equiv")
        content = attrs.get("content")
        if name and content:
            meta.setdefault(name.lower(), content.strip())
    return Head(" ".join(title.text().split()) if title else "", meta, list(_json_ld(page)))


def schema_types(item: dict[str, Any]) -> list[str]:
    declared = item.get("@type")
    names = declared if isinstance(declared, list) else [declared]
    return [name.rsplit("/", 1)[-1] for name in names if isinstance(name, str)]


def _json_ld(page: Page) -> Iterator[dict[str, Any]]:
    for node in page.tree.tags("script"):
        if "ld+json" not in (node.attributes.get("type") or ""):
            continue
        try:
            pending = [json.loads(node.text(), strict=False)]
        except (ValueError, RecursionError):
            continue
        while pending:
            item = pending.pop()
            if isinstance(item, list):
                pending.extend(reversed(item))
            elif isinstance(item, dict):
                if "@graph" in item:
                    pending.append(item["@graph"])
                else:
                    yield item
