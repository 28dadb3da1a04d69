# Lists whose items are not nested in the markup, but state a level or an indent, as editors export them.
# Uses kept.pxi: Kept, NONE
# Uses nodes.pxi: Node, add_child, last_child, new_node, ITEM, LIST
# Uses places.pxi: Opening, is_list, MOST_LEVELS

cdef enum:
    LEVEL_POINTS = 36
    SAME_INDENT_POINTS = 6  # indents that differ by no more than this are one level
    MOST_STATED_LEVEL = 9


cdef int stated_level(Kept kept, int item) noexcept:
    """Counted from 1. Zero if neither the `li` nor its list states one."""
    cdef Text classes = before(kept.attribute(kept.containers[item].parent, "class"), 300), name
    while next_word(&classes, &name):
        if starts(name, "lst-") and byte_at(name, name.size - 2) == c'-':  # Google Docs: lst-kix_a1b2-0
            return level_at(name, name.size - 1, 1)
    classes = kept.attribute(item, "class")
    while next_word(&classes, &name):
        if starts(name, "ql-indent-") or starts(name, "public-DraftStyleDefault-depth"):
            return level_at(name, name.size - 1, 1)
    name = kept.attribute(item, "aria-level")
    return level_at(name if name.size else kept.attribute(item, "data-aria-level"), 0, 0)


cdef inline int level_at(Text text, Py_ssize_t at, int added) noexcept:
    return min(byte_at(text, at) - c'0' + added, MOST_STATED_LEVEL) if is_digit(byte_at(text, at)) else 0


cdef bint is_flat_list(Kept kept, int container, int end) noexcept:
    """Whether an item states a level, and no list is nested in it. `end` is the first container after it."""
    cdef bint has_level = False
    cdef int inner
    for inner in range(container + 1, end):
        if is_list(kept.tag(inner)):
            return False
        if not has_level and kept.containers[inner].parent == container:
            has_level = stated_level(kept, inner) > 0
    return has_level


cdef int attach_by_indent(Node parent, Node item, const Opening* openings, int levels) except -1:
    """Puts an item under the latest one that is indented less. `levels` are those around the parent."""
    cdef Node last = last_child(parent), earlier
    while last is not None and last.type == LIST:
        earlier, levels = last_child(last), levels + 2
        if earlier is None or earlier.type != ITEM or not openings[earlier.container].indent:
            break
        if levels + 2 > MOST_LEVELS or (
            openings[item.container].indent <= openings[earlier.container].indent + SAME_INDENT_POINTS
        ):
            if continues_list(earlier, item):
                return add_child(last, item)
            break
        parent, last = earlier, last_child(earlier)
    last = new_node(LIST, parent.container, item.flow)
    add_child(last, item)
    return add_child(parent, last)


cdef inline bint continues_list(Node earlier, Node item) except -1:
    if earlier.ordinal == NONE or item.ordinal == NONE:
        return earlier.ordinal == item.ordinal
    return item.ordinal == earlier.ordinal + 1 and item.label == earlier.label
