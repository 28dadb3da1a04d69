# The pictures of a story whose captions and credits were not kept.
# Uses kept.pxi: Kept, NONE
# Uses media_choice.pxi: DECORATION_NAMES

cdef enum:
    MOST_CAPTION_BLOCKS = 5
    MOST_BOX_BLOCKS = 60
    MOST_BOX_LEVELS = 12
    # How many dropped blocks may part a picture from the story's text, or a lead picture from the headline.
    MOST_BLOCKS_BETWEEN = 12
    LONGEST_BOX_NAMES = 300

cdef enum:
    NOT_JUDGED, OF_THE_STORY, BESIDE_THE_STORY, UNCAPTIONED

cdef const char* CAPTION_NAMES = "caption credit copyright figure photo picture image <img> <media>"
cdef const char* CREDIT_WORDS = b"\xc2\xa9 <photo <foto <credit <image> <picture>"  # ©
cdef const char* OTHER_STORY_NAMES = (
    "related teaser promo recommend newsletter <author byline <card> thumb <more> popular <logo "
    "banner comment"
)


@cython.final
cdef class Figures:
    """A box is the outermost container around a picture that holds no kept block."""

    cdef Kept kept
    cdef Buffer memory
    cdef uint8_t* verdicts  # by container, for the pictures in it

    def __init__(self, Kept kept):
        self.kept = kept
        self.verdicts = <uint8_t*> extend(&self.memory, kept.table.container_count)

    def __dealloc__(self):
        release(&self.memory)

    cdef bint belongs(self, int container, int piece) noexcept:
        if self.box_of(container) == NONE or self.verdict(container) != OF_THE_STORY:
            return False
        return self.is_picture(self.kept.table.piece_rows[piece])

    cdef bint is_picture(self, PieceRow piece) noexcept:
        """Not an icon, and no link to another page."""
        cdef const MarkRow* marks = self.kept.table.mark_rows
        cdef int mark = piece.mark
        if mark == NO_MARK or marks[mark].style & STYLE_CONTROL:
            return False
        if 0 < digits_at(attribute(marks[mark].node, "width"), 0) < 3:
            return attribute(marks[mark].node, "width").size > 2
        for _ in range(MOST_BOX_LEVELS):
            if mark == NO_MARK or not marks[mark].style & STYLE_LINK:
                break
            if marks[mark].href.size:
                return starts(marks[mark].href, "#") or mentions(
                    before(marks[mark].href, LONGEST_BOX_NAMES), ".jp .png .webp .gif .avif attachment file:"
                )
            mark = marks[mark].outer
        return True

    cdef int verdict(self, int container) noexcept:
        """For a box, or a container in one."""
        if self.verdicts[container]:
            return self.verdicts[container]
        cdef int verdict, parent = self.kept.containers[container].parent
        if self.kept.count_in(parent):
            verdict = UNCAPTIONED if self.stands_in_story(container) else BESIDE_THE_STORY
        else:
            verdict = self.verdict(parent)
        if verdict == BESIDE_THE_STORY or self.is_beside_story(container):
            verdict = BESIDE_THE_STORY
        elif self.kept.blocks_in(container) <= MOST_CAPTION_BLOCKS and self.has_caption(container):
            verdict = OF_THE_STORY
        self.verdicts[container] = verdict
        return verdict

    cdef bint is_beside_story(self, int container) noexcept:
        return (
            one_of(self.kept.tag(container), "aside nav footer form")
            or self.is_named(container, DECORATION_NAMES)
            or self.is_named(container, OTHER_STORY_NAMES)
        )

    cdef int box_of(self, int container) noexcept:
        cdef int box = NONE
        for _ in range(MOST_BOX_LEVELS):
            if self.kept.count_in(container):
                return box
            if container == 0 or self.kept.blocks_in(container) > MOST_BOX_BLOCKS:
                break
            box, container = container, self.kept.containers[container].parent
        return NONE

    cdef bint stands_in_story(self, int box) noexcept:
        cdef ContainerRow row = self.kept.containers[box], home = self.kept.containers[row.parent]
        cdef int block, lo = max(row.lo - MOST_BLOCKS_BETWEEN, home.lo)
        cdef int hi = min(row.hi + MOST_BLOCKS_BETWEEN, home.hi)
        cdef bint follows_text = self.kept.earlier[row.lo] > self.kept.earlier[lo]
        if self.kept.earlier[hi] == self.kept.earlier[row.hi]:  # Nothing after it is kept.
            follows_text = row.parent != 0 and self.kept.has(row.lo - 1) and row.hi == home.hi
            if not follows_text:
                return False
        for block in range(row.lo, row.hi):
            if follows_text and self.is_of_teaser(block):
                return False
        return follows_text or self.follows_headline(box)

    cdef bint follows_headline(self, int box) noexcept:
        cdef ContainerRow row = self.kept.containers[box]
        cdef int block
        for block in range(max(row.lo - MOST_BLOCKS_BETWEEN, 0), min(row.lo + 3, row.hi)):
            if equals(self.kept.tag(self.kept.table.block_rows[block].container), "h1"):
                return row.parent != 0 and row.hi - block <= MOST_BLOCKS_BETWEEN
        return False

    cdef bint is_of_teaser(self, int block) noexcept:
        """A heading, or a line that is all a link and is no credit."""
        cdef BlockRow row = self.kept.table.block_rows[block]
        cdef PieceRow piece
        if is_heading(self.kept.tag(row.container)):
            return True
        for piece in self.kept.table.piece_rows[row.first_piece : row.end_piece]:
            if not is_blank(piece.text):
                if piece.mark == NO_MARK or not self.kept.table.mark_rows[piece.mark].style & STYLE_LINK:
                    return False
        return not self.is_caption(row.container)

    cdef bint has_caption(self, int container) noexcept:
        cdef ContainerRow row = self.kept.containers[container]
        cdef int block
        if equals(self.kept.tag(container), "figure") or (row.lo < row.hi and self.is_caption(container)):
            return True
        for block in range(row.lo, row.hi):
            if not self.is_caption(self.kept.table.block_rows[block].container):
                if not is_credit(block_text(self.kept.table, block)):
                    return False
        return row.lo < row.hi

    cdef inline bint is_caption(self, int container) noexcept:
        return equals(self.kept.tag(container), "figcaption") or self.is_named(container, CAPTION_NAMES)

    cdef inline bint is_named(self, int container, const char* names) noexcept:
        return mentions(before(self.kept.attribute(container, "class"), LONGEST_BOX_NAMES), names)


cdef bint is_credit(Text text) noexcept:
    return text.size < LONGEST_BOX_NAMES and mentions(text, CREDIT_WORDS)
