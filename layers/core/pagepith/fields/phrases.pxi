# A block's text, cut wherever its innermost inline element changes.
# Uses no other .pxi file.

cdef enum:
    MOST_MARKS = 6
    MOST_PIECES = 60


def phrases_of(Table table not None, int block):
    """The fields of a Phrase for each run that is not blank."""
    if not 0 <= block < table.block_count:
        raise IndexError(block)
    cdef const PieceRow* pieces = table.piece_rows
    cdef int mark, piece = table.block_rows[block].first_piece
    cdef int end = min(table.block_rows[block].end_piece, piece + MOST_PIECES)
    cdef Buffer run = Buffer(NULL, 0, 0)
    cdef list found = []
    try:
        while piece < end:
            mark, run.size = pieces[piece].mark, 0
            while piece < end and pieces[piece].mark == mark:
                write(&run, pieces[piece].text)
                piece += 1
            if not is_blank(written(&run)):
                found.append(phrase(table, block, " ".join(to_str(written(&run)).split()), mark))
        return found
    finally:
        release(&run)


cdef tuple phrase(Table table, int block, str text, int innermost):
    cdef tuple marks = marks_from(table.mark(innermost))
    cdef Mark mark
    for mark in marks:
        if equals(tag_of_mark(&table.mark_rows[mark.index]), "a"):
            return block, text, marks, mark, to_str(attribute(mark.element, "href"))
    return block, text, marks, None, ""


cpdef tuple marks_from(Mark mark):
    """It and the few around it."""
    cdef list marks = []
    while mark is not None and len(marks) < MOST_MARKS:
        marks.append(mark)
        mark = mark.table.mark(mark.table.mark_rows[mark.index].outer)
    return tuple(marks)
