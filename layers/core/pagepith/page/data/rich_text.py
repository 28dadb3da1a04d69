"""A body from a page's data as HTML. It may be HTML, Markdown, plain text, or an editor's tree of nodes.

The trees are those of React, hast and Nuxt Content, Contentful, ProseMirror, Slate, Lexical, Portable Text,
Prismic, Draft.js, Editor.js, Arc and htmlparser2. They differ mostly in names, so one writer reads them all.
"""

import re
from html import escape
from itertools import groupby, pairwise
from typing import Any

from pagepith.lazy import regex
from pagepith.page.data.islands import parse_json
from pagepith.source.tags import BLOCK_TAGS, VOID_TAGS, names

_MOST_STEPS = 200_000
_MOST_CHARACTERS = 2_000_000
_MOST_MARKDOWN_CHARACTERS = 200_000
_LEAST_MARKDOWN_COST = 1000
_LEAST_PROSE = 60
_MOST_CODE_SIGNS = 0.02  # as a share of a plain text's characters
_MOST_DEPTH = 40
_MOST_RANGES = 50
_MOST_MARKS = 4

_HTML = regex(r"</(?:p|div|h[1-6]|li|section|span|a|b|i|em|strong|td|pre)>|<(?:br ?/?|p)>", re.IGNORECASE)
_MARKDOWN = regex(r"^(?:#{1,6} |[-*>] |1\. |```|\|)|\]\(|\*\*\w", re.MULTILINE)
_MARKDOWN_BLOCK = regex(r"^(?:#{1,6} \S|```)", re.MULTILINE)
_PROGRAM = regex(r'\s*+(?:/\*|var \w|const [\w{]|[!(]?function\b|"use strict"|[.#@][\w-]++ ?\{|data:|<svg)')
JSON_START = regex(r'(?:\[\s*+)?\{\s*+"')
OTHER_KEY = regex(
    r"related|recommend|comment|reviews|replies|i18n|messages|translation|locale|footer|^nav|menu|cookie|"
    r"consent|legal|terms|privacy|modal|popup|banner|^(?:next|prev|previous)(?:post|article)?$|^authors?$|"
    r"notfound|error|shipping|polic(?:y|ies)|newsletter",
    re.IGNORECASE,
)
"""The keys of data that is no part of an article."""
_DESCRIPTIVE_KEY = regex(r"^(?:alt|seo|meta|og|_)|excerpt|schema|style|credit", re.IGNORECASE)
_TAG = regex(r"<[^<>]*+>")
_FRONT_MATTER = regex(r"\A---\n(?:[^\n]*+\n){1,50}?---\n")
_HEADING = regex(r"(?:h|heading|header)([1-6]|one|two|three|four|five|six)?")
_LEVEL_WORDS = ("one", "two", "three", "four", "five", "six")

_TAGS = {
    name: tag
    for tag, listed in {
        "p": "paragraph normal unstyled block",
        "ul": "list bulletlist bulletedlist unorderedlist",
        "ol": "orderedlist numberedlist",
        "li": "listitem",
        "blockquote": "quote pullquote",
        "pre": "codeblock preformatted",
        "a": "link hyperlink autolink",
        "img": "image",
        "br": "hardbreak linebreak break",
        "hr": "horizontalrule thematicbreak",
        "tr": "tablerow",
        "td": "tablecell",
        "th": "tableheader tableheadercell",
        "strong": "bold",
        "em": "italic emphasis",
        "code": "inlinecode",
        "s": "strike strikethrough",
    }.items()
    for name in listed.split()
} | {
    tag: tag
    for tag in (BLOCK_TAGS - {"body", "plaintext"}) | names("a b br code em i img s strong sub sup span")
}
_STYLE_TAGS = names("strong em code s b i")
_NOT_TEXT = names("script style svg title meta link template noscript head button select")
_KIND_KEYS = ("nodeType", "tagName", "tag", "type", "_type", "__typename", "__component", "component")
_DETAIL_KEYS = ("attrs", "attribs", "data", "props", "properties", "fields", "attributes")
_CHILD_KEYS = ("children", "content", "items", "blocks", "nodes", "content_elements", "rows")
_TEXT_KEYS = (
    "html",
    "innerHtml",
    "__html",
    "rendered",
    "markdown",
    "text",
    "value",
    "body",
    "code",
    "raw",
    "data",
)
_WRAPPER_KEYS = ("root", "json", "document", "richText", "paragraphs", "dangerouslySetInnerHTML")
# Lexical's `format`
_FORMAT_BITS = {1: "strong", 2: "em", 4: "s", 16: "code"}

Node = dict[str, Any]


class HtmlWriter:
    """One writer serves a page, and writes nothing more once the page's budget is spent."""

    def __init__(self) -> None:
        self._steps, self._characters = _MOST_STEPS, _MOST_CHARACTERS
        self._markdown_characters = _MOST_MARKDOWN_CHARACTERS

    @property
    def is_spent(self) -> bool:
        return self._steps < 0 or self._characters < 0

    def write(self, value: Any, depth: int = 0, inline: bool = False) -> str:
        """With `inline`, a string is a piece of a sentence. Otherwise it is a document."""
        self._steps -= 1
        if self.is_spent or depth > _MOST_DEPTH:
            return ""
        if isinstance(value, str):
            self._characters -= len(value)
            return escape(value, quote=False) if inline else self._document(value, depth)
        if isinstance(value, dict):
            return self._node(value, depth + 1, inline)
        if not isinstance(value, list):
            return ""
        self._steps -= len(value)
        if (element := as_element(value)) is not None:
            return self._node(element, depth + 1, inline)
        parts = []
        for list_tag, run in groupby(() if self.is_spent else value, _list_around):
            written = "".join(self.write(each, depth + 1, inline) for each in run)
            parts.append(f"<{list_tag}>{written}</{list_tag}>" if list_tag and not inline else written)
        return "".join(parts)

    def _document(self, text: str, depth: int) -> str:
        if JSON_START.match(text):
            return self.write(parse_json(text), depth + 1)
        if _PROGRAM.match(text) or (text.isascii() and " " not in text and len(text) > _LEAST_PROSE):
            return ""
        if _HTML.search(text) and (text.lstrip().startswith("<") or not _MARKDOWN_BLOCK.search(text)):
            return f"<div>{text}</div>"
        if _MARKDOWN.search(text) and len(text) <= self._markdown_characters:
            return self._markdown(_FRONT_MATTER.sub("", text))
        if sum(map(text.count, "{};=")) > _MOST_CODE_SIGNS * len(text):
            return ""
        paragraphs = text.replace("\r", "").split("\n\n" if "\n\n" in text else "\n")
        return "".join(f"<p>{escape(each)}</p>" for each in paragraphs if each.strip())

    def _markdown(self, text: str) -> str:
        """Short rows under a wide header, and links by reference, make far more HTML than they take."""
        from markdown_it import MarkdownIt

        self._markdown_characters -= max(len(text), _LEAST_MARKDOWN_COST)
        parser, lines = MarkdownIt("commonmark").enable("strikethrough"), text.splitlines()
        cells = len(lines) * max((line.count("|") for line in lines), default=0)
        if cells <= self._steps // 2:
            self._steps -= cells
            parser.enable("table")
        tokens = parser.parse(text)
        inline = (each for token in tokens for each in token.children or ())
        self._characters -= sum(len(str(value)) for each in inline for value in each.attrs.values())
        return "" if self.is_spent else str(parser.renderer.render(tokens, parser.options, {}))

    def _node(self, node: Node, depth: int, inline: bool) -> str:
        self._steps -= len(node) // 8
        kind = _kind(node)
        if kind in _NOT_TEXT and not (kind == "link" and "children" in node and "tagName" not in node):
            return ""
        fields = _fields(node)
        tag = _tag(kind, fields, inline)
        body = self._inside(fields, kind, tag, depth, inline)
        if tag == "img":
            source = self._attribute(fields, "src", "url")
            return f'<img src="{source}" alt="{self._attribute(fields, "alt")}">' if source else ""
        if tag in VOID_TAGS:
            return f"<{tag}>"
        if tag == "a":
            return f'<a href="{self._attribute(fields, "href", "uri", "url")}">{body}</a>'
        if tag == "li" and type(level := fields.get("level", fields.get("depth"))) is int:
            return f'<li aria-level="{level + ("depth" in fields)}">{body}</li>' if 0 <= level < 9 else body
        if tag:
            return f"<{tag}>{body}</{tag}>"
        if (
            not inline
            and isinstance(title := fields.get("heading") or fields.get("title"), str)
            and depth > 1
        ):
            return f"<h2>{self.write(title, depth, True)}</h2>{body}" if body else ""
        return self._styled(body, fields) if inline else body

    def _inside(self, fields: Node, kind: str, tag: str, depth: int, inline: bool) -> str:
        inline = inline or (bool(tag) and tag not in ("ul", "ol"))
        if isinstance(raw := fields.get("dangerouslySetInnerHTML"), dict):
            return self.write(raw, depth)
        for key in (*_CHILD_KEYS, *_TEXT_KEYS, *_WRAPPER_KEYS):
            value = fields.get(key)
            if not value or not isinstance(value, str | dict | list) or (key == "data" and kind != "text"):
                continue
            if tag in ("ul", "ol") and key == "items" and isinstance(value, list):
                items = (self._line(each, depth) for each in self._within_budget(value))
                return "".join(f"<li>{item}</li>" for item in items)
            if isinstance(value, list) and fields.get("markDefs"):
                value = [_with_links(each, fields["markDefs"]) for each in self._within_budget(value)]
            if not isinstance(value, str):
                return self.write(value, depth, inline)
            if ranges := _ranges(fields):
                return self._with_ranges(value, ranges)
            if key in ("html", "innerHtml", "__html") or (tag != "pre" and fields.get("holds_html")):
                return self._line(value, depth) if inline else self.write(value, depth)
            return self.write(value, depth, inline or kind == "span")
        return "" if tag and kind != "component" else self._unknown(fields, depth)

    def _unknown(self, fields: Node, depth: int) -> str:
        """A site's own kind of block: the prose in it, under whatever keys. One with a slug is a teaser."""
        self._steps -= len(fields)
        parts: dict[str, str] = {}
        for key, value in () if "slug" in fields else fields.items():
            may_be_text = is_prose(value) if isinstance(value, str) else isinstance(value, dict | list)
            if (
                may_be_text
                and key not in _DETAIL_KEYS
                and not (OTHER_KEY.search(key) or _DESCRIPTIVE_KEY.search(key))
            ):
                html = self.write(value, depth)
                parts.setdefault(text_of_html(html[:1000])[:_LEAST_PROSE], html)
        return "".join(parts.values())

    def _within_budget(self, values: list[Any]) -> list[Any]:
        self._steps -= len(values)
        return [] if self.is_spent else values

    def _line(self, value: Any, depth: int) -> str:
        """Editor.js and Arc keep a line's inline markup as HTML."""
        if isinstance(value, dict) and isinstance(value.get("content"), str):
            value = value["content"]
        if not isinstance(value, str):
            return self.write(value, depth, True)
        self._characters -= len(value)
        return "" if self.is_spent else value

    def _attribute(self, fields: Node, *keys: str) -> str:
        value = next((each for key in keys if isinstance(each := fields.get(key), str)), "")
        self._characters -= len(value)
        return "" if self.is_spent else escape(value)

    def _styled(self, body: str, fields: Node) -> str:
        marks = fields.get("marks")
        marks = marks[:_MOST_RANGES] if isinstance(marks, list) else []
        marks += [name for name in ("bold", "italic", "code", "strikethrough") if fields.get(name) is True]
        if type(bits := fields.get("format")) is int:
            marks += [tag for bit, tag in _FORMAT_BITS.items() if bits & bit]
        self._steps -= len(marks)
        for mark in marks:
            mark = mark if isinstance(mark, dict) else {"type": mark}
            tag = _TAGS.get(_kind(mark))
            if tag == "a":
                body = f'<a href="{self._attribute(_fields(mark), "href", "url")}">{body}</a>'
            elif tag in _STYLE_TAGS:
                body = f"<{tag}>{body}</{tag}>"
        return body

    def _with_ranges(self, text: str, ranges: list[tuple[int, int, Node]]) -> str:
        edges = sorted({0, len(text), *(edge for start, end, _ in ranges for edge in (start, end))})
        return "".join(
            self._styled(
                self.write(text[start:end], 0, True),
                {"marks": [mark for first, last, mark in ranges if first <= start and end <= last]},
            )
            for start, end in pairwise(edges)
        )


def as_element(value: list[Any]) -> Node | None:
    """React writes `["$", tag, key, props]`, and Nuxt Content `[tag, props, ...children]`."""
    if len(value) == 4 and value[0] == "$" and isinstance(props := value[3], dict):
        tag = value[1] if isinstance(value[1], str) else ""
        return {"tagName": tag if tag in _TAGS or tag in _NOT_TEXT else _role_of(props), "props": props}
    if len(value) > 1 and isinstance(value[0], str) and isinstance(value[1], dict) and value[0] in _TAGS:
        return {"tagName": value[0], "props": value[1], "children": value[2:_MOST_STEPS]}
    return None


def _role_of(props: Node) -> str:
    """What a component of the site's own probably renders."""
    children = props.get("children")
    children = children[:_MOST_RANGES] if isinstance(children, list) else [children]
    if "href" in props:
        return "a"
    if children == [None]:
        return "component"
    return "p" if sum(len(each) for each in children if isinstance(each, str)) >= _LEAST_PROSE else "span"


def holds_paragraphs(values: list[Any]) -> bool:
    nodes = (as_element(each[:4]) if isinstance(each, list) else each for each in values[:_MOST_RANGES])
    return sum(isinstance(node, dict) and _TAGS.get(_kind(node)) == "p" for node in nodes) > 1


def is_prose(text: str) -> bool:
    """Not an address, a key or a list of classes."""
    opening = text[:2000]
    if len(text) < _LEAST_PROSE or not opening.isascii():
        return len(text) >= _LEAST_PROSE // 3 and not opening.isascii()
    return bool(_HTML.search(opening)) or (opening.count(" ") > 7 and (". " in opening or text[-1] in ".?!:"))


def text_of_html(html: str) -> str:
    """Roughly, for comparing lengths and words."""
    return " ".join(_TAG.sub(" ", html).split())


def _kind(node: Node) -> str:
    """Lexical has both a `type` and a `tag`, and Portable Text puts a block's kind in its `style`."""
    if node.get("_type") == "block":
        name = "li" if node.get("listItem") else node.get("style", "p")
    elif node.get("type") == "tag":  # htmlparser2
        name = node.get("name")
    else:
        name = next((each for key in _KIND_KEYS if isinstance(each := node.get(key), str)), "")
    return re.sub(r"^core/|[-_ ]", "", name[:40].lower()) if isinstance(name, str) else ""


def _fields(node: Node) -> Node:
    """A node's own fields, and those that it keeps under `data`, `attrs` and the like."""
    fields: Node = {}
    for key in _DETAIL_KEYS:
        if isinstance(details := node.get(key), dict) and len(details) <= _MOST_RANGES:
            fields |= details
    is_editor_js = isinstance(fields.get("text"), str) and "data" in node
    is_arc = isinstance(node.get("content"), str) and "type" in node
    return fields | (node if len(node) <= 4 * _MOST_RANGES else {}) | {"holds_html": is_editor_js or is_arc}


def _tag(kind: str, fields: Node, inline: bool) -> str:
    if (heading := _HEADING.fullmatch(kind)) and not (kind == "header" and "tagName" in fields):
        level = heading[1] or fields.get("level") or fields.get("depth")
        level = _LEVEL_WORDS.index(level) + 1 if level in _LEVEL_WORDS else level
        return f"h{level}" if level in (*range(1, 7), *"123456") and level is not True else "h2"
    if kind.endswith("listitem"):
        return "li"
    if kind == "list":
        ways = [fields.get(key) for key in ("style", "format", "listType", "list_type")]
        return "ol" if fields.get("ordered") is True or "ordered" in ways or "number" in ways else "ul"
    if kind == "code" and not inline:
        return "pre"
    return "" if kind == "span" and "tagName" not in fields else _TAGS.get(kind, "")


def _list_around(value: Any) -> str:
    """The list that an item needs, in formats that set their items among the paragraphs."""
    if not isinstance(value, dict):
        return ""
    if value.get("listItem"):
        return "ol" if value["listItem"] == "number" else "ul"
    if not isinstance(value.get("text"), str):
        return ""
    kind = _kind(value)
    return "ol" if kind in ("olistitem", "orderedlistitem") else "ul" if kind.endswith("listitem") else ""


def _with_links(span: Any, definitions: Any) -> Any:
    """Portable Text names a span's link by a key, which its block defines."""
    if not (isinstance(span, dict) and isinstance(span.get("marks"), list) and isinstance(definitions, list)):
        return span
    known = [each for each in definitions[:_MOST_RANGES] if isinstance(each, dict)]
    keys = [mark for mark in span["marks"][:_MOST_MARKS] if isinstance(mark, str)]
    marks = [next((each for each in known if each.get("_key") == mark), mark) for mark in keys]
    return {"text": span.get("text"), "marks": marks}


def _ranges(fields: Node) -> list[tuple[int, int, Node]]:
    """Prismic and Draft.js style a text by ranges of it."""
    listed = fields.get("spans") or fields.get("inlineStyleRanges")
    found = []
    for each in listed[:_MOST_RANGES] if isinstance(listed, list) else ():
        if isinstance(each, dict) and type(start := each.get("start", each.get("offset"))) is int:
            end = start + length if type(length := each.get("length")) is int else each.get("end")
            if type(end) is int and 0 <= start < end:
                found.append(
                    (start, end, {"type": each.get("type", each.get("style")), "data": each.get("data")})
                )
    return found
