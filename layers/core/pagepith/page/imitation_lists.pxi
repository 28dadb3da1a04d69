# Paragraphs that imitate a list's items with a typed bullet or number, as word processors export them.
# Uses block_text.pxi: is_break
# Uses element_names.pxi: declares, next_declaration, LONGEST_NAMES
# Uses spacing.pxi: is_number, is_several_characters
# Uses tree.pxi: element_beside, first_text, tag_is, tag_of
# Uses walk.pxi: Walk

cdef enum:
    LONGEST_MARKER = 6  # in bytes
    LEVEL_POINTS = 36  # Word indents each level by half an inch
    MOST_INDENT_POINTS = 2000
    LEAST_PADDING = 3  # spaces that stand in for the tab after a marker

cdef const char* SYMBOL_FONTS = "symbol wingdings webdings"


cdef struct Marker:
    Text text
    int number  # zero for a bullet
    int look  # how the number is written
    int padding  # the no-break spaces after it
    bint is_whole_piece


cdef int read_imitation_item(Walk walk) except -1 nogil:
    """Asked of a container that is about to close with its only block. Marks it if it is such an item."""
    cdef ContainerRow* container = &walk.table.container_rows[walk.container]
    cdef Marker marker
    if not find_marker(walk, &marker) or not one_of(tag_of(container.node), "p div"):
        return 0
    cdef Text style = attribute(container.node, "style")
    cdef bint is_from_word = word_level(style) > 0 or has(attribute(container.node, "class"), "MsoList")
    cdef bint is_glyph = is_symbol_glyph(walk, marker, is_from_word)
    if not (is_glyph or is_item_marker(walk, &marker, is_from_word)) or not has_item_text(walk, marker):
        return 0
    container.item_indent, container.item_number = item_indent(style, marker.text), marker.number
    container.look = container.look & ~LOOK_NUMBERING | marker.look
    if marker.look & LOOK_LETTERS:
        walk.last_item_letter = marker.number
    walk.last_item = walk.container
    split_off_marker(walk, marker)
    # In a symbol font, `o` and `§` only draw a bullet, so they are no text. Other markers stay in the text.
    if is_glyph:
        walk.first_piece += 1
    else:
        container.marker_pieces = 1
    return 0


cdef bint find_marker(Walk walk, Marker* marker) noexcept nogil:
    """The block's first word, if it is short and could be set apart from the text."""
    cdef Text text = left_stripped(walk.pieces()[0].text), rest = before(text, LONGEST_MARKER + 4), word
    if is_bullet(first_character(text)):
        word = first_characters(text, 1)
    elif not next_word(&rest, &word) or word.size > LONGEST_MARKER:
        return False
    elif is_several_characters(word) and word.data[word.size - 1] not in b".)":
        return False
    rest = after(text, word.size)
    marker[0] = Marker(word, 0, 0, padding_of(rest), is_blank(rest))
    if marker.is_whole_piece and walk.table.piece_count > walk.first_piece + 1:
        marker.padding += padding_of(walk.pieces()[1].text)
    return True


cdef int padding_of(Text text) noexcept nogil:
    cdef Py_ssize_t at
    cdef int count = 0
    for at in range(min(text.size - left_stripped(text).size, LONGEST_NAMES)):
        count += byte_at(text, at) == 0xA0
    return count


cdef inline bint is_bullet(uint32_t c) noexcept nogil:
    # • ‣ ⁃ ■ ▪ ► ○ ● ◦ ➢ ➤, or the private range to which Windows maps symbol fonts
    return c > 0x2000 and (
        c in (0x2022, 0x2023, 0x2043, 0x25A0, 0x25AA, 0x25BA, 0x25CB, 0x25CF, 0x25E6, 0x27A2, 0x27A4)
        or 0xF020 <= c <= 0xF0FF
    )


cdef bint is_symbol_glyph(Walk walk, Marker marker, bint is_from_word) noexcept nogil:
    cdef uint32_t c = first_character(marker.text)
    cdef int mark = walk.pieces()[0].mark
    cdef bint is_padded = marker.padding >= LEAST_PADDING
    if is_several_characters(marker.text) or not (is_padded or marker.is_whole_piece):
        return False
    if c in (c'o', 0xB7) or 0xF020 <= c <= 0xF0FF:  # ·
        return is_from_word or is_padded
    if c == 0xA7 and (is_from_word or (is_padded and 0 < walk.last_item == walk.container - 1)):  # §
        return not is_digit(first_character(text_after_marker(walk, marker)))
    for _ in range(3 if is_from_word or is_padded else 0):
        if mark == NO_MARK:
            break
        if has_symbol_font(walk.table.mark_rows[mark].node):
            return True
        mark = walk.table.mark_rows[mark].outer
    return False


cdef inline bint has_symbol_font(const Node* element) noexcept nogil:
    cdef Text font = attribute(element, "face" if tag_is(element, "font") else "style")
    return mentions(before(font, LONGEST_NAMES), SYMBOL_FONTS)


cdef bint is_item_marker(Walk walk, Marker* marker, bint is_from_word) noexcept nogil:
    """Reads a number into the marker. Prose may begin with `1.` or `A.` too, so those must be set apart."""
    cdef Node* element = walk.table.container_rows[walk.container].node
    cdef bint hangs = is_from_word or declares(attribute(element, "style"), "text-indent", "-")
    cdef bint is_set_apart = marker.padding >= LEAST_PADDING or (hangs and marker.is_whole_piece)
    if is_bullet(first_character(marker.text)):
        return is_set_apart or (tag_is(element, "p") and is_beside_bullet(element))
    if one_of(marker.text, b"- \xe2\x80\x93"):  # –
        return is_set_apart and is_from_word
    return is_set_apart and read_item_number(marker, walk.last_item_letter)


cdef inline bint is_beside_bullet(const Node* element) noexcept nogil:
    return is_bullet(first_character(left_stripped(first_text(element_beside(element, True))))) or is_bullet(
        first_character(left_stripped(first_text(element_beside(element, False))))
    )


cdef bint read_item_number(Marker* marker, int last_letter) noexcept nogil:
    """`3.`, `b)`, `(iv)` and the like. An `i` is a letter only after an `h`."""
    cdef Text label = after(before(marker.text, marker.text.size - 1), starts(marker.text, "("))
    cdef Py_ssize_t at
    if not label.size or marker.text.data[marker.text.size - 1] not in b".)":
        return False
    if is_number(label) and label.size <= 3:
        for at in range(label.size):
            marker.number = 10 * marker.number + label.data[at] - c'0'
        return marker.number > 0
    cdef int letter = lowered(label.data[0]) - c'a' + 1 if label.size == 1 and is_letter(label.data[0]) else 0
    marker.number, marker.look = roman_value(label), LOOK_ROMAN
    if letter and (not marker.number or letter == last_letter + 1):
        marker.number, marker.look = letter, LOOK_LETTERS
    marker.look |= LOOK_CAPITALS if is_upper(label.data[0]) else 0
    return marker.number > 0


cdef int roman_value(Text numeral) noexcept nogil:
    """Up to 39. Zero for anything else."""
    cdef int value = 0
    while skip(&numeral, "x"):
        value += 10
    if skip(&numeral, "ix"):
        value += 9
    elif skip(&numeral, "iv"):
        value += 4
    else:
        value += 5 * skip(&numeral, "v")
        for _ in range(3):
            value += skip(&numeral, "i")
    return 0 if numeral.size or value > 39 else value


cdef Text text_after_marker(Walk walk, Marker marker) noexcept nogil:
    cdef Text text = left_stripped(after(left_stripped(walk.pieces()[0].text), marker.text.size))
    cdef int index
    for index in range(walk.first_piece + 1, walk.table.piece_count):
        if text.size:
            break
        text = left_stripped(walk.table.piece_rows[index].text)
    return text


cdef bint has_item_text(Walk walk, Marker marker) noexcept nogil:
    """Whether text follows the marker. A paragraph with another such line is not one item."""
    cdef PieceRow* pieces = walk.table.piece_rows
    cdef Text line
    cdef int index
    for index in range(walk.first_piece + 1, walk.table.piece_count - 1):
        if is_break(&pieces[index], walk.table.mark_rows):
            line = left_stripped(pieces[index + 1].text)
            if first_character(line) == first_character(marker.text) or is_digit(byte_at(line, 0)):
                return False
    return text_after_marker(walk, marker).size > 0


cdef int split_off_marker(Walk walk, Marker marker) except -1 nogil:
    """Makes the marker a piece of its own. The references of notes move with their pieces."""
    if marker.is_whole_piece:
        return 0
    cdef PieceRow first = walk.pieces()[0]
    walk.table.add_piece(first)
    cdef PieceRow* pieces = walk.pieces()
    memmove(pieces + 1, pieces, (walk.table.piece_count - walk.first_piece - 1) * sizeof(PieceRow))
    pieces[0].text, pieces[1].text = marker.text, after(left_stripped(first.text), marker.text.size)
    move_references(&walk.table.note_memory, walk.first_piece)
    move_references(&walk.table.citation_memory, walk.first_piece)
    return 0


cdef void move_references(Buffer* notes, int first_piece) noexcept nogil:
    cdef NoteRow* rows = <NoteRow*> notes.data
    cdef Py_ssize_t index = notes.size // sizeof(NoteRow)
    while index and rows[index - 1].piece >= first_piece:
        index -= 1
        rows[index].piece += 1


cdef int word_level(Text style) noexcept nogil:
    """The 2 of `mso-list: l0 level2 lfo1`, or zero."""
    style = after(style, find(style, literal("mso-list"), 0))
    cdef unsigned char digit = byte_at(style, find(style, literal("level"), 0) + 5)
    return digit - c'0' if is_digit(digit) else 0


cdef int item_indent(Text style, Text marker) noexcept nogil:
    cdef Text name, value
    cdef double points = 0
    cdef int level = word_level(style)
    while not level and next_declaration(&style, &name, &value):
        if equals_folded(name, "margin-left") or equals_folded(name, "padding-left"):
            points += length_in_points(value)
        elif equals_folded(name, "margin"):
            points += length_in_points(fourth_word(value))
    if points >= 1:
        return <int> min(points, MOST_INDENT_POINTS)
    # With no style left, Word's usual bullets tell the level: · then o then §.
    return LEVEL_POINTS * (level or (2 if equals(marker, "o") else 3 if equals(marker, b"\xc2\xa7") else 1))


cdef Text fourth_word(Text text) noexcept nogil:
    cdef Text word = Text(NULL, 0)
    for _ in range(4):
        next_word(&text, &word)
    return word


cdef double length_in_points(Text length) noexcept nogil:
    cdef double value = 0, scale = 1
    cdef bint in_fraction = False
    length = before(length, 16)
    while is_digit(byte_at(length, 0)) or starts(length, "."):
        if starts(length, "."):
            in_fraction = True
        else:
            value, scale = 10 * value + length.data[0] - c'0', scale * (10 if in_fraction else 1)
        length = after(length, 1)
    value /= scale
    if starts(length, "in") or starts(length, "cm") or starts(length, "mm"):
        return value * (72 if starts(length, "in") else 28.35 if starts(length, "cm") else 2.835)
    return value * (0.75 if starts(length, "px") else 12 if has(length, "em") else 1)
