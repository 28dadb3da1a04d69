# Code blocks: their language, and those that are not marked as such.
# Uses characters.pxi: bytes_of, run_end
# Uses kept.pxi: Kept, NONE
# Uses nodes.pxi: Node, new_node, new_span, CODE, CODE_BLOCK, PLAIN

cdef enum:
    MOST_UNMARKED_PIECES = 2
    WRAPPERS_ASKED = 6
    MOST_NODES_BEFORE_CODE = 300
    MOST_REMEMBERED_HINTS = 1000

cdef list LANGUAGE_HINTS = [name.encode() for name in ("class", "lang", *LANGUAGE_ATTRIBUTES)]


@cython.final
cdef class CodeReader:
    cdef Kept kept
    cdef Buffer pieces, texts, code
    cdef dict by_hints, by_container

    def __init__(self, Kept kept):
        self.kept, self.by_hints, self.by_container = kept, {}, {}

    def __dealloc__(self):
        release(&self.pieces)
        release(&self.texts)
        release(&self.code)

    cdef Node read(self, int block):
        """The block as a leaf, if it is code: in a `pre`, or a `code` element of several lines by itself."""
        cdef BlockRow row = self.kept.table.block_rows[block]
        cdef bint is_marked = self.kept.containers[row.container].code
        cdef Text code = block_text(self.kept.table, block) if is_marked else self.unmarked_code(row)
        if not code.size:
            return None
        cdef Node leaf = new_node(CODE_BLOCK, row.container)
        leaf.held = new_span(CODE, bytes_of(code), PLAIN, None)
        leaf.label = self.by_container.get(row.container)
        if leaf.label is None:
            leaf.label = self.language_of(row.container)
            if self.kept.blocks_in(row.container) > 1:
                self.by_container[row.container] = leaf.label
        return leaf

    cdef bint is_bar_of(self, Node bar, Node code) noexcept:
        """Whether a short leaf shares a wrapper with the code after it, and with nothing else."""
        cdef int wrapper = bar.container
        if self.kept.blocks_in(wrapper) > 2 or bar.held is None or type(bar.held) is list:
            return False
        for _ in range(WRAPPERS_ASKED):
            if wrapper == 0 or self.kept.containers[wrapper].hi > self.kept.containers[code.container].lo:
                break
            wrapper = self.kept.containers[wrapper].parent
        return self.kept.blocks_in(wrapper) == 2 and one_of(self.kept.tag(wrapper), "div figure")

    cdef Text unmarked_code(self, BlockRow block) except *:
        cdef const MarkRow* marks = self.kept.table.mark_rows
        cdef PieceRow piece
        cdef int count = 0
        cdef bint has_breaks = False
        self.pieces.size = self.code.size = 0
        for piece in self.kept.table.piece_rows[block.first_piece : block.end_piece]:
            if piece.mark != NO_MARK and marks[piece.mark].style & STYLE_CODE:
                append(&self.pieces, &piece, sizeof(piece))
                has_breaks |= marks[piece.mark].kind == MARK_BREAK
                count += 1
            elif not piece.text.size or not is_blank(piece.text):
                return Text(NULL, 0)
        if block.end_piece - block.first_piece - count > MOST_UNMARKED_PIECES:
            return Text(NULL, 0)
        if has_breaks:
            self.unwrap(<PieceRow*> self.pieces.data, count)
        elif not equals(self.kept.tag(block.container), "div"):
            return Text(NULL, 0)
        write_code(&self.code, <PieceRow*> self.pieces.data, count, marks)
        return written(&self.code) if has_breaks or has_byte(written(&self.code), c'\n') else Text(NULL, 0)

    cdef int unwrap(self, PieceRow* pieces, int count) except -1:
        """Where `br`s end the lines, the source's own newlines do not."""
        cdef Py_ssize_t at, size = 0
        cdef int index
        cdef Text text
        for index in range(count):
            size += pieces[index].text.size
        cdef char* copy = reserve(&self.texts, size)
        for index in range(count):
            if self.kept.table.mark_rows[pieces[index].mark].kind == MARK_BREAK:
                continue
            text = after(pieces[index].text, run_end(pieces[index].text, 0, c'\n'))
            while ends(text, "\n"):
                text.size -= 1
            for at in range(text.size):
                copy[at] = c' ' if text.data[at] == c'\n' else text.data[at]
            pieces[index].text = Text(copy, text.size)
            copy += text.size
        return 0

    cdef str language_of(self, int container):
        cdef Element* inner = first_code_element(self.kept.containers[container].node)
        cdef str language = self.language_on(inner) if inner else ""
        cdef int level
        for level in range(WRAPPERS_ASKED):
            # A wrapper with more than the code and its title may name another code block's language.
            if language or container == NONE or (self.kept.blocks_in(container) > 2 and (level or inner)):
                break
            language = self.language_on(self.kept.containers[container].node)
            container = self.kept.containers[container].parent
        return language

    cdef str language_on(self, const Element* element):
        cdef bytes name
        hints = tuple([to_str(attribute(element, name)) for name in LANGUAGE_HINTS])
        language = self.by_hints.get(hints)
        if language is None:
            language = language_named(*hints)
            if len(self.by_hints) < MOST_REMEMBERED_HINTS:
                self.by_hints[hints] = language
        return language


cdef Element* first_code_element(Element* root) noexcept:
    cdef Element* node = root
    for _ in range(MOST_NODES_BEFORE_CODE):
        if not node or equals(tag_of(node), "code"):
            return node
        node = following(node, root)
    return NULL
