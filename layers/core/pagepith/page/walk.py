"""The one walk over the tree, without recursion, that turns it into blocks and containers."""

from selectolax.lexbor import LexborNode

from pagepith.page import model
from pagepith.page.model import Block, Container, Mark, Media, Piece
from pagepith.page.visibility import COLLAPSED, HIDDEN, SHOWN, visibility

_BLOCK_TAGS = frozenset(
    "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "  # noqa: SIM905
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main marquee menu "
    "nav noscript ol p pre search section summary table tbody td tfoot th thead tr ul xmp".split()
)
_TEXTLESS_TAGS = frozenset(
    "-comment script style template svg select datalist textarea input link meta title canvas map noembed "  # noqa: SIM905
    "noframes rp source track".split()
)
_MEDIA_TAGS = frozenset(("img", "iframe", "video", "audio", "embed", "object"))
_PREFORMATTED_TAGS = frozenset(("pre", "listing", "xmp"))
_STYLES = {
    "a": model.LINK,
    "b": model.STRONG,
    "strong": model.STRONG,
    "i": model.EMPHASIS,
    "em": model.EMPHASIS,
    "code": model.CODE,
    "kbd": model.CODE,
    "samp": model.CODE,
    "tt": model.CODE,
    "button": model.CONTROL,
    "label": model.CONTROL,
    "time": model.TIME,
    "small": model.SMALL,
    "cite": model.SMALL,
}
# Stands in for a `br` while the source's own newlines are collapsed; the parser lets no NUL through.
_BREAK = "\0"


class Walk:
    def __init__(self, body: LexborNode) -> None:
        self.blocks: list[Block] = []
        self.containers = [Container("body", body.attributes, body, -1, 0, 0)]
        self.media: list[Media] = []
        self._run(body)
        self.containers[0].hi = len(self.blocks)

    def _run(self, body: LexborNode) -> None:
        blocks, containers = self.blocks, self.containers
        pieces: list[Piece] = []
        # For each open element: itself, the mark outside it, and whether it opened a container.
        stack: list[tuple[LexborNode, Mark | None, bool]] = []
        mark: Mark | None = None
        current = 0
        preformatted = -1  # the container of the open code block
        node = body.first_child
        while True:
            if node is None:
                if not stack:
                    break
                node, mark, is_container = stack.pop()
                if is_container:
                    if pieces:
                        self._flush(pieces, current, preformatted >= 0)
                        pieces = []
                    if preformatted == current:
                        preformatted = -1
                    containers[current].hi = len(blocks)
                    current = containers[current].parent
                elif preformatted >= 0 and node.tag in _BLOCK_TAGS:
                    _end_line(pieces, mark)
                node = node.next
                continue
            tag = node.tag or "-comment"
            if tag == "-text":
                text = node.text_content
                if text and (pieces or preformatted >= 0 or not text.isspace()):
                    if (
                        pieces
                        and mark is not None
                        and preformatted < 0
                        and _stand_apart(pieces[-1], text, mark)
                    ):
                        pieces.append((" ", None))
                    pieces.append((text, mark))
            elif tag not in _TEXTLESS_TAGS:
                attrs = node.attributes
                seen = visibility(node, attrs) if attrs else SHOWN
                if seen == HIDDEN:
                    pass
                elif tag in _BLOCK_TAGS and preformatted < 0:
                    if pieces:
                        self._flush(pieces, current, False)
                        pieces = []
                    start = len(blocks)
                    containers.append(Container(tag, attrs, node, current, start, start, seen == COLLAPSED))
                    current = len(containers) - 1
                    if tag in _PREFORMATTED_TAGS:
                        preformatted = current
                    stack.append((node, mark, True))
                    node = node.first_child
                    continue
                else:
                    style = _STYLES.get(tag, 0) if tag != "a" or "href" in attrs else 0
                    inner = Mark(tag, attrs, mark, style | mark.style if mark else style, node)
                    if tag == "br":
                        if preformatted < 0 and _ends_with_break(pieces):
                            self._flush(pieces, current, False)
                            pieces = []
                        elif pieces:
                            pieces.append(("\n", inner))
                    elif tag in _MEDIA_TAGS:
                        pieces.append(("", inner))
                    else:
                        if tag in _BLOCK_TAGS:
                            _end_line(pieces, mark)
                        stack.append((node, mark, False))
                        mark = inner
                        node = node.first_child
                        continue
            node = node.next
        if pieces:
            self._flush(pieces, current, False)

    def _flush(self, pieces: list[Piece], container: int, preformatted: bool) -> None:
        if preformatted:
            text = "".join([piece for piece, _ in pieces]).lstrip("\n").rstrip()
        elif len(pieces) == 1:
            text = " ".join(pieces[0][0].split())
        else:
            text = " ".join("".join([_BREAK if m and m.tag == "br" else t for t, m in pieces]).split())
            if _BREAK in text:
                text = "\n".join(filter(None, map(str.strip, text.split(_BREAK))))
        if text:
            self.blocks.append(Block(text, container, pieces))
        elif any(not piece for piece, _ in pieces):
            self.media.append(Media(len(self.blocks), container, pieces))


def _end_line(pieces: list[Piece], mark: Mark | None) -> None:
    if pieces and not pieces[-1][0].endswith("\n"):
        pieces.append(("\n", mark))


def _ends_with_break(pieces: list[Piece]) -> bool:
    for text, mark in reversed(pieces):
        if mark is not None and mark.tag == "br":
            return True
        if not text.isspace():
            break
    return False


def _stand_apart(previous: Piece, text: str, mark: Mark) -> bool:
    """Whether two touching elements are separate labels that only CSS spaces, not one cut word."""
    before, before_mark = previous
    if before_mark is None or before_mark is mark or not text[0].isalnum() or mark.style & model.CODE:
        return False
    if not before:
        return True
    last = before[-1]
    if last.isspace() or mark.tag in ("sub", "sup"):
        return False
    if mark.tag == before_mark.tag and mark.tag in ("a", "button", "label"):
        return mark.attrs.get("href", 0) != before_mark.attrs.get("href", 1)
    return (text[0].isupper() and not last.isupper() and last.isalnum()) or (
        text[0].isdigit() and last.islower()
    )
