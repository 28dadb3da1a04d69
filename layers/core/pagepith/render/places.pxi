# What each container means for the document: the branch that it opens, and how the text in it is set.
# Uses callouts.pxi: alert_of, is_callout_title, NO_ALERT
# Uses equations.pxi: lays_out_equations
# Uses flat_lists.pxi: is_flat_list, stated_level, LEVEL_POINTS
# Uses kept.pxi: Kept, NONE
# Uses nodes.pxi: Node, direction_named, members, CAPTION, CELL, DEFINITION, DEFINITIONS, HEADING, ITEM, ...
# Uses signatures.pxi: is_signature
# Uses tables.pxi: TableReader, table_part, TABLE_PART

cdef enum:
    # Markdown parsers stop at 20 levels, of which a list takes two. What lies deeper is flattened.
    MOST_LEVELS = 16
    MOST_HEADING_BLOCKS = 3
    LEVELS_IN_NOTE = 2


cdef struct Place:  # what a container inherits
    int branch  # the container whose node its content joins
    int heading  # the container of the heading that it lies in
    int signature  # likewise
    int equation  # likewise, for a row of a table that lays out equations
    uint8_t in_callout
    uint8_t levels
    uint8_t leaf
    uint8_t direction


cdef struct Opening:  # what a container is by itself
    int joins  # for a branch: the container whose node it joins
    int number  # an ordered item's
    int indent  # in points, for an item that is nested by its indent and not by the markup
    int next_to_enter  # the child on the way to the container that was asked for
    uint8_t is_entered
    uint8_t is_flat_list
    uint8_t is_equation
    uint8_t branch  # the type of its node, or zero
    uint8_t heading_level
    uint8_t alert
    uint8_t is_attached
    uint8_t is_plain  # it only lays out the page, whatever its tag


@cython.final
cdef class Places:
    cdef Kept kept
    cdef dict note_labels
    cdef TableReader tables
    cdef Buffer place_memory, opening_memory, end_memory
    cdef Place* places
    cdef Opening* openings
    cdef int* ends
    cdef HashMap alerts  # by a list of classes
    cdef list nodes  # by container. Those of tables and cells are made here, and the others on demand.

    def __init__(self, Kept kept, dict note_labels, plain):
        cdef int container, parent, count = kept.table.container_count
        self.kept, self.note_labels, self.nodes = kept, note_labels, [None] * count
        self.places = <Place*> extend(&self.place_memory, count * sizeof(Place))
        self.openings = <Opening*> extend(&self.opening_memory, count * sizeof(Opening))
        self.ends = <int*> extend(&self.end_memory, count * sizeof(int))
        for container in range(count - 1, -1, -1):
            self.openings[container].number = NONE
            self.ends[container] = max(self.ends[container], container + 1)
            parent = kept.containers[container].parent
            if parent != NONE:
                self.ends[parent] = max(self.ends[parent], self.ends[container])
        for container in note_labels:
            self.openings[container].branch = NOTE
        for container in plain:
            while 0 <= container < count and not self.openings[container].is_plain:
                self.openings[container].is_plain = True
                container = kept.containers[container].parent
        self.tables = TableReader()
        self.tables.kept, self.tables.ends = kept, self.ends
        cdef int direction = direction_named(attribute(kept.containers[0].node.parent, "dir"))
        self.find_place(0, Place(0, NONE, NONE, NONE, False, 0, PARAGRAPH, direction))

    def __dealloc__(self):
        release(&self.place_memory)
        release(&self.opening_memory)
        release(&self.end_memory)
        release_map(&self.alerts)

    cdef Place* place_of(self, int container) except NULL:
        """Most containers hold nothing that is kept, so each is entered only when it is asked for."""
        cdef int outermost = container, parent = self.kept.containers[container].parent
        if self.openings[container].is_entered:
            return &self.places[container]
        while not self.openings[parent].is_entered:
            self.openings[parent].next_to_enter = outermost
            outermost, parent = parent, self.kept.containers[parent].parent
        while not self.openings[container].is_entered:
            self.find_place(outermost, self.places[parent])
            parent, outermost = outermost, self.openings[outermost].next_to_enter
        return &self.places[container]

    cdef int find_place(self, int container, Place place) except -1:
        """From the place of its parent."""
        place.direction = direction_named(self.kept.attribute(container, "dir")) or place.direction
        self.openings[container].heading_level = heading_level(self.kept.containers[container].node)
        if container:
            self.enter(container, &place)
        self.places[container], self.openings[container].is_entered = place, True
        return 0

    cdef int enter(self, int container, Place* place) except -1:
        cdef Opening* opening = &self.openings[container]
        cdef Text tag = self.kept.tag(container)
        if place.signature != NONE or opening.is_plain:
            return 0
        if is_signature(self.kept, container):
            place.signature = container
        if opening.is_equation:
            place.equation = container
        if opening.branch in (NOTE, CELL):
            place.branch = container
            place.levels = LEVELS_IN_NOTE if opening.branch == NOTE else place.levels + 1
            if opening.branch == NOTE:
                place.leaf, place.heading, place.in_callout = PARAGRAPH, NONE, True
        elif self.opens_callout(container, place[0]):
            place.leaf, opening.heading_level = TERM, 0
        elif opening.heading_level:
            if self.kept.blocks_in(container) <= MOST_HEADING_BLOCKS:
                place.leaf, place.heading = HEADING, container
        elif equals(tag, "dt") or equals(tag, "summary"):
            place.leaf = TERM
        elif equals(tag, "figcaption") or equals(tag, "caption"):
            place.leaf = CAPTION
        elif place.levels < MOST_LEVELS or (
            equals(tag, "li") and place.branch == self.kept.containers[container].parent
        ):
            opening.alert = NO_ALERT if place.in_callout else alert_of(self.kept, container, &self.alerts)
            place.in_callout |= opening.alert != NO_ALERT
            opening.branch = QUOTE if opening.alert else branch_type(tag)
            if opening.branch in (LIST, ITEM) and self.lays_out_sections(container, opening.branch):
                opening.branch = 0
            if self.kept.count_in(container):
                self.find_flat_list(container, place)
            if opening.branch:
                self.open_branch(container, place)
            elif self.kept.count_in(container) and self.may_be_table(container, place[0]):
                self.open_table(container, place[0])
        return 0

    cdef int find_flat_list(self, int container, Place* place) except -1:
        """A flat list opens no branch. Its items, and imitation items, are nested by their indents."""
        cdef Opening* opening = &self.openings[container]
        cdef ContainerRow* row = &self.kept.containers[container]
        cdef int level
        if self.openings[place.branch].branch in (LIST, ITEM, CELL):
            return 0
        if opening.branch == LIST and is_flat_list(self.kept, container, self.ends[container]):
            opening.branch, opening.is_flat_list = 0, True
            return self.number_items(container) if equals(self.kept.tag(container), "ol") else 0
        if opening.branch == ITEM and self.openings[row.parent].is_flat_list:
            level = max(stated_level(self.kept, container), 1)
            opening.indent = LEVEL_POINTS * level
            place.levels = min(place.levels + 2 * (level - 1), MOST_LEVELS)
        elif row.item_indent and not opening.branch and place.leaf == PARAGRAPH and place.signature == NONE:
            opening.branch, opening.indent, opening.number = ITEM, row.item_indent, row.item_number or NONE
        return 0

    cdef bint opens_callout(self, int container, Place place) noexcept:
        """Whether it is the title of the callout around it, which is no section's heading."""
        return (
            self.openings[place.branch].alert != NO_ALERT
            and self.kept.containers[container].lo == self.kept.containers[place.branch].lo
            and is_callout_title(self.kept, container)
        )

    cdef bint lays_out_sections(self, int container, int branch) noexcept:
        """Whether it is, or is an item of, a `ul` of whole sections, as Javadoc's pages are."""
        cdef int bullets = container if branch == LIST else self.kept.containers[container].parent
        return (
            self.ends[bullets] > bullets + 2
            and equals(self.kept.tag(bullets + 2), "section")
            and equals(self.kept.tag(bullets), "ul")
            and self.kept.containers[bullets + 2].parent == bullets + 1
            and self.kept.containers[bullets + 2].lo == self.kept.containers[bullets].lo
        )

    cdef int open_branch(self, int container, Place* place) except -1:
        # An item outside a list gains a list, and anything else inside one gains an item.
        cdef bint implied = (self.openings[container].branch == ITEM) != is_list(self.kept.tag(place.branch))
        self.openings[container].joins = place.branch
        place.branch = container
        place.levels += 1 + implied
        return self.number_items(container) if equals(self.kept.tag(container), "ol") else 0

    cdef inline bint may_be_table(self, int container, Place place) noexcept:
        return place.signature == NONE and table_part(self.kept, container) == TABLE_PART

    cdef int open_table(self, int container, Place place) except -1:
        cdef int inner
        cdef bint is_table_element = equals(self.kept.tag(container), "table")
        if is_table_element and lays_out_equations(self.kept, container, self.ends[container]):
            for inner in range(container + 1, self.ends[container]):
                self.openings[inner].is_equation = equals(self.kept.tag(inner), "tr")
            return 0
        cdef Node row, cell, table = self.tables.read(container)
        if table is None:
            return 0
        table.flow = place.direction
        self.nodes[container] = table
        self.openings[container].branch, self.openings[container].joins = TABLE, place.branch
        for row in members(table):
            for cell in members(row):
                self.nodes[cell.container] = cell
                self.openings[cell.container].joins = container
                self.openings[cell.container].branch = self.openings[cell.container].branch or CELL
        return 0

    cdef int number_items(self, int ordered_list) except -1:
        cdef bint is_reversed = self.kept.attribute(ordered_list, "reversed").data != NULL
        cdef int count = 0, item = self.next_item(ordered_list + 1, ordered_list)
        while is_reversed and item != NONE:
            count += 1
            item = self.next_item(self.ends[item], ordered_list)
        cdef Text start = self.kept.attribute(ordered_list, "start")
        cdef int number = whole_number(start, count if is_reversed else 1)
        item = self.next_item(ordered_list + 1, ordered_list)
        while item != NONE:
            number = whole_number(self.kept.attribute(item, "value"), number)
            self.openings[item].number = max(number, 0)
            number += -1 if is_reversed else 1
            item = self.next_item(self.ends[item], ordered_list)
        return 0

    cdef int next_item(self, int child, int parent) noexcept:
        while child < self.ends[parent] and not equals(self.kept.tag(child), "li"):
            child = self.ends[child]
        return child if child < self.ends[parent] else NONE


cdef inline bint is_list(Text tag) noexcept:
    return equals(tag, "ul") or equals(tag, "ol") or equals(tag, "menu") or equals(tag, "dir")


cdef int branch_type(Text tag) noexcept:
    if equals(tag, "li"):
        return ITEM
    if is_list(tag):
        return LIST
    if equals(tag, "blockquote"):
        return QUOTE
    return DEFINITIONS if equals(tag, "dl") else DEFINITION if equals(tag, "dd") else 0


cdef int heading_level(const Element* element) except -1:
    """Zero for anything but a heading."""
    if is_heading(tag_of(element)):
        return tag_of(element).data[1] - c'0'
    if equals(attribute(element, "role"), "heading"):
        return min(max(whole_number(attribute(element, "aria-level"), 2), 1), 6)
    return 0


cdef int whole_number(Text value, int default) except? -1:
    if not value.size:
        return default
    digits = to_str(stripped(value))
    return int(digits) if digits.isdecimal() and len(digits) < 9 else default
