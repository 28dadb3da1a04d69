# Paragraphs that are written as `span` elements.
# Uses inline_notes.pxi: PIECES_ASKED
# Uses spacing.pxi: class_of, UPPER
# Uses tree.pxi: first_text, tag_is
# Uses walk.pxi: Walk
# Uses widgets.pxi: glance

cdef enum:
    LEAST_PARAGRAPH_BYTES = 40


cdef int is_paragraph_span(Walk walk, Node* span, bint is_styled_as_block) except -1 nogil:
    """Labels and badges are styled as blocks too, so a span that only CSS marks must have a longer text."""
    if not is_styled_as_block or walk.in_paragraph() or walk.style() & (STYLE_LINK | STYLE_CONTROL):
        return False
    glance(&walk.scratch, span)
    cdef Text text = stripped(written(&walk.scratch))
    return text.size >= LEAST_PARAGRAPH_BYTES and ends_sentence(text)


cdef bint follows_paragraph_span(Walk walk, Node* span) noexcept nogil:
    """Whether it starts a sentence directly after a like span has ended one, with no space between.

    No page shows `later.Each`, so a stylesheet that was not fetched makes blocks of them.
    """
    if not (walk.has_pieces() and tag_is(span.previous, "span")) or walk.in_paragraph():
        return False
    if byte_at(walk.last_piece().text, walk.last_piece().text.size - 1) not in b".!?":
        return False
    cdef Py_ssize_t size = 0
    cdef int index
    for index in range(max(walk.first_piece, walk.table.piece_count - PIECES_ASKED), walk.table.piece_count):
        size += walk.table.piece_rows[index].text.size
    return (
        size >= LEAST_PARAGRAPH_BYTES
        and class_of(first_character(first_text(span))) & UPPER != 0
        and same(attribute(span, "class"), attribute(span.previous, "class"))
    )


cdef inline bint ends_sentence(Text text) noexcept nogil:
    # Also ” … । 。 ！ ？
    return last_character(text) in (
        c'.', c'!', c'?', c':', c'"', 0x201D, 0x2026, 0x964, 0x3002, 0xFF01, 0xFF1F
    )
