# What an element is called, and what lies around it and in it.
# Uses no other .pxi file.

cdef enum:
    LONGEST_NAMES = 200  # characters
    NAMING_ATTRIBUTES = 7


cdef enum:
    CLASS_LIST, IDENTITY, ITEMPROP, FIRST_NAMES


cdef Text[NAMING_ATTRIBUTES] NAMING
split_listed("class id itemprop rel data-testid data-test data-hook", NAMING)


def names_of(*elements):
    """Their classes, ids and the like, in lower case, with `postDate` as `post-date`."""
    cdef Buffer names = Buffer(NULL, 0, 0)
    cdef Text[NAMING_ATTRIBUTES] values
    cdef int which
    try:
        for element in elements:
            find_attributes(node_of(<ElementView?> element), NAMING, NAMING_ATTRIBUTES, values)
            for which in range(NAMING_ATTRIBUTES):
                if values[which].data:
                    write(&names, literal(" "))
                    write_hyphenated(&names, first_characters(values[which], LONGEST_NAMES))
        return to_str(after(written(&names), 1)).lower()
    finally:
        release(&names)


cdef const Node* node_of(ElementView element) noexcept:
    """A line break's or a formula's mark has no attributes of the page's."""
    if isinstance(element, Mark):
        if element.table.mark_rows[element.index].kind not in (MARK_ELEMENT, MARK_MEDIA):
            return NULL
    return element.element


cdef int write_hyphenated(Buffer* out, Text name) except -1:
    cdef char* end = reserve(out, 2 * name.size)
    cdef Py_ssize_t at
    for at in range(name.size):
        if is_upper(byte_at(name, at)) and is_lower(byte_at(name, at - 1)):
            end[0] = c'-'
            end += 1
        end[0] = name.data[at]
        end += 1
    out.size = end - out.data
    return 0


def kind_of(Container container not None):
    """Its tag and its first class, less any number."""
    cdef Buffer classes = Buffer(NULL, 0, 0)
    cdef Text rest, first
    try:
        write_unnumbered(&classes, first_characters(attribute(container.element, "class"), LONGEST_NAMES))
        rest = written(&classes)
        return (container.tag, to_str(first)) if next_word(&rest, &first) else (container.tag,)
    finally:
        release(&classes)


cdef int write_unnumbered(Buffer* out, Text name) except -1:
    cdef char* end = reserve(out, name.size)
    cdef Py_ssize_t at
    for at in range(name.size):
        end[0] = name.data[at]
        end += not is_digit(byte_at(name, at))
    out.size = end - out.data
    return 0


def containers_mentioning(list containers, bytes fragments):
    """Those that hold text and have one of the fragments in their class, id or `itemprop`."""
    cdef Text[<int> FIRST_NAMES] values
    cdef Container each
    cdef int which
    cdef list found = []
    for each in containers:
        if each.lo < each.hi:
            find_attributes(each.element, NAMING, FIRST_NAMES, values)
            for which in range(FIRST_NAMES):
                if mentions(values[which], fragments):
                    found.append(each)
                    break
    return found


@cython.boundscheck(True)
def containers_around(list containers, Container container not None, int most):
    """The container, and then those that hold it."""
    cdef list found = [container]
    while len(found) < most and container.parent >= 0:
        container = containers[container.parent]
        found.append(container)
    return found


def elements_in(Container container not None, bytes tag, Py_ssize_t most):
    cdef Node* node = container.element
    cdef list found = []
    while node and len(found) < most:
        if same(tag_of(node), text_of(tag)):
            found.append(container.table.wrap(node))
        node = following(node, container.element)
    return found


def addresses_in(Container container not None):
    """Those of all its links, hidden ones too."""
    cdef Node* node = container.element
    cdef list found = []
    while node:
        if equals(tag_of(node), "a") and attribute(node, "href").data:
            found.append(to_str(attribute(node, "href")))
        node = following(node, container.element)
    return found
