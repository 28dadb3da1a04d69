# The elements that a template writes again and again, such as a thread's posts or a shop's cards.
# Uses elements.pxi: write_unnumbered, CLASS_LIST, FIRST_NAMES, IDENTITY, ITEMPROP, NAMING

cdef enum:
    MOST_CLASSES = 6
    LONGEST_CLASSES = 300  # characters


cdef enum Likeness:
    BY_CLASS, BY_ID, BY_ITEMPROP, BY_PLACE_AND_CLASS, BY_PLACE_AND_ORDER


cdef struct Member:
    int container
    int next  # in its group, or zero


cdef struct Group:
    int first
    int last
    int size


def repeats(list containers, int least):
    """Each group of `least` or more like containers that hold text, none of them inside another."""
    cdef Groups groups = Groups((<Container?> containers[0]).table)
    cdef list group, innermost, found = []
    cdef set seen = set()
    cdef size_t number
    if len(containers) != groups.table.container_count:
        raise ValueError("these are not all of a page's containers")
    for number in range(groups.numbers.count):
        if groups.group(number).size < least:
            continue
        indexes = groups.members_of(number)
        if indexes in seen:
            continue
        seen.add(indexes)
        group = [containers[index] for index in indexes]
        innermost = innermost_of(group)
        for apart in [group] if len(innermost) == len(group) else [innermost, outermost_of(group)]:
            if len(apart) >= least:
                found.append(apart)
    return found


@cython.final
cdef class Groups:
    """Containers are alike by a class, by an id but for its number, or by their place under like ones."""

    cdef Table table
    cdef Buffer groups, members, place_memory, unnumbered
    cdef HashMap numbers, places, earlier

    def __init__(self, Table table):
        cdef int index
        self.table = table
        extend(&self.place_memory, table.container_count * sizeof(int))
        for index in range(1, table.container_count):
            if table.container_rows[index].lo < table.container_rows[index].hi:
                self.add_container(index)

    def __dealloc__(self):
        release(&self.groups)
        release(&self.members)
        release(&self.place_memory)
        release(&self.unnumbered)
        release_map(&self.numbers)
        release_map(&self.places)
        release_map(&self.earlier)

    cdef inline Group* group(self, size_t number) noexcept:
        return <Group*> self.groups.data + number

    cdef inline Member* member(self, int number) noexcept:
        return <Member*> self.members.data + number

    cdef tuple members_of(self, size_t number):
        cdef int at = self.group(number).first
        cdef list indexes = []
        for _ in range(self.group(number).size):
            indexes.append(self.member(at).container)
            at = self.member(at).next
        return tuple(indexes)

    cdef int add_container(self, int index) except -1:
        cdef const ContainerRow* row = &self.table.container_rows[index]
        cdef uint64_t tag = hash_of(tag_of(row.node)), first_class = 0
        cdef Text[<int> FIRST_NAMES] values
        cdef Text classes, name
        find_attributes(row.node, NAMING, FIRST_NAMES, values)
        classes = self.without_numbers(first_characters(values[<int> CLASS_LIST], LONGEST_CLASSES))
        for _ in range(MOST_CLASSES):
            if not next_word(&classes, &name):
                break
            first_class = first_class or hash_of(name)
            self.add(index, BY_CLASS, tag, hash_of(name))
        if values[<int> IDENTITY].data:
            self.add(index, BY_ID, tag, hash_of(self.without_numbers(values[<int> IDENTITY])))
        if values[<int> ITEMPROP].data:
            self.add(index, BY_ITEMPROP, 0, hash_of(values[<int> ITEMPROP]))
        if equals(tag_of(row.node), "p"):
            return 0
        cdef int* place_of = <int*> self.place_memory.data
        cdef uint64_t* place = entry(&self.places, key_of(0, place_of[row.parent], tag))
        cdef uint64_t* order = entry(&self.earlier, key_of(0, row.parent, tag))
        place[0] = place[0] or self.places.count
        place_of[index] = place[0]
        order[0] += 1
        self.add(index, BY_PLACE_AND_CLASS, place[0], first_class)
        return self.add(index, BY_PLACE_AND_ORDER, place[0], order[0])

    cdef Text without_numbers(self, Text name) except *:
        """Valid until the next call."""
        self.unnumbered.size = 0
        write_unnumbered(&self.unnumbered, name)
        return written(&self.unnumbered)

    cdef int add(self, int container, Likeness likeness, uint64_t scope, uint64_t name) except -1:
        cdef uint64_t* number = entry(&self.numbers, key_of(likeness, scope, name))
        cdef Member member = Member(container, 0)
        cdef int added = self.members.size // sizeof(Member)
        cdef Group* group
        if not number[0]:
            number[0] = self.numbers.count
            (<Group*> extend(&self.groups, sizeof(Group))).first = added
        group = self.group(number[0] - 1)
        if group.size:
            if self.member(group.last).container == container:  # it names a class twice
                return 0
            self.member(group.last).next = added
        group.last, group.size = added, group.size + 1
        return append(&self.members, &member, sizeof(member))


cdef inline Text key_of(uint64_t first, uint64_t second, uint64_t third) noexcept:
    cdef uint64_t[3] parts
    parts[0], parts[1], parts[2] = first, second, third
    return number_key(hash_of(Text(<char*> parts, sizeof(parts))))


cdef list innermost_of(list group):
    cdef Py_ssize_t at, last = len(group) - 1
    return [
        group[at]
        for at in range(last + 1)
        if at == last or (<Container?> group[at + 1]).lo >= (<Container?> group[at]).hi
    ]


cdef list outermost_of(list group):
    cdef Container each
    cdef list apart = []
    cdef int end = 0
    for each in group:
        if each.lo >= end:
            apart.append(each)
            end = each.hi
    return apart


def frames_of(list containers, list group):
    """For each member of a group, the largest container that holds it and no other member."""
    cdef const ContainerRow* rows
    cdef Container member
    cdef Py_ssize_t at
    cdef int frame, lo = 0, hi
    cdef list frames = []
    for at, member in enumerate(group):
        rows, frame = member.table.container_rows, member.index
        hi = (<Container?> group[at + 1]).lo if at + 1 < len(group) else member.table.block_count
        while frame and rows[rows[frame].parent].lo >= lo and rows[rows[frame].parent].hi <= hi:
            frame = rows[frame].parent
        with cython.boundscheck(True):
            frames.append(containers[frame])
        lo = member.hi
    return frames


def gain_of(list group, sums, double power=0):
    """The sum of its containers' gains; or, with a power, of the positive ones raised to it.

    A container's gain is the difference of the running `sums` at its `hi` and its `lo`.
    """
    if not group:
        return 0.0
    cdef int count = (<Container?> group[0]).table.block_count + 1
    cdef const double* before = <double*> memory_of(sums, count * sizeof(double))
    cdef double gain, total = 0
    cdef Container each
    for each in group:
        gain = before[each.hi] - before[each.lo]
        total += gain if not power else pow(gain, power) if gain > 0 else 0
    return total
