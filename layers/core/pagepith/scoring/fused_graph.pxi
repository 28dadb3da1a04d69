# The inputs of a fused network. Whatever it would work out about indexes and counts is worked out here.
# Uses baseline.pxi: Baseline
# Uses statistics.pxi: BlockStats, Measured, add_number, array_of, BUCKETS, LINK

cdef enum:
    NEIGHBOURS_HEARD = 6
    SINGLES = 5  # the rows that a block hears one by one
    RANGES = 3  # the ranges of blocks whose mean it hears
    LONGEST_MENU_ITEM = 12  # words
    MENU_SAMPLING = 16


@cython.final
cdef class FusedGraph(Measured):
    """A window of the page. In a run of menu items, the network is shown the ends and every sixteenth."""

    cdef readonly object rows, region_rows  # the blocks and regions that are shown
    cdef readonly object shown_as  # for each block of the window, the row that stands for it
    cdef readonly dict inputs
    cdef int start, stop, count, regions_shown
    cdef int* block_at
    cdef int* region_at
    cdef int* shown_before  # for each block of the window, and for its end
    cdef int* row_of_region
    cdef double* weight_before  # for each shown block, and for the end

    def __init__(self, Baseline baseline not None, int start, int stop, bint samples_menus):
        Measured.__init__(self, baseline.layout)
        if not 0 <= start < stop <= self.block_count:
            raise IndexError(f"no window from {start} to {stop}")
        self.start, self.stop, self.inputs = start, stop, {}
        self.choose_blocks(baseline, samples_menus)
        self.choose_regions()
        self.add_tokens()
        self.add_ranges()
        self.add_singles()

    cdef int* indexes(self, str name, shape) except NULL:
        array = self.inputs[name] = np.zeros(shape, np.int32)
        return <int*> memory_of(array, array.nbytes)

    cdef float* factors(self, str name, shape) except NULL:
        array = self.inputs[name] = np.zeros(shape, np.float32)
        return <float*> memory_of(array, array.nbytes)

    cdef inline bint is_menu_item(self, Baseline baseline, int block) noexcept:
        if not self.start <= block < self.stop or block == self.headline or baseline.kept[block]:
            return False
        return self.blocks[block].styles[<int> LINK] > 0.9 and self.blocks[block].words <= LONGEST_MENU_ITEM

    cdef int choose_blocks(self, Baseline baseline, bint samples_menus) except -1:
        cdef int block, run = 0, size = self.stop - self.start
        self.block_at, self.shown_before = self.arena.indexes(size), self.arena.indexes(size + 1)
        self.weight_before = self.arena.numbers(size + 1)
        self.shown_as = np.zeros(size, np.int32)
        cdef int* shown_as = <int*> memory_of(self.shown_as, size * sizeof(int))
        for block in range(self.start, self.stop):
            run = run + 1 if samples_menus and self.is_menu_item(baseline, block) else 0
            if run <= 1 or run % MENU_SAMPLING == 0 or not self.is_menu_item(baseline, block + 1):
                self.block_at[self.count] = block
                self.count += 1
                self.weight_before[self.count] = self.weight_before[self.count - 1]
            self.weight_before[self.count] += sqrtf(self.blocks[block].words)
            self.shown_before[block - self.start + 1] = self.count
            shown_as[block - self.start] = self.count - 1
        self.rows = copy_of(self.block_at, self.count)
        return 0

    cdef inline int row_at(self, int block) noexcept:
        """The first row at or after a block."""
        return self.shown_before[min(max(block, self.start), self.stop) - self.start]

    cdef int choose_regions(self) except -1:
        cdef int region
        self.region_at = self.arena.indexes(self.region_count)
        self.row_of_region = self.arena.indexes(self.region_count)
        for region in range(self.region_count):
            if self.row_at(self.regions[region].lo) < self.row_at(self.regions[region].hi):
                self.region_at[self.regions_shown], self.row_of_region[region] = region, self.regions_shown
                self.regions_shown += 1
        self.region_rows = copy_of(self.region_at, self.regions_shown)
        return 0

    cdef int add_tokens(self) except -1:
        """A bag is a range of the tokens. A block's names are often those of the block before, and shared."""
        layout = self.layout
        cdef Buffer* tokens = self.arena.buffer()
        cdef const int* names = <int*> memory_of(layout.block_names, layout.block_names.nbytes)
        cdef const int* words = <int*> memory_of(layout.leading_words, layout.leading_words.nbytes)
        cdef int* lo = self.indexes("block_bags_lo", 2 * self.count)
        cdef int* hi = self.indexes("block_bags_hi", 2 * self.count)
        cdef float* scale = self.factors("block_bags_scale", (2 * self.count, 1))
        cdef const BlockStats* block
        cdef int index, at, row = 0
        add_number(tokens, 0)
        for index in range(self.block_at[self.count - 1] + 1):
            block = &self.blocks[index]
            if index == self.block_at[row]:
                at = 2 * row
                if row and holds_tokens(tokens, lo[at - 2], hi[at - 2], names, block.name_count):
                    lo[at], hi[at], scale[at] = lo[at - 2], hi[at - 2], scale[at - 2]
                else:
                    add_bag(tokens, names, block.name_count, 0, lo + at, hi + at, scale + at)
                add_bag(tokens, words, block.leading_count, BUCKETS, lo + at + 1, hi + at + 1, scale + at + 1)
                row += 1
            names += block.name_count
            words += block.leading_count
        names, row = <int*> memory_of(layout.region_names, layout.region_names.nbytes), 0
        lo = self.indexes("region_bags_lo", self.regions_shown)
        hi = self.indexes("region_bags_hi", self.regions_shown)
        scale = self.factors("region_bags_scale", (self.regions_shown, 1))
        for index in range(self.region_at[self.regions_shown - 1] + 1):
            if index == self.region_at[row]:
                add_bag(tokens, names, self.regions[index].name_count, 0, lo + row, hi + row, scale + row)
                row += 1
            names += self.regions[index].name_count
        self.inputs["tokens"] = array_of(tokens, np.int32)
        return 0

    cdef int add_ranges(self) except -1:
        """Means are differences of running sums: along the page, and then along its groups one by one."""
        cdef int count = self.count, row, group, start, end, place
        cdef int* order = self.indexes("order", 2 * count + 1)
        cdef float* weight = self.factors("order_weight", (2 * count + 1, 1))
        cdef int* lo = self.indexes("ranges_lo", RANGES * count)
        cdef int* hi = self.indexes("ranges_hi", RANGES * count)
        cdef float* scale = self.factors("ranges_scale", (RANGES * count, 1))
        cdef int* group_start = self.arena.indexes(self.group_count + 1)
        cdef int* placed = self.arena.indexes(self.group_count)
        cdef double* group_weight = self.arena.numbers(self.group_count)
        for row in range(count):
            group = self.blocks[self.block_at[row]].group
            group_start[group + 1] += 1
            group_weight[group] += self.weight_before[row + 1] - self.weight_before[row]
        for group in range(self.group_count):
            group_start[group + 1] += group_start[group]
        for row in range(count):
            group = self.blocks[self.block_at[row]].group
            place = count + 1 + group_start[group] + placed[group]
            placed[group] += 1
            order[row + 1] = order[place] = row
            weight[row + 1] = weight[place] = self.weight_before[row + 1] - self.weight_before[row]
            start, end = max(row - NEIGHBOURS_HEARD, 0), min(row + NEIGHBOURS_HEARD + 1, count)
            lo[0], hi[0] = count + group_start[group], count + group_start[group + 1]
            scale[0] = 1 / group_weight[group]
            lo[1], hi[1], scale[1] = start, row + 1, self.mean_factor(start, row + 1)
            lo[2], hi[2], scale[2] = row, end, self.mean_factor(row, end)
            lo, hi, scale = lo + RANGES, hi + RANGES, scale + RANGES
        lo = self.indexes("regions_lo", self.regions_shown)
        hi = self.indexes("regions_hi", self.regions_shown)
        scale = self.factors("regions_scale", (self.regions_shown, 1))
        for row in range(self.regions_shown):
            lo[row] = self.row_at(self.regions[self.region_at[row]].lo)
            hi[row] = self.row_at(self.regions[self.region_at[row]].hi)
            scale[row] = self.mean_factor(lo[row], hi[row])
        return 0

    cdef inline double mean_factor(self, int lo, int hi) noexcept:
        return 1 / (self.weight_before[hi] - self.weight_before[lo])

    cdef int add_singles(self) except -1:
        """Rows of one table: the blocks' messages, the regions' two each, the tour's sums, the means.

        The tour adds a region's message as it enters the region and takes it away as it leaves, so its
        running sum is that of a region's ancestors.
        """
        cdef int count = self.count, shown = self.regions_shown, row, region, step = 1, innermost = 0
        cdef int* parent = self.indexes("parent", shown)
        cdef int* tour = self.indexes("tour", 2 * shown)
        cdef float* sign = self.factors("tour_sign", (2 * shown, 1))
        cdef int* singles = self.indexes("singles", SINGLES * count)
        cdef int* entered = self.arena.indexes(shown)
        tour[0], sign[0] = 1, 0.5
        for row in range(1, shown):
            parent[row] = self.row_of_region[self.regions[self.region_at[row]].parent]
            while innermost != parent[row] and innermost:
                tour[step], sign[step] = 2 * innermost + 1, -0.5
                innermost, step = parent[innermost], step + 1
            tour[step], sign[step], entered[row] = 2 * row + 1, 0.5, step
            innermost, step = row, step + 1
        for row in range(count):
            region = self.row_of_region[self.blocks[self.block_at[row]].region]
            singles[0], singles[1] = count + 2 * shown + entered[region], count + 2 * region
            singles[2], singles[3], singles[4] = count + 4 * shown, max(row - 1, 0), min(row + 1, count - 1)
            singles += SINGLES
        return 0


cdef object copy_of(const int* numbers, int count):
    return np.frombuffer((<const char*> numbers)[: count * sizeof(int)], np.int32)


cdef bint holds_tokens(const Buffer* tokens, int lo, int hi, const int* bag, int size) noexcept:
    return hi - lo == size and not memcmp(<int*> tokens.data + lo + 1, bag, size * sizeof(int))


cdef int add_bag(
    Buffer* tokens, const int* bag, int size, int offset, int* lo, int* hi, float* scale
) except -1:
    cdef int* added = <int*> extend(tokens, size * sizeof(int))
    cdef int index
    for index in range(size):
        added[index] = bag[index] + offset
    hi[0] = tokens.size // sizeof(int) - 1
    lo[0], scale[0] = hi[0] - size, 1 / sqrtf(size + 1)
    return 0
