# The labels of the kept footnotes.

cdef enum:
    MOST_LABEL_PIECES = 4


cdef tuple label_notes(Kept kept, footnotes):
    """Labels each kept note that kept text refers to: by the note's container, and by each link's mark."""
    cdef dict of_notes = {}, of_links = {}
    cdef set taken = set()
    for footnote in footnotes:
        if kept.has(footnote.block) and kept.count_in(footnote.note):
            if footnote.note not in of_notes:
                label = footnote.label
                if not (label.isascii() and label.isalnum()) or label in taken:
                    label = f"note-{len(taken) + 1}"
                of_notes[footnote.note] = label
                taken.add(label)
            of_links[footnote.link] = of_notes[footnote.note]
    return of_notes, of_links


cdef int label_pieces(Table table, BlockRow block, str label) except -1:
    """How many of a note's first pieces are its own number, standing in an element of its own."""
    cdef int count = 0, found = 0
    cdef int end = min(block.end_piece, block.first_piece + MOST_LABEL_PIECES)
    cdef bint is_marked = False
    cdef PieceRow piece
    opening = ""
    for piece in table.piece_rows[block.first_piece : end]:
        opening += to_str(piece.text)
        is_marked |= piece.mark != NO_MARK
        count += 1
        if is_marked and opening.strip(" \n\xa0[]().:^") == label:
            found = count
    return found
