# The blocks that each of select/rules.py's rules speaks of.
# Uses baseline.pxi: Baseline
# Uses statistics.pxi: BlockStats, Measured, RegionStats, is_heading_block, roles_named, CELL, CODE, ...

cdef enum:
    CLOSING_BLOCKS = 3
    LONGEST_NOTICE = 40  # words
    LONGEST_LABEL = 3  # words
    LEAST_DATA_BLOCKS = 4
    DEEPEST_HEADINGS = 3


cdef int LEGAL_PHRASE = vocabulary.PHRASES.index("legal")
cdef uint64_t CAPTION = roles_named("caption")


cdef struct Range:
    int lo
    int hi


def blocks_lying_in(layout, uint64_t roles, int after):
    """Those that have one of the roles, or lie in a region with one that begins after a block."""
    cdef Measured page = Measured(layout)
    cdef const RegionStats* region
    cdef int index, end = 0
    found = np.empty(page.block_count, bool)
    cdef uint8_t* marks = <uint8_t*> memory_of(found, page.block_count)
    for index in range(page.block_count):
        marks[index] = page.blocks[index].roles & roles != 0
    for index in range(page.region_count):
        region = &page.regions[index]
        if region.roles & roles and region.lo > after and region.hi > end:
            memset(marks + region.lo, True, region.hi - region.lo)
            end = region.hi
    return found


def copyright_line(Baseline page not None):
    """The notice that ends a page, which not every page puts in a footer."""
    cdef const BlockStats* block
    cdef int index
    found = np.zeros(page.block_count, bool)
    cdef uint8_t* marks = <uint8_t*> memory_of(found, page.block_count)
    for index in range(max(page.block_count - CLOSING_BLOCKS, 0), page.block_count):
        block = &page.blocks[index]
        if block.characters[<int> COPYRIGHT] and block.phrases >> LEGAL_PHRASE & 1:
            marks[index] = block.words < LONGEST_NOTICE and block.styles[<int> CODE] < 0.5
    return found


def attached_tables(Baseline page not None, keep):
    """Tables and definitions that follow the text, and lists that it leads into with a colon."""
    cdef const uint8_t* kept = <uint8_t*> memory_of(keep, page.block_count)
    cdef const RegionStats* main = &page.regions[page.main]
    cdef int count = len(page.layout.lists_and_tables)
    cdef Range* ranges = <Range*> memory_of(page.layout.lists_and_tables, count * sizeof(Range))
    cdef Range span
    found = np.zeros(page.block_count, bool)
    cdef uint8_t* marks = <uint8_t*> memory_of(found, page.block_count)
    for span in ranges[:count]:
        if main.lo < span.lo < main.hi and kept[span.lo - 1] and not count_in(page.is_boilerplate, span):
            if introduces(&page.blocks[span.lo - 1]) or is_tabular(page.blocks, span):
                memset(marks + span.lo, True, span.hi - span.lo)
    return found


cdef inline bint introduces(const BlockStats* block) noexcept:
    return block.last == COLON and block.words > LONGEST_LABEL


cdef bint is_tabular(const BlockStats* blocks, Range span) noexcept:
    cdef double links = 0
    cdef int index, size = span.hi - span.lo
    for index in range(span.lo, span.hi):
        links += blocks[index].styles[<int> LINK]
    return size >= LEAST_DATA_BLOCKS and CELL <= blocks[span.hi - 1].tag <= DEFINITION and 2 * links < size


cdef inline int count_in(const uint8_t* mask, Range span) noexcept:
    cdef int index, count = 0
    for index in range(span.lo, span.hi):
        count += mask[index]
    return count


def telling_captions(Baseline page not None, keep):
    """Those inside the text that say something, as a photographer's credit does not."""
    cdef const uint8_t* kept = <uint8_t*> memory_of(keep, page.block_count)
    cdef const BlockStats* block
    cdef int index
    found = np.zeros(page.block_count, bool)
    cdef uint8_t* marks = <uint8_t*> memory_of(found, page.block_count)
    for index in range(1, page.block_count - 1):
        block = &page.blocks[index]
        if kept[index - 1] and kept[index + 1] and page.kept[index] and block.roles & CAPTION:
            marks[index] = block.last == STOP and not block.characters[<int> COPYRIGHT]
    return found


def with_whole_lists_and_tables(Baseline page not None, keep, cited):
    """Each goes by the most of its words, but stays if it holds a cited note."""
    cdef const uint8_t* notes = <uint8_t*> memory_of(cited, page.block_count)
    cdef int index, count = len(page.layout.lists_and_tables)
    cdef Range* ranges = <Range*> memory_of(page.layout.lists_and_tables, count * sizeof(Range))
    cdef Range span
    cdef double words, kept_words
    cdef bint stays
    whole = keep.copy()
    cdef uint8_t* kept = <uint8_t*> memory_of(whole, page.block_count)
    for span in ranges[:count]:
        if 0 < count_in(kept, span) < span.hi - span.lo:
            words = kept_words = 0
            for index in range(span.lo, span.hi):
                words += page.blocks[index].words
                kept_words += page.blocks[index].words * kept[index]
            stays = 2 * <float> kept_words >= <float> words or count_in(notes, span) > 0
            memset(kept + span.lo, stays, span.hi - span.lo)
    return whole


def section_headings(Baseline page not None, keep):
    """Those above kept text. The headline is the title, and the scorer says whether it is content too."""
    cdef const uint8_t* kept = <uint8_t*> memory_of(keep, page.block_count)
    cdef const BlockStats* block
    cdef int index, levels = 0  # of headings, from this one down to the text
    found = np.zeros(page.block_count, bool)
    cdef uint8_t* marks = <uint8_t*> memory_of(found, page.block_count)
    for index in range(page.block_count - 2, page.headline, -1):
        block = &page.blocks[index]
        if not is_heading_block(block) or page.is_boilerplate[index]:
            levels = 0
        elif block.is_repeat or block.styles[<int> LINK] >= 0.5:
            levels = 0
        elif kept[index + 1] and not is_heading_block(block + 1):
            levels = 1
        else:
            levels = levels + 1 if 0 < levels < DEEPEST_HEADINGS and block.tag < block[1].tag else 0
        marks[index] = levels > 0
    return found
