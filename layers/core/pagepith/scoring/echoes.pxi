# How far each block and region goes on with what was said before it. Another story brings words of its own.

cdef enum:
    ECHO_BUCKETS = 1 << 16
    LEAD_WORDS = 100  # of prose, from the headline on
    ECHO_LEVELS = 24  # the regions around a block that are asked
    UNSAID = 0
    IN_THE_HEAD = 1
    FIRST_BLOCK = 2


cdef struct Echo:
    double words
    double echoed


cdef int find_echoes(Wording wording, BlockStats* blocks, RegionStats* regions, int region_count) except -1 nogil:
    """Stop words are passed over. Only the head, the headline and prose after it can say a word first."""
    cdef int* said = wording.arena.indexes(ECHO_BUCKETS)  # where each word was first said
    cdef Echo* echoes = <Echo*> wording.arena.zeros(region_count, sizeof(Echo))
    cdef int index, at, first, region, words, echoed, in_lead
    cdef int lead_end = first_sayings(wording, blocks, said)
    for index in range(wording.count):
        words = echoed = in_lead = 0
        for at in range(wording.starts[index], wording.starts[index + 1]):
            if wording.is_stop_word(at):
                continue
            words += 1
            first = said[wording.words[at] & (ECHO_BUCKETS - 1)]
            if first == UNSAID or first >= FIRST_BLOCK + max(index, lead_end) or first == FIRST_BLOCK + index:
                continue
            echoed += 1
            in_lead += first < FIRST_BLOCK + lead_end
            region = blocks[index].region
            for _ in range(ECHO_LEVELS):
                if region <= 0 or holds(&regions[region], first - FIRST_BLOCK):
                    break
                echoes[region].echoed += 1
                region = regions[region].parent
        blocks[index].echo, blocks[index].in_lead = echoed / (words + 1.0), in_lead / (words + 1.0)
        echoes[blocks[index].region].words += words
    for region in range(region_count - 1, 0, -1):
        echoes[regions[region].parent].words += echoes[region].words
        regions[region].echo = echoes[region].echoed / (echoes[region].words + 1)
    return 0


cdef int first_sayings(Wording wording, const BlockStats* blocks, int* said) noexcept nogil:
    """Fills `said`, and returns the block after the lead."""
    cdef int index, at, lead_end = wording.headline
    cdef double prose = 0
    cdef int* place
    for at in range(wording.starts[wording.count + TITLE], wording.starts[wording.count + STRUCTURED]):
        said[wording.words[at] & (ECHO_BUCKETS - 1)] = IN_THE_HEAD
    for index in range(wording.headline, wording.count):
        if index > wording.headline and blocks[index].prose < 0.2:
            continue
        if prose < LEAD_WORDS:
            prose, lead_end = prose + prose_words(&blocks[index]), index + 1
        for at in range(wording.starts[index], wording.starts[index + 1]):
            place = &said[wording.words[at] & (ECHO_BUCKETS - 1)]
            place[0] = place[0] or FIRST_BLOCK + index
    return lead_end
