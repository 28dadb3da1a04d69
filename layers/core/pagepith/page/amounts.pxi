# Accounting tables align their figures by giving `$`, `)` and `%` cells of their own. Those join the number.
# Uses block_text.pxi: write_prose
# Uses element_names.pxi: LONGEST_NAMES
# Uses inline_notes.pxi: letters_in, LEAST_NOTE_LETTERS
# Uses spacing.pxi: is_currency, skip_sign
# Uses table.pxi: Table
# Uses tree.pxi: element_beside, first_text, following, is_element, past, tag_is, tag_of

cdef enum:
    LONGEST_AMOUNT = 40  # in bytes
    MOST_AMOUNT_PIECES = 16
    MOST_AMOUNT_CONTAINERS = 12
    MOST_CELLS_COMPARED = 60
    NODES_BEFORE_FIRST_ROW = 80


cdef int join_amount(Table table, int cell) except -1 nogil:
    """Asked of a cell that has just closed with one block. Joins it with the block of the cell before."""
    cdef int last = table.block_count - 1
    if last < 1 or table.block_rows[last].text_size + table.block_rows[last - 1].text_size > LONGEST_AMOUNT:
        return 0
    cdef Text left = block_text(table, last - 1), right = block_text(table, last)
    cdef bint is_prefix = opens_amount(left) and is_amount(right)
    if not (is_prefix or (closes_amount(right) and is_amount(left))):
        return 0
    cdef int earlier = cell_before(table, cell)
    if not earlier or not may_join_last_blocks(table):
        return 0
    cdef Node* sign = table.container_rows[earlier if is_prefix else cell].node
    return 0 if has_own_column(sign) else join_last_blocks(table, earlier, is_prefix)


cdef Text past_currency(Text text) noexcept nogil:
    """`$`, `€`, and `US$` or `R$`."""
    cdef Py_ssize_t letters = 0
    while letters < 2 and is_upper(byte_at(text, letters)):
        letters += 1
    cdef Text rest = after(text, letters)
    cdef uint32_t c = first_character(rest)
    if is_currency(c) or 0x20A0 <= c <= 0x20BF:
        return left_stripped(after(rest, first_characters(rest, 1).size))
    return text


cdef Text past_openers(Text text) noexcept nogil:
    skip(&text, "(")
    text = past_currency(text)
    skip(&text, "(")
    return text


cdef inline bint opens_amount(Text text) noexcept nogil:
    return text.size > 0 and not past_openers(text).size


cdef inline bint closes_amount(Text text) noexcept nogil:
    return byte_at(text, 0) in b")%" and one_of(text, ") % )% %)")


cdef bint is_amount(Text text) noexcept nogil:
    """A figure, or the dash that stands for none."""
    text = past_openers(text)
    if one_of(text, b"- -- \xe2\x80\x93 \xe2\x80\x94"):
        return True
    skip_sign(&text)
    skip(&text, ".")
    return is_digit(byte_at(text, 0)) and letters_in(text) < LEAST_NOTE_LETTERS


cdef int cell_before(Table table, int cell) noexcept nogil:
    """The cell just before this one in its row, if it holds one block. Otherwise zero."""
    cdef ContainerRow* rows = table.container_rows
    cdef int index
    if table.container_count - cell > MOST_AMOUNT_CONTAINERS:
        return 0
    for index in range(cell - 1, max(rows[cell].parent, cell - MOST_AMOUNT_CONTAINERS), -1):
        if rows[index].parent == rows[cell].parent:
            return index if rows[index].hi - rows[index].lo == 1 and rows[index].hi == rows[cell].lo else 0
    return 0


cdef bint may_join_last_blocks(Table table) noexcept nogil:
    """Not if a picture, a note's reference or code would have to move."""
    cdef BlockRow left = table.block_rows[table.block_count - 2]
    cdef BlockRow right = table.block_rows[table.block_count - 1]
    cdef int index
    if left.end_piece != right.first_piece or right.end_piece != table.piece_count:
        return False
    if right.end_piece - left.first_piece > MOST_AMOUNT_PIECES:
        return False
    for index in range(left.first_piece, right.end_piece):
        if not table.piece_rows[index].text.size:
            return False
    return not (
        table.container_rows[left.container].code
        or table.container_rows[right.container].code
        or last_reference(&table.note_memory) >= left.first_piece
        or last_reference(&table.citation_memory) >= left.first_piece
    )


cdef inline int last_reference(const Buffer* notes) noexcept nogil:
    return (<NoteRow*> (notes.data + notes.size) - 1).piece if notes.size else -1


cdef bint has_own_column(Node* sign) noexcept nogil:
    """Whether the table's first row has a cell for each cell of this row, and a title above the sign.

    Then the sign is data, as in a table of units or of characters.
    """
    cdef Node* title = first_row_of(sign.parent)
    cdef Node* cell = sign.parent.first_child
    cdef Node* above = NULL
    title = title.first_child if title else NULL
    for _ in range(MOST_CELLS_COMPARED):
        title, cell = element_near(title), element_near(cell)
        if not (title and cell):
            break
        above = title if cell == sign else above
        title, cell = title.next, cell.next
    if not above or (title == NULL) != (cell == NULL):
        return False
    cdef Text text = stripped(before(first_text(above), LONGEST_NAMES))
    return text.size and not (opens_amount(text) or closes_amount(text))


cdef inline Node* element_near(Node* node) noexcept nogil:
    return node if not node or is_element(node) else element_beside(node, True)


cdef Node* first_row_of(Node* row) noexcept nogil:
    cdef Node* table = row.parent.parent if row.parent and row.parent.parent else row
    cdef Node* node = table
    for _ in range(NODES_BEFORE_FIRST_ROW):
        if not node or tag_is(node, "tr"):
            return node
        node = past(node, table) if one_of(tag_of(node), "caption colgroup") else following(node, table)
    return NULL


cdef int join_last_blocks(Table table, int first_container, bint in_later_cell) except -1 nogil:
    """The joined block stays in the number's cell, and the sign's cell is left empty."""
    cdef int last = table.block_count - 1, index
    cdef BlockRow* joined = &table.block_rows[last - 1]
    cdef BlockRow right = table.block_rows[last]
    cdef PieceRow* pieces = table.piece_rows
    cdef int end = joined.end_piece, start = right.first_piece
    while end > joined.first_piece + 1 and is_blank(pieces[end - 1].text):
        end -= 1
    if not is_blank(pieces[end - 1].text):
        pieces[end - 1].text = right_stripped(pieces[end - 1].text)
    if not is_blank(pieces[start].text):
        pieces[start].text = left_stripped(pieces[start].text)
    memmove(pieces + end, pieces + start, (right.end_piece - start) * sizeof(PieceRow))
    table.piece_count = joined.end_piece = end + right.end_piece - start
    table.piece_memory.size = table.piece_count * sizeof(PieceRow)
    table.text_memory.size = joined.text_start
    write_prose(
        &table.text_memory, pieces + joined.first_piece, joined.end_piece - joined.first_piece,
        table.mark_rows,
    )
    joined.text_size = table.text_memory.size - joined.text_start
    joined.container = right.container if in_later_cell else joined.container
    table.block_count -= 1
    table.block_memory.size -= sizeof(BlockRow)
    cdef ContainerRow* row
    cdef int first_moved = last if in_later_cell else last + 1
    for index in range(first_container, table.container_count):
        row = &table.container_rows[index]
        row.lo -= row.lo >= first_moved
        row.hi -= row.hi >= first_moved
    return 0
