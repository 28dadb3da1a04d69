# The kept content as a small tree, from which Markdown, HTML and chunks are all written. _core.pyi
# describes it. A page may have a million nodes and spans, so each fits in 48 bytes.
# Uses kept.pxi: NONE

cdef enum:
    TEXT, CODE, MATH, DISPLAY_MATH, IMAGE, NOTE_REFERENCE

cdef tuple SPAN_KINDS = ("text", "code", "math", "display_math", "image", "note")

cdef enum:
    PARAGRAPH, HEADING, TERM, CAPTION, CODE_BLOCK, RULE
    ROOT, QUOTE, LIST, ITEM, DEFINITIONS, DEFINITION, TABLE, ROW, CELL, NOTE

cdef tuple NODE_KINDS = (
    "paragraph", "heading", "term", "caption", "code", "rule",
    "root", "quote", "list", "item", "definitions", "definition", "table", "row", "cell", "note",
)

cdef enum:
    UNSHIFTED, LOWERED, RAISED

cdef tuple SHIFTS = (None, "sub", "sup")

cdef enum:
    UNDIRECTED, LEFT_TO_RIGHT, RIGHT_TO_LEFT, AUTOMATIC

cdef tuple DIRECTIONS = (None, "ltr", "rtl", "auto")

cdef enum:
    STRONG = 1
    EMPHASIS = 2
    STRUCK = 4


cdef struct Style:
    uint8_t flags
    uint8_t shift
    uint8_t direction


cdef Style PLAIN = Style(0, UNSHIFTED, UNDIRECTED)


cdef inline bint same_style(Style first, Style second) noexcept:
    return first.flags == second.flags and first.shift == second.shift and first.direction == second.direction


cdef int direction_named(Text name) noexcept:
    if equals_folded(name, "ltr"):
        return LEFT_TO_RIGHT
    if equals_folded(name, "rtl"):
        return RIGHT_TO_LEFT
    return AUTOMATIC if equals_folded(name, "auto") else UNDIRECTED


@cython.final
@cython.no_gc
cdef class Span:
    cdef bytes utf8
    cdef readonly str href, source
    cdef uint8_t type
    cdef Style style

    @property
    def kind(self):
        return SPAN_KINDS[self.type]

    @property
    def text(self):
        return to_str(text_of(self.utf8))

    @property
    def strong(self):
        return self.style.flags & STRONG != 0

    @property
    def emphasis(self):
        return self.style.flags & EMPHASIS != 0

    @property
    def struck(self):
        return self.style.flags & STRUCK != 0

    @property
    def shift(self):
        return SHIFTS[self.style.shift]

    @property
    def direction(self):
        return DIRECTIONS[self.style.direction]

    @property
    def plain(self):
        return self.type == TEXT and self.href is None and same_style(self.style, PLAIN)

    def with_text(self, str text not None):
        return new_span(self.type, text.encode(), self.style, self.href, self.source)

    def unlinked(self):
        return new_span(self.type, self.utf8, self.style, None, self.source)


cdef Span new_span(int type, bytes utf8, Style style, str href, str source=""):
    cdef Span span = Span.__new__(Span)
    span.type, span.utf8, span.style, span.href, span.source = type, utf8, style, href, source
    return span


@cython.final
@cython.no_gc
cdef class Node:
    cdef object held  # its spans or its children: None, a lone one, or a list. See `members`.
    cdef readonly str label
    cdef readonly int container
    cdef int ordinal
    cdef readonly uint16_t rows, columns
    cdef uint8_t type, flow, is_header
    cdef int8_t tick

    @property
    def kind(self):
        return NODE_KINDS[self.type]

    @property
    def spans(self):
        return members(self) if is_leaf(self) else []

    @property
    def children(self):
        return [] if is_leaf(self) else members(self)

    @property
    def text(self):
        cdef Span span
        return "".join([span.text for span in self.spans if span.type != IMAGE])

    @property
    def number(self):
        return None if self.ordinal == NONE else self.ordinal

    @property
    def direction(self):
        return DIRECTIONS[self.flow]

    @property
    def checked(self):
        return None if self.tick == NONE else self.tick != 0

    @property
    def header(self):
        return self.is_header != 0

    def leaves(self):
        return leaves_of(self)

    def with_children(self, list children not None):
        return with_members(self, children)

    def with_spans(self, list spans not None):
        return with_members(self, spans)

    def with_number(self, int number):
        cdef Node copy = with_members(self, members(self))
        copy.ordinal = number
        return copy


cdef Node new_node(int type, int container, int direction=UNDIRECTED):
    cdef Node node = Node.__new__(Node)
    node.type, node.container, node.flow, node.label = type, container, direction, ""
    node.ordinal = node.tick = NONE
    node.rows = node.columns = 1
    return node


cdef Node with_members(Node node, list held):
    cdef Node copy = new_node(node.type, node.container, node.flow)
    copy.label, copy.ordinal, copy.tick, copy.is_header = node.label, node.ordinal, node.tick, node.is_header
    copy.rows, copy.columns = node.rows, node.columns
    hold(copy, held)
    return copy


def plain_paragraph(int container, str text not None):
    cdef Node node = new_node(PARAGRAPH, container)
    node.held = new_span(TEXT, text.encode(), PLAIN, None)
    return node


def heading_of(int container, int level, str text not None):
    cdef Node node = plain_paragraph(container, text)
    node.type, node.ordinal = HEADING, level
    return node


def price_line(str now not None, str before not None):
    cdef Node node = plain_paragraph(0, f" {now}" if before else now)
    if before:
        hold(node, [new_span(TEXT, before.encode(), Style(STRUCK, UNSHIFTED, UNDIRECTED), None), node.held])
    return node


def headline_of(Node leaf not None):
    """A first-level heading with a leaf's text. A link in a headline leads only to the page itself."""
    cdef Node node = new_node(HEADING, leaf.container, leaf.flow)
    node.ordinal = 1
    hold(node, [span.unlinked() for span in members(leaf)])
    return node


cdef inline bint is_leaf(Node node) noexcept:
    return node.type < ROOT


cdef inline list members(Node node):
    """Most nodes have one member, and a list for each would double the tree's size."""
    if type(node.held) is list:
        return <list> node.held
    return [] if node.held is None else [node.held]


cdef inline int hold(Node node, list held) except -1:
    node.held = held if len(held) > 1 else held[0] if held else None
    return 0


cdef int add_child(Node parent, Node child) except -1:
    if type(parent.held) is list:
        (<list> parent.held).append(child)
    else:
        parent.held = child if parent.held is None else [parent.held, child]
    return 0


cdef Node last_child(Node parent):
    if type(parent.held) is list:
        return (<list> parent.held)[len(parent.held) - 1]
    return parent.held


cdef int drop_last_child(Node parent) except -1:
    if type(parent.held) is list and len(parent.held) > 1:
        (<list> parent.held).pop()
    else:
        parent.held = None
    return 0


cdef list leaves_of(Node node):
    """Those that have spans, which a rule has not."""
    cdef list leaves = []
    gather_leaves(node, leaves)
    return leaves


cdef int gather_leaves(Node node, list leaves) except -1:
    if not is_leaf(node):
        for child in members(node):
            gather_leaves(child, leaves)
    elif node.held is not None:
        leaves.append(node)
    return 0
