# The one walk over the tree, without recursion, that turns it into blocks and containers.
# Uses amounts.pxi: join_amount
# Uses block_text.pxi: is_break, write_code, write_prose, write_unwrapped
# Uses cited_notes.pxi: add_citation, citation_of, LONGEST_NOTE_MARKER
# Uses class_rules.pxi: over_typeface
# Uses copies.pxi: is_decorative_copy
# Uses element_names.pxi: Role, TagKind, is_container, kind_of, BLOCK, CLASS_BLOCK, CLASS_CODE_LINE, ...
# Uses imitation_lists.pxi: read_imitation_item
# Uses inline_notes.pxi: add_with_bracketed_numbers, is_note_sign, open_note, read_waiting_notes
# Uses listings.pxi: is_blank_line, is_column_of_numbers, wrapped_code_text
# Uses looks.pxi: inherited_look
# Uses roles.pxi: custom_role, image_role, is_anchor_widget, is_notable, opens_code_lines, refined_role, ...
# Uses shadow.pxi: ShadowRoots
# Uses signs.pxi: find_icon_value, is_cell
# Uses spacing.pxi: class_of, mark_before_cents, needs_underscore, stand_apart, write_raised, ALPHANUMERIC
# Uses span_paragraphs.pxi: follows_paragraph_span, is_paragraph_span
# Uses streamed.pxi: StreamedParts
# Uses table.pxi: Table
# Uses tree.pxi: AttributeNode, data_of, first_attribute, following, is_element, name_of, node_key, ...
# Uses visibility.pxi: Visibility, PARENT_IS_FLEX
# Uses widgets.pxi: glance, is_note_reference

cdef struct OpenElement:
    Node* resume  # the node after it
    int outer_mark
    int shadow_root
    Role role


cdef struct Attributes:  # those that are asked of every element
    Text classes
    Text identity
    Text href
    bint may_restyle
    bint is_aria_hidden
    bint is_formula
    bint is_paragraph
    bint is_page_furniture


cdef inline Attributes attributes_of(const Node* element) noexcept nogil:
    cdef Attributes found
    cdef AttributeNode* each = first_attribute(element)
    cdef Text name
    memset(&found, 0, sizeof(found))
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
        elif equals(name, "role"):
            found.may_restyle |= equals(value_of(each), "tooltip")
            found.is_paragraph |= equals(value_of(each), "paragraph")
            found.is_page_furniture = starts(value_of(each), "doc-page")
        elif equals(name, "data-as"):
            found.is_paragraph |= equals(value_of(each), "p")
        elif equals(name, "aria-hidden"):
            found.is_aria_hidden = equals(value_of(each), "true")
        elif equals(name, "data-math") or equals(name, "data-latex") or equals(name, "data-tex"):
            found.is_formula = True
        each = each.next
    return found


@cython.final
cdef class Walk:
    cdef Table table
    cdef Visibility visibility
    cdef StreamedParts streamed
    cdef ShadowRoots shadows
    cdef HashMap excluded
    cdef HashMap cited  # the names that notes' markers give, to their citations, counted from 1
    cdef Buffer stack, scratch, other_scratch
    cdef int max_blocks
    cdef Node* node  # the next to read
    cdef int container, mark  # the innermost ones around it
    cdef int first_piece  # of the block that is being gathered
    cdef int note  # the container of the inline note that is being read, or zero
    cdef int notes_due, notes_read, bracketed_numbers
    cdef int last_item, last_item_letter  # the latest imitation item's container, and the latest letter
    cdef bint in_code
    cdef Node* wrapped_code  # the latest code block in which the source's newlines end no line

    def __init__(self, Table table, int max_blocks):
        self.table, self.max_blocks, self.mark = table, max_blocks, NO_MARK
        self.visibility, self.streamed, self.shadows = Visibility(), StreamedParts(), ShadowRoots()

    def __dealloc__(self):
        release_map(&self.excluded)
        release_map(&self.cited)
        release(&self.stack)
        release(&self.scratch)
        release(&self.other_scratch)

    cdef int read(self, Node* root, Node* body) except -1 nogil:
        self.find_declarations(root)
        self.table.add_container(ContainerRow(body, -1, 0, 0, False, False, 0, 0, 0, 0))
        self.node = NULL if self.is_excluded(root) or self.is_excluded(body) else body.first_child
        self.read_all()
        self.end_block()
        read_waiting_notes(self)
        self.read_all()
        self.table.container_rows[0].hi = self.table.block_count
        return 0

    cdef int read_all(self) except -1 nogil:
        while self.node or self.stack.size:
            if not self.node:
                self.close_element()
            elif not is_element(self.node):
                self.read_text(self.node)
                self.node = self.node.next
            elif self.is_excluded(self.node) or lookup(&self.shadows.has_slot, node_key(self.node)):
                self.node = self.node.next
            else:
                self.open_element(self.node, self.node.next)
        return 0

    cdef int find_declarations(self, Node* root) except -1 nogil:
        """Finds the styles, placeholders and metadata elements, which apply to the whole page."""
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
        self.visibility.looks.read(written(&self.visibility.sheet.css))
        self.visibility.class_rules.index(written(&self.visibility.sheet.css))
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
            if self.table.container_rows[self.container].node == self.wrapped_code:
                piece.text = wrapped_code_text(node)
            return self.table.add_piece(piece) if piece.text.size else 0
        if self.keeps_newlines() and has_byte(piece.text, c'\n'):
            return self.add_lines(piece.text, node.parent)
        cdef bint may_cite = piece.text.size <= LONGEST_NOTE_MARKER and self.mark != NO_MARK
        may_cite = may_cite and self.has_pieces()
        self.add_text(piece)
        return add_citation(self, piece.text) if may_cite else 0

    cdef int add_text(self, PieceRow piece) except -1 nogil:
        cdef const char* decimal_mark = NULL
        if piece.text.size == 2 and self.has_pieces():
            decimal_mark = mark_before_cents(
                self.table.piece_rows + self.first_piece,
                self.table.piece_count - self.first_piece,
                piece,
                self.table.mark_rows,
            )
        if not self.has_pieces():
            if is_blank(piece.text) or (self.opens_note() and is_note_sign(piece.text)):
                return 0
        elif decimal_mark:
            self.add_literal(decimal_mark, self.mark)
        elif self.style() & STYLE_RAISED:
            self.scratch.size = 0
            if write_raised(&self.scratch, self.last_piece(), piece, self.table.mark_rows):
                return self.add_copy(written(&self.scratch), self.mark)
        elif stand_apart(self.last_piece(), piece, self.table.mark_rows):
            self.add_space()
        elif needs_underscore(self.last_piece(), piece, self.table.mark_rows):
            self.add_literal("_", self.mark)
        if self.mark == NO_MARK and has_byte(piece.text, c'['):
            return add_with_bracketed_numbers(self, piece)
        return self.table.add_piece(piece)

    cdef int add_lines(self, Text text, Node* parent) except -1 nogil:
        cdef Text line
        cdef int line_break = self.add_plain_mark(parent, MARK_BREAK, self.mark)
        while text.size:
            line = before(text, find_byte(text, c'\n', 0))
            if line.size:
                self.add_text(PieceRow(line, self.mark, PIECE_TEXT))
            if line.size < text.size:
                self.add_break(line_break)
            text = after(text, line.size + 1)
        return 0

    cdef int add_break(self, int mark) except -1 nogil:
        """Two line breaks in a row end a paragraph."""
        if not self.in_code and self.ends_with_break():
            return self.end_block()
        return self.add_literal("\n", mark) if self.has_pieces() else 0

    cdef int add_page_break(self) except -1 nogil:
        cdef int block = self.table.block_count + self.has_pieces()
        return append(&self.table.page_break_memory, &block, sizeof(block))

    cdef inline bint keeps_newlines(self) noexcept nogil:
        cdef int look = 0 if self.mark == NO_MARK else self.table.mark_rows[self.mark].look
        return (look | self.table.container_rows[self.container].look) & LOOK_NEWLINES

    cdef inline bint opens_note(self) noexcept nogil:
        return self.note and self.table.container_rows[self.note].lo == self.table.block_count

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
        return self.table.add_mark(MarkRow(node, Text(NULL, 0), outer, style, kind, False, False, False, 0))

    # Elements

    cdef int open_element(self, Node* element, Node* next) except -1 nogil:
        cdef TagKind kind = kind_of(element)
        cdef Role role = kind.role
        cdef int look = 0
        self.node = next
        if role == CUSTOM:
            role = <Role> custom_role(self, element)
        elif role == SPECIAL:
            role = <Role> special_role(self, element)
        if role == SKIPPED:
            return 0
        cdef Attributes attributes = attributes_of(element)
        cdef int flags = self.visibility.class_flags(attributes.classes)
        if attributes.is_page_furniture and glance(&self.scratch, element):
            return 0
        if attributes.is_aria_hidden and element.first_child and not self.in_code:
            if is_decorative_copy(self.visibility, element):
                return 0
        flags |= CLASS_COPY if kind.style & STYLE_CONTROL else 0
        flags |= CLASS_MATH if attributes.is_formula else 0
        if flags & NOTABLE_CLASSES or attributes.may_restyle or is_notable(self, attributes.identity):
            role = <Role> refined_role(self, element, role, flags, &look)
        if role == MEDIA and tag_is(element, "img"):
            role = <Role> image_role(self, element, flags)
        if role == INLINE and not self.in_code and element.first_child and tag_is(element, "span"):
            role = <Role> self.span_role(element, attributes, flags, &look)
        if flags & CLASS_CODE_LINE and role == BLOCK and not self.in_code and opens_code_lines(self, element):
            self.in_code = self.table.container_rows[self.container].code = True
            self.wrapped_code = NULL if self.keeps_newlines() else element.parent
        cdef MarkRow mark = MarkRow(element, Text(NULL, 0), self.mark, kind.style, MARK_ELEMENT, 0, 0, 0, 0)
        mark.has_class, mark.look = attributes.classes.data != NULL, look
        if attributes.href.data and tag_is(element, "a") and role != SKIPPED:
            mark.href, mark.style, mark.has_fragment = (
                attributes.href,
                STYLE_LINK,
                has_byte(attributes.href, c'#'),
            )
            if mark.has_fragment and is_anchor_widget(self, element):
                return 0
            if mark.has_fragment and self.has_pieces() and is_note_reference(element):
                mark.style |= STYLE_RAISED
        if self.in_code and role != SKIPPED:
            role = <Role> role_in_code(self, element, role, flags)
        if is_container(role):
            if role == CODE_BLOCK and is_column_of_numbers(&self.scratch, element):
                return 0
            return self.open_container(element, role, look)
        if role == SKIPPED or (role == INLINE and not element.first_child):
            return 0
        if tag_is(element, "span"):
            mark.is_box = flags & CLASS_BLOCK != 0 or self.visibility.parent_is(element, PARENT_IS_FLEX) != 0
        mark.style |= self.style()
        if self.mark != NO_MARK:
            mark.look |= self.table.mark_rows[self.mark].look & LOOK_NEWLINES
        return self.open_inline(mark, role)

    cdef int span_role(self, Node* span, Attributes attributes, int flags, int* look) except -1 nogil:
        """Also adds the typeface that the page's rules give its classes."""
        cdef int ruled = self.visibility.class_rules.look_of(attributes.classes)
        look[0] = over_typeface(look[0], ruled)
        if attributes.is_paragraph and not self.in_paragraph():
            return BLOCK
        if attributes.is_paragraph:
            if self.has_pieces():
                self.add_space()
        elif is_paragraph_span(self, span, ruled & LOOK_BLOCK or flags & CLASS_BLOCK):
            return BLOCK
        elif follows_paragraph_span(self, span):
            self.end_block()
        return INLINE

    cdef int open_container(self, Node* element, Role role, int look) except -1 nogil:
        self.end_block()
        self.in_code = role == CODE_BLOCK
        cdef int start = self.table.block_count
        cdef bint collapsed = role == COLLAPSED_BLOCK
        look = inherited_look(&self.table.container_rows[self.container], element, look)
        self.container = self.table.add_container(
            ContainerRow(element, self.container, start, start, collapsed, self.in_code, look, 0, 0, 0)
        )
        cdef NoteRow* citation = citation_of(self, element) if self.cited.count else NULL
        if citation:
            citation.container = self.container
        return self.descend(element.first_child, role)

    cdef int open_inline(self, MarkRow mark, Role role) except -1 nogil:
        if role == MEDIA:
            mark.kind = MARK_MEDIA
            return self.add_literal("", self.table.add_mark(mark))
        if role == LINE_BREAK:
            mark.kind = MARK_BREAK
            return self.add_break(self.table.add_mark(mark)) if self.has_pieces() else 0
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
        cdef OpenElement opened = OpenElement(self.node, self.mark, self.shadows.current, role)
        self.node = first
        return append(&self.stack, &opened, sizeof(opened))

    cdef int read_later(self, Node* element, Role role, int mark) except -1 nogil:
        """Reads one element, without its siblings, before anything that was deferred earlier."""
        cdef OpenElement waiting = OpenElement(element, mark, self.shadows.current, role)
        return append(&self.stack, &waiting, sizeof(waiting))

    cdef int close_element(self) except -1 nogil:
        self.stack.size -= sizeof(OpenElement)
        cdef OpenElement closed = (<OpenElement*> (self.stack.data + self.stack.size))[0]
        self.node, self.mark, self.shadows.current = closed.resume, closed.outer_mark, closed.shadow_root
        if is_container(closed.role):
            self.close_container()
        elif closed.role == CODE_LINE:
            self.add_line_edge(PIECE_LINE_END)
        elif closed.role == QUOTATION:
            self.add_literal(b"\xe2\x80\x9d", self.mark)
        elif closed.role == NOTE:
            self.node, self.shadows.current = NULL, 0
            open_note(self, closed.resume)
        elif closed.role == SLOTTED:
            self.node = NULL
            if not self.is_excluded(closed.resume):
                self.open_element(closed.resume, NULL)
        return 0

    cdef int close_container(self) except -1 nogil:
        cdef ContainerRow* closed = &self.table.container_rows[self.container]
        cdef int container = self.container
        if self.has_pieces() and closed.lo == self.table.block_count and not (self.in_code or self.note):
            read_imitation_item(self)
        self.end_block()
        if closed.lo == self.table.block_count and is_cell(closed.node):
            self.add_icon_value(closed.node)
        self.note = 0 if self.container == self.note else self.note
        closed.hi, self.container, self.in_code = self.table.block_count, closed.parent, False
        if closed.hi - closed.lo == 1 and tag_is(closed.node, "td"):
            join_amount(self.table, container)
            self.first_piece = self.table.piece_count
        if closed.look & LOOK_PAGE_BREAK:
            self.add_page_break()
        return read_waiting_notes(self) if self.notes_due < self.table.note_count else 0

    cdef int add_icon_value(self, Node* cell) except -1 nogil:
        cdef Text value
        if not find_icon_value(self, cell, &value):
            return 0
        while self.table.media_count:
            if self.table.media_rows[self.table.media_count - 1].container < self.container:
                break
            self.table.media_count -= 1
            self.table.media_memory.size -= sizeof(MediaRow)
        self.table.add_piece(PieceRow(value, NO_MARK, PIECE_TEXT))
        return self.end_block()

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
