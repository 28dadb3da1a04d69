# What must stand between two texts that touch in the source.
# Uses table.pxi: link_around, tag_of_mark
# Uses tree.pxi: data_of, tag_is

cdef enum:
    ALPHANUMERIC = 1
    LOWER = 2
    UPPER = 4
    DIGIT = 8
    BASIC_PLANE = 0x10000


cdef uint8_t[BASIC_PLANE] CLASSES


cdef int classify_characters() except -1:
    characters = np.arange(BASIC_PLANE, dtype=np.uint32).view("U1")
    tests = {ALPHANUMERIC: "isalnum", LOWER: "islower", UPPER: "isupper", DIGIT: "isdigit"}
    classes = sum([np.uint8(bit) * getattr(np.strings, test)(characters) for bit, test in tests.items()])
    memcpy(CLASSES, memory_of(classes, BASIC_PLANE), BASIC_PLANE)
    return 0


classify_characters()


cdef inline int class_of(uint32_t c) noexcept nogil:
    if c < BASIC_PLANE:
        return CLASSES[c]
    return 0 if 0x1F000 <= c < 0x20000 or c >= 0xE0000 else ALPHANUMERIC  # emoji, then tags and private use


cdef inline bint is_currency(uint32_t c) noexcept nogil:
    return c in (c'$', 0x20AC, 0xA3, 0xA5, 0x20B9)  # € £ ¥ ₹


cdef inline bint is_opener(uint32_t c) noexcept nogil:
    return c in (c'(', c'[', c'{', c'/', 0x201C, 0x2018, 0xAB)  # “ ‘ «


cdef inline bint is_several_characters(Text text) noexcept nogil:
    return last_character_start(text) > 0


cdef inline const MarkRow* mark_of(PieceRow piece, const MarkRow* marks) noexcept nogil:
    if piece.mark == NO_MARK:
        return NULL
    return marks + piece.mark


cdef bint stand_apart(PieceRow left, PieceRow right, const MarkRow* marks) noexcept nogil:
    """Whether touching texts are separate labels that only CSS spaces, not one cut word."""
    cdef uint32_t last = last_character(left.text), first = first_character(right.text)
    cdef const MarkRow* left_mark = mark_of(left, marks)
    cdef const MarkRow* right_mark = mark_of(right, marks)
    if left.mark == right.mark or is_space(last) or (right_mark and right_mark.style & STYLE_CODE):
        return False
    if not (class_of(first) & ALPHANUMERIC or is_currency(first)):
        return False
    if not left.text.size:
        return True
    if either_is(left_mark, right_mark, "sub sup"):  # `log_2 64`
        return is_digit(last) and is_digit(first) and not either_is(right_mark, NULL, "sub sup")
    if is_opener(last):
        return False
    if either_is(left_mark, right_mark, "button"):
        return True
    if is_several_characters(left.text) and is_several_characters(right.text):
        if (left_mark and left_mark.is_box) or (right_mark and right_mark.is_box):
            return True
    if class_of(last) & DIGIT:  # an old price and a new one
        if is_currency(first):
            return class_of(first_character(after(right.text, first_characters(right.text, 1).size))) & DIGIT
        if class_of(first) & DIGIT and (is_struck(left_mark) or is_struck(right_mark)):
            return True
    if not left_mark or not right_mark:
        # A styled span of several words against bare text, as with a subtitle inside its heading.
        return (
            either_is(left_mark, right_mark, "span small")
            and (left_mark if left_mark else right_mark).has_class
            and class_of(last) & LOWER
            and class_of(first) & UPPER
            and has_byte(stripped(right.text if right_mark else left.text), c' ')
        )
    if same(tag_of_mark(left_mark), tag_of_mark(right_mark)) and one_of(tag_of_mark(left_mark), "a label"):
        return not (left_mark.href.data and right_mark.href.data and same(left_mark.href, right_mark.href))
    if class_of(last) & LOWER:
        return is_several_characters(left.text) and class_of(first) & (UPPER | DIGIT)
    return class_of(first) & UPPER and class_of(last) & (ALPHANUMERIC | UPPER) == ALPHANUMERIC


cdef inline bint either_is(const MarkRow* first, const MarkRow* second, const char* tags) noexcept nogil:
    return (first and one_of(tag_of_mark(first), tags)) or (second and one_of(tag_of_mark(second), tags))


cdef inline bint is_struck(const MarkRow* mark) noexcept nogil:
    return mark != NULL and (mark.look & LOOK_STRUCK != 0 or one_of(tag_of_mark(mark), "del s strike"))


cdef bint needs_underscore(PieceRow left, PieceRow right, const MarkRow* marks) noexcept nogil:
    """Whether a subscript would make another number or word: `1101_2` and `x_i`, but `H2O`."""
    cdef const MarkRow* mark = mark_of(right, marks)
    if mark and not tag_is(mark.node, "sub") and mark.outer != NO_MARK:
        mark = marks + mark.outer
    if not (mark and tag_is(mark.node, "sub")) or left.mark >= mark - marks:
        return False
    cdef int last = class_of(last_character(left.text)), first = class_of(first_character(right.text))
    if not last & first & ALPHANUMERIC or has_byte(stripped(right.text), c' '):
        return False
    return last & DIGIT or not first & DIGIT or is_digit(byte_at(data_of(mark.node.next), 0))


cdef int write_raised(Buffer* out, PieceRow left, PieceRow raised, const MarkRow* marks) except -1 nogil:
    """Keeps a superscript from joining the word before it: `10^3`, and `[1]` for a footnote.

    Returns whether the text needed it.
    """
    cdef int link = link_around(marks, raised.mark)
    cdef uint32_t last = last_character(left.text)
    if link != NO_MARK and marks[link].has_fragment:
        if not is_note_label(raised.text) or last in (c'[', c'('):
            return False
        write(out, literal("["))
        write(out, raised.text)
        write(out, literal("]"))
        return True
    cdef bint touches = class_of(last) & ALPHANUMERIC or (
        last in (c'.', c',', c')') and left.mark != raised.mark
    )
    if not (touches and is_exponent(raised.text)):
        return False
    write(out, literal("^"))
    write(out, raised.text)
    return True


cdef const char* mark_before_cents(
    const PieceRow* pieces, Py_ssize_t count, PieceRow cents, const MarkRow* marks
) noexcept nogil:
    """The decimal mark that a price lacks where its cents have an element of their own, or NULL."""
    cdef Text whole = pieces[count - 1].text
    if cents.text.size != 2 or digits_at(cents.text, 0) != 2 or not is_digit(last_character(whole)):
        return NULL
    cdef const MarkRow* mark = mark_of(cents, marks)
    if not mark or cents.mark == pieces[count - 1].mark or link_around(marks, cents.mark) == cents.mark:
        return NULL
    if not (mark.style & STYLE_RAISED or mentions(attribute(mark.node, "class"), "cent fraction decimal")):
        return NULL
    cdef Py_ssize_t start = whole.size
    while start and (is_digit(whole.data[start - 1]) or whole.data[start - 1] in b".,"):
        start -= 1
    if whole.size - start > 3 and not is_digit(whole.data[whole.size - 3]):  # it has its cents already
        return NULL
    cdef Text lead = right_stripped(before(whole, start))
    if not lead.size and count > 1:
        lead = right_stripped(pieces[count - 2].text)
    if is_currency(last_character(lead)):
        return "," if has_byte(after(whole, start), c'.') else "."
    if mark.node.next and is_currency(first_character(left_stripped(data_of(mark.node.next)))):
        return "." if has_byte(after(whole, start), c',') else ","
    return NULL


cdef bint is_note_label(Text text) noexcept nogil:
    """`12`, `b` or `iv`."""
    cdef Py_ssize_t numerals = 0
    while byte_at(text, numerals) in b"ivx":
        numerals += 1
    return (
        digits_at(text, 0) == text.size <= 3
        or numerals == text.size <= 4
        or (text.size == 1 and is_lower(text.data[0]))
    )


cdef bint is_exponent(Text text) noexcept nogil:
    """`2`, `-1.5`, `1/2`, `n` or `k + 1`; not the `e` of a French ordinal."""
    skip_sign(&text)
    if skip_digits(&text):
        return not text.size or (
            (skip(&text, ".") or skip(&text, ",") or skip(&text, "/")) and is_number(text)
        )
    if byte_at(text, 0) not in b"abcdfghijklmnxyz":
        return False
    if text.size == 1:
        return True
    text = left_stripped(after(text, 1))
    return skip_sign(&text) and is_number(left_stripped(text))


cdef inline bint skip_sign(Text* text) noexcept nogil:
    return skip(text, "-") or skip(text, "+") or skip(text, b"\xe2\x88\x92")


cdef inline bint skip_digits(Text* text) noexcept nogil:
    cdef Py_ssize_t digits = digits_at(text[0], 0)
    text[0] = after(text[0], digits)
    return digits > 0


cdef inline bint is_number(Text text) noexcept nogil:
    return skip_digits(&text) and not text.size
