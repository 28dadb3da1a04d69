"""The kept content as clean HTML. It is written anew, so none of the page's own markup gets through."""

from html import escape
from itertools import groupby

from pagepith.render._core import Node, Span

_TAGS = {
    "paragraph": "p",
    "caption": "p",
    "quote": "blockquote",
    "item": "li",
    "definitions": "dl",
    "definition": "dd",
    "table": "table",
    "row": "tr",
    "note": "aside",
}
_SHIFT_SIGNS = {"sup": "^", "sub": "_", None: ""}


def to_html(nodes: list[Node], parent: Node | None = None) -> str:
    return "\n".join(_element(node, parent) for node in nodes)


def _element(node: Node, parent: Node | None) -> str:
    if node.kind == "rule":
        return "<hr>"
    if node.kind == "code":
        language = f' class="language-{node.label}"' if node.label else ""
        return f"<pre><code{language}>{escape(node.text, quote=False)}</code></pre>"
    tag = _tag(node, parent)
    if node.spans:
        body = _inline(node.spans)
        body = f"<strong>{body}</strong>" if node.kind == "term" and tag == "p" else body
    elif node.kind in ("item", "cell", "definition") and [c.kind for c in node.children] == ["paragraph"]:
        body = _inline(node.children[0].spans)
    elif node.kind == "row":
        body = "".join(_element(cell, node) for cell in node.children)
    else:
        body = f"\n{to_html(node.children, node)}\n" if node.children else ""
    if node.checked is not None:
        body = f"{'☑' if node.checked else '☐'} {body}"
    return f"<{tag}{_attributes(node, parent)}>{body}</{tag}>"


def _tag(node: Node, parent: Node | None) -> str:
    match node.kind:
        case "heading":
            return f"h{node.number}"
        case "list":
            return "ul" if node.children[0].number is None else "ol"
        case "cell":
            return "th" if node.header else "td"
        case "term":
            return "dt" if parent and parent.kind == "definitions" else "p"
    return _TAGS[node.kind]


def _attributes(node: Node, parent: Node | None) -> str:
    attributes: dict[str, object] = {}
    if node.direction not in (None, parent and parent.direction) and (parent or node.direction != "ltr"):
        attributes["dir"] = node.direction
    if node.kind == "note":
        attributes["id"] = f"note-{node.label}"
    elif node.kind == "cell":
        attributes |= {
            name: size for name, size in (("rowspan", node.rows), ("colspan", node.columns)) if size > 1
        }
    elif node.kind == "list" and node.children[0].number not in (None, 1):
        attributes["start"] = node.children[0].number
    if node.kind == "list" and node.children[0].label:
        attributes["type"] = node.children[0].label
    elif node.kind == "quote" and node.label:
        attributes["class"] = f"alert-{node.label}"
    return "".join(f' {name}="{value}"' for name, value in attributes.items())


def _inline(spans: list[Span]) -> str:
    parts = []
    for href, run in groupby(spans, lambda span: span.href):
        body = "".join(map(_span, run))
        parts.append(body if href is None else f'<a href="{escape(href)}">{body}</a>')
    return "".join(parts)


def _span(span: Span) -> str:
    if span.plain:
        return escape(span.text, quote=False).replace("\n", "<br>\n")
    text = span.text.removeprefix(_SHIFT_SIGNS[span.shift])
    body = escape(text, quote=False).replace("\n", "<br>\n")
    match span.kind:
        case "image":
            return f'<img src="{escape(span.source)}" alt="{escape(span.text)}">'
        case "note":
            return f'<sup><a href="#note-{span.text}">[{span.text}]</a></sup>'
        case "math":
            body = rf'<span class="math">\({body}\)</span>'
        case "display_math":
            body = rf'<span class="math display">\[{body}\]</span>'
    wrappers = {
        "code": span.kind == "code",
        "em": span.emphasis,
        "strong": span.strong,
        "del": span.struck,
    }
    for tag in [*(tag for tag, applies in wrappers.items() if applies), *filter(None, [span.shift])]:
        body = f"<{tag}>{body}</{tag}>"
    return f'<bdi dir="{span.direction}">{body}</bdi>' if span.direction else body
