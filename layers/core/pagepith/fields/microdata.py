"""Microdata and RDFa, in the shape of JSON-LD."""

import re
from collections import defaultdict
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagepith.fields.page_view import opening_text
from pagepith.page.head import local_name

_MOST_PROPERTIES, _MOST_LEVELS, _LONGEST_TEXT = 1500, 40, 300
# Reading the text of these would cost much, and no field wants it.
_PROSE = ("description", "reviewBody", "text", "articleBody", "mainContentOfPage")
_VALUE_ATTRIBUTES = {"img": ("data-src", "src"), "link": ("href",), "data": ("value",), "meta": ("value",)}


def read_microdata(tree: LexborHTMLParser) -> list[dict[str, Any]]:
    """Every item, inner ones too, in the page's order. Properties outside any item make one with no type."""
    items: dict[int, dict[str, Any]] = defaultdict(dict)
    is_item: dict[int, bool] = {}
    for node in tree.css(":is([itemprop], [itemtype], [typeof], [property]:not(head *))")[:_MOST_PROPERTIES]:
        attrs = node.attributes
        value: Any = None
        if _is_item(attrs):
            value = items[node.mem_id]
            value["@type"] = (attrs.get("itemtype") or attrs.get("typeof") or "").split()
        for name in map(local_name, (attrs.get("itemprop") or attrs.get("property") or "").split()[:3]):
            if name not in _PROSE and not name.startswith("@"):
                items[_item_around(node, is_item)].setdefault(name, []).append(value or _value(node, name))
    return list(items.values())


def _is_item(attrs: dict[str, str | None]) -> bool:
    return "itemscope" in attrs or "itemtype" in attrs or "typeof" in attrs


def _item_around(node: LexborNode, is_item: dict[int, bool]) -> int:
    for _ in range(_MOST_LEVELS):
        if (parent := node.parent) is None or not parent.is_element_node:
            break
        if parent.mem_id not in is_item:
            is_item[parent.mem_id] = _is_item(parent.attributes)
        if is_item[parent.mem_id]:
            return parent.mem_id
        node = parent
    return 0


def _value(node: LexborNode, name: str) -> str:
    attrs = node.attributes
    is_address = name in ("image", "url", "availability")
    for attribute in ("content", *_VALUE_ATTRIBUTES.get(node.tag or "", ("href", "resource") * is_address)):
        if value := attrs.get(attribute):
            return value
    return _price_text(node) if name == "price" else opening_text(node)[:_LONGEST_TEXT]


def _price_text(node: LexborNode) -> str:
    """Cents in an element of their own get a decimal mark, so that `129` and `97` do not make 12997."""
    inner = islice(node.traverse(include_text=True), _MOST_LEVELS)
    text = ""
    for piece in ((each.text_content or "").strip()[:_LONGEST_TEXT] for each in inner if each.is_text_node):
        if text[-1:].isdigit() and re.match(r"\d\d(?!\d)", piece):
            text += "," if "." in text else "."
        text += piece
    return text
