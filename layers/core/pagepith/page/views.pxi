# Read-only Python views of the table's rows. _core.pyi describes them.
# Uses block_text.pxi: write_prose
# Uses spacing.pxi: is_struck
# Uses table.pxi: Table, tag_of_mark
# Uses tree.pxi: AttributeNode, first_attribute, name_in, value_of, ATTRIBUTE_STRINGS, NUMBERED_NAMES, ...

LINK, STRONG, EMPHASIS, CODE = STYLE_LINK, STYLE_STRONG, STYLE_EMPHASIS, STYLE_CODE
CONTROL, TIME, SMALL, RAISED = STYLE_CONTROL, STYLE_TIME, STYLE_SMALL, STYLE_RAISED

ctypedef object (*NewView)(Table, int)


cdef str string_for(uintptr_t name, list numbered):
    return numbered[name] if name < NUMBERED_NAMES else to_str(name_in(name, NULL))


@cython.no_gc
cdef class View:
    def __eq__(self, other):
        return (
            type(other) is type(self)
            and (<View> other).table is self.table
            and (<View> other).index == self.index
        )

    def __hash__(self):
        return self.index


@cython.no_gc
cdef class ElementView(View):
    @property
    def node(self):
        return self.table.wrap(self.element)

    @property
    def attrs(self):
        cdef AttributeNode* each
        if self.attributes is None:
            self.attributes = {}
            each = first_attribute(self.element)
            while each:
                self.attributes[string_for(each.node.name, ATTRIBUTE_STRINGS)] = to_str(value_of(each))
                each = each.next
        return self.attributes


@cython.final
@cython.no_gc
cdef class Container(ElementView):
    @property
    def struck(self):
        return self.table.container_rows[self.index].look & LOOK_STRUCK != 0

    @property
    def tag(self):
        return string_for(self.element.name, TAG_STRINGS) if self.index else "body"


@cython.final
@cython.no_gc
cdef class Mark(ElementView):
    @property
    def struck(self):
        return is_struck(&self.table.mark_rows[self.index])

    @property
    def tag(self):
        cdef MarkRow* row = &self.table.mark_rows[self.index]
        return (
            string_for(row.node.name, TAG_STRINGS) if row.kind == MARK_ELEMENT else to_str(tag_of_mark(row))
        )

    @property
    def outer(self):
        return self.table.mark(self.table.mark_rows[self.index].outer)


@cython.final
@cython.no_gc
cdef class Block(View):
    cdef readonly str text
    cdef readonly int container

    @property
    def pieces(self):
        return self.table.pieces(
            self.table.block_rows[self.index].first_piece, self.table.block_rows[self.index].end_piece
        )

    @property
    def styles(self):
        cdef int index, styles = 0
        for index in range(
            self.table.block_rows[self.index].first_piece, self.table.block_rows[self.index].end_piece
        ):
            if self.table.piece_rows[index].mark != NO_MARK:
                styles |= self.table.mark_rows[self.table.piece_rows[index].mark].style
        return styles

    def text_without(self, int styles):
        cdef BlockRow row = self.table.block_rows[self.index]
        cdef Buffer pieces = Buffer(NULL, 0, 0), text = Buffer(NULL, 0, 0)
        cdef PieceRow piece
        try:
            for piece in self.table.piece_rows[row.first_piece : row.end_piece]:
                if piece.mark == NO_MARK or not self.table.mark_rows[piece.mark].style & styles:
                    append(&pieces, &piece, sizeof(piece))
            write_prose(&text, <PieceRow*> pieces.data, pieces.size // sizeof(PieceRow), self.table.mark_rows)
            return to_str(written(&text))
        finally:
            release(&pieces)
            release(&text)


@cython.final
@cython.no_gc
cdef class Media(View):
    cdef readonly int before, container

    @property
    def pieces(self):
        return self.table.pieces(
            self.table.media_rows[self.index].first_piece, self.table.media_rows[self.index].end_piece
        )


cdef object new_block(Table table, int index):
    cdef Block view = Block.__new__(Block)
    view.table, view.index = table, index
    view.text, view.container = to_str(block_text(table, index)), table.block_rows[index].container
    return view


cdef object new_container(Table table, int index):
    cdef Container view = Container.__new__(Container)
    cdef ContainerRow* row = &table.container_rows[index]
    view.table, view.index, view.element = table, index, row.node
    view.parent, view.lo, view.hi, view.collapsed, view.code = (
        row.parent,
        row.lo,
        row.hi,
        row.collapsed,
        row.code,
    )
    return view


cdef object new_mark(Table table, int index):
    cdef Mark view = Mark.__new__(Mark)
    cdef MarkRow* row = &table.mark_rows[index]
    view.table, view.index, view.element, view.style = table, index, row.node, row.style
    if row.kind in (MARK_FORMULA, MARK_DISPLAY_FORMULA):
        view.attributes = {"display": "block" if row.kind == MARK_DISPLAY_FORMULA else "inline"}
    elif row.kind == MARK_BREAK:
        view.attributes = {}
    return view


cdef object new_media(Table table, int index):
    cdef Media view = Media.__new__(Media)
    view.table, view.index = table, index
    view.before, view.container = table.media_rows[index].before, table.media_rows[index].container
    return view


@cython.final
@cython.no_gc
cdef class Rows:
    cdef Table table
    cdef int count
    cdef NewView new_view

    def __len__(self):
        return self.count

    def __getitem__(self, position):
        cdef Py_ssize_t index
        if isinstance(position, slice):
            return [self.new_view(self.table, each) for each in range(*position.indices(self.count))]
        index = position
        if not -self.count <= index < self.count:
            raise IndexError(position)
        return self.new_view(self.table, index + self.count if index < 0 else index)


cdef Rows new_rows(Table table, int count, NewView new_view):
    cdef Rows rows = Rows.__new__(Rows)
    rows.table, rows.count, rows.new_view = table, count, new_view
    return rows
