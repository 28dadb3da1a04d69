# The ten edits on offer. Each has a fixed place, in the order of actions.CANDIDATE_NAMES.
# Uses blocks.pxi: Block, Blocks, Expectation

cdef enum:
    LIKELY_HOLES, POSSIBLE_HOLES, SHORT_HOLES, OPENING, CLOSING, LIKELY_BLOCKS, CHEAP_PARTS, LIKELIEST_RUN
    DOUBTFUL_BLOCKS, DOUBTFUL_RUN, CANDIDATES

cdef enum:
    LONGEST_SHORT_HOLE = 2  # blocks
    CHEAP_PART_ROUNDS = 3

cdef double LIKELY = 0.25, POSSIBLE = 0.06, CONCEIVABLE = 0.01, DOUBTFUL = 0.5, UNSURE = 0.75


def find_candidates(Blocks blocks not None, kept_blocks, movable_blocks):
    """A row for each candidate, with the blocks that it would move. One that repeats an earlier is empty."""
    found = np.zeros((CANDIDATES, blocks.count), bool)
    cdef const uint8_t* keep = blocks.mask(kept_blocks)
    cdef const uint8_t* movable = blocks.mask(movable_blocks)
    cdef uint8_t* rows = <uint8_t*> blocks.mask(found, CANDIDATES)
    cdef Py_ssize_t count = blocks.count
    cdef Expectation expected
    cdef int index, kind, earlier
    with nogil:
        expected = blocks.expect(keep)
        mark_holes(blocks, keep, expected, rows)
        mark_edge(blocks, expected.first - 1, -1, rows + OPENING * count)
        mark_edge(blocks, expected.last + 1, 1, rows + CLOSING * count)
        mark_cheap_parts(blocks, keep, movable, expected, rows + CHEAP_PARTS * count)
        mark_best_run(blocks, keep, movable, False, rows + LIKELIEST_RUN * count)
        mark_best_run(blocks, keep, movable, True, rows + DOUBTFUL_RUN * count)
        for index in range(count):
            rows[LIKELY_BLOCKS * count + index] = not keep[index] and blocks.rows[index].score > LIKELY
            rows[DOUBTFUL_BLOCKS * count + index] = keep[index] and blocks.rows[index].score < DOUBTFUL
        for kind in range(CANDIDATES):
            for index in range(count):
                rows[kind * count + index] &= movable[index]
            for earlier in range(kind):
                if not memcmp(rows + kind * count, rows + earlier * count, count):
                    memset(rows + kind * count, 0, count)
                    break
    return found


cdef void mark_holes(Blocks blocks, const uint8_t* keep, Expectation expected, uint8_t* rows) noexcept nogil:
    cdef Py_ssize_t count = blocks.count
    cdef int index, end, start = expected.first + 1
    for end in range(start, expected.last + 1):
        if not keep[end]:
            continue
        for index in range(start, end):
            rows[LIKELY_HOLES * count + index] = blocks.rows[index].score > LIKELY
            rows[POSSIBLE_HOLES * count + index] = blocks.rows[index].score > POSSIBLE
            rows[SHORT_HOLES * count + index] = (
                end - start <= LONGEST_SHORT_HOLE and blocks.rows[index].score > CONCEIVABLE
            )
        start = end + 1


cdef void mark_edge(Blocks blocks, int index, int step, uint8_t* row) noexcept nogil:
    while 0 <= index < blocks.count and blocks.rows[index].score > POSSIBLE:
        row[index] = True
        index += step


cdef void mark_cheap_parts(
    Blocks blocks, const uint8_t* keep, const uint8_t* movable, Expectation expected, uint8_t* row
) noexcept nogil:
    """The blocks whose loss is expected to cost more than their words would.

    A part is worth more the likelier the rest of the page is whole, so this starts from a whole page, and
    narrows the choice.
    """
    cdef double f_score = blocks.f_score(expected.words, expected.content), log_whole = 0, worth, cost
    cdef const Block* block
    cdef int index
    for _ in range(CHEAP_PART_ROUNDS):
        worth, log_whole = blocks.part_weight * exp(log_whole) * blocks.f_divisor(expected.words), 0
        for index in range(blocks.count):
            block = &blocks.rows[index]
            if not keep[index]:
                cost = block.words * (f_score - (1 + blocks.recall_weight) * block.score)
                row[index] = movable[index] and -worth * block.halving > cost
                log_whole += 0 if row[index] else block.halving


cdef void mark_best_run(
    Blocks blocks, const uint8_t* keep, const uint8_t* movable, bint kept, uint8_t* row
) noexcept nogil:
    """Of the unbroken runs of kept, or of dropped, blocks in doubt, the one that is most in doubt."""
    cdef double score, doubt = 0, most = 0
    cdef int index, start = 0, best_start = 0, best_end = 0
    for index in range(blocks.count):
        score = blocks.rows[index].score
        if keep[index] != kept or not movable[index] or (score > UNSURE if kept else score < POSSIBLE):
            start, doubt = index + 1, 0
            continue
        doubt += sqrt(blocks.rows[index].words) * (1 - score if kept else score)
        if doubt > most:
            most, best_start, best_end = doubt, start, index + 1
    memset(row + best_start, True, best_end - best_start)
