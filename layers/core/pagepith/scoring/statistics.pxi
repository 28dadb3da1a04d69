# What is counted for each block and region. numpy sees the same memory as record arrays.
# Uses no other .pxi file.

cdef enum CharacterKind:  # vocabulary.CHARACTER_KINDS
    SPACE, NEWLINE, STOP, COMMA, COLON, SEPARATOR, CURRENCY, QUOTE, COPYRIGHT, OTHER_CHARACTER
    LOWER, UPPER, DIGIT, UNSPACED, CHARACTER_KINDS


cdef enum TagKind:  # vocabulary.TAG_KINDS
    OTHER_TAG, PARAGRAPH, H1, H2, H3, H4, ITEM, CELL, HEADER_CELL, TERM, DEFINITION
    PREFORMATTED, QUOTATION, DIV


cdef enum Style:  # vocabulary.STYLES, in the order of the bits of a mark's style
    LINK, STRONG, EMPHASIS, CODE, CONTROL, TIME, SMALL, STYLES


cdef enum LinkKind:  # vocabulary.LINK_KINDS
    NO_LINK, LOCAL_LINK, FRAGMENT_LINK, EXTERNAL_LINK, ACTION_LINK


cdef struct BlockStats:
    uint64_t roles  # of the elements that hold this block and no other
    float words  # in an unspaced script, estimated from the characters
    float prose  # from 0 to 1, how much it reads like running text
    float stop_share
    float copies
    float seen_before  # the share of its word pairs that an earlier block has
    float in_title
    float of_title
    float in_description
    float in_structured
    float on_topic
    float repeated_words  # the share of its words that the head, the lead or an earlier block has
    float in_lead
    float depth
    float links
    float images  # in it or just before it
    float characters[<int> CHARACTER_KINDS]  # shares
    float styles[<int> STYLES]  # shares
    int region  # the innermost
    int group  # blocks with one number have the same path of tags and classes
    int name_count
    int leading_count
    uint16_t phrases  # a bit for each
    uint8_t first  # the kinds of its first and last characters
    uint8_t last
    uint8_t tag
    uint8_t link_kind
    uint8_t loose  # bare text among other blocks
    uint8_t is_repeat


cdef struct RegionStats:  # the whole page, then each distinct range of two or more blocks, parents first
    uint64_t roles
    int lo
    int hi
    int parent  # the whole page's is -1
    int name_count
    int twins  # how many regions share its path of tags and classes
    int path
    int like_siblings  # how many of its parent's regions have an id, and its own tag and classes
    float repeated_words  # the share of its words that first occur outside it


BLOCK_STATS = np.dtype(
    [
        ("roles", "u8"),
        *[(name, "f4") for name in "words prose stop_share copies seen_before in_title of_title".split()],
        *[(name, "f4") for name in "in_description in_structured on_topic repeated_words in_lead".split()],
        *[(name, "f4") for name in "depth links images".split()],
        ("characters", "f4", len(vocabulary.CHARACTER_KINDS)),
        ("styles", "f4", len(vocabulary.STYLES)),
        *[(name, "i4") for name in "region group name_count leading_count".split()],
        ("phrases", "u2"),
        *[(name, "u1") for name in "first last tag link_kind".split()],
        *[(name, "?") for name in "loose is_repeat".split()],
    ],
    align=True,
)
REGION_STATS = np.dtype(
    [
        ("roles", "u8"),
        *[(name, "i4") for name in "lo hi parent name_count twins path like_siblings".split()],
        ("repeated_words", "f4"),
    ],
    align=True,
)

cdef uint32_t BUCKETS = vocabulary.BUCKETS
cdef int ROLE_COUNT = len(vocabulary.ROLES)


cdef uint64_t roles_named(str listed) except 0:
    return vocabulary.role_bits(*listed.split())


cdef inline bint makes_words(int kind) noexcept nogil:
    return kind in (LOWER, UPPER, DIGIT, UNSPACED)


cdef inline bint is_heading_block(const BlockStats* block) noexcept nogil:
    return H1 <= block.tag <= H4


cdef inline float prose_words(const BlockStats* block) noexcept nogil:
    return block.prose * block.words


cdef inline bint holds(const RegionStats* region, int block) noexcept nogil:
    return region.lo <= block < region.hi


cdef inline double clipped(double value, double least, double most) noexcept nogil:
    return min(max(value, least), most)


cdef enum:
    SMALL_COUNTS = 256


cdef double[SMALL_COUNTS] SQUEEZED
SQUEEZED[:] = [log1p(<double> small) / 4 for small in range(SMALL_COUNTS)]


cdef inline double squeezed(double count) noexcept nogil:
    """A count on a log scale, so that usual values are near 1."""
    if 0 <= count < SMALL_COUNTS and count == <int> count:
        return SQUEEZED[<int> count]
    return log1p(count) / 4


cdef inline int lowest_bit(uint64_t bits) noexcept nogil:
    """The position of the lowest set bit, read from that bit's exponent as a double."""
    cdef double alone = bits & (~bits + 1)
    memcpy(&bits, &alone, sizeof(bits))
    return (bits >> 52) - 1023


cdef inline int add_number(Buffer* numbers, int number) except -1 nogil:
    return append(numbers, &number, sizeof(int))


cdef object array_of(const Buffer* buffer, dtype):
    return np.frombuffer(to_bytes(buffer), dtype)


@cython.final
cdef class Arena:
    """Working memory that lasts as long as this object."""

    cdef Buffer taken, buffers

    def __dealloc__(self):
        cdef size_t index
        for index in range(self.buffers.size // sizeof(Buffer*)):
            release((<Buffer**> self.buffers.data)[index])
        for index in range(self.taken.size // sizeof(void*)):
            free((<void**> self.taken.data)[index])
        release(&self.buffers)
        release(&self.taken)

    cdef void* zeros(self, size_t count, size_t size) except NULL nogil:
        cdef void** memory = <void**> extend(&self.taken, sizeof(void*))
        memory[0] = calloc(count + 1, size)
        if not memory[0]:
            out_of_memory()
        return memory[0]

    cdef double* numbers(self, size_t count) except NULL nogil:
        return <double*> self.zeros(count, sizeof(double))

    cdef int* indexes(self, size_t count) except NULL nogil:
        return <int*> self.zeros(count, sizeof(int))

    cdef Buffer* buffer(self) except NULL nogil:
        cdef Buffer* buffer = <Buffer*> self.zeros(1, sizeof(Buffer))
        append(&self.buffers, &buffer, sizeof(Buffer*))
        return buffer


cdef class Measured:
    """A Layout's arrays, and sums over them."""

    cdef readonly object layout
    cdef Arena arena
    cdef const BlockStats* blocks
    cdef const RegionStats* regions
    cdef int block_count, region_count, group_count, headline

    def __init__(self, layout):
        cdef int index
        self.layout, self.arena, self.headline = layout, Arena(), layout.headline
        self.block_count, self.region_count = len(layout.blocks), len(layout.regions)
        self.blocks = <BlockStats*> memory_of(layout.blocks, self.block_count * sizeof(BlockStats))
        self.regions = <RegionStats*> memory_of(layout.regions, self.region_count * sizeof(RegionStats))
        for index in range(self.block_count):
            self.group_count = max(self.group_count, self.blocks[index].group + 1)

    cdef void sum_upwards(self, double* sums, int width) noexcept nogil:
        """Turns `width` sums over each region's own blocks into sums over all that it holds."""
        cdef int region, column
        for region in range(self.region_count - 1, 0, -1):
            for column in range(width):
                sums[<size_t> self.regions[region].parent * width + column] += sums[
                    <size_t> region * width + column
                ]

    cdef void pass_downwards(self, uint8_t* flags) noexcept nogil:
        """Gives each region the flags of those around it."""
        cdef int region
        for region in range(1, self.region_count):
            flags[region] |= flags[self.regions[region].parent]

    cdef int* shared_with(self, int block) except NULL nogil:
        """For each region, the innermost one that holds both it and a block."""
        cdef int* shared = self.arena.indexes(self.region_count)
        cdef int region
        for region in range(1, self.region_count):
            shared[region] = (
                region if holds(&self.regions[region], block) else shared[self.regions[region].parent]
            )
        return shared
