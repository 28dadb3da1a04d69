# The labels of the kept footnotes.
# Uses kept.pxi: Kept
# Uses nodes.pxi: Node, Span, hold, members, TEXT

cdef enum:
    MOST_LABEL_PIECES = 4


cdef tuple label_notes(Kept kept, footnotes):
    """Labels each kept note that kept text refers to: by its container, and by the marks that cite it."""
    cdef dict of_notes = {}, of_links = {}, as_printed = {}
    cdef set taken = set()
    for footnote in footnotes:
        if kept.has(footnote.block) and kept.count_in(footnote.note):
            if footnote.note not in of_notes:
                label = footnote.label
                if not (label.isascii() and label.isalnum()) or label in taken:
                    label = f"note-{len(taken) + 1}"
                of_notes[footnote.note], as_printed[footnote.note] = label, footnote.label
                taken.add(label)
            of_links.setdefault(footnote.link, {})[of_notes[footnote.note]] = None
    return of_notes, of_links, as_printed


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


cdef int drop_own_label(Node leaf, str label, bint is_numbered) except -1:
    """For a number that is only text. In a numbered list, a bare one is the note's first word."""
    cdef list spans = members(leaf)
    cdef Span first = spans[0]
    text = first.text if first.type == TEXT else ""
    openings = [f"[{label}]", f"({label})", f"{label}. ", f"{label}) ", f"{label}: "]
    if not is_numbered:
        openings.append(f"{label} " if label.isalnum() else label)
    for opening in openings:
        if text.startswith(opening):
            rest = text[len(opening) :].lstrip()
            if rest or len(spans) > 1:
                hold(leaf, ([first.with_text(rest)] if rest else []) + spans[1:])
            break
    return 0
