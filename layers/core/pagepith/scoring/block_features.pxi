# The columns of blocks and regions. A column is written only for the rows that a model is about to read.
# Uses baseline.pxi: Baseline, ARTICLE, CONTENT_ROLES
# Uses columns.pxi: Columns, fill_rows
# Uses network_features.pxi: NetworkFeatures
# Uses page_features.pxi: PageFeatures, has_price
# Uses statistics.pxi: BlockStats, Measured, RegionStats, clipped, holds, is_heading_block, lowest_bit, ...

cdef enum:
    # What stands between the headline and a block.
    PAST_OTHER_H1 = 1
    PAST_COMMENTS = 2
    # The `article` elements around a region.
    IN_OTHER_ARTICLE = 1
    IN_HEADLINE_ARTICLE = 2


cdef int COMMENT_PHRASE = vocabulary.PHRASES.index("comment")
cdef uint64_t BOILERPLATE_ROLES = roles_named("navigation footer sidebar related share advert signup consent")


cdef struct RegionSums:  # all doubles, to be summed as an array
    double words, prose, links, on_topic, in_lead, seen_before, baseline  # weighted by words
    double headings, paragraphs, images, prices, controls


cdef struct GroupSums:
    double size, words, prose, links


cdef struct Position:
    float prose_before  # as a share of the page's
    int last_heading
    int opened  # regions
    int closed
    int past


@cython.final
cdef class BlockFeatures(Measured):
    cdef PageFeatures page
    cdef Baseline baseline
    cdef list page_types
    cdef RegionSums* region_sums
    cdef GroupSums* group_sums
    cdef Position* positions
    cdef float* inherited_roles  # ROLE_COUNT for each region
    cdef uint8_t* articles
    cdef int* children
    cdef int* depths
    cdef int* with_headline
    cdef double usual_depth

    def __init__(self, PageFeatures page not None, page_types, Baseline baseline not None):
        Measured.__init__(self, page.layout)
        if baseline.layout is not page.layout:
            raise ValueError("the baseline's verdict is on another page")
        self.page, self.page_types, self.baseline = page, page_types.tolist(), baseline
        with nogil:
            self.add_up()
            self.inherit()
            self.find_positions()
            self.usual_depth = self.mean_depth()

    def of_blocks(self, Columns columns not None, rows, NetworkFeatures network=None):
        """A row for each of some blocks. `network.` columns need the network's verdict."""
        return fill_rows(self, network, columns, rows, False)

    def of_regions(self, Columns columns not None, rows):
        return fill_rows(self, None, columns, rows, True)

    cdef int add_up(self) except -1 nogil:
        cdef const BlockStats* block
        cdef RegionSums* region
        cdef GroupSums* group
        cdef int index
        self.region_sums = <RegionSums*> self.arena.zeros(self.region_count, sizeof(RegionSums))
        self.group_sums = <GroupSums*> self.arena.zeros(self.group_count, sizeof(GroupSums))
        for index in range(self.block_count):
            block = &self.blocks[index]
            region, group = &self.region_sums[block.region], &self.group_sums[block.group]
            region.words += block.words
            region.prose += prose_words(block)
            region.links += block.words * block.styles[<int> LINK]
            region.on_topic += block.words * block.on_topic
            region.in_lead += block.words * block.in_lead
            region.seen_before += block.words * block.seen_before
            region.baseline += block.words * self.baseline.kept[index]
            region.headings += is_heading_block(block)
            region.paragraphs += block.tag == PARAGRAPH
            region.images += block.images > 0
            region.prices += has_price(block)
            region.controls += block.styles[<int> CONTROL]
            group.size += 1
            group.words += block.words
            group.prose += prose_words(block)
            group.links += block.words * block.styles[<int> LINK]
        self.sum_upwards(<double*> self.region_sums, sizeof(RegionSums) // sizeof(double))
        return 0

    cdef int inherit(self) except -1 nogil:
        """What each region inherits from those around it."""
        cdef const RegionStats* region
        cdef float* roles
        cdef float reach
        cdef int index, role
        self.inherited_roles = <float*> self.arena.zeros(self.region_count, ROLE_COUNT * sizeof(float))
        self.articles = <uint8_t*> self.arena.zeros(self.region_count, 1)
        self.children, self.depths = (
            self.arena.indexes(self.region_count),
            self.arena.indexes(self.region_count),
        )
        self.with_headline = self.shared_with(self.headline)
        for index in range(self.region_count):
            region, roles = &self.regions[index], self.inherited_roles + <size_t> index * ROLE_COUNT
            self.children[self.above(index)] += 1
            if index:
                memcpy(
                    roles,
                    self.inherited_roles + <size_t> region.parent * ROLE_COUNT,
                    ROLE_COUNT * sizeof(float),
                )
                self.depths[index] = self.depths[region.parent] + 1
            # A name says less about a block the more of the page it covers.
            reach = <float> 1.1 - <float> self.region_sums[index].words / <float> self.region_sums[0].words
            for role in range(ROLE_COUNT):
                roles[role] += reach if region.roles >> role & 1 else 0
            if region.roles & ARTICLE:
                self.articles[index] = (
                    IN_HEADLINE_ARTICLE if holds(region, self.headline) else IN_OTHER_ARTICLE
                )
        self.pass_downwards(self.articles)
        return 0

    cdef int find_positions(self) except -1 nogil:
        cdef const BlockStats* block
        cdef double prose = 0, share
        cdef int index, last_heading = 0, past = 0
        self.positions = <Position*> self.arena.zeros(self.block_count, sizeof(Position))
        for index in range(self.block_count):
            block = &self.blocks[index]
            prose += prose_words(block)
            if is_heading_block(block):
                last_heading = index
                if index > self.headline:
                    past |= PAST_OTHER_H1 if block.tag == H1 else 0
                    past |= PAST_COMMENTS if phrase_weight(block, COMMENT_PHRASE) > 0.9 else 0
            share = (prose - prose_words(block) / 2) / max(self.region_sums[0].prose, 1e-3)
            self.positions[index] = Position(share, last_heading, 0, 0, past)
        for index in range(self.region_count):
            self.positions[self.regions[index].lo].opened += 1
            self.positions[self.regions[index].hi - 1].closed += 1
        return 0

    cdef inline int above(self, int region) noexcept nogil:
        return max(self.regions[region].parent, 0)

    cdef inline int region_around(self, int block, int levels) noexcept nogil:
        cdef int region = self.blocks[block].region
        for _ in range(levels):
            region = self.above(region)
        return region

    cdef inline float role_of(self, int block, int role) noexcept nogil:
        cdef float inherited = self.inherited_roles[<size_t> self.blocks[block].region * ROLE_COUNT + role]
        return min(inherited + <int> (self.blocks[block].roles >> role & 1), 1.5)

    cdef float strongest_role(self, int block, uint64_t roles) noexcept nogil:
        cdef float strongest = 0
        while roles:
            strongest = max(strongest, self.role_of(block, lowest_bit(roles)))
            roles &= roles - 1
        return strongest

    cdef inline float depth_at(self, int block) noexcept nogil:
        return self.blocks[block].depth if 0 <= block < self.block_count else 0

    cdef inline int group_at(self, int block) noexcept nogil:
        return self.blocks[block].group if 0 <= block < self.block_count else 0

    cdef double mean_depth(self) noexcept nogil:
        """The mean nesting depth of the blocks, weighted by their words of prose."""
        cdef double total = 0, weights = 0
        cdef int index
        for index in range(self.block_count):
            total += self.blocks[index].depth * (prose_words(&self.blocks[index]) + 1e-3)
            weights += prose_words(&self.blocks[index]) + 1e-3
        return total / weights

    cdef float prose_between(self, int lo, int hi) noexcept nogil:
        cdef double total = 0
        for lo in range(max(lo, 0), min(hi, self.block_count)):
            total += self.blocks[lo].prose
        return total

    cdef float links_between(self, int lo, int hi) noexcept nogil:
        cdef double total = 0
        for lo in range(max(lo, 0), min(hi, self.block_count)):
            total += self.blocks[lo].styles[<int> LINK]
        return total

    # Each of these writes the column `name` for the `n` rows in `at`, and returns whether it knows the name.

    cdef bint block_column(self, Text name, int part, const int* at, int n, float* out) noexcept nogil:
        return (
            self.markup_column(name, part, at, n, out)
            or self.text_column(name, part, at, n, out)
            or self.position_column(name, part, at, n, out)
        )

    cdef bint markup_column(self, Text name, int part, const int* at, int n, float* out) noexcept nogil:
        cdef const BlockStats* blocks = self.blocks
        cdef const GroupSums* groups = self.group_sums
        cdef int k
        if equals(name, "role"):
            for k in range(n): out[k] = self.role_of(at[k], part)
        elif equals(name, "tag"):
            for k in range(n): out[k] = blocks[at[k]].tag == part
        elif equals(name, "style"):
            for k in range(n): out[k] = blocks[at[k]].styles[part]
        elif equals(name, "link"):
            for k in range(n): out[k] = blocks[at[k]].link_kind == part
        elif equals(name, "heading"):
            for k in range(n): out[k] = is_heading_block(&blocks[at[k]])
        elif equals(name, "content_name"):
            for k in range(n): out[k] = self.strongest_role(at[k], CONTENT_ROLES)
        elif equals(name, "boilerplate_name"):
            for k in range(n): out[k] = self.strongest_role(at[k], BOILERPLATE_ROLES)
        elif equals(name, "links"):
            for k in range(n): out[k] = squeezed(blocks[at[k]].links)
        elif equals(name, "images"):
            for k in range(n): out[k] = min(blocks[at[k]].images, 3) / 3
        elif equals(name, "loose"):
            for k in range(n): out[k] = blocks[at[k]].loose
        elif equals(name, "depth"):
            for k in range(n): out[k] = clipped(blocks[at[k]].depth - self.usual_depth, -9, 9) / 6
        elif equals(name, "step_in"):
            for k in range(n): out[k] = clipped(self.depth_at(at[k]) - self.depth_at(at[k] - 1), -6, 6) / 6
        elif equals(name, "step_out"):
            for k in range(n): out[k] = clipped(self.depth_at(at[k] + 1) - self.depth_at(at[k]), -6, 6) / 6
        elif equals(name, "group_size"):
            for k in range(n): out[k] = squeezed(groups[blocks[at[k]].group].size)
        elif equals(name, "group_words"):
            for k in range(n):
                out[k] = squeezed(groups[blocks[at[k]].group].words / groups[blocks[at[k]].group].size)
        elif equals(name, "group_share"):
            for k in range(n): out[k] = groups[blocks[at[k]].group].words / self.region_sums[0].words
        elif equals(name, "group_prose"):
            for k in range(n): out[k] = groups[blocks[at[k]].group].prose / max(self.region_sums[0].prose, 1)
        elif equals(name, "group_links"):
            for k in range(n): out[k] = groups[blocks[at[k]].group].links / groups[blocks[at[k]].group].words
        elif equals(name, "same_as_previous"):
            for k in range(n): out[k] = blocks[at[k]].group == self.group_at(at[k] - 1)
        elif equals(name, "same_as_next"):
            for k in range(n): out[k] = blocks[at[k]].group == self.group_at(at[k] + 1)
        elif equals(name, "boilerplate"):
            for k in range(n): out[k] = self.baseline.is_boilerplate[at[k]]
        elif equals(name, "baseline"):
            for k in range(n): out[k] = self.baseline.kept[at[k]]
        elif equals(name, "in_main"):
            for k in range(n): out[k] = holds(&self.regions[self.baseline.main], at[k])
        else:
            return False
        return True

    cdef bint text_column(self, Text name, int part, const int* at, int n, float* out) noexcept nogil:
        cdef const BlockStats* blocks = self.blocks
        cdef int k
        if equals(name, "phrase"):
            for k in range(n): out[k] = phrase_weight(&blocks[at[k]], part)
        elif equals(name, "characters"):
            for k in range(n): out[k] = sqrtf(blocks[at[k]].characters[part])
        elif equals(name, "words"):
            for k in range(n): out[k] = squeezed(blocks[at[k]].words)
        elif equals(name, "word_share"):
            for k in range(n): out[k] = sqrt(blocks[at[k]].words / self.region_sums[0].words)
        elif equals(name, "prose"):
            for k in range(n): out[k] = blocks[at[k]].prose
        elif equals(name, "stop_share"):
            for k in range(n): out[k] = blocks[at[k]].stop_share
        elif equals(name, "starts_lower"):
            for k in range(n): out[k] = blocks[at[k]].first == LOWER
        elif equals(name, "starts_digit"):
            for k in range(n): out[k] = blocks[at[k]].first == DIGIT
        elif equals(name, "starts_symbol"):
            for k in range(n): out[k] = not makes_words(blocks[at[k]].first)
        elif equals(name, "ends_sentence"):
            for k in range(n): out[k] = blocks[at[k]].last == STOP
        elif equals(name, "ends_colon"):
            for k in range(n): out[k] = blocks[at[k]].last == COLON
        elif equals(name, "ends_letter"):
            for k in range(n): out[k] = makes_words(blocks[at[k]].last)
        elif equals(name, "copies"):
            for k in range(n): out[k] = squeezed(blocks[at[k]].copies - 1)
        elif equals(name, "is_repeat"):
            for k in range(n): out[k] = blocks[at[k]].is_repeat
        elif equals(name, "seen_before"):
            for k in range(n): out[k] = blocks[at[k]].seen_before
        elif equals(name, "in_title"):
            for k in range(n): out[k] = blocks[at[k]].in_title
        elif equals(name, "of_title"):
            for k in range(n): out[k] = blocks[at[k]].of_title
        elif equals(name, "in_description"):
            for k in range(n): out[k] = blocks[at[k]].in_description
        elif equals(name, "in_structured"):
            for k in range(n): out[k] = blocks[at[k]].in_structured
        elif equals(name, "on_topic"):
            for k in range(n): out[k] = blocks[at[k]].on_topic
        elif equals(name, "echo"):
            for k in range(n): out[k] = 2 * blocks[at[k]].repeated_words
        elif equals(name, "in_lead"):
            for k in range(n): out[k] = 2 * blocks[at[k]].in_lead
        else:
            return False
        return True

    cdef bint position_column(self, Text name, int part, const int* at, int n, float* out) noexcept nogil:
        cdef const BlockStats* blocks = self.blocks
        cdef const Position* positions = self.positions
        cdef int k, headline = self.headline, shared
        if equals(name, "under_phrase"):
            for k in range(n): out[k] = phrase_weight(&blocks[positions[at[k]].last_heading], part)
        elif equals(name, "opened"):
            for k in range(n): out[k] = 2 * squeezed(positions[at[k]].opened)
        elif equals(name, "closed"):
            for k in range(n): out[k] = 2 * squeezed(positions[at[k]].closed)
        elif equals(name, "position"):
            for k in range(n): out[k] = at[k] / <double> self.block_count
        elif equals(name, "prose_before"):
            for k in range(n): out[k] = positions[at[k]].prose_before
        elif equals(name, "from_heading"):
            for k in range(n): out[k] = squeezed(at[k] - positions[at[k]].last_heading)
        elif equals(name, "prose_behind"):
            for k in range(n): out[k] = self.prose_between(at[k] - 5, at[k]) / 5
        elif equals(name, "prose_ahead"):
            for k in range(n): out[k] = self.prose_between(at[k] + 1, at[k] + 6) / 5
        elif equals(name, "links_near"):
            for k in range(n): out[k] = self.links_between(at[k] - 3, at[k] + 4) / 7
        # Measured from the headline, since a page may go on into comments and other articles.
        elif equals(name, "is_headline"):
            for k in range(n): out[k] = at[k] == headline
        elif equals(name, "from_headline"):
            for k in range(n):
                out[k] = squeezed(at[k] - headline) if at[k] >= headline else -squeezed(headline - at[k])
        elif equals(name, "prose_from_headline"):
            for k in range(n): out[k] = positions[at[k]].prose_before - positions[headline].prose_before
        elif equals(name, "with_headline"):
            for k in range(n):
                shared = self.with_headline[blocks[at[k]].region]
                out[k] = self.region_sums[shared].prose / max(self.region_sums[0].prose, 1)
        elif equals(name, "levels_from_headline"):
            for k in range(n):
                shared = self.with_headline[blocks[at[k]].region]
                out[k] = 2 * squeezed(self.depths[blocks[headline].region] - self.depths[shared])
        elif equals(name, "past_other_h1"):
            for k in range(n): out[k] = positions[at[k]].past & PAST_OTHER_H1 != 0
        elif equals(name, "past_comments"):
            for k in range(n): out[k] = positions[at[k]].past & PAST_COMMENTS != 0
        elif equals(name, "in_other_article"):
            for k in range(n): out[k] = self.articles[blocks[at[k]].region] & IN_OTHER_ARTICLE != 0
        elif equals(name, "in_headline_article"):
            for k in range(n): out[k] = self.articles[blocks[at[k]].region] & IN_HEADLINE_ARTICLE != 0
        else:
            return False
        return True

    cdef inline int size_of(self, int region) noexcept nogil:
        return self.regions[region].hi - self.regions[region].lo

    cdef bint region_column(self, Text name, int part, const int* at, int n, float* out) noexcept nogil:
        cdef const RegionStats* regions = self.regions
        cdef const RegionSums* sums = self.region_sums
        cdef int k
        if equals(name, "role"):
            for k in range(n): out[k] = <int> (regions[at[k]].roles >> part & 1)
        elif equals(name, "blocks"):
            for k in range(n): out[k] = squeezed(self.size_of(at[k]))
        elif equals(name, "words"):
            for k in range(n): out[k] = squeezed(sums[at[k]].words)
        elif equals(name, "words_per_block"):
            for k in range(n): out[k] = squeezed(sums[at[k]].words / self.size_of(at[k]))
        elif equals(name, "word_share"):
            for k in range(n): out[k] = sums[at[k]].words / sums[0].words
        elif equals(name, "prose_share"):
            for k in range(n): out[k] = sums[at[k]].prose / max(sums[0].prose, 1)
        elif equals(name, "words_of_parent"):
            for k in range(n): out[k] = sums[at[k]].words / sums[self.above(at[k])].words
        elif equals(name, "prose_of_parent"):
            for k in range(n): out[k] = sums[at[k]].prose / max(sums[self.above(at[k])].prose, 1)
        elif equals(name, "prose"):
            for k in range(n): out[k] = sums[at[k]].prose / sums[at[k]].words
        elif equals(name, "links"):
            for k in range(n): out[k] = sums[at[k]].links / sums[at[k]].words
        elif equals(name, "on_topic"):
            for k in range(n): out[k] = sums[at[k]].on_topic / sums[at[k]].words
        elif equals(name, "seen_before"):
            for k in range(n): out[k] = sums[at[k]].seen_before / sums[at[k]].words
        elif equals(name, "baseline"):
            for k in range(n): out[k] = sums[at[k]].baseline / sums[at[k]].words
        elif equals(name, "headings"):
            for k in range(n): out[k] = sums[at[k]].headings / self.size_of(at[k])
        elif equals(name, "paragraphs"):
            for k in range(n): out[k] = sums[at[k]].paragraphs / self.size_of(at[k])
        elif equals(name, "images"):
            for k in range(n): out[k] = sums[at[k]].images / self.size_of(at[k])
        elif equals(name, "prices"):
            for k in range(n): out[k] = sums[at[k]].prices / self.size_of(at[k])
        elif equals(name, "controls"):
            for k in range(n): out[k] = sums[at[k]].controls / self.size_of(at[k])
        elif equals(name, "children"):
            for k in range(n): out[k] = squeezed(self.children[at[k]])
        elif equals(name, "twins"):
            for k in range(n): out[k] = squeezed(regions[at[k]].twins - 1)
        elif equals(name, "kin"):
            for k in range(n): out[k] = 2 * squeezed(max(regions[at[k]].like_siblings - 1, 0))
        elif equals(name, "echo"):
            for k in range(n): out[k] = 2 * regions[at[k]].repeated_words
        elif equals(name, "in_lead"):
            for k in range(n): out[k] = 2 * sums[at[k]].in_lead / sums[at[k]].words
        elif equals(name, "holds_headline"):
            for k in range(n): out[k] = holds(&regions[at[k]], self.headline)
        elif equals(name, "opens_with_heading"):
            for k in range(n): out[k] = is_heading_block(&self.blocks[regions[at[k]].lo])
        elif equals(name, "opens_with_link"):
            for k in range(n): out[k] = self.blocks[regions[at[k]].lo].styles[<int> LINK]
        elif equals(name, "main_value"):
            for k in range(n): out[k] = self.baseline.values[at[k]]
        else:
            return False
        return True


cdef inline float phrase_weight(const BlockStats* block, int phrase) noexcept nogil:
    """A word of the phrase counts for less in a longer block."""
    return 1 / sqrtf(max(block.words / 6, 1)) if block.phrases >> phrase & 1 else 0
