"""The headline with which the Markdown and the HTML begin."""

from pagepith.lazy import regex
from pagepith.render._core import Node, headline_of, plain_paragraph

_WORD = regex(r"\w+")
# The opening is what may stand above a headline: kickers, breadcrumbs, a date, a picture.
_MOST_OPENING_NODES = 12
_LONGEST_OPENING_LINE = 200


def with_headline(nodes: list[Node], title: str | None) -> list[Node]:
    """The nodes after the headline, which is moved to the top if it is among them."""
    if not nodes or not title:
        return nodes
    own = own_headlines(nodes, title)
    marked = next((leaf for leaf in own if leaf.kind == "heading"), None)
    headline = headline_of(marked or plain_paragraph(0, title))
    return [headline, *(_without(nodes, own) if own else nodes)]


def own_headlines(nodes: list[Node], title: str) -> list[Node]:
    """The leaves that are the headline: any that say the same in the opening, or else a like `h1`."""
    words, opening = _words(title), _opening(nodes, max(_LONGEST_OPENING_LINE, 2 * len(title)))
    if same := [leaf for leaf in opening if "".join(_words(leaf.text)) == "".join(words) != ""]:
        return same
    first = next((leaf for leaf in opening if leaf.kind == "heading" and leaf.number == 1), None)
    if first is not None and _are_alike(_words(first.text), words):
        return [first]
    # Where there are several `h1`s, each heads a section and is not moved.
    later = [node for node in nodes if node.number == 1 and node.kind == "heading"]
    return later if len(later) == 1 and _words(later[0].text) == words else []


def _opening(nodes: list[Node], longest: int) -> list[Node]:
    opening: list[Node] = []
    for node in nodes[:_MOST_OPENING_NODES]:
        for leaf in node.leaves()[:_MOST_OPENING_NODES]:
            if len(leaf.text) > longest:
                return opening
            # In a list, a table or code, the same words are data.
            if leaf.kind == "heading" or (leaf is node and leaf.kind != "code" and not _has_image(leaf)):
                opening.append(leaf)
    return opening


def _has_image(leaf: Node) -> bool:
    return any(span.kind == "image" for span in leaf.spans)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold()) or text.split()


def _are_alike(first: list[str], second: list[str]) -> bool:
    """True for a headline with and without its subtitle or the site's name, or slightly reworded."""
    shorter, longer = sorted(("".join(first), "".join(second)), key=len)
    is_end = longer.startswith(shorter) or longer.endswith(shorter)
    return bool(shorter) and (is_end or 2 * len(set(first) & set(second)) >= max(len(first), len(second)))


def _without(nodes: list[Node], leaves: list[Node]) -> list[Node]:
    """Only the first few nodes are searched in depth, since the opening holds no others."""
    kept = [node for node in nodes if node not in leaves]
    if len(kept) + len(leaves) == len(nodes):
        return kept
    kept = []
    for position, node in enumerate(nodes):
        if node.children and position < _MOST_OPENING_NODES:
            node = node.with_children(_without(node.children, leaves))
            if node.children or node.kind == "cell":
                kept.append(node)
        elif node not in leaves:
            kept.append(node)
    return kept
