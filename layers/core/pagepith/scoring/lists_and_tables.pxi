# The tables and lists that hold data, as against those that lay the page out.
# Uses statistics.pxi: Arena, add_number

cdef enum:
    # With more blocks than this in one cell or item, a table or list is laying out the page.
    MOST_BLOCKS_IN_PART = 3


cdef struct Nesting:
    int owner  # the innermost table or list around a container, itself included
    int in_sublists  # blocks
    bint is_part
    bint lays_out


cdef int find_lists_and_tables(Table table, Arena arena, Buffer* ranges) except -1 nogil:
    """Adds the block range of each outermost one. They do not overlap."""
    cdef const ContainerRow* containers = table.container_rows
    cdef Nesting* nesting = <Nesting*> arena.zeros(table.container_count, sizeof(Nesting))
    cdef int index, around, size
    cdef Text tag
    nesting[0].lays_out = True
    for index in range(1, table.container_count):
        size, tag = containers[index].hi - containers[index].lo, tag_of(containers[index].node)
        nesting[index].owner = around = nesting[containers[index].parent].owner
        if not size or equals(tag, "div"):
            continue
        if one_of(tag, "td li th dd dt"):
            nesting[index].is_part = True
        elif one_of(tag, "ul ol dl menu dir"):
            nesting[index].owner = index
            nesting[containers[index].parent].in_sublists += size
        elif one_of(tag, "table h1 h2"):
            nesting[index].owner = index if equals(tag, "table") else around
            nesting[around].lays_out |= equals(tag_of(containers[around].node), "table")
    for index in range(table.container_count - 1, 0, -1):
        size = containers[index].hi - containers[index].lo - nesting[index].in_sublists
        if nesting[index].lays_out or (nesting[index].is_part and size > MOST_BLOCKS_IN_PART):
            nesting[nesting[containers[index].parent].owner].lays_out = True
    for index in range(1, table.container_count):
        around = nesting[containers[index].parent].owner
        if nesting[index].owner == index and not nesting[index].lays_out and nesting[around].lays_out:
            add_number(ranges, containers[index].lo)
            add_number(ranges, containers[index].hi)
    return 0
