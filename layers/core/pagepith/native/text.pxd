# UTF-8 text that something else owns. Nothing here allocates, or reads past a text's end.

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport uint32_t
from libc.string cimport memchr, memcmp, strlen


cdef extern from "pagepith/native/byte_pairs.h" nogil:
    size_t find_byte_pair(const char* data, size_t size, size_t at, char first, char last, size_t gap)


cdef struct Text:
    const char* data  # NULL for a text that is absent, as against empty
    Py_ssize_t size


cdef inline Text literal(const char* characters) noexcept nogil:
    return Text(characters, strlen(characters))


cdef inline Text text_of(bytes utf8):
    """The bytes must be held in a variable for as long as the text is used."""
    return Text(utf8, len(utf8))


cdef inline str to_str(Text text):
    return PyUnicode_DecodeUTF8(text.data, text.size, "replace") if text.size else ""


cdef inline Text before(Text text, Py_ssize_t end) noexcept nogil:
    return text if end >= text.size else Text(text.data, end)


cdef inline Text after(Text text, Py_ssize_t start) noexcept nogil:
    start = min(start, text.size)
    return Text(text.data + start, text.size - start) if start else text


cdef inline unsigned char byte_at(Text text, Py_ssize_t at) noexcept nogil:
    """Zero outside the text."""
    return text.data[at] if 0 <= at < text.size else 0


# Bytes


cdef inline bint is_digit(uint32_t c) noexcept nogil:
    return c'0' <= c <= c'9'


cdef inline bint is_lower(uint32_t c) noexcept nogil:
    return c'a' <= c <= c'z'


cdef inline bint is_upper(uint32_t c) noexcept nogil:
    return c'A' <= c <= c'Z'


cdef inline bint is_letter(uint32_t c) noexcept nogil:
    return is_lower(c) or is_upper(c)


cdef inline unsigned char lowered(unsigned char c) noexcept nogil:
    return c + 32 if is_upper(c) else c


cdef inline Py_ssize_t digits_at(Text text, Py_ssize_t start) noexcept nogil:
    cdef Py_ssize_t end = start
    while is_digit(byte_at(text, end)):
        end += 1
    return end - start


# Comparing. `folded` ignores the text's ASCII case, and wants the other side in lower case.


cdef inline bint same(Text first, Text second) noexcept nogil:
    return first.size == second.size and (not first.size or memcmp(first.data, second.data, first.size) == 0)


cdef inline bint equals(Text text, const char* other) noexcept nogil:
    return same(text, literal(other))


cdef inline bint starts(Text text, const char* start) noexcept nogil:
    return equals(before(text, strlen(start)), start)


cdef inline bint ends(Text text, const char* end) noexcept nogil:
    cdef Py_ssize_t size = strlen(end)
    return text.size >= size and equals(after(text, text.size - size), end)


cdef inline bint same_folded(Text text, Text other) noexcept nogil:
    cdef Py_ssize_t at
    if text.size != other.size:
        return False
    for at in range(text.size):
        if lowered(text.data[at]) != <unsigned char> other.data[at]:
            return False
    return True


cdef inline bint equals_folded(Text text, const char* other) noexcept nogil:
    return same_folded(text, literal(other))


cdef inline bint starts_folded(Text text, const char* start) noexcept nogil:
    return equals_folded(before(text, strlen(start)), start)


cdef inline bint skip(Text* text, const char* start) noexcept nogil:
    """Moves past `start`, in any case, if the text begins with it."""
    if not starts_folded(text[0], start):
        return False
    text[0] = after(text[0], strlen(start))
    return True


# Searching


cdef inline Py_ssize_t find_byte(Text text, char wanted, Py_ssize_t start) noexcept nogil:
    """The text's size if the byte is not there."""
    cdef const char* found = NULL
    if start < text.size:
        found = <const char*> memchr(text.data + start, wanted, text.size - start)
    return found - text.data if found else text.size


cdef inline bint has_byte(Text text, char wanted) noexcept nogil:
    return find_byte(text, wanted, 0) < text.size


cdef inline Py_ssize_t find(Text text, Text wanted, Py_ssize_t start) noexcept nogil:
    """The text's size if `wanted` is not there."""
    cdef Py_ssize_t last = wanted.size - 1
    while wanted.size:
        start = find_byte_pair(text.data, text.size, start, wanted.data[0], wanted.data[last], last)
        if start == text.size or memcmp(text.data + start, wanted.data, wanted.size) == 0:
            break
        start += 1
    return start


cdef inline bint has(Text text, const char* wanted) noexcept nogil:
    return find(text, literal(wanted), 0) < text.size


cdef inline Text next_listed(const char** listed) noexcept nogil:
    """The next word of a literal whose words are one space apart. Empty at its end."""
    cdef const char* start = listed[0]
    cdef Py_ssize_t size = 0
    while start[size] and start[size] != c' ':
        size += 1
    listed[0] = start + size + (start[size] != 0)
    return Text(start, size)


cdef inline void split_listed(const char* listed, Text* words) noexcept nogil:
    """`words` must have room for them all."""
    while listed[0]:
        words[0] = next_listed(&listed)
        words += 1


cdef inline bint one_of(Text text, const char* listed) noexcept nogil:
    while listed[0]:
        if same(text, next_listed(&listed)):
            return True
    return False


cdef inline bint has_any(Text text, const char* listed) noexcept nogil:
    while listed[0]:
        if find(text, next_listed(&listed), 0) < text.size:
            return True
    return False


cdef inline bint mentions(Text text, const char* listed) noexcept nogil:
    """Like `has_any`, in any case. `<word` must have no letter before it, and `word>` none after it."""
    cdef Text word
    cdef Py_ssize_t at
    cdef bint opens, closes
    while listed[0] and text.size:
        word = next_listed(&listed)
        opens, closes = word.data[0] == c'<', word.data[word.size - 1] == c'>'
        word = Text(word.data + opens, word.size - opens - closes)
        for at in range(text.size - word.size + 1):
            if (
                lowered(text.data[at]) == <unsigned char> word.data[0]
                and same_folded(Text(text.data + at, word.size), word)
                and not (opens and is_letter(byte_at(text, at - 1)))
                and not (closes and is_letter(byte_at(text, at + word.size)))
            ):
                return True
    return False


# Characters


cdef inline bint continues(unsigned char c) noexcept nogil:
    return (c & 0xC0) == 0x80


cdef inline uint32_t next_character(Text text, Py_ssize_t* at) noexcept nogil:
    """The character at a position inside the text. Moves the position past it."""
    cdef uint32_t code = <unsigned char> text.data[at[0]]
    cdef int following
    at[0] += 1
    if code < 0x80:
        return code
    following = 1 if code < 0xE0 else 2 if code < 0xF0 else 3
    code &= 0x3F >> following
    while following and at[0] < text.size:
        code = code << 6 | (text.data[at[0]] & 0x3F)
        at[0] += 1
        following -= 1
    return code


cdef inline uint32_t first_character(Text text) noexcept nogil:
    cdef Py_ssize_t at = 0
    return next_character(text, &at) if text.size else 0


cdef inline Py_ssize_t last_character_start(Text text) noexcept nogil:
    cdef Py_ssize_t at = max(text.size - 1, 0)
    while at and continues(text.data[at]):
        at -= 1
    return at


cdef inline uint32_t last_character(Text text) noexcept nogil:
    return first_character(after(text, last_character_start(text)))


cdef inline Py_ssize_t character_count(Text text) noexcept nogil:
    cdef Py_ssize_t at, count = 0
    for at in range(text.size):
        count += not continues(text.data[at])
    return count


cdef inline Text first_characters(Text text, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t at = 0
    if text.size <= count:
        return text
    while count and at < text.size:
        next_character(text, &at)
        count -= 1
    return before(text, at)


# Whitespace, as Python's `str` has it


cdef inline bint is_space(uint32_t c) noexcept nogil:
    if c < 0x80:
        return c <= 32 and (c >= 28 or 9 <= c <= 13)
    return c in (0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000) or 0x2000 <= c <= 0x200A


cdef inline Text left_stripped(Text text) noexcept nogil:
    cdef Py_ssize_t start = 0, at = 0
    while at < text.size and is_space(next_character(text, &at)):
        start = at
    return after(text, start)


cdef inline Text right_stripped(Text text) noexcept nogil:
    while text.size and is_space(last_character(text)):
        text.size = last_character_start(text)
    return text


cdef inline Text stripped(Text text) noexcept nogil:
    return right_stripped(left_stripped(text))


cdef inline bint is_blank(Text text) noexcept nogil:
    return not left_stripped(text).size


cdef inline bint next_word(Text* rest, Text* word) noexcept nogil:
    """Moves the first word of `rest` to `word`. False when there is none."""
    cdef Text text = left_stripped(rest[0])
    cdef Py_ssize_t end = 0, at = 0
    while at < text.size and not is_space(next_character(text, &at)):
        end = at
    word[0], rest[0] = before(text, end), after(text, end)
    return end > 0


cdef inline bint has_word(Text text, const char* listed) noexcept nogil:
    cdef Text word
    while next_word(&text, &word):
        if one_of(word, listed):
            return True
    return False
