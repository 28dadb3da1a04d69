# The `page.` columns. Most are taken over the page's core: what is not named navigation, footer or consent.
# Uses columns.pxi: Column, Columns, PAGE
# Uses statistics.pxi: BlockStats, Measured, is_heading_block, lowest_bit, roles_named, squeezed, CODE, ...

cdef uint64_t OUTSIDE_CORE = roles_named("navigation footer consent")
cdef float LARGEST_OUTSIDE = 0.6  # of the page's words
cdef double LEAST_WEIGHT = 1e-4  # so that a page with no core still has means


cdef enum:
    NEAR_HEADLINE = 12


cdef struct PageSums:
    double core_blocks, block_weight, core_words, longest, prose_words, top_group
    double times, prices, linked_headings, twins
    # Weighted by words
    double links, code, on_topic
    double tags[32]
    # Weighted by blocks
    double link_blocks, controls, digits, images, repeats, headings
    double phrases[16]
    # Counts over blocks and regions
    double roles[64]
    # Over the blocks from the headline on
    double near_blocks, near_prose, near_prices, near_links


@cython.final
cdef class PageFeatures(Measured):
    cdef PageSums sums
    cdef dict stated  # the columns that come from the page's address and head

    def __init__(self, layout, dict stated not None):
        Measured.__init__(self, layout)
        self.stated = stated
        with nogil:
            self.add_up()

    def row(self, Columns columns not None):
        return np.array([self.value(column) for column in columns.parsed], np.float32)

    cdef uint8_t* find_outside(self) except NULL nogil:
        cdef double* words = self.arena.numbers(self.region_count)
        cdef uint8_t* outside = <uint8_t*> self.arena.zeros(self.region_count, 1)
        cdef int index
        for index in range(self.block_count):
            words[self.blocks[index].region] += self.blocks[index].words
        self.sum_upwards(words, 1)
        for index in range(self.region_count):
            if self.regions[index].roles & OUTSIDE_CORE:
                outside[index] = <float> (words[index] / words[0]) < LARGEST_OUTSIDE
        self.pass_downwards(outside)
        return outside

    cdef int add_up(self) except -1 nogil:
        cdef const uint8_t* outside = self.find_outside()
        cdef double* group_prose = self.arena.numbers(self.group_count)
        cdef PageSums* sums = &self.sums
        cdef const BlockStats* block
        cdef double core, words, weight
        cdef int index
        for index in range(self.block_count):
            block = &self.blocks[index]
            core = not outside[block.region]
            words, weight = block.words * core + LEAST_WEIGHT, core + LEAST_WEIGHT
            sums.core_blocks += core
            sums.block_weight += weight
            sums.core_words += words
            sums.longest = max(sums.longest, words)
            sums.prose_words += words * block.prose
            group_prose[block.group] += words * block.prose
            sums.top_group = max(sums.top_group, group_prose[block.group])
            sums.times += block.styles[<int> TIME]
            sums.prices += core * has_price(block)
            sums.linked_headings += core * is_heading_block(block) * block.styles[<int> LINK]
            sums.links += words * block.styles[<int> LINK]
            sums.code += words * block.styles[<int> CODE]
            sums.on_topic += words * block.on_topic
            sums.tags[block.tag] += words
            sums.link_blocks += weight * block.styles[<int> LINK]
            sums.controls += weight * block.styles[<int> CONTROL]
            sums.digits += weight * block.characters[<int> DIGIT]
            sums.images += weight * (block.images > 0)
            sums.repeats += weight * block.is_repeat
            sums.headings += weight * is_heading_block(block)
            add_to_bits(sums.phrases, block.phrases, weight)
            add_to_bits(sums.roles, block.roles, 1)
            if 0 <= index - self.headline < NEAR_HEADLINE:
                sums.near_blocks += 1
                sums.near_prose += block.prose
                sums.near_prices += has_price(block)
                sums.near_links += block.styles[<int> LINK]
        for index in range(self.region_count):
            add_to_bits(sums.roles, self.regions[index].roles, 1)
            if not outside[self.blocks[self.regions[index].lo].region]:
                sums.twins = max(sums.twins, self.regions[index].twins)
        return 0

    cdef float value(self, Column column) except? -1:
        cdef Text name = column.feature
        cdef const PageSums* sums = &self.sums
        if column.source != PAGE:
            return column.refuse()
        return (
            squeezed(self.block_count) if equals(name, "blocks")
            else squeezed(sums.core_blocks) if equals(name, "core_blocks")
            else squeezed(sums.core_words) if equals(name, "core_words")
            else squeezed(sums.prose_words) if equals(name, "prose_words")
            else sums.prose_words / sums.core_words if equals(name, "prose")
            else sums.top_group / max(sums.prose_words, 1) if equals(name, "top_group")
            else squeezed(sums.longest) if equals(name, "longest")
            else sums.links / sums.core_words if equals(name, "links")
            else sums.link_blocks / sums.block_weight if equals(name, "link_blocks")
            else sums.code / sums.core_words if equals(name, "code")
            else sums.controls / sums.block_weight if equals(name, "controls")
            else squeezed(sums.times) if equals(name, "times")
            else sums.digits / sums.block_weight if equals(name, "digits")
            else squeezed(sums.prices) if equals(name, "prices")
            else sums.images / sums.block_weight if equals(name, "images")
            else sums.repeats / sums.block_weight if equals(name, "repeats")
            else sums.on_topic / sums.core_words if equals(name, "on_topic")
            else sums.headings / sums.block_weight if equals(name, "headings")
            else squeezed(sums.linked_headings) if equals(name, "linked_headings")
            else squeezed(sums.twins) if equals(name, "twins")
            else squeezed(self.blocks[self.headline].words) if equals(name, "headline_words")
            else self.blocks[self.headline].of_title if equals(name, "headline_match")
            else sums.near_prose / sums.near_blocks if equals(name, "prose_by_headline")
            else sums.near_prices / sums.near_blocks if equals(name, "prices_by_headline")
            else sums.near_links / sums.near_blocks if equals(name, "links_by_headline")
            else sqrt(sums.tags[column.part] / sums.core_words) if equals(name, "tag")
            else sqrt(sums.phrases[column.part] / sums.block_weight) if equals(name, "phrase")
            else squeezed(sums.roles[column.part]) if equals(name, "role")
            else <double> self.stated[column.name] if column.name in self.stated
            else column.refuse()
        )


cdef inline bint has_price(const BlockStats* block) noexcept nogil:
    return block.characters[<int> CURRENCY] > 0


cdef inline void add_to_bits(double* sums, uint64_t bits, double amount) noexcept nogil:
    while bits:
        sums[lowest_bit(bits)] += amount
        bits &= bits - 1
