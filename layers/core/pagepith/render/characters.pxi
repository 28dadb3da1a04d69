# Classes of characters, and small helpers for UTF-8 text.
# Uses no other .pxi file.

cdef enum:
    CLASSIFIED = 1
    ALPHANUMERIC = 2
    DECIMAL = 4
    PUNCTUATION = 8
    SYMBOL = 16
    CHARACTERS = 0x110000

# Python is asked about each character once, when it is first met.
cdef uint8_t[CHARACTERS] CLASSES


cdef inline int class_of(uint32_t c) except -1:
    if c >= CHARACTERS:
        return CLASSIFIED
    return CLASSES[c] or classify(c)


cdef int classify(uint32_t c) except -1:
    character = chr(c)
    group = category(character)[0]
    CLASSES[c] = (
        CLASSIFIED
        | (ALPHANUMERIC if character.isalnum() else 0)
        | (DECIMAL if character.isdecimal() else 0)
        | (PUNCTUATION if group == "P" else SYMBOL if group == "S" else 0)
    )
    return CLASSES[c]


cdef inline uint32_t character_at(Text text, Py_ssize_t at) noexcept:
    """Zero at the text's end."""
    return first_character(after(text, at))


cdef inline uint32_t character_before(Text text, Py_ssize_t at) noexcept:
    return last_character(before(text, at))


cdef inline bint is_word_character(uint32_t c) except -1:
    return c == c'_' or class_of(c) & ALPHANUMERIC != 0


cdef Py_ssize_t word_end(Text text, Py_ssize_t start, Py_ssize_t most_characters) except -1:
    cdef Py_ssize_t at = start
    while most_characters and at < text.size and is_word_character(next_character(text, &at)):
        start = at
        most_characters -= 1
    return start


cdef inline Py_ssize_t run_end(Text text, Py_ssize_t at, char repeated) noexcept:
    while at < text.size and text.data[at] == repeated:
        at += 1
    return at


cdef inline Text between(Text text, Py_ssize_t start, Py_ssize_t end) noexcept:
    return after(before(text, end), start)


cdef inline bytes bytes_of(Text text):
    return PyBytes_FromStringAndSize(text.data, text.size)


cdef inline int put(Buffer* out, char byte) except -1:
    reserve(out, 1)[0] = byte
    out.size += 1
    return 0


cdef inline int put_repeated(Buffer* out, char byte, Py_ssize_t count) except -1:
    for _ in range(count):
        put(out, byte)
    return 0


cdef inline int put_literal(Buffer* out, const char* text) except -1:
    return write(out, literal(text))


cdef int put_str(Buffer* out, str text) except -1:
    cdef bytes utf8 = text.encode("utf-8", "replace")
    return write(out, text_of(utf8))


cdef int insert(Buffer* out, Py_ssize_t at, char byte) except -1:
    put(out, byte)
    memmove(out.data + at + 1, out.data + at, out.size - at - 1)
    out.data[at] = byte
    return 0


cdef int write_single_spaced(Buffer* out, Text text) except -1:
    """Each run of whitespace becomes one space."""
    cdef char* end = reserve(out, text.size)
    cdef Py_ssize_t at = 0, start
    cdef bint in_gap = False
    while at < text.size:
        start = at
        if not is_space(next_character(text, &at)):
            in_gap = False
            while start < at:
                end[0] = text.data[start]
                end += 1
                start += 1
        elif not in_gap:
            in_gap, end[0] = True, c' '
            end += 1
    out.size = end - out.data
    return 0
