# Notes that are hidden somewhere after their paragraph until their marker is clicked.
# Uses element_names.pxi: is_named, LONGEST_NAMES
# Uses inline_notes.pxi: follows_words, has_note_text, is_note_sign, MOST_INLINE_NOTES
# Uses stylesheet.pxi: name_size
# Uses table.pxi: link_around
# Uses tree.pxi: AttributeNode, data_of, first_attribute, following, is_element, name_of, value_of
# Uses walk.pxi: Walk

cdef enum:
    LONGEST_NOTE_MARKER = 8  # in bytes
    MARKS_ASKED = 3
    MOST_MARKER_ATTRIBUTES = 12
    NODES_BEFORE_FIRST_NOTE = 12

cdef const char* NOTE_NAMES = "note <fn> <ftn>"


cdef int add_citation(Walk walk, Text text) except -1 nogil:
    """Asked of a short text that has just been added. If it is a note's marker, remembers what it names."""
    cdef MarkRow* marks = walk.table.mark_rows
    cdef int mark = walk.mark, number = walk.table.citation_memory.size // sizeof(NoteRow) + 1
    cdef bint is_marker = walk.style() & STYLE_RAISED or byte_at(stripped(text), 0) not in b"(0123456789"
    cdef bint names_any = False
    if number > MOST_INLINE_NOTES or not is_note_sign(text) or not follows_words(walk):
        return 0
    if not holds_only_marker(marks[mark].node, text):
        return 0
    is_marker = is_marker or mentions(before(attribute(marks[mark].node, "class"), LONGEST_NAMES), NOTE_NAMES)
    cdef int link = link_around(marks, mark)
    if not is_marker or (link != NO_MARK and leads_to_fragment(&marks[link])):  # footnotes.py follows links.
        return 0
    for _ in range(MARKS_ASKED):
        if mark == NO_MARK or not holds_only_marker(marks[mark].node, text):
            break
        names_any |= add_cited_names(&walk.cited, marks[mark].node, number)
        mark = marks[mark].outer
    cdef NoteRow row = NoteRow(walk.table.block_count, walk.table.piece_count - 1, walk.mark, 0)
    return append(&walk.table.citation_memory, &row, sizeof(row)) if names_any else 0


cdef bint holds_only_marker(Node* element, Text marker) noexcept nogil:
    """With or without brackets. False for a tab's title with a count in it, for example."""
    cdef Node* node = element
    cdef Py_ssize_t size = 0
    for _ in range(NODES_BEFORE_FIRST_NOTE):
        size += stripped(before(data_of(node), LONGEST_NAMES)).size
        node = following(node, element)
        if not node:
            return size <= marker.size + 2
    return False


cdef inline bint leads_to_fragment(const MarkRow* mark) noexcept nogil:
    return mark.has_fragment and not (ends(mark.href, "#") or one_of(mark.href, "#! #0 #/"))


cdef int add_cited_names(HashMap* cited, const Node* marker, int number) except -1 nogil:
    """Returns whether the element has any attribute that may name a note."""
    cdef AttributeNode* each = first_attribute(marker)
    cdef Text name, value
    cdef bint found = False
    for _ in range(MOST_MARKER_ATTRIBUTES):
        if not each:
            break
        name, value, each = name_of(each), before(value_of(each), LONGEST_NAMES), each.next
        if one_of(name, "onclick href") and has_byte(value, c'('):  # show('n1')
            value = after(value, find_byte(value, c'(', 0) + 1)
            value = after(value, byte_at(value, 0) in b"'\"")
        elif not (starts(name, "data-") or one_of(name, "aria-describedby aria-details aria-controls")):
            continue
        skip(&value, "#")
        if name_size(value):
            entry(cited, before(value, name_size(value)))[0], found = number, True
    return found


cdef NoteRow* citation_of(Walk walk, const Node* element) noexcept nogil:
    """That of the marker which names the element, if it has no note yet.

    A marker gives an id. For an element that is named as a note, it may also give the id's number, or the
    value of a `data-` attribute.
    """
    cdef Text identity = attribute(element, "id")
    cdef int number = lookup(&walk.cited, identity) if identity.size else 0
    cdef Py_ssize_t digits = identity.size
    cdef AttributeNode* each = first_attribute(element)
    if not number and is_named(element, NOTE_NAMES):
        while is_digit(byte_at(identity, digits - 1)):
            digits -= 1
        number = lookup(&walk.cited, after(identity, digits)) if digits < identity.size else 0
        while each and not number:
            number = lookup(&walk.cited, value_of(each)) if starts(name_of(each), "data-") else 0
            each = each.next
    cdef NoteRow* row = <NoteRow*> walk.table.citation_memory.data + number - 1 if number else NULL
    return row if row and not row.container and row.block < walk.table.block_count else NULL


cdef bint holds_cited_note(Walk walk, Node* element) noexcept nogil:
    """Whether a hidden element is a note that a marker has named, or opens with one."""
    cdef Node* node = element
    for _ in range(NODES_BEFORE_FIRST_NOTE if walk.cited.count else 0):
        if not node:
            break
        if is_element(node) and citation_of(walk, node) != NULL:
            return has_note_text(node)
        node = following(node, element)
    return False
