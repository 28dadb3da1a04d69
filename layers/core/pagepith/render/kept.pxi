# A page's table with the mask of its kept blocks.
# Uses no other .pxi file.

cdef enum:
    NONE = -1  # in place of an index or a number


@cython.final
cdef class Kept:
    cdef Table table
    cdef ContainerRow* containers
    cdef Buffer memory
    cdef int* earlier  # for each block, and for the page's end: how many blocks before it are kept

    def __init__(self, page, keep):
        self.table = <Table?> page.table
        self.containers = self.table.container_rows
        keep = np.ascontiguousarray(keep, bool)
        cdef const uint8_t* mask = <uint8_t*> memory_of(keep, self.table.block_count)
        cdef int block
        self.earlier = <int*> extend(&self.memory, (self.table.block_count + 1) * sizeof(int))
        for block in range(self.table.block_count):
            self.earlier[block + 1] = self.earlier[block] + (mask[block] != 0)

    def __dealloc__(self):
        release(&self.memory)

    cdef inline bint has(self, int block) noexcept:
        return 0 <= block < self.table.block_count and self.earlier[block + 1] > self.earlier[block]

    cdef inline int count_in(self, int container) noexcept:
        return self.earlier[self.containers[container].hi] - self.earlier[self.containers[container].lo]

    cdef inline int blocks_in(self, int container) noexcept:
        """Kept or not."""
        return self.containers[container].hi - self.containers[container].lo

    cdef inline Text tag(self, int container) noexcept:
        return tag_of(self.containers[container].node)

    cdef inline Text attribute(self, int container, const char* name) noexcept:
        return attribute(self.containers[container].node, name)


def kept_containers(page, keep):
    """The container of each kept block."""
    cdef Kept kept = Kept(page, keep)
    cdef Table table = kept.table
    cdef int block
    return [table.block_rows[block].container for block in range(table.block_count) if kept.has(block)]


cdef inline bint is_cell(Text tag) noexcept:
    return equals(tag, "td") or equals(tag, "th")
