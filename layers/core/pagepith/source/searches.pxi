# Searches that Python's own would hold the GIL for, on every page.
# Uses no other .pxi file.

cdef uint64_t HIGH_BITS = 0x8080808080808080ULL


def is_utf8(bytes data not None):
    cdef Text text = text_of(data)
    cdef Py_ssize_t at = 0, size = 1
    with nogil:
        while at < text.size and size:
            at += ascii_size(after(text, at))
            if at < text.size:
                size = character_size(text, at)
                at += size
    return at == text.size


cdef inline Py_ssize_t ascii_size(Text text) noexcept nogil:
    """Of the run of ASCII that opens a text."""
    cdef uint64_t[4] words
    cdef Py_ssize_t at = 0
    if byte_at(text, 0) >= 0x80:
        return 0
    while at + <Py_ssize_t> sizeof(words) <= text.size:
        memcpy(words, text.data + at, sizeof(words))
        if (words[0] | words[1] | words[2] | words[3]) & HIGH_BITS:
            break
        at += sizeof(words)
    while at < text.size and <unsigned char> text.data[at] < 0x80:
        at += 1
    return at


cdef inline int character_size(Text text, Py_ssize_t at) noexcept nogil:
    """Zero for bytes that are no character: a stray or overlong one, a surrogate, or one past the last."""
    cdef unsigned char first = text.data[at], second = byte_at(text, at + 1)
    cdef int size = 1 if first < 0x80 else 2 if first < 0xE0 else 3 if first < 0xF0 else 4, index
    if 0x80 <= first < 0xC2 or first > 0xF4:
        return 0
    if (first == 0xE0 and second < 0xA0) or (first == 0xED and second > 0x9F):
        return 0
    if (first == 0xF0 and second < 0x90) or (first == 0xF4 and second > 0x8F):
        return 0
    for index in range(1, size):
        if not continues(byte_at(text, at + index)):
            return 0
    return size


def has_open_frame_in_noscript(bytes data not None):
    cdef Text rest = text_of(data)
    cdef Py_ssize_t end = 0
    with nogil:
        while end < rest.size:
            rest = after(rest, find(rest, literal("<iframe"), 0) + 1)
            end = find_byte(rest, c'<', 0)
            if starts(after(rest, end), "</noscript"):
                break
    return end < rest.size
