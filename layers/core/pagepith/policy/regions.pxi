# The containers that the policy can focus on.
# Uses no other .pxi file.

cdef struct Regions:
    const Py_ssize_t* lo
    const Py_ssize_t* hi
    const Py_ssize_t* parent
    int count


cdef Regions regions_of(page) except *:
    cdef int count = len(page.lo)
    cdef Py_ssize_t size = count * sizeof(Py_ssize_t)
    return Regions(
        <Py_ssize_t*> memory_of(page.lo, size),
        <Py_ssize_t*> memory_of(page.hi, size),
        <Py_ssize_t*> memory_of(page.parent, size),
        count,
    )


def relatives(page, int lo, int hi):
    """The container around some blocks, and its children just before and after them. Each may be None."""
    cdef Regions regions = regions_of(page)
    cdef int index, parent = -1, earlier = -1, later = -1
    for index in range(regions.count):
        if regions.lo[index] <= lo <= hi <= regions.hi[index] and (
            regions.hi[index] - regions.lo[index] > hi - lo
        ):
            parent = index
    for index in range(regions.count if parent >= 0 else 0):
        if regions.parent[index] == parent:
            earlier = index if regions.hi[index] <= lo else earlier
            later = index if later < 0 and regions.lo[index] >= hi else later
    return [
        (regions.lo[index], regions.hi[index]) if index >= 0 else None for index in (parent, earlier, later)
    ]
