# Addresses that a page writes out in its text. GitHub links them, with any backslash that is put in them.
# Uses characters.pxi: between, class_of, put, put_literal, word_end, ALPHANUMERIC
# Uses markdown_escapes.pxi: is_end, may_open_entity, needs_escape, write_destination, write_escaped, ...
# Uses nodes.pxi: Span, TEXT

cdef enum:
    LONGEST_SCHEME = 5


cdef int write_text(Buffer* out, Text text, bint touches_markup) except -1:
    """Like `write_escaped`. `touches_markup` is whether a link, a note or code comes directly after it."""
    cdef Py_ssize_t done = 0, at = 0, gap = 0, start, end
    cdef bint is_spoilt = False  # by a backslash or by markup, before the next gap
    while next_address(text, at, &start, &at):
        if start >= gap:
            gap = start
            while gap < text.size and text.data[gap] not in b" \n":
                gap += 1
            is_spoilt = needs_escapes(text, start, gap) or (touches_markup and gap == text.size)
        end = address_end(text, at)
        if is_spoilt and end > at and start >= done:
            write_escaped_part(out, text, done, start)
            write_autolink(out, between(text, start, end))
            done = end
        at = end
    return write_escaped_part(out, text, done, text.size)


cdef bint next_address(Text text, Py_ssize_t at, Py_ssize_t* start, Py_ssize_t* host) noexcept:
    """Finds `http://`, `https://`, `ftp://` or `www.` at the start of a word."""
    for at in range(at, text.size - 4):
        if text.data[at] == c':' and starts(after(text, at), "://"):
            start[0], host[0] = at, at + 3
            while at - start[0] <= LONGEST_SCHEME and is_letter(byte_at(text, start[0] - 1)):
                start[0] -= 1
            if one_of(between(text, start[0], at), "http https ftp"):
                return True
        elif (
            text.data[at] == c'w' and starts(after(text, at), "www.")
            and byte_at(text, at - 1) in b" \n(*_~\0"
        ):
            start[0], host[0] = at, at + 4
            return True
    return False


cdef Py_ssize_t address_end(Text text, Py_ssize_t host) except -1:
    """Punctuation at its end belongs to the sentence, and so does a bracket that it did not open."""
    cdef Py_ssize_t at = host, end = host, here
    cdef int depth = 0
    cdef uint32_t c
    while at < text.size:
        here = at
        c = next_character(text, &at)
        depth += (c in b"([") - (c in b")]")
        if depth < 0 or c <= c' ' or c in b'<>"`\\\x7f' or (c >= 0x80 and not class_of(c) & ALPHANUMERIC):
            break
        if c == c'&' and not is_end(text, word_end(text, at, LONGEST_ENTITY)) and may_open_entity(text, here):
            break
        if c not in b"?!.,:;*~'([":
            end = at
    return end


cdef bint needs_escapes(Text text, Py_ssize_t start, Py_ssize_t end) except -1:
    cdef Py_ssize_t at
    for at in range(start, end):
        if needs_escape(text, at):
            return True
    return False


cdef int write_autolink(Buffer* out, Text address) except -1:
    if starts(address, "www."):  # Angle brackets want a scheme.
        put(out, c'[')
        write_escaped(out, address)
        put_literal(out, "](http://")
        write_destination(out, to_str(address))
        return put(out, c')')
    put(out, c'<')
    write(out, address)
    return put(out, c'>')


cdef bint is_own_address(Span link) except -1:
    """Whether a link's text is its address, and would have backslashes as a link's text."""
    cdef Text text = text_of(link.utf8)
    if link.type != TEXT or link.style.flags or not (starts(text, "https://") or starts(text, "http://")):
        return False
    return needs_escapes(text, 0, text.size) and address_end(text, 0) == text.size and link.text == link.href
