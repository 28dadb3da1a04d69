# Tells a table of data from one used for layout, and puts its cells on a grid.
# Uses kept.pxi: Kept, is_cell, NONE
# Uses nodes.pxi: Node, add_child, hold, members, new_node, CELL, ROW, TABLE

cdef enum:
    # A cell with more than this is a column of the page. Header cells multiply both by HEADER_CREDIT.
    MOST_CELL_BLOCKS = 6
    MOST_CELL_CHARACTERS = 800
    HEADER_CREDIT = 5
    # A few long rows among many short ones would be mostly padding. These are the empty places allowed.
    MOST_TABLE_PADDING = 50_000
    MOST_PAGE_PADDING = 5_000_000
    # A browser's limits.
    MOST_ROWSPAN = 65_534
    MOST_COLSPAN = 1000

cdef enum:
    NO_PART, TABLE_PART, ROW_PART, CELL_PART, HEADER_CELL_PART


cdef int table_part(Kept kept, int container) noexcept:
    cdef Text tag = kept.tag(container), role
    if equals(tag, "div"):
        role = kept.attribute(container, "role")
        if not role.size:
            return TABLE_PART if grid_width(kept, container) else NO_PART
        if one_of(role, "table grid"):
            return TABLE_PART
        if one_of(role, "cell gridcell"):
            return CELL_PART
        if one_of(role, "columnheader rowheader"):
            return HEADER_CELL_PART
        return ROW_PART if equals(role, "row") else NO_PART
    if is_cell(tag):
        return HEADER_CELL_PART if equals(tag, "th") else CELL_PART
    return ROW_PART if equals(tag, "tr") else TABLE_PART if equals(tag, "table") else NO_PART


cdef int grid_width(Kept kept, int container) noexcept:
    """For a table that CSS makes of a flat run of cells, as Javadoc's are: how many headers open it."""
    cdef int child = container + 1
    while child < kept.table.container_count and kept.containers[child].parent == container:
        if not has(kept.attribute(child, "class"), "table-header") or kept.blocks_in(child) > 1:
            break
        child += 1
    return child - container - 1 if child - container > 2 else 0


@cython.final
cdef class TableReader:
    cdef Kept kept
    cdef const int* ends  # for each container, the first one after it that it does not hold
    cdef Buffer free_from  # for each column, the first row that no span from above covers
    cdef Py_ssize_t page_padding

    def __dealloc__(self):
        release(&self.free_from)

    cdef Node read(self, int container):
        """The table's rows and their empty cells, or None if it only lays the page out."""
        if one_of(self.kept.attribute(container, "role"), "presentation none"):
            return None
        cdef list rows = [], footer = []
        cdef int inner = container + 1, part, cells_end = 0, tables = 0
        cdef bint has_structure = False
        if equals(self.kept.tag(container), "div") and grid_width(self.kept, container):
            rows, inner = self.read_grid(container), self.ends[container]
        while inner < self.ends[container]:
            part = table_part(self.kept, inner)
            if part == TABLE_PART:
                if inner >= cells_end:
                    return None
                inner, tables = self.ends[inner], tables + 1
                continue
            if inner < cells_end:
                has_structure |= is_heading(self.kept.tag(inner)) or self.kept.containers[inner].code
            elif part == ROW_PART:
                # HTML 4 asked for the footer before the body, and browsers still show it last.
                (footer if self.lies_in(inner, "tfoot") else rows).append(self.read_row(inner))
            elif part != NO_PART and table_part(self.kept, self.kept.containers[inner].parent) == ROW_PART:
                cells_end = self.ends[inner]
            inner += 1
        rows += footer
        if tables and not self.may_hold_tables(rows, tables):
            return None
        if not (self.holds_data(rows, has_structure) and self.lay_out(rows)):
            return None
        cdef Node table = new_node(TABLE, container)
        hold(table, rows)
        return table

    cdef list read_grid(self, int container):
        cdef list rows = []
        cdef int position = 0, child = container + 1, width = grid_width(self.kept, container)
        cdef Node cell
        while child < self.ends[container]:
            if position % width == 0:
                rows.append(new_node(ROW, child))
            cell = new_node(CELL, child)
            cell.is_header = position < width
            add_child(rows[len(rows) - 1], cell)
            position, child = position + 1, self.ends[child]
        return [] if position % width else rows

    cdef bint may_hold_tables(self, list rows, int tables) except -1:
        """Tables within tables mostly lay a page out, so the outer one must be plainly regular."""
        cdef Node row, cell
        cdef int width = len(members(rows[0])) if rows else 0, regular = 0, filled = 0
        cdef bint has_header = False
        for row in rows:
            regular += len(members(row)) == width
            filled += sum([self.kept.count_in(cell.container) > 0 for cell in members(row)]) > 1
            has_header |= any([cell.is_header for cell in members(row)])
        if has_header:
            return filled > 1
        return filled == regular == len(rows) > 2 and tables < len(rows)

    cdef inline bint lies_in(self, int row, const char* group) noexcept:
        return equals(self.kept.tag(self.kept.containers[row].parent), group)

    cdef Node read_row(self, int container):
        cdef Node row = new_node(ROW, container), cell
        cdef int part, child = container + 1
        cdef bint in_head = self.lies_in(container, "thead")
        while child < self.ends[container]:
            part = table_part(self.kept, child)
            if part in (CELL_PART, HEADER_CELL_PART):
                cell = new_node(CELL, child)
                cell.is_header = in_head or part == HEADER_CELL_PART
                add_child(row, cell)
            child = self.ends[child]
        return row

    cdef bint holds_data(self, list rows, bint has_structure) except -1:
        cdef Node row, cell
        cdef bint has_header = False
        cdef int wide_rows = 0, blocks, most_blocks = 0
        cdef Py_ssize_t most_characters = 0
        for row in rows:
            cells = members(row)
            wide_rows += len(cells) > 1
            for cell in cells:
                has_header |= self.is_header(cell)
                blocks = self.kept.blocks_in(cell.container)
                most_blocks = max(most_blocks, blocks)
                if 1 < blocks <= MOST_CELL_BLOCKS * HEADER_CREDIT:
                    most_characters = max(most_characters, self.characters_in(cell.container))
        if not has_header and (has_structure or wide_rows < 2):
            return False
        cdef int credit = HEADER_CREDIT if has_header else 1
        return most_blocks <= MOST_CELL_BLOCKS * credit and most_characters <= MOST_CELL_CHARACTERS * credit

    cdef inline bint is_header(self, Node cell) noexcept:
        """A `td` in a `thead` is a header, but no evidence of data."""
        return cell.is_header and table_part(self.kept, cell.container) != CELL_PART

    cdef Py_ssize_t characters_in(self, int container) noexcept:
        cdef Py_ssize_t characters = 0
        cdef int block
        for block in range(self.kept.containers[container].lo, self.kept.containers[container].hi):
            characters += character_count(block_text(self.kept.table, block))
        return characters

    cdef bint lay_out(self, list rows) except -1:
        """Gives each cell its column and spans. False, and early, for a grid that is mostly padding."""
        cdef Node row, cell
        cdef Py_ssize_t allowed = 0, position = 0
        cdef int column, height, group_end, widest = 0
        cdef dict group_ends = {}
        for row in rows:
            allowed += 2 * len(members(row))
            position += 1
            group_ends[self.kept.containers[row.container].parent] = position
        cdef Py_ssize_t padding = min(MOST_TABLE_PADDING, MOST_PAGE_PADDING - self.page_padding)
        cdef int last_column = (allowed + padding) // len(rows)
        self.free_from.size = position = 0
        for row in rows:
            column, group_end = 0, group_ends[self.kept.containers[row.container].parent]
            for cell in members(row):
                column = self.first_free(column, position)
                if column > last_column:
                    return False
                height = read_spans(cell, self.kept.containers[cell.container].node, group_end - position)
                if height > 1:
                    self.cover(column, min(column + cell.columns, last_column + 1), position + height)
                cell.ordinal, widest = column, max(widest, column)
                column += cell.columns
            position += 1
        self.page_padding += max(widest * len(rows) - allowed, 0)
        return True

    cdef int first_free(self, int column, int row) noexcept:
        cdef int known = self.free_from.size // sizeof(int)
        while column < known and (<int*> self.free_from.data)[column] > row:
            column += 1
        return column

    cdef int cover(self, int first_column, int end_column, int end_row) except -1:
        cdef Py_ssize_t missing = end_column * <Py_ssize_t> sizeof(int) - self.free_from.size
        cdef int column
        if missing > 0:
            extend(&self.free_from, missing)
        for column in range(first_column, end_column):
            (<int*> self.free_from.data)[column] = end_row
        return 0


cdef dict column_positions(list rows):
    """For each column of the grid in which a filled cell starts, its place in a table that has no spans.

    Columns share a place if a cell spans them and no row fills two of them. So figures stay under their year.
    """
    cdef dict span_ends = {}, filled_before = {}, positions = {}
    cdef Node row, cell
    cdef int column, previous, position = -1, first = 0, end = 0
    for row in rows:
        previous = NONE
        for cell in members(row):
            if cell.held is not None:
                span_ends[cell.ordinal] = max(span_ends.get(cell.ordinal, 0), cell.ordinal + cell.columns)
                filled_before[cell.ordinal] = max(filled_before.get(cell.ordinal, NONE), previous)
                previous = cell.ordinal
    for column in sorted(span_ends):
        if column >= end or filled_before[column] >= first:
            position, first, end = position + 1, column, 0
        positions[column], end = position, max(end, span_ends[column])
    return positions


cdef int read_spans(Node cell, const Element* element, int rows_left) noexcept:
    """Clamps the spans as a browser does, and returns the height. A `rowspan` of 0 reaches the last row."""
    cdef int rowspan = min(leading_number(attribute(element, "rowspan")), MOST_ROWSPAN)
    cdef int height = min(rowspan or rows_left, rows_left)
    cell.rows = min(height, MOST_ROWSPAN)
    cell.columns = min(leading_number(attribute(element, "colspan")) or 1, MOST_COLSPAN)
    return height


cdef int leading_number(Text value) noexcept:
    """1 if there is none."""
    cdef int at, number = 0
    value = left_stripped(value)
    skip(&value, "+")
    cdef int digits = digits_at(before(value, 9), 0)
    for at in range(digits):
        number = 10 * number + value.data[at] - c'0'
    return number if digits else 1
