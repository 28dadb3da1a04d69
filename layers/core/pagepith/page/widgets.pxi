# Controls inside the content that are left out of it: permalinks, line numbers, copy buttons.
# Uses spacing.pxi: class_of, is_several_characters, ALPHANUMERIC, DIGIT
# Uses tree.pxi: data_of, following, is_text, tag_is

cdef enum:
    GLANCED_NODES = 16


cdef int glance(Buffer* text, Node* element) except -1 nogil:
    """Puts the text of an element's first few nodes in `text`, so that a check costs the same on any element.

    Returns whether that was all of it.
    """
    cdef Node* node = element
    text.size = 0
    for _ in range(GLANCED_NODES):
        write(text, data_of(node))
        node = following(node, element)
        if not node:
            return True
    return False


cdef bint is_permalink(Text text) noexcept nogil:
    text = stripped(text)
    while skip(&text, b"\xe2\x80\x8b"):
        text = left_stripped(text)
    while last_character(text) == 0x200B:
        text = right_stripped(before(text, last_character_start(text)))
    cdef uint32_t sign = first_character(text)
    # ¶ § 🔗 ⚓ ∞ ◆, or an icon
    if sign in (c'#', 0xB6, 0xA7, 0x1F517, 0x2693, 0x221E, 0x25C6) or 0xE000 <= sign <= 0xF8FF:
        return is_one_sign(text)
    if skip(&text, "link to this "):
        return not has_byte(text, c' ') and class_of(last_character(text)) & ALPHANUMERIC
    return (
        equals_folded(text, "permalink") or equals_folded(text, "copy link") or equals_folded(text, "anchor")
    )


cdef bint is_backlink(Text text) noexcept nogil:
    text = stripped(text)
    return first_character(text) in (0x21A9, 0x2191, c'^', 0x2934) and is_one_sign(text)  # ↩ ↑ ⤴


cdef inline bint is_one_sign(Text text) noexcept nogil:
    """A single character, with or without a variation selector."""
    return one_of(
        after(text, first_characters(text, 1).size), b"\xef\xb8\x8e \xef\xb8\x8f"
    ) or not is_several_characters(text)


cdef bint is_gutter(Text text) noexcept nogil:
    cdef Py_ssize_t at = 0
    cdef uint32_t c
    while at < text.size:
        c = next_character(text, &at)
        if not (class_of(c) & DIGIT or is_space(c) or c in (c'.', c':', c'|')):
            return False
    return not is_blank(text)


cdef int is_narrow_copy(Buffer* text, Buffer* other_text, Node* element) except -1 nogil:
    """Whether an element for narrow screens repeats the one beside it, or shortens it: `Mon` by `Monday`."""
    cdef Node* other
    cdef int forwards
    for forwards in range(2):
        other = element.next if forwards else element.previous
        if is_text(other) and is_blank(data_of(other)):
            other = other.next if forwards else other.previous
        if has_word(attribute(other, "class"), "hidden d-none hidden-xs"):
            glance(text, element)
            glance(other_text, other)
            if tag_is(element, "span") or same_words(written(text), written(other_text)):
                return True
    return False


cdef bint same_words(Text first, Text second) noexcept nogil:
    cdef Text word, other
    if is_blank(first):
        return False
    while next_word(&first, &word):
        if not (next_word(&second, &other) and same(word, other)):
            return False
    return is_blank(second)


cdef bint is_note_reference(const Node* link) noexcept nogil:
    return has_any(attribute(link, "class"), "footnote noteref") or has_any(
        attribute(link, "role"), "footnote noteref"
    )


cdef int write_shielded_address(Buffer* out, Text shielded) except -1 nogil:
    """Cloudflare hides an e-mail address from robots by XOR with its first byte. True if this is one."""
    cdef Py_ssize_t at
    cdef int key = hex_byte(shielded, 0), value
    cdef char character
    out.size = 0
    for at in range(0, shielded.size, 2):
        value = hex_byte(shielded, at)
        if value < 0:
            return False
        if value != key:
            character = value ^ key
            append(out, &character, 1)
    return out.size > 0


cdef inline int hex_byte(Text text, Py_ssize_t at) noexcept nogil:
    cdef int high = hex_digit(lowered(byte_at(text, at))), low = hex_digit(lowered(byte_at(text, at + 1)))
    return -1 if high < 0 or low < 0 else 16 * high + low


cdef inline int hex_digit(unsigned char c) noexcept nogil:
    return c - c'0' if is_digit(c) else c - c'a' + 10 if c'a' <= c <= c'f' else -1
