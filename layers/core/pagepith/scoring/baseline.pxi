# Selection without a model: judge each block, find the main region, then revise by neighbours.
# Uses statistics.pxi: BlockStats, Measured, RegionStats, clipped, holds, is_heading_block, prose_words, ...

cdef enum:
    LEAST_CARDS = 4
    LONGEST_REPEAT = 8
    NEAR_BLOCKS = 4
    # Flags that a block inherits from the regions around it.
    IN_BOILERPLATE = 1
    IN_CONTENT = 2
    IN_LIST = 4


# A name such as `sidebar-layout` on most of the page's prose describes the layout, not the element.
cdef double WRAPPER_PROSE_SHARE = 0.55, HEADLINE_PROSE_SHARE = 0.15
# Comments and consent notices may have more words than a short page, and still are not its content.
cdef double DECISIVE_PROSE_SHARE = 0.97
cdef uint64_t DECISIVE_ROLES = roles_named("comment consent dialog")
cdef uint64_t CONTENT_ROLES = roles_named("body type_content"), LIST_ROLES = roles_named("table list")
cdef uint64_t ARTICLE = roles_named("article")


@cython.final
cdef class Baseline(Measured):
    """The verdict on a page, under the rules of one type of page."""

    cdef readonly object keep, boilerplate, region_values
    cdef readonly int main
    cdef uint8_t* kept
    cdef uint8_t* is_boilerplate
    cdef float* values
    cdef uint8_t* within
    cdef int* group_sizes
    cdef uint64_t dropped_roles
    cdef float link_limit, clutter_cost

    def __init__(self, layout, uint64_t dropped_roles, float link_limit, float clutter_cost):
        Measured.__init__(self, layout)
        self.dropped_roles, self.link_limit, self.clutter_cost = dropped_roles, link_limit, clutter_cost
        self.keep, self.boilerplate = np.empty(self.block_count, bool), np.empty(self.block_count, bool)
        self.region_values = np.empty(self.region_count, np.float32)
        self.kept = <uint8_t*> memory_of(self.keep, self.block_count)
        self.is_boilerplate = <uint8_t*> memory_of(self.boilerplate, self.block_count)
        self.values = <float*> memory_of(self.region_values, self.region_count * sizeof(float))
        with nogil:
            self.judge_names()
            self.find_main_region()
            self.revise()

    cdef int judge_names(self) except -1 nogil:
        cdef double* words = self.arena.numbers(self.region_count)
        cdef double* prose = self.arena.numbers(self.region_count)
        cdef const BlockStats* block
        cdef const RegionStats* region
        cdef double limit
        cdef int index
        self.within = <uint8_t*> self.arena.zeros(self.region_count, 1)
        self.group_sizes = self.arena.indexes(self.group_count)
        for index in range(self.block_count):
            block = &self.blocks[index]
            words[block.region] += block.words
            prose[block.region] += prose_words(block)
            self.group_sizes[block.group] += 1
        self.sum_upwards(words, 1)
        self.sum_upwards(prose, 1)
        for index in range(self.region_count):
            region = &self.regions[index]
            limit = (
                DECISIVE_PROSE_SHARE
                if region.roles & self.dropped_roles & DECISIVE_ROLES
                else WRAPPER_PROSE_SHARE
            )
            limit = HEADLINE_PROSE_SHARE if holds(region, self.headline) else limit
            if (
                region.roles & self.dropped_roles
                and prose_share(prose[index], prose[0], words[index], words[0]) <= limit
            ):
                self.within[index] = IN_BOILERPLATE
            self.within[index] |= IN_CONTENT if region.roles & CONTENT_ROLES else 0
            self.within[index] |= IN_LIST if region.roles & LIST_ROLES else 0
        self.pass_downwards(self.within)
        for index in range(self.block_count):
            block = &self.blocks[index]
            self.is_boilerplate[index] = self.within[block.region] & IN_BOILERPLATE != 0 or (
                block.roles & self.dropped_roles != 0
                and prose_share(prose_words(block), prose[0], block.words, words[0]) < WRAPPER_PROSE_SHARE
            )
        return 0

    cdef inline bint is_card(self, const BlockStats* block) noexcept nogil:
        return self.link_limit >= 1 and self.group_sizes[block.group] >= LEAST_CARDS

    cdef inline double worth(self, const BlockStats* block) noexcept nogil:
        return max(<double> block.prose, 0.4 if self.is_card(block) and block.words > 3 else 0.0)

    cdef bint is_clutter(self, int index) noexcept nogil:
        cdef const BlockStats* block = &self.blocks[index]
        return (
            self.is_boilerplate[index]
            or (block.styles[<int> LINK] > self.link_limit and not is_heading_block(block))
            or block.styles[<int> CONTROL] > 0.5
            or (block.is_repeat and block.words > LONGEST_REPEAT)
        )

    cdef int find_main_region(self) except -1 nogil:
        cdef double* values = self.arena.numbers(self.region_count)
        cdef const BlockStats* block
        cdef double cost
        cdef float best
        cdef int index
        for index in range(self.block_count):
            block = &self.blocks[index]
            cost = <float> (block.words * self.clutter_cost)
            if self.is_clutter(index):
                values[block.region] -= cost * (0.4 if self.is_boilerplate[index] else 1.0)
            else:
                values[block.region] += (
                    block.words * self.worth(block) * (1.3 if self.within[block.region] & IN_CONTENT else 1.0)
                )
                # Neither prose nor clutter: a slight cost keeps the main region from growing for nothing.
                values[block.region] -= cost * 0.4 * (1 - self.worth(block))
        self.sum_upwards(values, 1)
        for index in range(self.region_count):
            self.values[index] = values[index] * (
                (1.05 if holds(&self.regions[index], self.headline) else 1.0)
                * (1.1 if self.regions[index].roles & ARTICLE else 1.0)
            )
            self.main = index if self.values[index] > self.values[self.main] else self.main
        best = max(self.values[self.main], 1)
        for index in range(self.region_count):
            self.values[index] = clipped(self.values[index] / best, -1, 1)
        return 0

    cdef inline bint is_candidate(self, int index) noexcept nogil:
        return holds(&self.regions[self.main], index) and not self.is_clutter(index)

    cdef bint is_supported(self, int index) noexcept nogil:
        cdef const BlockStats* block = &self.blocks[index]
        cdef double near = 0
        cdef int other
        if self.within[block.region] & IN_LIST or self.is_card(block) or block.styles[<int> CODE] > 0.5:
            return True
        for other in range(max(index - NEAR_BLOCKS, 0), min(index + NEAR_BLOCKS + 1, self.block_count)):
            near += self.worth(&self.blocks[other]) if self.is_candidate(other) else 0
        return <float> near > <float> 0.3

    cdef void revise(self) noexcept nogil:
        """Keeps what stands near prose in the main region; if that is nothing, loosens the test by steps."""
        cdef int index, laxness
        cdef bint any_kept = False
        for laxness in range(4):
            for index in range(self.block_count):
                if laxness < 2:
                    self.kept[index] = self.is_candidate(index) and (laxness == 1 or self.is_supported(index))
                elif laxness == 2:
                    self.kept[index] = not self.is_boilerplate[index]
                else:
                    self.kept[index] = holds(&self.regions[self.main], index)
                any_kept |= self.kept[index]
            if any_kept:
                return


cdef inline double prose_share(double prose, double all_prose, double words, double all_words) noexcept nogil:
    # On a page of cards, one sentence in the footer may be all the prose there is.
    return min(prose / max(all_prose, 1), 2 * words / all_words)
