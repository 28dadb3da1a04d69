"""The one walk over the tree, without recursion, that turns it into blocks and containers."""

import re
from collections.abc import Callable
from functools import partial
from sys import intern

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pagepith.page import math, model, widgets
from pagepith.page.collector import collector_paused
from pagepith.page.model import Attributes, Block, Container, Mark, Media, Piece
from pagepith.page.streamed import StreamedParts, is_unplaced_part
from pagepith.page.text import (
    BLANK_LINE,
    CURRENCIES,
    LINE_END,
    code_text,
    prose_text,
    raised_text,
    stand_apart,
    without_unspaced_wraps,
)
from pagepith.page.visibility import COLLAPSED, HIDDEN, Visibility, is_for_screen_readers
from pagepith.source.tags import BLOCK_TAGS, HEADING_TAGS, MEDIA_TAGS, PREFORMATTED_TAGS, names

# What the walk does with an element. FOLDED is a collapsed BLOCK, and a LINE is a line of code.
_INLINE, _BLOCK, _FOLDED, _CODE, _QUOTE, _LINE, _BREAK, _MEDIA, _SKIP, _SPECIAL, _CUSTOM = range(11)
_ROLES = {
    **dict.fromkeys(BLOCK_TAGS, _BLOCK),
    **dict.fromkeys(PREFORMATTED_TAGS, _CODE),
    **dict.fromkeys(MEDIA_TAGS, _MEDIA),
    **dict.fromkeys(
        names(
            "-comment -text style svg select datalist textarea input link meta title canvas map noembed "
            "noframes rp rt rtc source track head"
        ),
        _SKIP,
    ),
    **dict.fromkeys(math.MATH_TAGS | names("script template slot noscript dialog"), _SPECIAL),
    "br": _BREAK,
    "q": _QUOTE,
}
_STYLES = {
    **dict.fromkeys(("b", "strong"), model.STRONG),
    **dict.fromkeys(("i", "em"), model.EMPHASIS),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), model.CODE),
    **dict.fromkeys(("button", "label"), model.CONTROL),
    **dict.fromkeys(("small", "cite"), model.SMALL),
    "time": model.TIME,
    "sup": model.RAISED,
}
_CODE_CLASSES = names("syntaxhighlighter cm-content CodeMirror-code js-file-line-container crayon-pre")
_LINE_CLASSES = names("line code-line token-line")
_NOTABLE_CLASSES = (
    _CODE_CLASSES
    | widgets.WIDGET_CLASSES
    | widgets.NARROW_SCREEN_CLASSES
    | widgets.PERMALINK_CLASSES
    | widgets.GUTTER_CLASSES
    | math.MATH_CLASSES
    | math.MATHJAX_CLASSES
    | {"__cf_email__"}
)
_PARAGRAPH_TAGS = HEADING_TAGS | names("p dt figcaption caption summary")
_NOTABLE_STYLE = re.compile(r"display|visibility|white-space|-\d{3}|clip|overflow|font-size\s*:\s*0")
_DISPLAY = re.compile(r"(?:^|;)\s*display\s*:\s*(?:(block|flex|grid|list-item)|inline\s*(?:;|$))")
_WHITE_SPACE = re.compile(r"white-space\s*:\s*(?:pre(-wrap|-line)?|(break-spaces))")
_SCRIPT_NOTICE = re.compile(r"javascript|\bjs\b", re.IGNORECASE)
_NOTICE_CHARACTERS = 400

_Entry = tuple[LexborNode | None, Mark | None, int]
"""An open element: the node after it, the mark outside it, and its role."""
# Several times as fast as the NamedTuple's own constructor.
_new_mark: Callable[[tuple[object, ...]], Mark] = partial(tuple.__new__, Mark)


class Walk:
    def __init__(self, tree: LexborHTMLParser) -> None:
        body = tree.body or tree.root
        assert body is not None
        self.blocks: list[Block] = []
        self.containers = [Container("body", body.attributes, body, -1, 0, 0)]
        self.media: list[Media] = []
        self._visibility = Visibility(tree)
        self._streamed = StreamedParts(tree)
        self._notable_ids = self._visibility.ids | self._streamed.ids
        self._notable_classes = _NOTABLE_CLASSES | self._visibility.classes
        self._pieces: list[Piece] = []
        self._stack: list[_Entry] = []
        # For each open shadow root, its place in the stack. That entry holds the nodes for its slot.
        self._shadow_roots: list[int] = []
        self._keeps_newlines: set[int] = set()
        with collector_paused():
            self._run(body)
        self.containers[0].hi = len(self.blocks)

    def _run(self, body: LexborNode) -> None:
        """The hottest loop of an extraction, so the usual cases are written out in it."""
        blocks, containers, stack, pieces = self.blocks, self.containers, self._stack, self._pieces
        notable_ids, none_notable, flush = self._notable_ids, self._notable_classes.isdisjoint, self._flush
        kinds: dict[int, tuple[str, int, int]] = {}
        notable_class: dict[str | None, bool] = {None: False}
        notable_style: dict[str | None, bool] = {None: False}
        mark: Mark | None = None
        current = 0
        in_code = False
        node = body.first_child
        while True:
            if node is None:
                if not stack:
                    break
                node, mark, role = stack.pop()
                if not role:
                    continue
                if role <= _CODE:
                    if pieces:
                        flush(current)
                    in_code = False
                    container = containers[current]
                    container.hi = len(blocks)
                    current = container.parent
                elif role == _LINE:
                    pieces.append(LINE_END)
                elif role == _QUOTE:
                    pieces.append(("”", mark))
                else:
                    self._shadow_roots.pop()
                continue
            text = node.text_content
            if text:
                if pieces and not in_code:
                    if mark is not None and mark.style & model.RAISED:
                        text = raised_text(text, mark, pieces[-1])
                    elif (text[0].isalnum() or text[0] in CURRENCIES) and stand_apart(pieces[-1], text, mark):
                        pieces.append((" ", None))
                    pieces.append((text, mark))
                elif not text.isspace() or (in_code and not _lies_between_lines(node)):
                    pieces.append((text, mark))
                node = node.next
                continue
            try:
                tag, role, style = kinds[node.tag_id]
            except KeyError:
                tag, role, style = kinds[node.tag_id] = _kind_of(node)
            if role == _SKIP:
                node = node.next
                continue
            attrs = node.attributes
            if role >= _SPECIAL:
                if role == _CUSTOM:
                    role = _BLOCK if not pieces and _stands_alone(node, containers[current]) else _INLINE
                else:
                    role, node = self._open_special(node, tag, attrs, mark, current)
                    if role == _SKIP or node is None:
                        continue
            if attrs:
                classes = attrs.get("class")
                notable = notable_class.get(classes)
                if notable is None:
                    assert classes is not None
                    notable = notable_class[classes] = not none_notable(
                        classes.split()
                    ) or is_for_screen_readers(classes)
                if not notable and "style" in attrs:
                    css = attrs["style"]
                    notable = notable_style.get(css)
                    if notable is None:
                        notable = notable_style[css] = bool(_NOTABLE_STYLE.search((css or "").lower()))
                if notable or "hidden" in attrs or (notable_ids and attrs.get("id") in notable_ids):
                    role = self._refine(node, attrs, role, mark, current)
                if tag == "a" and "href" in attrs:
                    style = model.LINK
                    if "#" in (attrs["href"] or ""):
                        if self._is_anchor_widget(node, current):
                            role = _SKIP
                        elif pieces and widgets.is_note_reference(attrs):
                            style |= model.RAISED
            if in_code:
                role = _role_in_code(role, tag, attrs, node)
            if not role:
                if (child := node.first_child) is None:
                    node = node.next
                else:
                    stack.append((node.next, mark, role))
                    mark = _new_mark((tag, attrs, mark, style | mark.style if mark else style, node))
                    node = child
            elif role <= _CODE:
                if pieces:
                    flush(current)
                start = len(blocks)
                in_code = role == _CODE
                parent, current = current, len(containers)
                containers.append(Container(tag, attrs, node, parent, start, start, role == _FOLDED, in_code))
                stack.append((node.next, mark, role))
                node = node.first_child
            elif role == _SKIP:
                node = node.next
            else:
                inner = _new_mark((tag, attrs, mark, style | mark.style if mark else style, node))
                if role <= _LINE:
                    stack.append((node.next, mark, self._open_line_or_quote(inner, role)))
                    mark, node = inner, node.first_child
                    continue
                if role == _MEDIA:
                    pieces.append(("", inner))
                elif not in_code and _ends_with_break(pieces):
                    flush(current)
                elif pieces:
                    pieces.append(("\n", inner))
                node = node.next
        if pieces:
            flush(current)

    def _open_line_or_quote(self, element: Mark, role: int) -> int:
        if role == _LINE:
            self._pieces.append(BLANK_LINE if _is_blank_line(element.node, element.attrs) else LINE_END)
        elif widgets.glance(element.node).strip()[:1].isalnum():
            self._pieces.append(("“", element.outer))
        else:
            return _INLINE
        return role

    def _open_special(
        self, node: LexborNode, tag: str, attrs: Attributes, mark: Mark | None, current: int
    ) -> tuple[int, LexborNode | None]:
        """The element's role; or _SKIP, once it is dealt with, and the node to go on from."""
        if tag == "script":
            self._add_formula(math.script_formula(node), node, mark)
        elif tag in math.MATH_TAGS:
            self._add_formula(math.read_formula(node), node, mark)
        elif tag == "dialog":
            if "open" in attrs:
                return _BLOCK, node
        elif tag == "noscript":
            return self._noscript_role(node, current)
        elif tag == "slot":
            return self._fill_slot(node, attrs, mark)
        elif "shadowrootmode" in attrs or "shadowroot" in attrs:
            self._shadow_roots.append(len(self._stack))
            self._stack.append((node.next, mark, _SPECIAL))
            return _SKIP, node.template_fragments()[0].first_child
        elif streamed := self._streamed.take(node):
            self._stack.append((streamed[1], mark, _INLINE))
            return _SKIP, streamed[0]
        return _SKIP, node.next

    def _noscript_role(self, node: LexborNode, current: int) -> tuple[int, LexborNode | None]:
        text = widgets.glance(node).strip()
        small = widgets.is_small(node)
        if small and len(text) < _NOTICE_CHARACTERS and _SCRIPT_NOTICE.search(text):
            return _SKIP, node.next
        inline = (small and not text) or self.containers[current].tag in _PARAGRAPH_TAGS
        return _INLINE if inline else _BLOCK, node

    def _fill_slot(
        self, node: LexborNode, attrs: Attributes, mark: Mark | None
    ) -> tuple[int, LexborNode | None]:
        """A shadow root's host keeps its own children, which a reader sees at the unnamed slot."""
        if self._shadow_roots:
            place = self._shadow_roots[-1]
            children, outer, role = self._stack[place]
            if attrs.get("name"):
                return _SKIP, node.next
            if children is not None:
                self._stack[place] = (None, outer, role)
                self._stack.append((node.next, mark, _INLINE))
                return _SKIP, children
        return _INLINE, node

    def _refine(self, node: LexborNode, attrs: Attributes, role: int, mark: Mark | None, current: int) -> int:
        """The role of an element whose class, id or style may change it."""
        classes = set((attrs.get("class") or "").split())
        if (
            attrs.get("id") in self._streamed.ids
            or classes & widgets.WIDGET_CLASSES
            or (classes & widgets.NARROW_SCREEN_CLASSES and widgets.is_narrow_copy(node))
            or (classes & widgets.PERMALINK_CLASSES and widgets.is_permalink(node))
            or (classes & widgets.GUTTER_CLASSES and widgets.is_gutter(node))
            or (classes & math.MATHJAX_CLASSES and _precedes_script(node))
        ):
            return _SKIP
        seen = self._visibility.judge(node, attrs)
        if seen == HIDDEN and is_unplaced_part(attrs.get("id")):
            seen = COLLAPSED
        elif seen == HIDDEN:
            return _SKIP
        if classes & (math.MATH_CLASSES | math.MATHJAX_CLASSES) and (formula := math.read_formula(node)):
            self._add_formula(formula, node, mark)
            return _SKIP
        if address := _shielded_address(attrs.get("data-cfemail")):
            self._pieces.append((address, mark))
            return _SKIP
        if role > _BLOCK:
            return role
        return self._styled_role(node, attrs.get("style") or "", role, seen == COLLAPSED, classes, current)

    def _styled_role(
        self, node: LexborNode, style: str, role: int, collapsed: bool, classes: set[str], current: int
    ) -> int:
        if display := _DISPLAY.search(style):
            if display[1] and self.containers[current].tag not in _PARAGRAPH_TAGS:
                role = _BLOCK
            elif display[1]:
                self._pieces.append((" ", None))
            elif node.tag == "div":
                role = _INLINE
        spacing = _WHITE_SPACE.search(style)
        if role == _INLINE:
            return _CODE if spacing and node.tag == "code" and "\n" in widgets.glance(node).strip() else role
        if classes & _CODE_CLASSES or (spacing and (spacing.lastindex is None or "monospace" in style)):
            return _CODE if node.tag in ("div", "code", "table") else role
        if spacing:
            self._keeps_newlines.add(node.mem_id)
        return _FOLDED if collapsed else role

    def _is_anchor_widget(self, node: LexborNode, current: int) -> bool:
        if self.containers[current].tag in _PARAGRAPH_TAGS - {"p"} or not self._pieces:
            return widgets.is_permalink(node) or widgets.is_backlink(node)
        return widgets.is_backlink(node)

    def _add_formula(self, formula: math.Formula | None, node: LexborNode, mark: Mark | None) -> None:
        if formula and formula.tex:
            attrs: Attributes = {"display": "block" if formula.display else "inline"}
            piece = (formula.tex, Mark("math", attrs, mark, mark.style if mark else 0, node))
            self._pieces += [(" ", None), piece, (" ", None)] if formula.display else [piece]

    def _flush(self, index: int) -> None:
        pieces = self._pieces.copy()
        self._pieces.clear()
        container = self.containers[index]
        if container.code:
            text = code_text(pieces)
        else:
            if self._keeps_newlines and container.node.mem_id in self._keeps_newlines:
                pieces = _with_breaks(pieces, container.node)
            text = prose_text(pieces)
            if text[-1:] > "\u3000" and " " in text:
                pieces = without_unspaced_wraps(pieces)
                text = prose_text(pieces)
        if text:
            self.blocks.append(Block(text, index, pieces))
        elif any(not piece for piece, _ in pieces):
            self.media.append(Media(len(self.blocks), index, pieces))


def _kind_of(node: LexborNode) -> tuple[str, int, int]:
    """An element's tag, role and style."""
    tag = intern(node.tag or "-comment")
    return tag, _ROLES.get(tag, _CUSTOM if "-" in tag else _INLINE), _STYLES.get(tag, 0)


def _role_in_code(role: int, tag: str, attrs: Attributes, node: LexborNode) -> int:
    if widgets.is_beside_code(node, tag, attrs):
        return _SKIP
    if role == _INLINE:
        return _INLINE if _LINE_CLASSES.isdisjoint((attrs.get("class") or "").split()) else _LINE
    return role if role >= _LINE else _LINE if tag in ("div", "p", "li", "tr", "pre", "span") else _INLINE


def _lies_between_lines(space: LexborNode) -> bool:
    """Whether whitespace in code only indents the markup of a table whose rows are the lines."""
    return (parent := space.parent) is not None and parent.tag in ("table", "tbody", "tr")


def _is_blank_line(node: LexborNode, attrs: Attributes) -> bool:
    """Whether an empty element takes up a line of code by its class alone, with no newline after it."""
    after = node.next
    return "class" in attrs and node.first_child is None and after is not None and after.is_element_node


def _stands_alone(node: LexborNode, container: Container) -> bool:
    """Whether a custom element is laid out as a block, going by what stands around it."""
    after = node.next
    return container.tag not in _PARAGRAPH_TAGS and not (after and (after.text_content or "").strip())


def _precedes_script(node: LexborNode) -> bool:
    after = node.next
    return after is not None and after.tag == "script" and math.script_formula(after) is not None


def _shielded_address(shielded: str | None) -> str | None:
    """Cloudflare hides an e-mail address from robots by XOR with its first byte."""
    try:
        key, *address = bytes.fromhex(shielded or "")
    except ValueError:
        return None
    return bytes(byte ^ key for byte in address if byte != key).decode(errors="replace")


def _with_breaks(pieces: list[Piece], node: LexborNode) -> list[Piece]:
    broken: list[Piece] = []
    for text, mark in pieces:
        first, *others = [text] if mark and mark.tag == "br" else text.split("\n")
        if first or not others:
            broken.append((first, mark))
        for line in others:
            broken.append(("\n", Mark("br", {}, mark, mark.style if mark else 0, node)))
            broken += [(line, mark)] if line else []
    return broken


def _ends_with_break(pieces: list[Piece]) -> bool:
    for text, mark in reversed(pieces):
        if mark is not None and mark.tag == "br":
            return True
        if not text.isspace():
            break
    return False
