# Builds the tree of the kept content from the page's flat blocks.
# Uses callouts.pxi: ALERTS
# Uses code.pxi: CodeReader
# Uses equations.pxi: add_to_equation
# Uses figures.pxi: Figures
# Uses flat_lists.pxi: attach_by_indent
# Uses kept.pxi: Kept, NONE
# Uses media_choice.pxi: MediaChoice
# Uses nodes.pxi: Node, Span, add_child, drop_last_child, hold, last_child, members, new_node, new_span, ...
# Uses notes.pxi: drop_own_label, label_notes, label_pieces
# Uses numbering.pxi: numbering_of
# Uses places.pxi: Opening, Place, Places
# Uses spans.pxi: SpanReader

cdef enum:
    MOST_LEVELS_TO_CHECKBOX = 3


def build_document(page, keep, options, addresses, plain=()):
    return Builder(page, keep, options, addresses, plain).build()


@cython.final
cdef class Builder:
    cdef Kept kept
    cdef Places layout
    cdef MediaChoice choice
    cdef SpanReader spans
    cdef CodeReader code
    cdef Figures figures
    cdef dict printed_labels

    def __init__(self, page, keep, options, addresses, plain):
        self.kept = Kept(page, keep)
        of_notes, of_links, self.printed_labels = label_notes(self.kept, page.footnotes)
        self.layout = Places(self.kept, of_notes, plain)
        self.choice = MediaChoice(self.kept, getattr(options, "include"))  # a keyword in Cython
        self.spans = SpanReader(self.kept.table, options, addresses, of_links)
        self.code, self.figures = CodeReader(self.kept), Figures(self.kept)

    cdef Node build(self):
        cdef Table table = self.kept.table
        cdef int block, media = 0, container = 0
        self.layout.nodes[0], self.layout.openings[0].is_attached = new_node(ROOT, 0), True
        for block in range(table.block_count + 1):
            while media < table.media_count and table.media_rows[media].before <= block:
                self.add_media(table.media_rows[media])
                media += 1
            while container < table.container_count and table.container_rows[container].lo <= block:
                if self.kept.has(block - 1) and self.kept.has(block):
                    self.add_rule(container)
                container += 1
            if self.kept.has(block):
                self.add_block(block)
            elif block < table.block_count:
                self.add_pictures_of(block)
        return self.layout.nodes[0]

    cdef int add_media(self, MediaRow media) except -1:
        if not (self.choice.keeps(media) or self.figures.belongs(media.container, media.first_piece)):
            return 0
        return self.add_leaf(self.leaf(PARAGRAPH, media.container, media.first_piece, media.end_piece))

    cdef int add_pictures_of(self, int block) except -1:
        """A dropped caption or credit may share its block with the picture."""
        cdef BlockRow row = self.kept.table.block_rows[block]
        cdef int piece
        for piece in range(row.first_piece, row.end_piece):
            if not self.kept.table.piece_rows[piece].text.size and self.figures.belongs(row.container, piece):
                self.add_leaf(self.leaf(PARAGRAPH, row.container, piece, piece + 1))
        return 0

    cdef int add_rule(self, int container) except -1:
        """Only an `hr` that lies in no branch is one, and only the first of several in a row."""
        if not equals(self.kept.tag(container), "hr") or self.layout.place_of(container).branch != 0:
            return 0
        cdef Node earlier = last_child(self.branch(0))
        return 0 if earlier is not None and earlier.type == RULE else self.add_leaf(new_node(RULE, container))

    cdef int add_block(self, int block) except -1:
        cdef Node leaf = self.code.read(block)
        if leaf is not None:
            return self.add_code(leaf)
        cdef BlockRow row = self.kept.table.block_rows[block]
        cdef Place place = self.layout.place_of(row.container)[0]
        # A note that opens with its own number would show it twice.
        cdef bint in_note = self.layout.openings[place.branch].branch == NOTE
        cdef bint opens_note = in_note and block == self.kept.containers[place.branch].lo
        label = self.printed_labels[place.branch] if opens_note else ""
        cdef int labelled = label_pieces(self.kept.table, row, label) if opens_note else 0
        cdef int skipped = labelled
        if self.layout.openings[row.container].indent:
            skipped = self.kept.containers[row.container].marker_pieces
        leaf = self.leaf(place.leaf, row.container, row.first_piece + skipped, row.end_piece)
        if opens_note and not labelled and leaf is not None:
            drop_own_label(leaf, label, self.layout.openings[place.branch].number != NONE)
        cdef int heading = row.container if place.heading == NONE else place.heading
        cdef int level = self.layout.openings[heading].heading_level
        if leaf is not None and place.equation != NONE and leaf.type == PARAGRAPH and not level:
            return add_to_equation(self.branch(place.branch), leaf, place.equation)
        if leaf is None or not (level or place.signature != NONE):
            return self.add_leaf(leaf)
        if level:
            leaf.type, leaf.container, leaf.ordinal = HEADING, heading, level
        else:
            leaf.container = place.signature
        return add_to_line(self.branch(place.branch), leaf)

    cdef int add_code(self, Node code) except -1:
        """The name of its language, in a bar above it, becomes the fence's."""
        cdef Node branch = self.branch(self.layout.place_of(code.container).branch), bar = last_child(branch)
        if bar is not None and bar.type in (PARAGRAPH, CAPTION) and self.code.is_bar_of(bar, code):
            language = language_titled(bar.text, code.label)
            if language:
                code.label = language
                drop_last_child(branch)
        return attach(branch, code)

    cdef Node leaf(self, int type, int container, int first_piece, int end_piece):
        cdef Place place = self.layout.place_of(container)[0]
        cdef int look = self.kept.containers[container].look
        self.spans.start(place.branch, place.signature != NONE, place.heading != NONE, look)
        cdef list spans = self.spans.read(first_piece, end_piece)
        if not spans:
            return None
        cdef Node leaf = new_node(type, container, place.direction)
        hold(leaf, spans)
        return leaf

    cdef int add_leaf(self, Node leaf) except -1:
        if leaf is None:
            return 0
        return attach(self.branch(self.layout.place_of(leaf.container).branch), leaf)

    cdef Node branch(self, int container):
        """A branch joins the tree when its first content does, so that none is empty."""
        cdef Opening* opening = &self.layout.openings[container]
        cdef Node node = self.layout.nodes[container]
        if opening.is_attached:
            return node
        if node is None:
            node = self.layout.nodes[container] = self.new_branch(container, opening[0])
        cdef Node parent = self.branch(opening.joins)
        if opening.indent:
            attach_by_indent(parent, node, self.layout.openings, self.layout.place_of(opening.joins).levels)
        elif node.type != CELL:
            attach(parent, node)
        opening.is_attached = True
        return node

    cdef Node new_branch(self, int container, Opening opening):
        cdef Node node = new_node(opening.branch, container)
        if node.type == NOTE:
            node.label = self.layout.note_labels[container]
        else:
            node.flow = self.layout.place_of(container).direction
        if node.type == ITEM:
            node.ordinal, node.tick = opening.number, checkbox_state(self.kept.containers[container].node)
            node.label = "" if node.ordinal == NONE else numbering_of(self.kept, container)
        elif node.type == QUOTE:
            node.label = ALERTS[opening.alert]
        return node


cdef int attach(Node parent, Node node) except -1:
    """Adds a child, with the list or item that careless markup left out."""
    if node.type == ITEM and parent.type != LIST:
        if parent.held is None or last_child(parent).type != LIST:
            add_child(parent, new_node(LIST, parent.container, node.flow))
        parent = last_child(parent)
    elif parent.type == LIST and node.type != ITEM:
        if parent.held is None:
            add_child(parent, new_node(ITEM, parent.container))
        parent = last_child(parent)
    return add_child(parent, node)


cdef int add_to_line(Node branch, Node leaf) except -1:
    """The blocks of one heading or signature make one line."""
    cdef Node last = last_child(branch)
    if last is None or last.type != leaf.type or last.container != leaf.container:
        return attach(branch, leaf)
    cdef list spans = members(last)
    cdef list added = members(leaf)
    cdef bint in_code = (<Span> spans[len(spans) - 1]).type == (<Span> added[0]).type == CODE
    spans.append(new_span(CODE if in_code else TEXT, b" ", PLAIN, None))
    spans.extend(added)
    return hold(last, spans)


cdef int checkbox_state(const Element* node) noexcept:
    """Whether the box that opens an item is ticked, or NONE if there is none."""
    for _ in range(MOST_LEVELS_TO_CHECKBOX):
        node = node.first_child
        while data_of(node).data and is_markup_whitespace(data_of(node)):
            node = node.next
        if not is_element(node):
            break
        if equals(tag_of(node), "input") and equals(attribute(node, "type"), "checkbox"):
            return attribute(node, "checked").data != NULL
    return NONE


cdef bint is_markup_whitespace(Text text) noexcept:
    cdef Py_ssize_t at
    for at in range(text.size):
        if text.data[at] not in b" \t\n\f\r":
            return False
    return True
