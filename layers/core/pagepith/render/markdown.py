"""The kept content as GitHub-flavoured Markdown."""

import json
import re
from collections.abc import Mapping

from pagepith.render.markdown_inline import fence_for, inline_markdown, safe_tex
from pagepith.render.nodes import Node, Span

_LINE_MARKER = re.compile(
    r"^(?=#{1,6}(?: |$)|>|[-+](?: |$)|[-=:| ]+$|: )|^\d{1,9}(?=[.)](?: |$))", re.MULTILINE
)
_CLOSING_HASHES = re.compile(r"(?:^|(?<= ))(?=#+$)")
_UNSAFE_IN_YAML = re.compile("[<\\[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def to_markdown(nodes: list[Node]) -> str:
    parts: list[str] = []
    # Two lists in a row would be read as one, unless their markers differ.
    other_marker = False
    previous = None
    for node in nodes:
        other_marker = node.kind == previous == "list" and not other_marker
        parts.append(_list(node, other_marker) if node.kind == "list" else _block(node))
        previous = node.kind
    return "\n\n".join(parts)


def front_matter(fields: Mapping[str, object]) -> str:
    """JSON values are YAML too, and no text can break out of them."""
    lines = []
    for name, value in fields.items():
        if isinstance(value, list) and value:
            lines += [f"{name}:", *(f"  - {_yaml_value(item)}" for item in value)]
        elif value:
            lines.append(f"{name}: {_yaml_value(value)}")
    return "\n".join(["---", *lines, "---"])


def _yaml_value(value: object) -> str:
    return _UNSAFE_IN_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))


def _block(node: Node) -> str:
    match node.kind:
        case "heading":
            plain = [span._replace(style=span.style._replace(strong=False)) for span in node.spans]
            title = _CLOSING_HASHES.sub(r"\\", inline_markdown(plain).replace("\n", " "))
            return f"{'#' * (node.number or 1)} {title}"
        case "term":
            return _paragraph([span._replace(style=span.style._replace(strong=True)) for span in node.spans])
        case "paragraph" | "caption":
            return _paragraph(node.spans)
        case "code":
            fence = fence_for(node.text, 3)
            return f"{fence}{node.label}\n{node.text}\n{fence}"
        case "rule":
            return "---"
        case "quote":
            return "\n".join(f"> {line}" if line else ">" for line in to_markdown(node.children).split("\n"))
        case "note":
            return _hang(f"[^{node.label}]: ", to_markdown(node.children), 4)
        case "table":
            return _table(node)
    return to_markdown(node.children)


def _paragraph(spans: list[Span]) -> str:
    if len(spans) == 1 and spans[0].kind == "display_math":
        tex = safe_tex(spans[0].text)
        # On a line of its own, a formula must not look like the start of another block.
        if (tex[0].isalnum() or tex[0] in "\\({") and not _LINE_MARKER.match(tex):
            return f"$$\n{tex}\n$$"
    return _LINE_MARKER.sub(_escape_marker, inline_markdown(spans)).replace("\n", "  \n")


def _escape_marker(found: re.Match[str]) -> str:
    return f"{found[0]}\\"


def _list(node: Node, other_marker: bool) -> str:
    items = []
    for item in node.children:
        marker = (
            ("* " if other_marker else "- ") if item.number is None else f"{item.number}{'.)'[other_marker]} "
        )
        first, *rest = item.children
        body = to_markdown(item.children)
        # A sub-list may follow its line directly only if it begins with a bullet or with 1.
        if (
            first.spans
            and len(rest) == 1
            and rest[0].kind == "list"
            and rest[0].children[0].number in (None, 1)
        ):
            head = to_markdown([first])
            body = head + body[len(head) + 1 :]
        if item.checked is not None and first.kind == "paragraph":
            body = f"[{'x' if item.checked else ' '}] {body}"
        items.append(_hang(marker, body, len(marker)))
    return "\n".join(items)


def _hang(marker: str, body: str, indent: int) -> str:
    first, *rest = body.split("\n")
    return "\n".join([marker + first, *(" " * indent + line if line else "" for line in rest)])


def _table(table: Node) -> str:
    """A spanning cell's text stands in its first row and column, and the rest of its area is empty."""
    rows = [row for row in table.children if any(cell.children for cell in row.children)]
    used = sorted({cell.number or 0 for row in rows for cell in row.children if cell.children})
    lines = []
    for row in rows:
        texts = {cell.number: _cell(cell) for cell in row.children}
        lines.append([texts.get(column, "") for column in used])
    if not has_header(rows[0]):
        lines.insert(0, [""] * len(used))
    lines.insert(1, ["---"] * len(used))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def has_header(row: Node) -> bool:
    filled = [cell for cell in row.children if cell.children]
    bold = (span.style.strong for cell in filled for leaf in cell.leaves() for span in leaf.spans)
    return all(cell.header for cell in filled) or all(bold)


def _cell(cell: Node) -> str:
    text = "\n".join(inline_markdown(leaf.spans) for leaf in cell.leaves())
    return text.replace("|", "\\|").replace("\n", "<br>")
