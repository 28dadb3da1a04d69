# The one walk over the tree, without recursion, that turns it into blocks and containers.

cdef enum:
    LONGEST_SCRIPT_NOTICE = 400


cdef struct OpenElement:
    Node* resume  # the node after it
    int outer_mark
    Role role


cdef struct Attributes:  # those that are asked of every element
    Text classes
    Text identity
    Text href
    bint may_restyle


cdef inline Attributes attributes_of(const Node* element) noexcept nogil:
    cdef Attributes found = Attributes(Text(NULL, 0), Text(NULL, 0), Text(NULL, 0), False)
    cdef AttributeNode* each = first_attribute(element)
    cdef Text name
    while each:
        name = name_of(each)
        if equals(name, "class"):
            found.classes = value_of(each)
        elif equals(name, "href"):
            found.href = value_of(each)
        elif equals(name, "id"):
            found.identity = value_of(each)
        elif equals(name, "style") or equals(name, "hidden"):
            found.may_restyle = True
        each = each.next
    return found


@cython.final
cdef class Walk:
    cdef Table table
    cdef Visibility visibility
    cdef StreamedParts streamed
    cdef HashMap excluded
    cdef Buffer stack, shadow_roots, scratch, other_scratch
    cdef int max_blocks
    cdef Node* node  # the next to read
    cdef int container, mark  # the innermost ones around it
    cdef int first_piece  # of the block that is being gathered
    cdef bint in_code, keeps_newlines

    def __init__(self, Table table, int max_blocks):
        self.table, self.max_blocks, self.mark = table, max_blocks, NO_MARK
        self.visibility, self.streamed = Visibility(), StreamedParts()

    def __dealloc__(self):
        release_map(&self.excluded)
        release(&self.stack)
        release(&self.shadow_roots)
        release(&self.scratch)
        release(&self.other_scratch)

    cdef int read(self, Node* root, Node* body) except -1 nogil:
        self.find_declarations(root)
        self.table.add_container(ContainerRow(body, -1, 0, 0, False, False, False))
        self.node = NULL if self.is_excluded(root) or self.is_excluded(body) else body.first_child
        while self.node or self.stack.size:
            if not self.node:
                self.close_element()
            elif is_element(self.node) and not self.is_excluded(self.node):
                self.open_element(self.node)
            else:
                self.read_text(self.node)
                self.node = self.node.next
        self.end_block()
        self.table.container_rows[0].hi = self.table.block_count
        return 0

    cdef int find_declarations(self, Node* root) except -1 nogil:
        """What holds for the whole page, wherever it stands."""
        cdef Node* node = root
        while node:
            if is_element(node) and node.name < NUMBERED_NAMES and kind_of(node).is_declaration:
                if tag_is(node, "style"):
                    self.visibility.sheet.add(node)
                elif tag_is(node, "template"):
                    self.streamed.add_placeholder(node, root)
                else:
                    append(&self.table.declarations, &node, sizeof(node))
            node = following(node, root)
        self.visibility.root = root
        return self.visibility.sheet.find_hiding_rules()

    cdef inline bint is_excluded(self, const Node* node) noexcept nogil:
        return lookup(&self.excluded, node_key(node))

    # Text

    cdef int read_text(self, Node* node) except -1 nogil:
        cdef PieceRow piece = PieceRow(data_of(node), self.mark, PIECE_TEXT)
        if not piece.text.size:
            return 0
        if self.in_code:
            # Between the rows of a table that are the lines, whitespace only indents the markup.
            if is_blank(piece.text) and one_of(tag_of(node.parent), "table tbody tr"):
                return 0
        elif not self.has_pieces():
            if is_blank(piece.text):
                return 0
        elif self.style() & STYLE_RAISED:
            self.scratch.size = 0
            if write_raised(&self.scratch, self.last_piece(), piece, self.table.mark_rows):
                return self.add_copy(written(&self.scratch), self.mark)
        elif stand_apart(self.last_piece(), piece, self.table.mark_rows):
            self.add_space()
        return self.table.add_piece(piece)

    cdef inline bint has_pieces(self) noexcept nogil:
        return self.table.piece_count > self.first_piece

    cdef inline PieceRow last_piece(self) noexcept nogil:
        return self.table.piece_rows[self.table.piece_count - 1]

    cdef inline int style(self) noexcept nogil:
        return 0 if self.mark == NO_MARK else self.table.mark_rows[self.mark].style

    cdef inline bint in_paragraph(self) noexcept nogil:
        return kind_of(self.table.container_rows[self.container].node).is_paragraph

    cdef inline int add_literal(self, const char* text, int mark) except -1 nogil:
        return self.table.add_piece(PieceRow(literal(text), mark, PIECE_TEXT))

    cdef inline int add_space(self) except -1 nogil:
        return self.add_literal(" ", NO_MARK)

    cdef int add_copy(self, Text text, int mark) except -1 nogil:
        return self.table.add_piece(PieceRow(Text(self.table.copy_of(text), text.size), mark, PIECE_TEXT))

    cdef int add_plain_mark(self, Node* node, MarkKind kind, int outer) except -1 nogil:
        cdef int style = 0 if outer == NO_MARK else self.table.mark_rows[outer].style
        return self.table.add_mark(MarkRow(node, Text(NULL, 0), outer, style, kind, False, False, False))

    # Elements

    cdef int open_element(self, Node* element) except -1 nogil:
        cdef TagKind kind = kind_of(element)
        cdef Role role = kind.role
        self.node, self.keeps_newlines = element.next, False
        if role == CUSTOM:
            role = BLOCK if self.stands_alone(element) else INLINE
        elif role == SPECIAL:
            role = <Role> self.special_role(element)
        if role == SKIPPED:
            return 0
        cdef Attributes attributes = attributes_of(element)
        cdef int flags = self.visibility.class_flags(attributes.classes)
        if flags & NOTABLE_CLASSES or attributes.may_restyle or self.is_notable(attributes.identity):
            role = <Role> self.refined_role(element, role, flags)
        cdef MarkRow mark = MarkRow(element, Text(NULL, 0), self.mark, kind.style, MARK_ELEMENT, 0, 0, 0)
        mark.has_class = attributes.classes.data != NULL
        if attributes.href.data and tag_is(element, "a") and role != SKIPPED:
            mark.href, mark.style, mark.has_fragment = (
                attributes.href,
                STYLE_LINK,
                has_byte(attributes.href, c'#'),
            )
            if mark.has_fragment and self.is_anchor_widget(element):
                return 0
            if mark.has_fragment and self.has_pieces() and is_note_reference(element):
                mark.style |= STYLE_RAISED
        if self.in_code and role != SKIPPED:
            role = <Role> self.role_in_code(element, role, flags)
        if is_container(role):
            return self.open_container(element, role)
        if role == SKIPPED or (role == INLINE and not element.first_child):
            return 0
        if tag_is(element, "span"):
            mark.is_box = flags & CLASS_BLOCK != 0 or self.visibility.parent_is(element, PARENT_IS_FLEX) != 0
        mark.style |= self.style()
        return self.open_inline(mark, role)

    cdef int open_container(self, Node* element, Role role) except -1 nogil:
        self.end_block()
        self.in_code = role == CODE_BLOCK
        cdef int start = self.table.block_count
        cdef bint collapsed = role == COLLAPSED_BLOCK
        self.container = self.table.add_container(
            ContainerRow(element, self.container, start, start, collapsed, self.in_code, self.keeps_newlines)
        )
        return self.descend(element.first_child, role)

    cdef int open_inline(self, MarkRow mark, Role role) except -1 nogil:
        if role == MEDIA:
            mark.kind = MARK_MEDIA
            return self.add_literal("", self.table.add_mark(mark))
        if role == LINE_BREAK:
            mark.kind = MARK_BREAK
            if not self.in_code and self.ends_with_break():
                return self.end_block()
            return self.add_literal("\n", self.table.add_mark(mark)) if self.has_pieces() else 0
        if role == CODE_LINE:
            self.add_line_edge(PIECE_BLANK_LINE if is_blank_line(mark.node) else PIECE_LINE_END)
        elif role == QUOTATION:
            glance(&self.scratch, mark.node)
            if class_of(first_character(left_stripped(written(&self.scratch)))) & ALPHANUMERIC:
                self.add_literal(b"\xe2\x80\x9c", self.mark)
            else:
                role = INLINE
        self.descend(mark.node.first_child, role)
        self.mark = self.table.add_mark(mark)
        return 0

    cdef int add_line_edge(self, PieceKind kind) except -1 nogil:
        return self.table.add_piece(
            PieceRow(literal("\n" if kind == PIECE_LINE_END else "\n\n"), NO_MARK, kind)
        )

    cdef inline int descend(self, Node* first, Role role) except -1 nogil:
        """Reads from `first` to its last sibling, and then goes on from the next node."""
        cdef OpenElement opened = OpenElement(self.node, self.mark, role)
        self.node = first
        return append(&self.stack, &opened, sizeof(opened))

    cdef int close_element(self) except -1 nogil:
        self.stack.size -= sizeof(OpenElement)
        cdef OpenElement closed = (<OpenElement*> (self.stack.data + self.stack.size))[0]
        self.node, self.mark = closed.resume, closed.outer_mark
        if is_container(closed.role):
            self.end_block()
            self.in_code = False
            self.table.container_rows[self.container].hi = self.table.block_count
            self.container = self.table.container_rows[self.container].parent
        elif closed.role == CODE_LINE:
            self.add_line_edge(PIECE_LINE_END)
        elif closed.role == QUOTATION:
            self.add_literal(b"\xe2\x80\x9d", self.mark)
        elif closed.role == SHADOW_ROOT:
            self.shadow_roots.size -= sizeof(Py_ssize_t)
        return 0

    # Roles

    cdef bint stands_alone(self, const Node* element) noexcept nogil:
        """Whether a custom element is laid out as a block, going by what stands around it."""
        return not self.has_pieces() and not self.in_paragraph() and is_blank(data_of(element.next))

    cdef int special_role(self, Node* element) except -1 nogil:
        """SKIPPED also for an element that this has dealt with."""
        cdef Node* part
        if tag_is(element, "dialog"):
            return BLOCK if has_attribute(element, "open") else SKIPPED
        if tag_is(element, "noscript"):
            return self.noscript_role(element)
        if tag_is(element, "slot"):
            return self.slot_role(element)
        if not tag_is(element, "template"):
            if not tag_is(element, "script") or is_formula_script(element):
                self.add_formula(element)
        elif has_attribute(element, "shadowrootmode") or has_attribute(element, "shadowroot"):
            self.open_shadow_root(element)
        elif self.streamed.take(element, &part):
            self.node = after_spinner(element)
            self.descend(NULL if self.lies_in_excluded(part) else first_of_part(part), INLINE)
        return SKIPPED

    cdef bint lies_in_excluded(self, const Node* node) noexcept nogil:
        while self.excluded.count and node and not self.is_excluded(node):
            node = node.parent
        return node != NULL and self.excluded.count > 0

    cdef int noscript_role(self, Node* element) except -1 nogil:
        cdef bint is_small = glance(&self.scratch, element)
        cdef Text text = stripped(written(&self.scratch))
        if is_small and character_count(text) < LONGEST_SCRIPT_NOTICE and mentions(text, "javascript <js>"):
            return SKIPPED
        return INLINE if (is_small and not text.size) or self.in_paragraph() else BLOCK

    cdef int open_shadow_root(self, Node* template) except -1 with gil:
        fragments = self.table.wrap(template).template_fragments()
        if fragments:
            append(&self.shadow_roots, &self.stack.size, sizeof(Py_ssize_t))
            self.descend(address_of(fragments[0]).first_child, SHADOW_ROOT)
        return 0

    cdef int slot_role(self, Node* slot) except -1 nogil:
        """A shadow root's host keeps its own children, which a reader sees at the unnamed slot."""
        if not self.shadow_roots.size:
            return INLINE
        if attribute(slot, "name").size:
            return SKIPPED
        cdef Py_ssize_t place = (<Py_ssize_t*> (self.shadow_roots.data + self.shadow_roots.size) - 1)[0]
        cdef OpenElement* root = <OpenElement*> (self.stack.data + place)
        cdef Node* children = root.resume
        if not children:
            return INLINE
        root.resume = NULL
        self.descend(children, INLINE)
        return SKIPPED

    cdef inline bint is_notable(self, Text identity) noexcept nogil:
        return identity.size and (
            lookup(&self.visibility.sheet.ids, identity) or lookup(&self.streamed.placed, identity)
        )

    cdef int refined_role(self, Node* element, Role role, int flags) except -1 nogil:
        """The role of an element whose class, id or style may change it."""
        if lookup(&self.streamed.placed, attribute(element, "id")) or self.is_widget(element, flags):
            return SKIPPED
        cdef int seen = self.visibility.judge(element, flags)
        if seen == HIDDEN and not is_part_id(attribute(element, "id")):
            return SKIPPED
        if flags & (CLASS_MATH | CLASS_MATHJAX) and self.holds_formula(element):
            self.add_formula(element)
            return SKIPPED
        if write_shielded_address(&self.scratch, attribute(element, "data-cfemail")):
            self.add_copy(written(&self.scratch), self.mark)
            return SKIPPED
        return self.styled_role(element, role, flags, seen != SHOWN) if role in (INLINE, BLOCK) else role

    cdef int is_widget(self, Node* element, int flags) except -1 nogil:
        if flags & (CLASS_PERMALINK | CLASS_GUTTER):
            glance(&self.scratch, element)
        return (
            flags & CLASS_WIDGET
            or (flags & CLASS_PERMALINK and is_permalink(written(&self.scratch)))
            or (flags & CLASS_GUTTER and is_gutter(written(&self.scratch)))
            or (flags & CLASS_NARROW_SCREEN and is_narrow_copy(&self.scratch, &self.other_scratch, element))
            or (flags & CLASS_MATHJAX and is_formula_script(element.next))
        )

    cdef int is_anchor_widget(self, Node* link) except -1 nogil:
        cdef Node* container = self.table.container_rows[self.container].node
        cdef bint in_title = self.in_paragraph() and not tag_is(container, "p")
        glance(&self.scratch, link)
        return is_backlink(written(&self.scratch)) or (
            (in_title or not self.has_pieces()) and is_permalink(written(&self.scratch))
        )

    cdef int styled_role(self, Node* element, Role role, int flags, bint collapsed) except -1 nogil:
        cdef Text style = attribute(element, "style"), display = declared_display(style)
        if display.size and not equals(display, "inline"):
            if self.in_paragraph():
                self.add_space()
            else:
                role = BLOCK
        elif display.size and tag_is(element, "div"):
            role = INLINE
        cdef bint keeps_newlines = declares(style, "white-space", "pre break-spaces")
        cdef bint wraps = declares(style, "white-space", "pre-wrap pre-line break-spaces")
        if role == INLINE:
            if not (keeps_newlines and tag_is(element, "code")):
                return INLINE
            glance(&self.scratch, element)
            return CODE_BLOCK if has_byte(stripped(written(&self.scratch)), c'\n') else INLINE
        if flags & CLASS_CODE or (keeps_newlines and (not wraps or has(style, "monospace"))):
            return CODE_BLOCK if one_of(tag_of(element), "div code table") else BLOCK
        self.keeps_newlines = keeps_newlines
        return COLLAPSED_BLOCK if collapsed else BLOCK

    cdef int role_in_code(self, Node* element, Role role, int flags) except -1 nogil:
        if is_beside_code(&self.scratch, element):
            return SKIPPED
        if role == INLINE:
            return CODE_LINE if flags & CLASS_CODE_LINE else INLINE
        if role in (LINE_BREAK, MEDIA):
            return role
        return CODE_LINE if one_of(tag_of(element), "div p li tr pre span") else INLINE

    # Formulas are rare, so Python reads them.

    cdef bint holds_formula(self, Node* element) noexcept nogil:
        cdef Node* node = element
        while node and not tag_is(node, "math") and self.visibility.nodes_read_ahead < MOST_NODES_READ_AHEAD:
            node = following(node, element)
            self.visibility.nodes_read_ahead += 1
        return tag_is(node, "math")

    cdef int add_formula(self, Node* element) except -1 with gil:
        formula = math.read_formula(self.table.wrap(element))
        if formula and formula.tex:
            tex, display = formula.tex.encode(), formula.display
            if display:
                self.add_space()
            mark = self.add_plain_mark(element, MARK_DISPLAY_FORMULA if display else MARK_FORMULA, self.mark)
            self.add_copy(text_of(tex), mark)
            if display:
                self.add_space()
        return 0

    # Blocks

    cdef bint ends_with_break(self) noexcept nogil:
        cdef int index
        cdef PieceRow* piece
        for index in range(self.table.piece_count - 1, self.first_piece - 1, -1):
            piece = &self.table.piece_rows[index]
            if is_break(piece, self.table.mark_rows):
                return True
            if not piece.text.size or not is_blank(piece.text):
                break
        return False

    cdef int end_block(self) except -1 nogil:
        if not self.has_pieces():
            return 0
        cdef Buffer* text = &self.table.text_memory
        cdef Py_ssize_t start = text.size
        self.write_block_text(text)
        if text.size > start:
            if self.table.block_count == self.max_blocks:
                refuse_blocks(self.max_blocks)
            self.table.add_block(
                BlockRow(self.container, self.first_piece, self.table.piece_count, start, text.size - start)
            )
        elif self.has_media():
            self.table.add_media(
                MediaRow(self.table.block_count, self.container, self.first_piece, self.table.piece_count)
            )
        self.first_piece = self.table.piece_count
        return 0

    cdef int write_block_text(self, Buffer* text) except -1 nogil:
        cdef Py_ssize_t start = text.size
        cdef ContainerRow* container = &self.table.container_rows[self.container]
        if container.code:
            return write_code(
                text, self.pieces(), self.table.piece_count - self.first_piece, self.table.mark_rows
            )
        if container.keeps_newlines:
            self.break_at_newlines(container.node)
        write_prose(text, self.pieces(), self.table.piece_count - self.first_piece, self.table.mark_rows)
        cdef Text prose = after(written(text), start)
        if last_character(prose) > 0x3000 and has_byte(prose, c' '):
            self.unwrap_unspaced()
            text.size = start
            write_prose(text, self.pieces(), self.table.piece_count - self.first_piece, self.table.mark_rows)
        return 0

    cdef inline PieceRow* pieces(self) noexcept nogil:
        return self.table.piece_rows + self.first_piece

    cdef bint has_media(self) noexcept nogil:
        cdef int index
        for index in range(self.first_piece, self.table.piece_count):
            if not self.table.piece_rows[index].text.size:
                return True
        return False

    cdef int break_at_newlines(self, Node* container) except -1 nogil:
        """Gathers the block's pieces again, with a break for each newline."""
        cdef int index, first = self.first_piece, end = self.table.piece_count, line_break
        cdef PieceRow piece
        cdef Text line
        self.first_piece = end
        for index in range(first, end):
            piece = self.table.piece_rows[index]
            if is_break(&piece, self.table.mark_rows) or not has_byte(piece.text, c'\n'):
                self.table.add_piece(piece)
                continue
            line_break = self.add_plain_mark(container, MARK_BREAK, piece.mark)
            while piece.text.size:
                line = before(piece.text, find_byte(piece.text, c'\n', 0))
                if line.size:
                    self.table.add_piece(PieceRow(line, piece.mark, PIECE_TEXT))
                if line.size < piece.text.size and not (
                    self.has_pieces() and self.last_piece().mark == line_break
                ):
                    self.add_literal("\n", line_break)
                piece.text = after(piece.text, line.size + 1)
        return 0

    cdef int unwrap_unspaced(self) except -1 nogil:
        cdef int index
        cdef PieceRow* piece
        for index in range(self.first_piece, self.table.piece_count):
            piece = &self.table.piece_rows[index]
            self.scratch.size = 0
            write_unwrapped(&self.scratch, piece.text)
            if self.scratch.size < piece.text.size:
                piece.text = Text(self.table.copy_of(written(&self.scratch)), self.scratch.size)
        return 0


cdef int refuse_blocks(int most) except -1 with gil:
    raise TooComplexError(f"the page has more than {most:,} blocks of text")


cdef Text declared_display(Text style) noexcept nogil:
    """An inline style's `display`, if that is `inline` or makes a block."""
    cdef Text name, value
    while next_declaration(&style, &name, &value):
        if equals(name, "display") and (
            equals(value, "inline")
            or starts(value, "block")
            or starts(value, "flex")
            or starts(value, "grid")
            or starts(value, "list-item")
        ):
            return value
    return Text(NULL, 0)


cdef inline bint is_formula_script(const Node* node) noexcept nogil:
    """MathJax 2 keeps a formula's source in a script."""
    return tag_is(node, "script") and starts(attribute(node, "type"), "math/tex")


cdef inline bint is_blank_line(const Node* element) noexcept nogil:
    """Whether an empty element takes up a line of code by its class alone, with no newline after it."""
    return has_attribute(element, "class") and not element.first_child and is_element(element.next)
