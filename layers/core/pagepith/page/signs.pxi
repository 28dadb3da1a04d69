# Pictures that stand for text: emoji, formulas, and the ticks and crosses of a table.
# Uses element_names.pxi: CLASS_FORMULA_IMAGE, CLASS_SCREEN_READER, LONGEST_NAMES
# Uses tree.pxi: data_of, following, has_attribute, is_element, past, tag_is, tag_of
# Uses walk.pxi: Walk

cdef enum:
    LONGEST_EMOJI = 40
    LONGEST_SMILEY = 3
    LONGEST_ICON_NAME = 60
    ICON_NODES_ASKED = 30

cdef const char* EMOJI_NAMES = "emoji smilie smiley emoticon"
cdef const char* ICON_SETS = "icon <fa> <bi> <mdi> <ti> <ri> <ph> <pi> lucide feather"
cdef const char* YES_NAMES = "<check> checkmark checkcircle <tick> <yes> <done> <ok>"
cdef const char* NO_NAMES = "<times> xmark <cross> <close> <cancel> <clear> <remove> <x> <no>"
cdef const char* SIGN_FILES = "<check> checkmark <tick> <yes> <cross>"
cdef const char* VERDICTS = "<yes> <no> included supported available <tick> <check> checkmark <cross>"


cdef int add_emoji(Walk walk, const Node* image) except -1 nogil:
    """Returns whether the image draws characters, such as `✅` or `:-)`."""
    cdef Text text = stripped(attribute(image, "alt"))
    cdef Py_ssize_t at = 0
    cdef uint32_t c
    cdef bint is_drawn = True
    if not 0 < text.size <= LONGEST_EMOJI or digits_at(attribute(image, "width"), 0) > 2:
        return False
    while is_drawn and at < text.size:
        c = next_character(text, &at)
        is_drawn = 0x1F000 <= c < 0x1FB00 or 0x200D <= c < 0x2C00 or c == 0xFE0F or c >= 0xE0000
    if is_drawn:
        walk.table.add_piece(PieceRow(text, walk.mark, PIECE_TEXT))
        return True
    if not mentions(attribute(image, "class"), EMOJI_NAMES):
        if has_byte(text, c' ') or not mentions(attribute(image, "src"), EMOJI_NAMES):
            return False
    if text.size > LONGEST_SMILEY or text.data[0] not in b":;" or ends(text, ":"):
        return add_named_emoji(walk, text, attribute(image, "src"))
    walk.add_space()
    walk.table.add_piece(PieceRow(text, walk.mark, PIECE_TEXT))
    if not is_blank(before(data_of(image.next), 1)):
        walk.add_space()
    return True


cdef int add_named_emoji(Walk walk, Text name, Text source) except -1 with gil:
    utf8 = emoji_named(to_str(name), to_str(source)).encode()
    if utf8:
        walk.add_copy(text_of(utf8), walk.mark)
    return len(utf8) > 0


cdef bint draws_formula(const Node* image, int flags) noexcept nogil:
    cdef Text source = before(attribute(image, "src"), LONGEST_NAMES)
    return flags & CLASS_FORMULA_IMAGE or (
        (has(source, "tex") and has_any(source, "latex.php latex? /latex. .latex mimetex mathtex /tex/"))
        or has(source, "/math/")
        and has_any(source, "_images/math/ /math/render/")
        or has(source, "cht=tx")
    )


cdef inline bint is_cell(const Node* element) noexcept nogil:
    return tag_is(element, "td") or tag_is(element, "th") or ends(attribute(element, "role"), "cell")


cdef int find_icon_value(Walk walk, Node* cell, Text* value) except -1 nogil:
    """What a cell with no visible text says: its icon's accessible name, or else `✓` or `✗`."""
    cdef Node* node = cell
    cdef Text name = Text(NULL, 0), sign = Text(NULL, 0)
    cdef int for_screen_readers
    for _ in range(ICON_NODES_ASKED):
        if not node:
            break
        if is_element(node):
            for_screen_readers = walk.visibility.class_flags(attribute(node, "class")) & CLASS_SCREEN_READER
            if walk.is_excluded(node) or not (for_screen_readers or walk.visibility.shows(node)):
                node = past(node, cell)
                continue
            if one_of(tag_of(node), "a button select table iframe video") or (
                tag_is(node, "img") and not is_verdict_picture(node)
            ):
                return False
            if not name.size and (for_screen_readers or tag_is(node, "title")):
                name = stripped(data_of(node.first_child))
            elif not name.size and not (node == cell and not cell.first_child):
                name = accessible_name(node)
            sign = sign if sign.size else sign_of(node)
        node = following(node, cell)
    value[0] = name if 0 < name.size <= LONGEST_ICON_NAME else sign
    return value.size > 0


cdef Text accessible_name(const Node* element) noexcept nogil:
    cdef Text name = stripped(attribute(element, "alt" if tag_is(element, "img") else "aria-label"))
    if not name.size and mentions(attribute(element, "title"), VERDICTS):
        return stripped(attribute(element, "title"))
    return Text(NULL, 0) if tag_is(element, "input") else name


cdef bint is_verdict_picture(const Node* image) noexcept nogil:
    cdef Text description = stripped(attribute(image, "alt"))
    if digits_at(attribute(image, "width"), 0) > 2:
        return False
    if equals_folded(before(description, 4), "not "):
        description = after(description, 4)
    if has_byte(description, c' '):
        return False
    return sign_of(image).size or mentions(description, VERDICTS)


cdef Text sign_of(const Node* element) noexcept nogil:
    cdef Text name, names = before(attribute(element, "class"), LONGEST_NAMES), sign = Text(NULL, 0)
    if tag_is(element, "input"):
        if has_attribute(element, "disabled") and equals(attribute(element, "type"), "checkbox"):
            return sign_named(literal("yes" if has_attribute(element, "checked") else "no"))
        return sign
    if has(names, "material-"):
        return sign_named(before(data_of(element.first_child), LONGEST_ICON_NAME))
    while not sign.size and next_word(&names, &name):
        if mentions(name, ICON_SETS) or one_of(name, "check checkmark tick cross yes no"):
            sign = sign_named(name)
    if sign.size:
        return sign
    if tag_is(element, "use"):
        return sign_named(file_name(attribute(element, "href"), c'#'))
    if tag_is(element, "img"):
        name = file_name(attribute(element, "src"), c'/')
        if starts(name, "no.") or starts(name, "x.") or mentions(name, SIGN_FILES):
            return sign if mentions(name, ".jp") else sign_named(name)
        return sign
    return sign_named(before(attribute(element, "data-icon"), LONGEST_ICON_NAME))


cdef Text sign_named(Text name) noexcept nogil:
    if mentions(name, YES_NAMES):
        return literal(b"\xe2\x9c\x93")
    return literal(b"\xe2\x9c\x97") if mentions(name, NO_NAMES) else Text(NULL, 0)


cdef inline Text file_name(Text address, char separator) noexcept nogil:
    cdef Py_ssize_t start = address.size
    while start and address.data[start - 1] != separator:
        start -= 1
    return after(address, start)
