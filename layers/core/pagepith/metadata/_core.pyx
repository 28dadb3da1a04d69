"""Finds the few blocks that metadata looks at, and the words that their markup calls them by."""

from libc.stdint cimport uint32_t

from pagepith.native.text cimport (
    Text, before, byte_at, is_digit, is_letter, is_lower, is_upper, lowered, mentions, next_character,
    same_folded, split_listed, text_of, to_str,
)
from pagepith.page._core cimport (
    NO_MARK, STYLE_TIME, ContainerRow, MarkRow, Node, Table, block_text, find_attributes, tag_of,
    tag_of_mark,
)

cdef enum:
    MARKS_ASKED = 4
    WRAPPERS_ASKED = 12
    CLOSE_BLOCKS = 3  # a wrapper that holds no more than these names each of them
    NAME_BYTES = 100
    STEM_LETTERS = 6
    NAMING_ATTRIBUTES = 5

cdef Text[NAMING_ATTRIBUTES] NAMING
split_listed("class id itemprop rel data-testid", NAMING)


def short_blocks(Table table, blocks, int longest):
    cdef int block
    within = [block for block in blocks if 0 <= block < table.block_count]
    return [block for block in within if block_text(table, block).size <= longest]


def blocks_named(Table table, list blocks, bytes fragments):
    cdef int block
    return [block for block in blocks if is_named(table, checked(block, table.block_count), fragments)]


def blocks_saying(Table table, list blocks, bytes fragments):
    cdef int block
    cdef int count = table.block_count
    return [block for block in blocks if mentions(block_text(table, checked(block, count)), fragments)]


def blocks_dated(Table table, list blocks):
    cdef int block
    return [block for block in blocks if is_dated(table, checked(block, table.block_count))]


def blocks_equal(Table table, str text, int most):
    cdef bytes utf8 = text.encode(errors="replace").lower()
    cdef Text wanted = text_of(utf8)
    cdef list found = []
    cdef int block
    for block in range(table.block_count):
        if same_folded(block_text(table, block), wanted):
            found.append(block)
            if len(found) == most:
                break
    return found


def wrapper_words(Table table, int block, int apart_from):
    cdef set close = set(), wide = set()
    cdef int index = table.block_rows[checked(block, table.block_count)].container
    cdef ContainerRow* row
    for _ in range(WRAPPERS_ASKED):
        row = &table.container_rows[index]
        if index == 0 or (row.lo <= apart_from < row.hi and row.hi - row.lo > 1):
            break
        add_names(close if row.hi - row.lo <= CLOSE_BLOCKS else wide, row.node, tag_of(row.node))
        index = row.parent
    return close, wide


def mark_words(Table table, int mark):
    cdef set words = set()
    cdef MarkRow* row
    checked(mark, table.mark_count)
    for _ in range(MARKS_ASKED):
        row = &table.mark_rows[mark]
        add_names(words, row.node, tag_of_mark(row))
        mark = row.outer
        if mark == NO_MARK:
            break
    return words


def mark_address(Table table, int mark):
    cdef int link = link_of(table, checked(mark, table.mark_count))
    return None if link == NO_MARK else to_str(table.mark_rows[link].href)


cdef int checked(int index, int count) except -1:
    if not 0 <= index < count:
        raise IndexError(index)
    return index


cdef int link_of(Table table, int mark) noexcept:
    for _ in range(MARKS_ASKED):
        if mark == NO_MARK or table.mark_rows[mark].href.data:
            return mark
        mark = table.mark_rows[mark].outer
    return NO_MARK


cdef bint has_name(const Node* node, const char* fragments) noexcept:
    cdef Text[NAMING_ATTRIBUTES] names
    cdef int which
    find_attributes(node, NAMING, NAMING_ATTRIBUTES, names)
    for which in range(NAMING_ATTRIBUTES):
        if names[which].size and mentions(before(names[which], NAME_BYTES), fragments):
            return True
    return False


cdef bint is_named(Table table, int block, const char* fragments) noexcept:
    cdef int piece, mark, index = table.block_rows[block].container
    cdef Text address
    for _ in range(MARKS_ASKED):
        if index == 0 or table.container_rows[index].hi - table.container_rows[index].lo > CLOSE_BLOCKS:
            break
        if has_name(table.container_rows[index].node, fragments):
            return True
        index = table.container_rows[index].parent
    for piece in range(table.block_rows[block].first_piece, table.block_rows[block].end_piece):
        mark = table.piece_rows[piece].mark
        for _ in range(MARKS_ASKED):
            if mark == NO_MARK:
                break
            address = table.mark_rows[mark].href
            if has_name(table.mark_rows[mark].node, fragments):
                return True
            if address.size and mentions(before(address, min(address.size, NAME_BYTES)), fragments):
                return True
            mark = table.mark_rows[mark].outer
    return False


cdef bint is_dated(Table table, int block) noexcept:
    cdef Text text = block_text(table, block)
    cdef Py_ssize_t at = 0
    cdef int piece, mark, digits = 0
    cdef uint32_t character
    while at < text.size:
        character = next_character(text, &at)
        digits = digits + 1 if is_digit(character) or is_other_digit(character) else 0
        if digits == 4:
            return True
    for piece in range(table.block_rows[block].first_piece, table.block_rows[block].end_piece):
        mark = table.piece_rows[piece].mark
        if mark != NO_MARK:
            if table.mark_rows[mark].style & STYLE_TIME or has_name(table.mark_rows[mark].node, b"date time"):
                return True
    return False


cdef inline bint is_other_digit(uint32_t c) noexcept:
    """Arabic, Persian, Indic, Thai, Lao, Burmese, Khmer or full-width."""
    if 0x966 <= c <= 0xDEF:
        return 0x66 <= c & 0x7F <= 0x6F
    return c & 0xF <= 9 and c >> 4 in (0x66, 0x6F, 0xE5, 0xED, 0x104, 0x17E, 0xFF1)


cdef int add_names(set words, const Node* node, Text tag) except -1:
    cdef char[STEM_LETTERS] stem
    cdef Py_ssize_t at
    cdef int which, size
    cdef unsigned char letter
    cdef Text name
    cdef Text[NAMING_ATTRIBUTES] names
    find_attributes(node, NAMING, NAMING_ATTRIBUTES, names)
    words.add(f"<{to_str(tag)}>")
    for which in range(NAMING_ATTRIBUTES):
        name, size = before(names[which], NAME_BYTES), 0
        for at in range(name.size + 1):
            letter = byte_at(name, at)
            if size and (not is_letter(letter) or (is_upper(letter) and is_lower(name.data[at - 1]))):
                if size > 1:
                    words.add(to_str(Text(&stem[0], size)))
                size = 0
            if is_letter(letter) and size < STEM_LETTERS:
                stem[size] = lowered(letter)
                size += 1
    return 0
