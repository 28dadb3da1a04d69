"""The kept content as a TEI P5 document."""

from itertools import groupby
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from pagepith.lazy import regex
from pagepith.render._core import Node, Span

_NOT_XML = regex("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_BRANCHES = {"quote": "quote", "item": "item", "table": "table", "row": "row"}


class Header(NamedTuple):
    title: str | None
    authors: list[str]
    date: str | None
    url: str | None
    site_name: str | None
    description: str | None
    language: str | None
    tags: list[str]


def to_tei(nodes: list[Node], header: Header) -> str:
    body = _tag("body", _tag("div", _sections(nodes) or "<p/>", type="entry"))
    text = _tag("text", body, **{"xml:lang": header.language})
    document = _tag("TEI", f"\n{_header(header)}\n{text}\n", xmlns="http://www.tei-c.org/ns/1.0")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{_NOT_XML.sub("", document)}'


def _tag(name: str, inner: str = "", **attributes: object) -> str:
    written = "".join(f" {key}={quoteattr(str(value))}" for key, value in attributes.items() if value)
    return f"<{name}{written}>{inner}</{name}>" if inner else f"<{name}{written}/>"


def _texts(name: str, *texts: str | None, **attributes: object) -> str:
    return "".join(_tag(name, escape(text), **attributes) for text in texts if text)


def _header(header: Header) -> str:
    named = _tag("title", escape(header.title or ""), type="main") + _texts("author", *header.authors)
    source = named + _texts("publisher", header.site_name) + _texts("date", header.date, when=header.date)
    source += _tag("ptr", type="URL", target=header.url) if header.url else ""
    file = (
        _tag("titleStmt", named)
        + _tag("publicationStmt", _texts("p", "Extracted from a web page by pagepith."))
        + _tag("sourceDesc", _tag("bibl", source))
    )
    profile = _tag("abstract", _texts("p", header.description)) if header.description else ""
    profile += _tag("textClass", _tag("keywords", _texts("term", *header.tags))) if header.tags else ""
    return _tag("teiHeader", _tag("fileDesc", file) + (profile and _tag("profileDesc", profile)))


def _sections(nodes: list[Node]) -> str:
    """In TEI, a heading may only open a division."""
    parts: list[str] = []
    levels: list[int] = []
    for node in nodes:
        if node.kind == "heading":
            while levels and levels[-1] >= (node.number or 1):
                levels.pop()
                parts.append("</div>")
            levels.append(node.number or 1)
            parts.append(f"<div>{_tag('head', _inline(node.spans), rend=f'h{node.number}')}")
        else:
            parts.append(_block(node))
    return "\n".join([*parts, *["</div>"] * len(levels)])


def _block(node: Node) -> str:
    inner = "".join(map(_block, node.children))
    match node.kind:
        case "rule":
            return '<milestone unit="section"/>'
        case "code":
            return _tag("ab", escape(node.text), type="code", subtype=node.label, **{"xml:space": "preserve"})
        case "list":
            return _tag("list", inner, rend="bulleted" if node.children[0].number is None else "numbered")
        case "cell":
            spans = {"rows": node.rows > 1 and node.rows, "cols": node.columns > 1 and node.columns}
            return _tag("cell", inner, role=node.header and "label", **spans)
        case "note":
            return _tag("p", _tag("note", inner, n=node.label, place="foot"))
        case "definitions" | "definition":
            return inner
    if node.kind in _BRANCHES:
        return _tag(_BRANCHES[node.kind], inner, n=node.number)
    return _tag("p", _inline(node.spans), rend=node.kind != "paragraph" and node.kind)


def _inline(spans: list[Span]) -> str:
    runs = ((href, "".join(map(_span, run))) for href, run in groupby(spans, lambda span: span.href))
    return "".join(_tag("ref", inner, target=href) if href else inner for href, inner in runs)


def _span(span: Span) -> str:
    match span.kind:
        case "image":
            return _tag("graphic", _texts("desc", span.text), url=span.source)
        case "math" | "display_math":
            return _tag("formula", escape(span.text), notation="TeX")
        case "note":
            return _tag("ref", escape(span.text), type="note")
    text = escape(span.text.removeprefix({"sup": "^", "sub": "_", None: ""}[span.shift]))
    text = text.replace("\n", "<lb/>\n")
    styles = {
        "code": span.kind == "code",
        "bold": span.strong,
        "italic": span.emphasis,
        "strikethrough": span.struck,
    }
    rend = " ".join([*(name for name, applies in styles.items() if applies), *filter(None, [span.shift])])
    return _tag("hi", text, rend=rend) if rend else text
