# The numbers of the state. state.py names them.
# Uses blocks.pxi: Block, Blocks, Expectation, TRAITS

cdef enum:
    EDIT_COLUMNS = 9
    SLOT_SIZE = EDIT_COLUMNS + TRAITS
    SUMMARY_COLUMNS = 10


def describe_edits(Blocks blocks not None, kept_blocks, edits):
    """A slot for each row of blocks to move. That of an edit that moves nothing is all zeros."""
    cdef int edit, count = len(edits)
    slots = np.zeros((count, SLOT_SIZE), np.float32)
    cdef const uint8_t* keep = blocks.mask(kept_blocks)
    cdef const uint8_t* moved = blocks.mask(edits, count)
    cdef float* out = <float*> memory_of(slots, count * SLOT_SIZE * sizeof(float))
    cdef Expectation before
    with nogil:
        before = blocks.expect(keep)
        for edit in range(count):
            describe_edit(
                blocks, keep, moved + <Py_ssize_t> edit * blocks.count, before, out + edit * SLOT_SIZE
            )
    return slots


cdef void describe_edit(
    Blocks blocks, const uint8_t* keep, const uint8_t* moved, Expectation before, float* out
) noexcept nogil:
    cdef double words = 0, content = 0, parts = 0, halving = 0, count = 0, in_holes = 0, in_opening = 0
    cdef double direction = 0
    cdef double[TRAITS] traits
    cdef const Block* block
    cdef int index, trait
    memset(traits, 0, sizeof(traits))
    for index in range(blocks.count):
        if not moved[index]:
            continue
        block, direction = &blocks.rows[index], -1 if keep[index] else 1
        count += 1
        words += block.words
        content += block.words * block.score
        parts += block.part
        halving += block.halving
        in_holes += before.first < index < before.last
        in_opening += index <= before.first
        for trait in range(TRAITS):
            traits[trait] += block.traits[trait]
    if not count:
        return
    cdef double words_after = before.words + direction * words
    out[0] = direction
    out[1] = words / max(blocks.f_divisor(words_after), words + 1)
    out[2] = words / max(before.words, words_after, 1)
    out[3] = log1p(count) / 4
    out[4] = blocks.f_score(words_after, before.content + direction * content)
    out[4] -= blocks.f_score(before.words, before.content)
    out[5] = exp(min(before.log_whole - direction * halving, 0)) - exp(before.log_whole)
    out[6] = log1p(parts) / 3
    out[7], out[8] = in_holes / count, in_opening / count
    for trait in range(TRAITS):
        out[EDIT_COLUMNS + trait] = traits[trait] / count


def describe_selection(Blocks blocks not None, kept_blocks, first_kept_blocks):
    """The kept blocks' mean traits, by their words, and then the summary."""
    row = np.zeros(TRAITS + SUMMARY_COLUMNS, np.float32)
    cdef const uint8_t* keep = blocks.mask(kept_blocks)
    cdef const uint8_t* first_keep = blocks.mask(first_kept_blocks)
    cdef float* out = <float*> memory_of(row, (TRAITS + SUMMARY_COLUMNS) * sizeof(float))
    cdef Expectation expected = blocks.expect(keep)
    cdef double kept = 0, runs = 0, edits = 0, total = max(expected.words, 1e-6)
    cdef int index, trait
    for index in range(blocks.count):
        edits += keep[index] != first_keep[index]
        if keep[index]:
            kept += 1
            runs += index == 0 or not keep[index - 1]
            for trait in range(TRAITS):
                out[trait] += blocks.rows[index].traits[trait] * blocks.rows[index].words / total
    out += TRAITS
    out[0], out[1], out[2] = log1p(blocks.count) / 6, log1p(expected.words) / 8, log1p(kept) / 5
    out[3], out[4] = log1p(runs) / 4, expected.words / max(blocks.words, 1)
    out[5] = expected.content / max(blocks.content, 1)
    out[6] = blocks.f_score(expected.words, expected.content)
    out[7], out[8], out[9] = exp(expected.log_whole), log1p(expected.lost_parts) / 3, log1p(edits) / 3
    return row
