# The kept blocks as plain text.
# Uses characters.pxi: put, put_literal, put_repeated
# Uses kept.pxi: Kept, is_cell, NONE

cdef enum:
    MOST_SKIPPED_CELLS = 50


def to_text(page, keep):
    """Paragraphs are a blank line apart, list items and table rows a line, and cells a tab."""
    cdef Kept kept = Kept(page, keep)
    return text_between(kept, 0, kept.table.block_count)


def texts_in(page, keep, containers):
    """As `to_text`, for the kept blocks of each container."""
    cdef Kept kept = Kept(page, keep)
    return [text_between(kept, each.lo, each.hi) for each in containers]


cdef str text_between(Kept kept, int lo, int hi):
    cdef Buffer out = Buffer(NULL, 0, 0)
    cdef int block, line, previous = NONE
    try:
        for block in range(lo, hi):
            if not kept.has(block):
                continue
            line = line_of(kept, kept.table.block_rows[block].container)
            if line == NONE or previous == NONE:
                put_literal(&out, "\n\n" if kept.earlier[block] > kept.earlier[lo] else "")
            elif line != previous and is_cell(kept.tag(line)):
                move_to_cell(&out, kept, previous, line)
            else:
                put(&out, c'\n')
            write(&out, block_text(kept.table, block))
            previous = line
        return to_str(written(&out))
    finally:
        release(&out)


cdef int line_of(Kept kept, int container) noexcept:
    """The item or cell that is this container, or holds nothing else."""
    if is_line(kept.tag(container)):
        return container
    cdef int parent = kept.containers[container].parent
    if parent != NONE and kept.blocks_in(parent) == 1 and is_line(kept.tag(parent)):
        return parent
    return container if kept.containers[container].item_indent else NONE


cdef inline bint is_line(Text tag) noexcept:
    return is_cell(tag) or equals(tag, "li") or equals(tag, "dt") or equals(tag, "dd")


cdef int move_to_cell(Buffer* out, Kept kept, int previous, int cell) except -1:
    """Empty cells keep their tabs, so that each value stays in its column."""
    cdef int skipped, tabs = 0, row = kept.containers[cell].parent
    cdef bint same_row = kept.containers[previous].parent == row
    cdef int start = previous if same_row else row
    if not same_row:
        put(out, c'\n')
    for skipped in range(max(start, cell - MOST_SKIPPED_CELLS), cell):
        tabs += kept.containers[skipped].parent == row and (skipped == start or not kept.blocks_in(skipped))
    return put_repeated(out, c'\t', max(tabs, <int> same_row))
