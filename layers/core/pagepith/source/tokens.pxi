# Finds a page's tags where HTML's tokenizer does.
# Uses open_elements.pxi: OpenElements, Token, TEXT_BYTES
# Uses tag_kinds.pxi: Tag, tag_with, PLAINTEXT

cdef enum:
    # lexbor keeps the names that it does not know in this many lists, which it searches from end to end.
    NAME_LISTS = 128
    # A smaller page cannot have enough different names to matter.
    MANY_NAMES_BYTES = 400_000


cdef inline bint is_gap(unsigned char c) noexcept nogil:
    return c in b" \t\n\r\f"


cdef inline bint ends_name(unsigned char c) noexcept nogil:
    return c in b" \t\n\r\f/>"


cdef int scan(Text page, OpenElements elements) except -1 nogil:
    cdef Py_ssize_t at = 0, text_start = 0
    cdef bint closing
    cdef Text name
    cdef Token token
    while not elements.broken:
        at = find_byte(page, c'<', at)
        if at == page.size:
            break
        closing = byte_at(page, at + 1) == c'/'
        if not (closing or is_letter(byte_at(page, at + 1)) or byte_at(page, at + 1) in b"!?"):
            at += 1
            continue
        if at > text_start:
            elements.text(Text(page.data + text_start, at - text_start))
        token = Token(Tag(0, 0), Text(NULL, 0), 0, False)
        if is_letter(byte_at(page, at + 1 + closing)):
            at += 1 + closing
            read_name(page, &at, elements, &token, &name)
            read_attributes(page, &at, elements, &token)
            if closing:
                elements.end(&token)
            elif elements.start(&token):
                elements.tree_bytes += TEXT_BYTES
                at = raw_text_end(page, at, name)
            elif token.tag.name == PLAINTEXT and not elements.in_foreign():
                at = page.size
        else:
            elements.tags += 1
            elements.tree_bytes += TEXT_BYTES
            at = comment_end(page, at)
        text_start = at
        elements.check(&token)
    return 0


cdef inline int note_name(OpenElements elements, HashMap* seen, Text name) except -1 nogil:
    entry(seen, name)
    elements.steps += seen.count // NAME_LISTS
    return 0


cdef int read_name(
    Text page, Py_ssize_t* at, OpenElements elements, Token* token, Text* found
) except -1 nogil:
    """`found` is the tag's name in lower case, valid until the next tag."""
    cdef Py_ssize_t start = at[0], end = start, index
    while end < page.size and not ends_name(page.data[end]):
        end += 1
    cdef char* name = reserve(&elements.lowered_name, end - start)
    for index in range(end - start):
        name[index] = lowered(page.data[start + index])
    token.tag = tag_with(hash_of(Text(name, end - start)))
    if not token.tag.kind and page.size > MANY_NAMES_BYTES:
        note_name(elements, &elements.tag_names, number_key(token.tag.name))
    at[0], found[0] = end, Text(name, end - start)
    return 0


cdef int read_attributes(
    Text page, Py_ssize_t* position, OpenElements elements, Token* token
) except -1 nogil:
    cdef Py_ssize_t at = position[0], start
    while token.attribute_count <= elements.max_attributes:
        start = at
        while at < page.size and (is_gap(page.data[at]) or page.data[at] == c'/'):
            at += 1
        if at == page.size or page.data[at] == c'>':
            token.self_closing = at > start and page.data[at - 1] == c'/'
            break
        token.attribute_count += 1
        start = at
        at += 1
        while at < page.size and not ends_name(page.data[at]) and page.data[at] != c'=':
            at += 1
        if page.size > MANY_NAMES_BYTES:
            note_name(elements, &elements.attribute_names, Text(page.data + start, at - start))
        at = value_end(page, at)
    token.attributes = Text(page.data + position[0], at - position[0])
    position[0] = min(at + 1, page.size)
    return 0


cdef inline Py_ssize_t value_end(Text page, Py_ssize_t at) noexcept nogil:
    while is_gap(byte_at(page, at)):
        at += 1
    if byte_at(page, at) != c'=':
        return at
    at += 1
    while is_gap(byte_at(page, at)):
        at += 1
    if byte_at(page, at) in b"\"'":
        return min(find_byte(page, page.data[at], at + 1) + 1, page.size)
    while at < page.size and not is_gap(page.data[at]) and page.data[at] != c'>':
        at += 1
    return at


cdef Py_ssize_t raw_text_end(Text page, Py_ssize_t at, Text name) noexcept nogil:
    while True:
        at = find(page, literal("</"), at)
        if at == page.size or (
            same_folded(before(after(page, at + 2), name.size), name)
            and ends_name(byte_at(page, at + 2 + name.size))
        ):
            return at
        at += 2


cdef Py_ssize_t comment_end(Text page, Py_ssize_t start) noexcept nogil:
    """Also of a doctype, and of whatever else the tokenizer takes for a comment."""
    cdef Py_ssize_t at = find_byte(page, c'>', start)
    cdef Text comment
    if starts(after(page, start), "<!--"):
        while at < page.size:
            comment = Text(page.data + start, at - start)
            if ends(comment, "--") or ends(after(comment, 4), "--!"):
                break
            at = find_byte(page, c'>', at + 1)
    return min(at + 1, page.size)
