# A block's text from its pieces, with whitespace as a browser shows it.
# Uses tree.pxi: tag_is

cdef inline bint is_invisible(uint32_t c, uint32_t previous) noexcept nogil:
    """Controls, soft hyphens, and joiners that only steer wrapping. Thai and its like need their U+200B."""
    if c == 0x200B:
        return not (
            0x0E00 <= previous <= 0x0EFF or 0x1000 <= previous <= 0x109F or 0x1780 <= previous <= 0x17FF
        )
    return c <= 8 or 0x0E <= c <= 0x1B or (0x7F <= c <= 0x9F and c != 0x85) or c in (0xAD, 0x2060, 0xFEFF)


cdef inline bint is_break(const PieceRow* piece, const MarkRow* marks) noexcept nogil:
    return piece.mark != NO_MARK and marks[piece.mark].kind == MARK_BREAK


cdef int write_prose(Buffer* out, const PieceRow* pieces, int count, const MarkRow* marks) except -1 nogil:
    cdef Py_ssize_t start = out.size, at, character_start
    cdef uint32_t c, previous = 0
    cdef char gap = 0
    cdef char* end
    cdef Text text
    cdef int index
    for index in range(count):
        if is_break(&pieces[index], marks):
            gap, previous = c'\n', 0
            continue
        text, at = pieces[index].text, 0
        end = reserve(out, text.size + 1)
        while at < text.size:
            character_start = at
            c = next_character(text, &at)
            if not c' ' < c < 0x7F and (is_space(c) or is_invisible(c, previous)):
                if is_space(c) and not gap:
                    gap = c' '
            else:
                if gap and end > out.data + start:
                    end[0] = gap
                    end += 1
                gap = 0
                while character_start < at:
                    end[0] = text.data[character_start]
                    end += 1
                    character_start += 1
            previous = c
        out.size = end - out.data
    return 0


cdef int write_code(Buffer* out, const PieceRow* pieces, int count, const MarkRow* marks) except -1 nogil:
    """Exact, but for the blank lines at its start and the whitespace at its end."""
    cdef Py_ssize_t start = out.size, first_line, at
    cdef bint line_ended = False, in_line
    cdef int index
    for index in range(count):
        in_line = out.size > start and out.data[out.size - 1] != c'\n'
        if pieces[index].kind == PIECE_LINE_END:
            line_ended = True
        elif pieces[index].kind == PIECE_BLANK_LINE:
            write(out, literal("\n\n" if in_line else "\n"))
        elif pieces[index].text.size:
            if line_ended and in_line and not ends_its_line(&pieces[index], marks):
                write(out, literal("\n"))
            line_ended = False
            write_visible(out, pieces[index].text)
    cdef Text code = right_stripped(after(written(out), start))
    first_line = code.size - left_stripped(code).size
    while first_line and code.data[first_line - 1] not in b"\r\n":
        first_line -= 1
    out.size, at = start, first_line
    while at < code.size:
        if starts(after(code, at), b"\xc2\xa0"):
            out.data[out.size] = c' '
            at += 1
        else:
            out.data[out.size] = c'\n' if code.data[at] == c'\r' else code.data[at]
        out.size += 1
        at += 1
    return 0


cdef inline bint ends_its_line(const PieceRow* piece, const MarkRow* marks) noexcept nogil:
    """Whether a newline just after a line's element ends that line, or else makes an empty one."""
    if is_break(piece, marks):
        return tag_is(marks[piece.mark].node.previous, "span")
    return piece.text.data[0] == c'\n'


cdef int write_visible(Buffer* out, Text text) except -1 nogil:
    cdef Py_ssize_t at = 0, start, run = 0
    cdef uint32_t c, previous = 0
    while at < text.size:
        start = at
        c = next_character(text, &at)
        if is_invisible(c, previous):
            append(out, text.data + run, start - run)
            run = at
        previous = c
    return write(out, after(text, run))


cdef inline bint is_unspaced(uint32_t c) noexcept nogil:
    return 0x3001 <= c <= 0x30FF or 0x3400 <= c <= 0x9FFF or 0xFF01 <= c <= 0xFF60


cdef int write_unwrapped(Buffer* out, Text text) except -1 nogil:
    """Between Chinese or Japanese characters, a newline in the source is no space."""
    cdef Py_ssize_t run = 0, start, end = 0
    while True:
        start = end = find_byte(text, c'\n', end)
        if end == text.size:
            return write(out, after(text, run))
        while byte_at(text, start - 1) in b" \t":
            start -= 1
        while byte_at(text, end) in b" \t\n":
            end += 1
        if is_unspaced(last_character(before(text, start))) and is_unspaced(
            first_character(after(text, end))
        ):
            append(out, text.data + run, start - run)
            run = end


def without_invisibles(str text not None):
    if text.isprintable():
        return text
    cdef Buffer visible = Buffer(NULL, 0, 0)
    cdef bytes utf8 = text.encode(errors="replace")
    try:
        write_visible(&visible, text_of(utf8))
        return to_str(written(&visible))
    finally:
        release(&visible)
