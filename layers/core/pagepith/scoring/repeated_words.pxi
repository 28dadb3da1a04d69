# How many of each block's and region's words occur earlier on the page. An unrelated story repeats few.
# Uses statistics.pxi: BlockStats, RegionStats, holds, prose_words
# Uses wording.pxi: Wording, STRUCTURED, TITLE

cdef enum:
    WORD_BUCKETS = 1 << 16
    LEAD_WORDS = 100  # of prose, from the headline on
    MOST_REGIONS_CREDITED = 24  # of those around a block
    UNSEEN = 0
    IN_THE_HEAD = 1
    FIRST_BLOCK = 2


cdef struct WordCounts:
    double words
    double repeated


cdef int count_repeated_words(
    Wording wording, BlockStats* blocks, RegionStats* regions, int region_count
) except -1 nogil:
    """Stop words are passed over. Only the head, the headline and prose after it count as a first use."""
    cdef int* first_use = wording.arena.indexes(WORD_BUCKETS)  # where each word first occurs
    cdef WordCounts* counts = <WordCounts*> wording.arena.zeros(region_count, sizeof(WordCounts))
    cdef int index, at, first, region, words, repeated, in_lead
    cdef int lead_end = find_first_uses(wording, blocks, first_use)
    for index in range(wording.count):
        words = repeated = in_lead = 0
        for at in range(wording.starts[index], wording.starts[index + 1]):
            if wording.is_stop_word(at):
                continue
            words += 1
            first = first_use[wording.words[at] & (WORD_BUCKETS - 1)]
            if first == UNSEEN or first >= FIRST_BLOCK + max(index, lead_end) or first == FIRST_BLOCK + index:
                continue
            repeated += 1
            in_lead += first < FIRST_BLOCK + lead_end
            region = blocks[index].region
            for _ in range(MOST_REGIONS_CREDITED):
                if region <= 0 or holds(&regions[region], first - FIRST_BLOCK):
                    break
                counts[region].repeated += 1
                region = regions[region].parent
        blocks[index].repeated_words = repeated / (words + 1.0)
        blocks[index].in_lead = in_lead / (words + 1.0)
        counts[blocks[index].region].words += words
    for region in range(region_count - 1, 0, -1):
        counts[regions[region].parent].words += counts[region].words
        regions[region].repeated_words = counts[region].repeated / (counts[region].words + 1)
    return 0


cdef int find_first_uses(Wording wording, const BlockStats* blocks, int* first_use) noexcept nogil:
    """Fills `first_use`, and returns the block after the lead."""
    cdef int index, at, lead_end = wording.headline
    cdef double prose = 0
    cdef int* place
    for at in range(wording.starts[wording.count + TITLE], wording.starts[wording.count + STRUCTURED]):
        first_use[wording.words[at] & (WORD_BUCKETS - 1)] = IN_THE_HEAD
    for index in range(wording.headline, wording.count):
        if index > wording.headline and blocks[index].prose < 0.2:
            continue
        if prose < LEAD_WORDS:
            prose, lead_end = prose + prose_words(&blocks[index]), index + 1
        for at in range(wording.starts[index], wording.starts[index + 1]):
            place = &first_use[wording.words[at] & (WORD_BUCKETS - 1)]
            place[0] = place[0] or FIRST_BLOCK + index
    return lead_end
