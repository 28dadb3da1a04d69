# Keeps the page's text and addresses from acting as Markdown, with no more backslashes than that takes.
# Uses characters.pxi: between, character_at, character_before, class_of, put, run_end, word_end, ...
# Uses kept.pxi: NONE

cdef enum:
    LONGEST_ENTITY = 32
    MOST_HASHES = 6
    MOST_ITEM_DIGITS = 9

cdef const char* HEXADECIMAL = "0123456789ABCDEF"


cdef inline int write_escaped(Buffer* out, Text text) except -1:
    return write_escaped_part(out, text, 0, text.size)


cdef int write_escaped_part(Buffer* out, Text text, Py_ssize_t done, Py_ssize_t end) except -1:
    cdef Py_ssize_t at
    for at in range(done, end):
        if needs_escape(text, at):
            write(out, between(text, done, at))
            put(out, c'\\')
            done = at
    return write(out, between(text, done, end))


cdef inline bint needs_escape(Text text, Py_ssize_t at) except -1:
    return text.data[at] in b"\\`*[]~" or (text.data[at] in b"<&_$" and is_markup(text, at))


cdef bint is_markup(Text text, Py_ssize_t at) except -1:
    """For the characters that are markup only in some places."""
    if text.data[at] == c'<':
        return byte_at(text, at + 1) != c' '
    if text.data[at] == c'_':
        return not class_of(character_before(text, at)) & class_of(character_at(text, at + 1)) & ALPHANUMERIC
    return may_open_entity(text, at) if text.data[at] == c'&' else may_open_formula(text, at)


cdef inline bint is_end(Text text, Py_ssize_t at) noexcept:
    """At the text's end, the next span may complete the markup."""
    return at == text.size or (at == text.size - 1 and text.data[at] == c'\n')


cdef bint may_open_entity(Text text, Py_ssize_t at) except -1:
    cdef Py_ssize_t name = at + 1 + (byte_at(text, at + 1) == c'#')
    cdef Py_ssize_t end = word_end(text, name, LONGEST_ENTITY)
    return is_end(text, end) or (end > name and byte_at(text, end) == c';')


cdef bint may_open_formula(Text text, Py_ssize_t at) except -1:
    if is_end(text, at + 1) or text.data[at + 1] == c'$':
        return True
    cdef Py_ssize_t end = find_byte(text, c'$', at + 1)
    return (
        end < text.size
        and not is_space(character_at(text, at + 1))
        and text.data[end - 1] != c' '
        and not class_of(character_at(text, end + 1)) & DECIMAL
    )


cdef Py_ssize_t line_marker_at(Text line) except -2:
    """Where a backslash keeps a line from opening a heading, quote, list, rule or table; or NONE."""
    cdef Py_ssize_t at = run_end(line, 0, c'#'), digits_end = 0
    if 0 < at <= MOST_HASHES and ends_word(line, at):
        return 0
    if starts(line, ">") or starts(line, ": ") or (byte_at(line, 0) in b"-+" and ends_word(line, 1)):
        return 0
    at = 0
    while byte_at(line, at) in b"-=:| ":
        at += 1
    if at:
        return 0 if at == line.size else NONE
    for _ in range(MOST_ITEM_DIGITS):
        if at == line.size or not class_of(next_character(line, &at)) & DECIMAL:
            break
        digits_end = at
    if digits_end and byte_at(line, digits_end) in b".)" and ends_word(line, digits_end + 1):
        return digits_end
    return NONE


cdef inline bint ends_word(Text line, Py_ssize_t at) noexcept:
    return at == line.size or line.data[at] == c' '


cdef int write_destination(Buffer* out, str address) except -1:
    cdef bytes utf8 = address.encode("utf-8", "replace")
    cdef Text text = text_of(utf8)
    cdef bint keeps_parentheses = has_simple_parentheses(text)
    cdef Py_ssize_t at = 0, done = 0, start, name, end
    cdef uint32_t c
    while at < text.size:
        start = at
        c = next_character(text, &at)
        if c == c'&':
            name = at + (byte_at(text, at) == c'#')
            end = word_end(text, name, text.size)
            if end > name and byte_at(text, end) == c';':
                write(out, between(text, done, start))
                put(out, c'\\')
                done = start
        elif is_space(c) or c in b'<>"\\`|' or (c in b"()" and not keeps_parentheses):
            write(out, between(text, done, start))
            write_percent_encoded(out, between(text, start, at))
            done = at
    return write(out, after(text, done))


cdef int write_percent_encoded(Buffer* out, Text text) except -1:
    cdef Py_ssize_t at
    for at in range(text.size):
        put(out, c'%')
        put(out, HEXADECIMAL[byte_at(text, at) >> 4])
        put(out, HEXADECIMAL[byte_at(text, at) & 15])
    return 0


cdef bint has_simple_parentheses(Text text) noexcept:
    """Whether they are all in pairs, and none inside another."""
    cdef Py_ssize_t at
    cdef bint is_open = False
    for at in range(text.size):
        if text.data[at] in b"()":
            if is_open != (text.data[at] == c')'):
                return False
            is_open = not is_open
    return not is_open


cdef Py_ssize_t fence_length(Text code, Py_ssize_t shortest) noexcept:
    cdef Py_ssize_t end, start = find_byte(code, c'`', 0)
    while start < code.size:
        end = run_end(code, start, c'`')
        shortest = max(shortest, end - start + 1)
        start = find_byte(code, c'`', end)
    return shortest


cdef inline bint next_line(Text* rest, Text* line) noexcept:
    """Moves the first line of `rest` to `line`. After the last line, `rest` is absent."""
    if not rest.data:
        return False
    line[0] = before(rest[0], find_byte(rest[0], c'\n', 0))
    rest[0] = after(rest[0], line.size + 1) if line.size < rest.size else Text(NULL, 0)
    return True
