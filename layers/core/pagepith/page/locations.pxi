# Where a container stands in the parsed page: the steps of its XPath, and the id by which a link reaches it.
# Uses table.pxi: Table
# Uses tree.pxi: address_of, following, is_element, is_text, node_key, past, tag_is
# Uses views.pxi: Container

cdef enum:
    LONGEST_ANCHOR_SEARCH = 20  # nodes
    MOST_LEVELS_TO_ANCHOR = 3


@cython.final
cdef class Siblings:
    """Numbers an element among its parent's children. Each parent's are counted once."""

    cdef Table table
    cdef HashMap positions, ordinals, counts

    def __init__(self, Table table not None):
        self.table = table

    def __dealloc__(self):
        release_map(&self.positions)
        release_map(&self.ordinals)
        release_map(&self.counts)

    def place_of(self, element):
        """Its position among the elements, and among those of its name. The last is 0 if it has no other."""
        cdef Node* node = address_of(element)
        if not lookup(&self.positions, node_key(node)):
            self.number_children(node.parent)
        return lookup(&self.positions, node_key(node)), lookup(&self.ordinals, node_key(node))

    cdef int number_children(self, const Node* parent) except -1:
        cdef const Node* child = parent.first_child if parent else NULL
        cdef uint64_t* count
        cdef int position = 0
        release_map(&self.counts)
        while child:
            if is_element(child):
                position += 1
                count = entry(&self.counts, number_key(child.name))
                count[0] += 1
                entry(&self.positions, node_key(child))[0] = position
                entry(&self.ordinals, node_key(child))[0] = count[0]
            child = child.next
        child = parent.first_child if parent else NULL
        while child:
            if is_element(child) and lookup(&self.counts, number_key(child.name)) == 1:
                entry(&self.ordinals, node_key(child))[0] = 0
            child = child.next
        return 0


def anchor_of(Container heading not None):
    """The id of a heading, of something in it or just before it, or of the section that it opens."""
    cdef const ContainerRow* rows = heading.table.container_rows
    cdef Text name = anchor_within(heading.element)
    cdef Node* before = heading.element.previous
    cdef int outer = heading.parent
    before = before.previous if is_text(before) else before
    if not name.size and is_element(before) and not before.first_child:
        name = own_anchor(before)
    for _ in range(MOST_LEVELS_TO_ANCHOR):
        if name.size or outer <= 0 or rows[outer].lo != heading.lo:
            break
        name, outer = own_anchor(rows[outer].node), rows[outer].parent
    return to_str(name)


cdef Text anchor_within(Node* root) noexcept:
    cdef Node* node = root
    cdef int asked = 0
    while node and asked < LONGEST_ANCHOR_SEARCH:
        # An id in an icon names a shape or a clip path, and no place on the page.
        if tag_is(node, "svg"):
            node = past(node, root)
        elif own_anchor(node).size:
            return own_anchor(node)
        else:
            asked += not is_text(node)
            node = following(node, root)
    return Text(NULL, 0)


cdef inline Text own_anchor(const Node* node) noexcept:
    cdef Text identity = attribute(node, "id")
    return attribute(node, "name") if not identity.size and tag_is(node, "a") else identity
