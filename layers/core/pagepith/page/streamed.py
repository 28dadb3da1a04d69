"""Parts that a server streams at the end of the page, for React to move into their placeholders."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

_PART_ID = re.compile(r"(.*)S:([0-9a-f]+)")


class StreamedParts:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._parts: dict[str, LexborNode] = {}
        self.ids: set[str] = set()
        """The parts that have a placeholder, and so are read there and not where they stand."""
        placeholders = {node.id for node in tree.tags("template")} - {None}
        for node in tree.css('[id*="S:"]') if placeholders else ():
            if found := _PART_ID.fullmatch(node.id or ""):
                for name in placeholders & {f"{found[1]}{kind}:{found[2]}" for kind in "BP"}:
                    self._parts[name or ""] = node
                    self.ids.add(found[0])

    def take(self, placeholder: LexborNode) -> tuple[LexborNode | None, LexborNode | None] | None:
        """A placeholder's first real node, and the node after the spinner that it replaces."""
        name = placeholder.id or ""
        part = self._parts.pop(name, None)
        if part is None:
            return None
        first = part.first_child
        # Rows come in a table, around which the parser has put a body.
        if part.tag == "table" and first is not None and first.tag == "tbody":
            first = first.first_child
        return first, _after_fallback(placeholder) if "B:" in name else placeholder.next


def is_unplaced_part(name: str | None) -> bool:
    return _PART_ID.fullmatch(name or "") is not None


def _after_fallback(placeholder: LexborNode) -> LexborNode | None:
    opening = placeholder.prev
    # Comments mark the spinner's two ends, and a cleaned or minified page has lost them.
    if opening is None or not opening.is_comment_node:
        return placeholder.next
    depth = 1
    node = placeholder.next
    while node is not None:
        if node.is_comment_node and (text := node.comment_content):
            depth += text.startswith("$") - (text == "/$")
            if not depth:
                return node.next
        node = node.next
    return None
