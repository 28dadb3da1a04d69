# The page's markup in numbers: regions, names, and what wraps each block's text.
# Uses names.pxi: Name, PageNames
# Uses statistics.pxi: Arena, BlockStats, RegionStats, TagKind, add_number, roles_named, ACTION_LINK, ...
# Uses words.pxi: Lexicon

cdef enum:
    MOST_TOKENS = 40  # for a block, or for a region that several containers share
    INLINE_NAME_DEPTH = 3
    # One inline element can wrap every block. So each block adds to a budget of tokens, up to a limit.
    INLINE_TOKEN_RATION = 8
    MOST_INLINE_TOKENS = 200_000
    REMEMBERED_MARKS = 64
    # More elements than this, each the last child of the one before, are siblings with no end tags.
    MOST_STAIRS = 4


cdef uint64_t COLLAPSED = roles_named("collapsed")


cdef struct Place:  # of a container
    int region
    int path
    int depth
    int stairs
    int first_token
    int token_count
    int outer  # the container around it with the same blocks, or -1


@cython.final
cdef class Structure:
    cdef Table table
    cdef PageNames names
    cdef Arena arena
    cdef Buffer regions, block_names, region_names, innermost_of_region
    cdef HashMap paths, families
    cdef uint64_t roles  # of every container on the page
    cdef Place* places
    cdef int* innermost_of_block  # the innermost container that holds only this block, or 0
    cdef Name[REMEMBERED_MARKS] mark_names
    cdef int[REMEMBERED_MARKS] named_marks  # counted from 1
    cdef int inline_tokens_left

    def __init__(self, Table table, Lexicon lexicon):
        self.table, self.names, self.arena = table, PageNames(lexicon.names), Arena()
        self.inline_tokens_left = MOST_INLINE_TOKENS

    def __dealloc__(self):
        release(&self.regions)
        release(&self.block_names)
        release(&self.region_names)
        release(&self.innermost_of_region)
        release_map(&self.paths)
        release_map(&self.families)

    cdef inline RegionStats* region(self, int index) noexcept nogil:
        return <RegionStats*> self.regions.data + index

    cdef int read(self, BlockStats* blocks, Text host) except -1 nogil:
        cdef int index
        cdef Name body
        self.places = <Place*> self.arena.zeros(self.table.container_count, sizeof(Place))
        self.innermost_of_block = self.arena.indexes(self.table.block_count)
        self.names.describe(literal("body"), self.table.container_rows[0].node, &body)
        self.roles, self.places[0] = body.roles, Place(0, 0, 0, 0, body.first, body.count, -1)
        self.add_region(RegionStats(0, 0, self.table.block_count, -1, 0, 0, 0, 0, 0), 0)
        for index in range(1, self.table.container_count):
            if self.table.container_rows[index].lo < self.table.container_rows[index].hi:
                self.place_container(index, blocks)
        for index in range(self.table.block_count):
            self.read_block(index, &blocks[index], host)
        for index in range(self.table.media_count):
            blocks[min(self.table.media_rows[index].before, self.table.block_count - 1)].images += 1
        self.number_groups(blocks)
        return self.finish_regions()

    cdef int add_region(self, RegionStats region, int container) except -1 nogil:
        append(&self.regions, &region, sizeof(region))
        add_number(&self.innermost_of_region, container)
        return self.regions.size // sizeof(region) - 1

    cdef int place_container(self, int index, BlockStats* blocks) except -1 nogil:
        cdef const ContainerRow* container = &self.table.container_rows[index]
        cdef const ContainerRow* parent = &self.table.container_rows[container.parent]
        cdef Place* place = &self.places[index]
        cdef Text tag = tag_of(container.node)
        cdef Name name
        cdef int* innermost
        place[0] = self.places[container.parent]
        if container.hi == parent.hi and container.lo > parent.lo and container.node.name == parent.node.name:
            place.stairs += 1
            if place.stairs > MOST_STAIRS:
                return 0
        else:
            place.stairs = 0
        self.names.describe(tag, container.node, &name)
        name.roles |= COLLAPSED if container.collapsed else 0
        self.roles |= name.roles
        place.path, place.depth = self.path_after(place.path, container.node, name), place.depth + 1
        place.first_token, place.token_count, place.outer = name.first, name.count, -1
        if container.hi - container.lo == 1:
            blocks[container.lo].roles |= name.roles
            innermost = &self.innermost_of_block[container.lo]
            place.outer, innermost[0] = innermost[0] if innermost[0] else -1, index
        elif self.region(place.region).lo == container.lo and self.region(place.region).hi == container.hi:
            self.region(place.region).roles |= name.roles
            innermost = <int*> self.innermost_of_region.data + place.region
            place.outer, innermost[0] = innermost[0], index
        else:
            place.region = self.add_region(
                RegionStats(name.roles, container.lo, container.hi, place.region, 0, 0, place.path, 0, 0),
                index,
            )
            self.region(place.region).like_siblings = self.family_of(container)
        return 0

    cdef int family_of(self, const ContainerRow* container) except -1 nogil:
        """A number shared by siblings that have an id, and the same tag and classes. Zero with no id."""
        if not attribute(container.node, "id").size:
            return 0
        cdef uint64_t kind = hash_of(attribute(container.node, "class"))
        kind += 31 * hash_of(tag_of(container.node))
        cdef uint64_t* number = entry(&self.families, number_key(kind + container.parent))
        if not number[0]:
            number[0] = self.families.count
        return number[0]

    cdef int path_after(self, int outer, const Node* element, Name name) except -1 nogil:
        """Paths are numbered from 1. A step is a tag and the first two tokens after it."""
        cdef uint64_t step = outer
        cdef int index
        for index in range(1, 3):
            step = step << 19 | (self.names.tokens_of(name)[index] + 1 if index < name.count else 0)
        cdef uint64_t* number = entry(&self.paths, number_key(step ^ hash_of(tag_of(element))))
        if not number[0]:
            number[0] = self.paths.count
        return number[0]

    cdef int add_container_tokens(self, Buffer* out, int container, int most) except -1 nogil:
        """Those of the containers with the same blocks, from the innermost out. Returns how many."""
        cdef int count = 0, taken
        while container >= 0 and count < most:
            taken = min(self.places[container].token_count, most - count)
            append(
                out, <int*> self.names.tokens.data + self.places[container].first_token, taken * sizeof(int)
            )
            count += taken
            container = self.places[container].outer
        return count

    cdef int read_block(self, int index, BlockStats* block, Text host) except -1 nogil:
        cdef const BlockRow* row = &self.table.block_rows[index]
        cdef const ContainerRow* container = &self.table.container_rows[row.container]
        cdef const Place* place = &self.places[row.container]
        block.region, block.group, block.depth = place.region, place.path, place.depth
        block.tag = PREFORMATTED if container.code else tag_kind(tag_of(container.node))
        block.loose = container.hi - container.lo > 1
        if self.innermost_of_block[index]:
            block.name_count = self.add_container_tokens(
                &self.block_names, self.innermost_of_block[index], MOST_TOKENS
            )
        self.add_inline_names(self.table.piece_rows[row.first_piece].mark, block)
        read_pieces(self.table, row, block, host)
        return 0

    cdef int add_inline_names(self, int mark, BlockStats* block) except -1 nogil:
        cdef const MarkRow* row
        cdef Name* name
        self.inline_tokens_left = min(self.inline_tokens_left + INLINE_TOKEN_RATION, MOST_INLINE_TOKENS)
        for _ in range(INLINE_NAME_DEPTH):
            if mark == NO_MARK:
                break
            row, name = &self.table.mark_rows[mark], &self.mark_names[mark % REMEMBERED_MARKS]
            if self.named_marks[mark % REMEMBERED_MARKS] != mark + 1:
                self.named_marks[mark % REMEMBERED_MARKS] = mark + 1
                self.names.describe(
                    tag_of_mark(row), row.node if row.kind in (MARK_ELEMENT, MARK_MEDIA) else NULL, name
                )
            block.roles |= name.roles
            if name.count <= self.inline_tokens_left:
                self.inline_tokens_left -= name.count
                block.name_count += name.count
                append(&self.block_names, self.names.tokens_of(name[0]), name.count * sizeof(int))
            mark = row.outer
        return 0

    cdef int number_groups(self, BlockStats* blocks) except -1 nogil:
        """Leaves out the numbers of the paths that no block has."""
        cdef int* numbers = self.arena.indexes(self.paths.count + 1)
        cdef int index
        for index in range(self.table.block_count):
            numbers[blocks[index].group] = 1
        for index in range(1, <int> self.paths.count + 1):
            numbers[index] += numbers[index - 1]
        for index in range(self.table.block_count):
            blocks[index].group = numbers[blocks[index].group] - 1
        return 0

    cdef int finish_regions(self) except -1 nogil:
        cdef int* twins = self.arena.indexes(self.paths.count + 1)
        cdef int* like_siblings = self.arena.indexes(self.families.count + 1)
        cdef int index, container, most, count = self.regions.size // sizeof(RegionStats)
        for index in range(count):
            twins[self.region(index).path] += 1
            like_siblings[self.region(index).like_siblings] += self.region(index).like_siblings > 0
        for index in range(count):
            self.region(index).twins = twins[self.region(index).path]
            # Until here, the field held the number from `family_of`.
            self.region(index).like_siblings = like_siblings[self.region(index).like_siblings]
            container = (<int*> self.innermost_of_region.data)[index]
            most = MOST_TOKENS if self.places[container].outer >= 0 else self.places[container].token_count
            self.region(index).name_count = self.add_container_tokens(&self.region_names, container, most)
        return 0


cdef TagKind tag_kind(Text tag) noexcept nogil:
    if is_heading(tag):
        return <TagKind> min(H1 + tag.data[1] - c'1', <int> H4)
    return (
        DIV if equals(tag, "div")
        else PARAGRAPH if equals(tag, "p")
        else ITEM if equals(tag, "li")
        else CELL if equals(tag, "td")
        else HEADER_CELL if equals(tag, "th")
        else TERM if equals(tag, "dt") or equals(tag, "summary")
        else DEFINITION if equals(tag, "dd")
        else QUOTATION if equals(tag, "blockquote")
        else OTHER_TAG
    )


cdef void read_pieces(Table table, const BlockRow* row, BlockStats* block, Text host) noexcept nogil:
    """Counts a block's links and images, and the share of its text in each style."""
    cdef const MarkRow* marks = table.mark_rows
    cdef int[<int> STYLES] styled
    cdef int index, style, mark, length, characters = 0, link = NO_MARK
    memset(styled, 0, sizeof(styled))
    for index in range(row.first_piece, row.end_piece):
        mark, length = table.piece_rows[index].mark, character_count(stripped(table.piece_rows[index].text))
        characters += length
        if mark == NO_MARK:
            continue
        block.images += not table.piece_rows[index].text.size
        for style in range(STYLES):
            styled[style] += length if marks[mark].style >> style & 1 else 0
        if length and marks[mark].style & STYLE_LINK:
            for _ in range(INLINE_NAME_DEPTH):
                if equals(tag_of_mark(&marks[mark]), "a") or marks[mark].outer == NO_MARK:
                    break
                mark = marks[mark].outer
            if mark != link:
                link = mark
                block.links += 1
                block.link_kind = block.link_kind or link_kind(marks[mark].href, host)
    for style in range(STYLES):
        block.styles[style] = styled[style] / <double> max(characters, 1)


cdef uint8_t link_kind(Text href, Text host) noexcept nogil:
    if starts(href, "http") or starts(href, "//"):
        href = before(href, host.size + 24)
        return LOCAL_LINK if find(href, host, 0) < href.size else EXTERNAL_LINK
    if equals(href, "#") or starts(href, "javascript:") or starts(href, "mailto:") or starts(href, "tel:"):
        return ACTION_LINK
    return FRAGMENT_LINK if starts(href, "#") else LOCAL_LINK
