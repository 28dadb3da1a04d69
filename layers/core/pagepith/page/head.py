"""The page's machine-readable statements, read once for both selection and metadata."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from selectolax.lexbor import LexborNode

from pagepith.lazy import regex
from pagepith.page._core import Table

_JSON_WRAPPING = regex(r"\A[^{\[]*+(?:\[CDATA\[[^{\[]*+)?")
_TRAILING_COMMA = regex(r",\s*+(?=[}\]])")
_SURROGATE = regex(r"\\u[dD][89a-fA-F]")
_BYLINE_PROPERTIES = ("author", "datepublished", "datemodified", "date")
_OTHER_SCOPE = regex(
    r"^(?:(?:comment|review|\w+Answer)s?|itemReviewed|about|citation) | comment(?:s|-?list)?(?!\S)"
    r"|/(?:Comment|Answer|Movie|Book|TVSeries|TVEpisode|MusicAlbum|VideoGame|\w*Event) "
)
_SCOPES_ASKED, _MOST_BYLINE_PROPERTIES, _MOST_TYPES = 6, 100, 20
# Deeper JSON could not be written out again.
_MAX_JSON_DEPTH = 60
# JSON cannot hold NaN or infinity, which is what `1e999` would become.
_DECODER = json.JSONDecoder(
    strict=False,
    parse_constant=lambda _: None,
    parse_float=lambda text: number if math.isfinite(number := float(text)) else None,
)


@dataclass(frozen=True)
class Head:
    title: str
    meta: dict[str, str]
    """The first content of each `meta` name, property or itemprop, in lower case."""
    json_ld: list[dict[str, Any]]
    """Top-level JSON-LD objects, with lists and `@graph` opened."""
    repeated: dict[str, list[str]] = field(default_factory=dict)
    """The contents after the first, for each name that is given more than once."""
    canonical: str | None = None
    """The canonical link's address, or else `og:url`, as written."""
    base: str | None = None

    def all_of(self, name: str) -> list[str]:
        return [self.meta[name], *self.repeated.get(name, ())] if name in self.meta else []


def read_head(table: Table) -> Head:
    meta: dict[str, str] = {}
    repeated: dict[str, list[str]] = {}
    bylines = 0
    for node in table.declared("meta"):
        attrs = node.attributes
        if content := (attrs.get("content") or "").strip():
            for kind in ("property", "name", "itemprop", "http-equiv"):
                if name := attrs.get(kind):
                    name = name.lower()
                    if kind == "itemprop" and name in _BYLINE_PROPERTIES:
                        bylines += 1
                        if bylines > _MOST_BYLINE_PROPERTIES or is_of_another_work(node):
                            continue
                    if meta.setdefault(name, content) is not content:
                        repeated.setdefault(name, []).append(content)
    title = next(iter(table.declared("title")), None)
    in_drawing = title is not None and title.parent is not None and title.parent.tag not in ("head", "body")
    text = " ".join(title.text().split()) if title and not in_drawing else ""
    links = (node.attributes for node in table.declared("link", "rel", "canonical"))
    canonical = next((link.get("href") for link in links if (link["rel"] or "").lower() == "canonical"), None)
    base = next(filter(None, (node.attributes.get("href") for node in table.declared("base"))), None)
    return Head(text, meta, list(_json_ld(table)), repeated, canonical or meta.get("og:url"), base)


def is_of_another_work(node: LexborNode) -> bool:
    """Whether a microdata property belongs to a reader's comment or to a work that the page is about."""
    for _ in range(_SCOPES_ASKED):
        if (parent := node.parent) is None or not parent.is_element_node or parent.tag == "body":
            break
        node, attrs = parent, parent.attrs
        if _OTHER_SCOPE.search(
            f"{attrs.get('itemprop')} {attrs.get('itemtype')} {attrs.get('id')} {attrs.get('class')}"
        ):
            return True
    return False


def schema_types(item: dict[str, Any]) -> list[str]:
    declared = item.get("@type")
    names = declared[:_MOST_TYPES] if isinstance(declared, list) else [declared]
    return [local_name(name) for name in names if isinstance(name, str)]


def local_name(name: str) -> str:
    """`Offer`, from `schema:Offer` or `https://schema.org/Offer`."""
    return name.rstrip("/").rpartition("/")[2].rpartition(":")[2].rpartition("#")[2]


def _json_ld(table: Table) -> Iterator[dict[str, Any]]:
    for node in table.declared("script", "type", "ld+json"):
        pending = [_parse(node.text())]
        while pending:
            item = pending.pop()
            if isinstance(item, list):
                pending.extend(reversed(item))
            elif isinstance(item, dict):
                if "@graph" in item:
                    pending.append(item.pop("@graph"))
                if item.keys() - {"@context"}:
                    yield item


def _parse(text: str) -> Any:
    """Comment marks around the JSON and trailing commas are common, since search engines accept them."""
    text = _JSON_WRAPPING.sub("", text)
    try:
        try:
            value, _ = _DECODER.raw_decode(text)
        except ValueError:
            value, _ = _DECODER.raw_decode(_TRAILING_COMMA.sub("", text))
    except (ValueError, RecursionError):
        return None
    if text.count("{") + text.count("[") > _MAX_JSON_DEPTH and _is_too_deep(value):
        return None
    if _SURROGATE.search(text):
        # A summary that was cut inside an emoji ends in a lone surrogate, which UTF-8 cannot encode.
        value = _DECODER.decode(json.dumps(value, ensure_ascii=False).encode(errors="replace").decode())
    return value


def _is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(_MAX_JSON_DEPTH):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list)]
        if not level:
            return False
    return True
