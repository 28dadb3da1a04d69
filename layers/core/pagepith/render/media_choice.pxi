# Which of the images and embeds that stand between blocks belong to the kept content.
# Uses kept.pxi: Kept, NONE

cdef enum:
    MOST_FIGURE_BLOCKS = 3
    MOST_FIGURE_LEVELS = 4

cdef enum:
    UNKNOWN, INCLUDED, NOT_INCLUDED

cdef const char* DECORATION_NAMES = "<ad> <ads> <advert <avatar> <share> <sharing> <social> <sponsor"


cdef struct Home:  # of a container: the nearest one at or around it with text of its own
    int container
    uint8_t is_known
    uint8_t is_clean  # no decoration lies on the way there


@cython.final
cdef class MediaChoice:
    """Images and embeds have no text to score, so they follow the blocks around them."""

    cdef Kept kept
    cdef Buffer home_memory, path
    cdef Home* homes
    cdef HashMap inclusion  # by element

    def __init__(self, Kept kept, included):
        self.kept = kept
        self.homes = <Home*> extend(&self.home_memory, kept.table.container_count * sizeof(Home))
        for selector in included if kept.table.media_count else ():
            for node in kept.table.tree.css(selector):
                entry(&self.inclusion, number_key(node.mem_id))[0] = INCLUDED

    def __dealloc__(self):
        release(&self.home_memory)
        release(&self.path)
        release_map(&self.inclusion)

    cdef bint keeps(self, MediaRow media) except -1:
        cdef PieceRow piece
        if self.inclusion.count:
            for piece in self.kept.table.piece_rows[media.first_piece : media.end_piece]:
                if piece.mark != NO_MARK and self.is_included(self.kept.table.mark_rows[piece.mark].node):
                    return True
        cdef Home home = self.home_of(media.container)
        cdef ContainerRow around = self.kept.containers[home.container]
        cdef int lo = media.before, hi = media.before, figure = self.figure_of(media, home.container)
        if figure != NONE:
            lo, hi = self.kept.containers[figure].lo, self.kept.containers[figure].hi
        cdef bint follows_kept = lo > around.lo and self.kept.has(lo - 1)
        cdef bint precedes_kept = hi < around.hi and self.kept.has(hi)
        cdef bint mostly_kept = 2 * self.kept.count_in(home.container) >= around.hi - around.lo
        return home.is_clean and follows_kept + precedes_kept >= (1 if mostly_kept else 2)

    cdef bint is_included(self, const Element* element) except -1:
        """Whether it is or lies in a match of `include`. The answer is noted for the elements around it."""
        cdef const Element* known = element
        while known and lookup(&self.inclusion, number_key(<Py_ssize_t> known)) == UNKNOWN:
            known = known.parent
        cdef uint64_t answer = lookup(&self.inclusion, number_key(<Py_ssize_t> known)) or NOT_INCLUDED
        while element != known and element.parent != known:
            element = element.parent
            entry(&self.inclusion, number_key(<Py_ssize_t> element))[0] = answer
        return answer == INCLUDED

    cdef Home home_of(self, int container) except *:
        while not self.homes[container].is_known:
            if self.is_home(container):
                self.homes[container] = Home(container, True, True)
            else:
                append(&self.path, &container, sizeof(int))
                container = self.kept.containers[container].parent
        cdef Home home = self.homes[container]
        while self.path.size:
            self.path.size -= sizeof(int)
            container = (<int*> (self.path.data + self.path.size))[0]
            home.is_clean = home.is_clean and not self.is_decoration(container)
            self.homes[container] = home
        return home

    cdef bint is_home(self, int container) noexcept:
        cdef int blocks = self.kept.blocks_in(container)
        if container == 0 or blocks > MOST_FIGURE_BLOCKS or self.kept.count_in(container):
            return True
        return blocks and not (
            equals(self.kept.tag(container), "figure") or self.is_named(container, "caption figure")
        )

    cdef bint is_decoration(self, int container) noexcept:
        return one_of(self.kept.tag(container), "aside nav footer form") or self.is_named(
            container, DECORATION_NAMES
        )

    cdef bint is_named(self, int container, const char* words) noexcept:
        cdef const Element* element = self.kept.containers[container].node
        return mentions(attribute(element, "class"), words) or mentions(attribute(element, "id"), words)

    cdef int figure_of(self, MediaRow media, int home) noexcept:
        """The figure around the media, if its caption was dropped."""
        cdef int container = media.container
        for _ in range(MOST_FIGURE_LEVELS):
            if container == home:
                break
            if self.kept.blocks_in(container):
                return container
            container = self.kept.containers[container].parent
        return NONE
