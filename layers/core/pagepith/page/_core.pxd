# The block table, for the compiled modules that read it.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uintptr_t

from pagepith.native.buffer cimport Buffer
from pagepith.native.text cimport Text, literal


cdef struct Node:  # the start of lexbor's lxb_dom_node_t
    void* events
    uintptr_t name
    uintptr_t prefix
    uintptr_t namespace
    void* document
    Node* next
    Node* previous
    Node* parent
    Node* first_child
    Node* last_child
    void* user
    int type


cdef enum:
    # What an inline element, or any inline element around it, does to its text.
    STYLE_LINK = 1
    STYLE_STRONG = 2
    STYLE_EMPHASIS = 4
    STYLE_CODE = 8
    STYLE_CONTROL = 16
    STYLE_TIME = 32
    STYLE_SMALL = 64
    STYLE_RAISED = 128
    NO_MARK = -1


cdef enum:
    # What CSS does to an element's text.
    LOOK_STRUCK = 1
    LOOK_BOLD = 2
    LOOK_LIGHT = 4
    LOOK_ITALIC = 8
    LOOK_UPRIGHT = 16
    LOOK_TYPEFACE = LOOK_BOLD | LOOK_LIGHT | LOOK_ITALIC | LOOK_UPRIGHT
    LOOK_NEWLINES = 32
    LOOK_UNWRAPPED = 64
    LOOK_MONOSPACE = 128
    LOOK_LETTERS = 256
    LOOK_ROMAN = 512
    LOOK_CAPITALS = 1024
    LOOK_NUMBERING = LOOK_LETTERS | LOOK_ROMAN | LOOK_CAPITALS
    LOOK_PAGE_BREAK = 2048  # a printed page ends before or after it
    LOOK_BLOCK = 4096


cdef enum MarkKind:
    MARK_ELEMENT
    MARK_BREAK
    MARK_MEDIA
    MARK_FORMULA
    MARK_DISPLAY_FORMULA


cdef enum PieceKind:
    PIECE_TEXT
    PIECE_LINE_END  # in code, the edge of a line's element: a newline, unless the source has one there
    PIECE_BLANK_LINE


cdef struct MarkRow:  # an inline element around a piece of text
    Node* node
    Text href
    int outer
    uint8_t style
    uint8_t kind
    uint8_t has_class
    uint8_t is_box  # laid out by itself: as a block, or as an item of a flex or grid box
    uint8_t has_fragment
    uint16_t look  # its own, and LOOK_NEWLINES from those around it


cdef struct PieceRow:  # source text and its innermost mark. A `br` is a newline, an image an empty text
    Text text
    int mark
    PieceKind kind


cdef struct BlockRow:
    int container
    int first_piece
    int end_piece
    int text_start
    int text_size


cdef struct ContainerRow:  # a block-level element, holding blocks `lo` to `hi - 1`
    Node* node
    int parent
    int lo
    int hi
    uint8_t collapsed
    uint8_t code
    uint16_t look  # with what it inherits
    # For a paragraph that imitates a list's item. Any other container has zeros.
    uint16_t item_indent  # in points, and at least 1
    uint16_t item_number  # zero after a bullet
    uint8_t marker_pieces  # how many of its block's pieces are the bullet or the number


cdef struct MediaRow:  # images or embeds with no text beside them, standing just before block `before`
    int before
    int container
    int first_piece
    int end_piece


cdef struct NoteRow:  # a reference in a sentence, and the container of its note
    int block
    int piece
    int mark
    int container


@cython.final
cdef class Table:
    cdef readonly object tree
    cdef Table source  # what a derived table's texts belong to
    cdef Buffer block_memory, container_memory, media_memory, piece_memory, mark_memory
    cdef Buffer text_memory, copied_texts, declarations, note_memory
    cdef Buffer citation_memory, hidden_memory, page_break_memory
    cdef BlockRow* block_rows
    cdef ContainerRow* container_rows
    cdef MediaRow* media_rows
    cdef PieceRow* piece_rows
    cdef MarkRow* mark_rows
    cdef readonly int block_count, container_count, media_count
    cdef int piece_count, mark_count, note_count

    cdef int add_block(self, BlockRow row) except -1 nogil
    cdef int add_container(self, ContainerRow row) except -1 nogil
    cdef int add_media(self, MediaRow row) except -1 nogil
    cdef int add_piece(self, PieceRow row) except -1 nogil
    cdef int add_mark(self, MarkRow row) except -1 nogil
    cdef const char* copy_of(self, Text text) except NULL nogil
    cdef Table derived(self)
    cdef object wrap(self, Node* node)
    cdef object mark(self, int index)
    cdef list pieces(self, int first, int end)


@cython.no_gc
cdef class View:
    cdef Table table
    cdef readonly int index


@cython.no_gc
cdef class ElementView(View):
    cdef Node* element
    cdef dict attributes


@cython.final
@cython.no_gc
cdef class Container(ElementView):
    cdef readonly int parent, lo, hi
    cdef readonly bint collapsed, code


@cython.final
@cython.no_gc
cdef class Mark(ElementView):
    cdef readonly int style


cdef inline Text block_text(Table table, int block) noexcept nogil:
    return Text(
        table.text_memory.data + table.block_rows[block].text_start, table.block_rows[block].text_size
    )


cdef Text tag_of(const Node* node) noexcept nogil
cdef Text tag_of_mark(const MarkRow* mark) noexcept nogil
cdef Text attribute_named(const Node* node, Text name) noexcept nogil
cdef void find_attributes(const Node* node, const Text* names, int count, Text* values) noexcept nogil
cdef Text data_of(const Node* node) noexcept nogil
cdef bint is_element(const Node* node) noexcept nogil
cdef bint is_heading(Text tag) noexcept nogil
cdef Node* following(Node* node, const Node* root) noexcept nogil
cdef int write_prose(Buffer* out, const PieceRow* pieces, int count, const MarkRow* marks) except -1 nogil
cdef int write_code(Buffer* out, const PieceRow* pieces, int count, const MarkRow* marks) except -1 nogil
cdef int write_visible(Buffer* out, Text text) except -1 nogil


cdef inline Text attribute(const Node* node, const char* name) noexcept nogil:
    """Absent if the element lacks it, and empty if it has no value."""
    return attribute_named(node, literal(name))
