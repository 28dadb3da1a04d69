# Declarative shadow roots, and the children of their hosts, which a reader sees at the slots.
# Uses element_names.pxi: INLINE, SLOTTED
# Uses tree.pxi: address_of, node_key, tag_is
# Uses visibility.pxi: has_any_attribute
# Uses walk.pxi: OpenElement, Walk

cdef struct ShadowRoot:
    Py_ssize_t opened  # where on the walk's stack it is. Its `resume` is the host's first child not yet read
    int outer  # the root that the host lies in


cdef struct Slotted:
    Node* element
    Py_ssize_t earlier  # the end of the row of the one before it for the same slot, or zero


@cython.final
cdef class ShadowRoots:
    cdef Buffer roots, slotted
    cdef HashMap last_by_slot, has_slot
    cdef int current  # counted from 1

    def __dealloc__(self):
        release(&self.roots)
        release(&self.slotted)
        release_map(&self.last_by_slot)
        release_map(&self.has_slot)

    cdef inline Text slot_key(self, Text name) noexcept nogil:
        return number_key((hash_of(name) >> 1) ^ self.current)

    cdef inline ShadowRoot root(self) noexcept nogil:
        return (<ShadowRoot*> self.roots.data)[self.current - 1]

    cdef int add(self, Node* template, Py_ssize_t opened) except -1 nogil:
        cdef ShadowRoot root = ShadowRoot(opened, self.current)
        cdef Slotted child = Slotted(template.next, 0)
        cdef uint64_t* last
        append(&self.roots, &root, sizeof(root))
        self.current = self.roots.size // sizeof(root)
        while child.element and not is_shadow_root(child.element):
            if attribute(child.element, "slot").size:
                entry(&self.has_slot, node_key(child.element))[0] = True
                last = entry(&self.last_by_slot, self.slot_key(attribute(child.element, "slot")))
                child.earlier = last[0]
                append(&self.slotted, &child, sizeof(child))
                last[0] = self.slotted.size
            child.element = child.element.next
        return 0


cdef inline bint is_shadow_root(const Node* node) noexcept nogil:
    return tag_is(node, "template") and has_any_attribute(node, "shadowrootmode shadowroot")


cdef int open_shadow_root(Walk walk, Node* template) except -1 with gil:
    fragments = walk.table.wrap(template).template_fragments()
    cdef Py_ssize_t opened = walk.stack.size
    if fragments:
        walk.descend(address_of(fragments[0]).first_child, INLINE)
        walk.shadows.add(template, opened)
    return 0


cdef int fill_slot(Walk walk, Node* slot) except -1 nogil:
    """Has the walk read what the host gives a slot. If nothing, False: the slot's own text shows."""
    cdef Text name = attribute(slot, "name")
    if not walk.shadows.current:
        return False
    cdef int outer = walk.shadows.root().outer
    if not name.size:
        return fill_unnamed_slot(walk, outer)
    cdef uint64_t* last = entry(&walk.shadows.last_by_slot, walk.shadows.slot_key(name))
    cdef Py_ssize_t end = last[0]
    cdef Slotted* child
    if not end:
        return False
    last[0] = 0
    walk.descend(NULL, INLINE)
    walk.shadows.current = outer
    while end:
        child = <Slotted*> (walk.shadows.slotted.data + end) - 1
        walk.read_later(child.element, SLOTTED, walk.mark)
        end = child.earlier
    return True


cdef int fill_unnamed_slot(Walk walk, int outer) except -1 nogil:
    cdef OpenElement* root = <OpenElement*> (walk.stack.data + walk.shadows.root().opened)
    cdef Node* children = root.resume
    if not children:
        return False
    root.resume = NULL
    walk.descend(children, INLINE)
    walk.shadows.current = outer
    return True
