# Parts that a server streams at the end of the page, for React to move into their placeholders.
# A part's id is a prefix, `S:` and a number in hex. Its placeholder has `B:` or `P:` in place of `S:`.
# Uses tree.pxi: characters_of, following, tag_is, COMMENT_NODE
# Uses widgets.pxi: hex_digit

@cython.final
cdef class StreamedParts:
    cdef HashMap parts  # by their ids
    cdef HashMap placed  # the ids of those that have a placeholder, and so are not read where they stand
    cdef HashMap taken  # the ids of the placeholders that have been filled
    cdef Buffer part_id

    def __dealloc__(self):
        release_map(&self.parts)
        release_map(&self.placed)
        release_map(&self.taken)
        release(&self.part_id)

    cdef int add_placeholder(self, Node* template, Node* root) except -1 nogil:
        cdef Node* node = root
        if not self.name_part_for(template):
            return 0
        if not self.parts.count:
            entry(&self.parts, literal(""))  # so that the page is searched only once
            while node:
                if is_part_id(attribute(node, "id")):
                    entry(&self.parts, attribute(node, "id"))[0] = <uintptr_t> node
                node = following(node, root)
        node = <Node*> <uintptr_t> lookup(&self.parts, written(&self.part_id))
        if node:
            entry(&self.placed, attribute(node, "id"))[0] = True
        return 0

    cdef int name_part_for(self, const Node* template) except -1 nogil:
        """Puts the id of a placeholder's part in `part_id`. Returns whether the template is a placeholder."""
        cdef Text identity = attribute(template, "id")
        cdef Py_ssize_t at = kind_position(identity)
        if byte_at(identity, at) not in b"BP":
            return False
        self.part_id.size = 0
        write(&self.part_id, identity)
        self.part_id.data[at] = c'S'
        return True

    cdef int take(self, Node* template, Node** part) except -1 nogil:
        """Finds a placeholder's part, once. Returns whether there is one."""
        if not self.name_part_for(template) or not lookup(&self.placed, written(&self.part_id)):
            return False
        cdef uint64_t* times = entry(&self.taken, attribute(template, "id"))
        times[0] += 1
        part[0] = <Node*> <uintptr_t> lookup(&self.parts, written(&self.part_id))
        return times[0] == 1


cdef Py_ssize_t kind_position(Text identity) noexcept nogil:
    """Where the letter before the colon and the number stands, or -1."""
    cdef Py_ssize_t at = identity.size - 1
    while hex_digit(byte_at(identity, at)) >= 0:
        at -= 1
    return at - 1 if at < identity.size - 1 and byte_at(identity, at) == c':' else -1


cdef inline bint is_part_id(Text identity) noexcept nogil:
    return byte_at(identity, kind_position(identity)) == c'S'


cdef Node* first_of_part(Node* part) noexcept nogil:
    # Rows come in a table, around which the parser has put a body.
    return (
        part.first_child.first_child
        if tag_is(part, "table") and tag_is(part.first_child, "tbody")
        else part.first_child
    )


cdef Node* after_spinner(Node* placeholder) noexcept nogil:
    cdef Node* node = placeholder.next
    cdef Py_ssize_t depth = 1
    # Comments mark the spinner's two ends, and a cleaned or minified page has lost them.
    if not (
        has(attribute(placeholder, "id"), "B:")
        and placeholder.previous
        and placeholder.previous.type == COMMENT_NODE
    ):
        return node
    while node and depth:
        if node.type == COMMENT_NODE:
            depth += starts(stripped(characters_of(node)), "$") - equals(stripped(characters_of(node)), "/$")
        node = node.next
    return node
