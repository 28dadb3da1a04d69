# Margin notes and pop-up notes. Each leaves a reference in its sentence, and is read after its paragraph.
# Uses element_names.pxi: Role, BLOCK, CLASS_NOTE, CLASS_SCREEN_READER, INLINE, LONGEST_NAMES, NOTE, SKIPPED
# Uses spacing.pxi: class_of, is_number, ALPHANUMERIC, DIGIT
# Uses table.pxi: Table, link_around
# Uses tree.pxi: data_of, following, past, tag_is, tag_of
# Uses visibility.pxi: Visibility, HIDDEN
# Uses walk.pxi: Walk
# Uses widgets.pxi: glance

cdef enum:
    NOTE_NODES_ASKED = 40
    LEAST_NOTE_LETTERS = 4
    PIECES_ASKED = 8
    LONGEST_PHRASE = 60
    MOST_INLINE_NOTES = 10_000
    MOST_BRACKETED_NUMBERS = 2000

cdef const char* MARGIN_NOTE_NAMES = "sidenote side-note side_note marginnote margin-note margin_note"
cdef const char* NOTE_SIGNS = b"* ** \xe2\x80\xa0 \xe2\x80\xa1 \xe2\x8a\x95"  # † ‡ ⊕
cdef const char* NO_PLACE_FOR_NOTES = "ul ol li dl table thead tbody tfoot tr td th h1 h2 h3 h4 h5 h6"


cdef bint names_note(Text name) noexcept nogil:
    return (
        mentions(name, MARGIN_NOTE_NAMES)
        or mentions(name, "footnote foot-note endnote inline-note note-content note-popup ltx_note")
    ) and not mentions(
        name, "<ref> refer link number <num> marker _mark toggle button anchor label trigger <has> notes>"
    )


cdef int note_role(Walk walk, Node* element, Role role, int flags) except -1 nogil:
    """SKIPPED if an element with a note's name is one that interrupts a sentence, and has been deferred."""
    cdef bint is_hidden = walk.visibility.judge(element, flags) == HIDDEN
    cdef bint goes_on = not is_blank(data_of(element.next))
    if walk.in_code or walk.style() & STYLE_LINK or flags & CLASS_SCREEN_READER or tag_is(element, "a"):
        return role
    if walk.table.note_count == MOST_INLINE_NOTES:
        return role
    if role != INLINE and not (role == BLOCK and (goes_on or is_hidden)):
        return role
    if not follows_words(walk) and not (goes_on and mentions(attribute(element, "class"), MARGIN_NOTE_NAMES)):
        return role
    if not has_note_text(element) or (not is_hidden and wraps_note(walk.visibility, element)):
        return role
    cdef int own = own_reference(walk)
    if own >= 0 and is_hidden and leads_elsewhere(walk.table, walk.table.piece_rows[own].mark, element):
        return SKIPPED  # It only previews a note that stands at the foot of the page.
    if own < 0 and not is_hidden and is_annotated_phrase(&walk.scratch, element):
        return role
    add_reference(walk, element, own)
    return SKIPPED


cdef int add_reference(Walk walk, Node* note, int own) except -1 nogil:
    """`own` is the piece that the page has as the reference, which this one replaces, or -1."""
    cdef Text label = bare_label(walk.table.piece_rows[own].text) if own >= 0 else Text(NULL, 0)
    if own >= 0:
        walk.table.piece_count = own
        walk.table.piece_memory.size = own * sizeof(PieceRow)
    walk.scratch.size = 0
    write(&walk.scratch, literal("["))
    if is_number(label):
        write(&walk.scratch, label)
    else:
        write_number(&walk.scratch, walk.table.note_count + 1)
    write(&walk.scratch, literal("]"))
    cdef int mark = walk.add_plain_mark(note, MARK_ELEMENT, walk.mark)
    cdef MarkRow* reference = &walk.table.mark_rows[mark]
    reference.style |= STYLE_RAISED
    walk.add_copy(written(&walk.scratch), mark)
    cdef NoteRow row = NoteRow(walk.table.block_count, walk.table.piece_count - 1, mark, 0)
    walk.table.note_count += 1
    return append(&walk.table.note_memory, &row, sizeof(row))


cdef int write_number(Buffer* out, int number) except -1 nogil:
    cdef char digit = c'0' + number % 10
    if number > 9:
        write_number(out, number // 10)
    return append(out, &digit, 1)


cdef int read_waiting_notes(Walk walk) except -1 nogil:
    cdef NoteRow* rows = <NoteRow*> walk.table.note_memory.data
    cdef int index
    if walk.note or one_of(tag_of(walk.table.container_rows[walk.container].node), NO_PLACE_FOR_NOTES):
        return 0
    walk.descend(NULL, INLINE)
    for index in range(walk.table.note_count - 1, walk.notes_read - 1, -1):
        walk.read_later(walk.table.mark_rows[rows[index].mark].node, NOTE, NO_MARK)
    walk.notes_due = walk.table.note_count
    return 0


cdef int open_note(Walk walk, Node* note) except -1 nogil:
    walk.open_container(note, BLOCK, 0)
    walk.note = (<NoteRow*> walk.table.note_memory.data)[walk.notes_read].container = walk.container
    walk.notes_read += 1
    return 0


cdef bint follows_words(Walk walk) noexcept nogil:
    """Whether the block has words so far. A note at the foot of the page follows only its number."""
    cdef int index, letters = 0
    for index in range(max(walk.first_piece, walk.table.piece_count - PIECES_ASKED), walk.table.piece_count):
        letters += letters_in(walk.table.piece_rows[index].text)
    return letters >= LEAST_NOTE_LETTERS or walk.table.piece_count - walk.first_piece > PIECES_ASKED


cdef int letters_in(Text text) noexcept nogil:
    """Counts the letters near the start of a text, up to LEAST_NOTE_LETTERS."""
    cdef Py_ssize_t at = 0
    cdef int letters = 0
    text = before(text, LONGEST_NAMES)
    while at < text.size and letters < LEAST_NOTE_LETTERS:
        letters += class_of(next_character(text, &at)) & (ALPHANUMERIC | DIGIT) == ALPHANUMERIC
    return letters


cdef bint has_note_text(Node* element) noexcept nogil:
    """Whether it has words other than a label such as `note 3`."""
    cdef Node* node = element
    cdef int letters = 0
    cdef Text text
    for _ in range(NOTE_NODES_ASKED):
        if not node or letters >= LEAST_NOTE_LETTERS:
            break
        text = bare_label(data_of(node))
        if not skip(&text, "footnote"):
            skip(&text, "note")
        letters += letters_in(text)
        node = past(node, element) if starts(attribute(node, "href"), "#") else following(node, element)
    return letters >= LEAST_NOTE_LETTERS


cdef int is_annotated_phrase(Buffer* scratch, Node* element) except -1 nogil:
    """Whether it is a few words of the sentence itself, which a script gives a note."""
    if not is_space(last_character(data_of(element.previous))) or is_blank(data_of(element.previous)):
        return False
    glance(scratch, element)
    cdef Text text = stripped(written(scratch))
    return text.size < LONGEST_PHRASE and class_of(last_character(text)) & ALPHANUMERIC


cdef int wraps_note(Visibility visibility, Node* element) except -1 nogil:
    cdef Node* node = following(element, element)
    for _ in range(NOTE_NODES_ASKED):
        if not node:
            break
        if visibility.class_flags(attribute(node, "class")) & CLASS_NOTE and has_note_text(node):
            return True
        node = following(node, element)
    return False


cdef int own_reference(Walk walk) except -2 nogil:
    """The piece just before a note that is its number or sign, or -1."""
    cdef int index = walk.table.piece_count - 1
    if index > walk.first_piece and is_blank(walk.table.piece_rows[index].text):
        index -= 1
    if index < walk.first_piece or walk.table.piece_rows[index].mark == NO_MARK:
        return -1
    if walk.table.note_count:  # The reference of the note before is not this one's.
        if (<NoteRow*> walk.table.note_memory.data)[walk.table.note_count - 1].piece >= index:
            return -1
    cdef MarkRow* mark = &walk.table.mark_rows[walk.table.piece_rows[index].mark]
    cdef bint is_marked = mark.style & (STYLE_RAISED | STYLE_CONTROL | STYLE_LINK) or mentions(
        before(attribute(mark.node, "class"), LONGEST_NAMES), "note"
    )
    return index if is_marked and is_note_sign(walk.table.piece_rows[index].text) else -1


cdef bint leads_elsewhere(Table table, int mark, const Node* note) noexcept nogil:
    cdef int link = link_around(table.mark_rows, mark)
    if link == NO_MARK:
        return False
    cdef Text target = table.mark_rows[link].href
    target = after(target, find_byte(target, c'#', 0) + 1)
    return target.size and not one_of(target, "! 0 /") and not same(target, attribute(note, "id"))


cdef Text bare_label(Text text) noexcept nogil:
    text = stripped(text)
    if byte_at(text, 0) in b"^[(":
        text = after(text, 1)
    text.size -= byte_at(text, text.size - 1) in b"]).:"
    return text


cdef inline bint is_note_sign(Text text) noexcept nogil:
    text = bare_label(text)
    return (text.size <= 3 and is_number(text)) or one_of(text, NOTE_SIGNS)


cdef int add_with_bracketed_numbers(Walk walk, PieceRow piece) except -1 nogil:
    """Gives each `[1]` after some text a mark of its own, since it may turn out to refer to an endnote."""
    cdef Py_ssize_t at = find_byte(piece.text, c'[', 1), end
    cdef Node* around = walk.table.container_rows[walk.container].node
    while at < piece.text.size and walk.bracketed_numbers < MOST_BRACKETED_NUMBERS:
        end = at + digits_at(before(piece.text, at + 4), at + 1) + 2
        if end > at + 2 and byte_at(piece.text, end - 1) == c']':
            if at:
                walk.table.add_piece(PieceRow(before(piece.text, at), NO_MARK, PIECE_TEXT))
            piece.mark = walk.add_plain_mark(around, MARK_ELEMENT, NO_MARK)
            walk.table.add_piece(PieceRow(after(before(piece.text, end), at), piece.mark, PIECE_TEXT))
            piece.text, at = after(piece.text, end), -1
            walk.bracketed_numbers += 1
        at = find_byte(piece.text, c'[', at + 1)
    return walk.table.add_piece(PieceRow(piece.text, NO_MARK, PIECE_TEXT)) if piece.text.size else 0
