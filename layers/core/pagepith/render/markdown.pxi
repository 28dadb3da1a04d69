# The kept content as GitHub-flavoured Markdown.
# Uses callouts.pxi: alert_content
# Uses characters.pxi: between, class_of, insert, put, put_literal, put_repeated, put_str, ALPHANUMERIC
# Uses kept.pxi: NONE
# Uses markdown_escapes.pxi: fence_length, line_marker_at, next_line
# Uses markdown_inline.pxi: InlineWriter, join_lines, ALWAYS_STRONG, AS_MARKED, NEVER_STRONG
# Uses nodes.pxi: Node, Span, is_leaf, last_child, leaves_of, members, CAPTION, CODE_BLOCK, DISPLAY_MATH, ...
# Uses numbering.pxi: item_marker
# Uses tables.pxi: column_positions

cdef object OPENS_WITH_SCHEME = re.compile(r"(?i)\s*(?!https?:)[a-z][\w+.-]*:\S").match

cdef enum:
    SHORTEST_FENCE = 3


def to_markdown(list nodes not None):
    cdef MarkdownWriter writer = MarkdownWriter()
    writer.write_blocks(nodes)
    writer.inlines = None  # Its buffer may be as large as the output, which is about to be copied.
    return to_str(written(&writer.out))


def is_header_row(Node row not None):
    """Whether all its cells with content are header cells, or all its text is bold."""
    cdef Node cell, leaf
    cdef Span span
    if all([cell.is_header for cell in members(row) if cell.held is not None]):
        return True
    return all([span.style.flags & STRONG for leaf in leaves_of(row) for span in members(leaf)])


@cython.final
cdef class MarkdownWriter:
    cdef Buffer out
    cdef Buffer margin  # what the quotes, items and notes around a line put before it
    cdef Py_ssize_t blank_margin  # how much of that an empty line has: up to the last `>`
    cdef InlineWriter inlines

    def __init__(self):
        self.inlines = InlineWriter()

    def __dealloc__(self):
        release(&self.out)
        release(&self.margin)

    cdef int new_line(self) except -1:
        put(&self.out, c'\n')
        return write(&self.out, written(&self.margin))

    cdef int blank_line(self) except -1:
        put(&self.out, c'\n')
        return write(&self.out, before(written(&self.margin), self.blank_margin))

    cdef int write_blocks(self, list nodes) except -1:
        cdef Node node
        cdef int previous = NONE
        # Two lists in a row would be read as one, unless their markers differ.
        cdef bint other_marker = False
        for node in nodes:
            if previous != NONE:
                self.blank_line()
                self.new_line()
            other_marker = node.type == LIST and previous == LIST and not other_marker
            if node.type == LIST:
                self.write_list(node, other_marker)
            else:
                self.write_block(node)
            previous = node.type
        return 0

    cdef int write_block(self, Node node) except -1:
        if node.type in (PARAGRAPH, CAPTION, TERM):
            return self.write_paragraph(members(node), ALWAYS_STRONG if node.type == TERM else AS_MARKED)
        if node.type == HEADING:
            return self.write_heading(node)
        if node.type == CODE_BLOCK:
            return self.write_code(node)
        if node.type == RULE:
            return put_literal(&self.out, "---")
        if node.type == QUOTE:
            return self.write_quote(node)
        if node.type == NOTE:
            return self.write_note(node)
        if node.type == TABLE:
            return self.write_table(node)
        return self.write_blocks(members(node))

    cdef int write_paragraph(self, list spans, int weight) except -1:
        if len(spans) == 1 and (<Span?> spans[0]).type == DISPLAY_MATH and self.write_formula(spans[0]):
            return 0
        cdef Text line, rest = self.inlines.write(spans, weight)
        cdef Py_ssize_t marker
        while next_line(&rest, &line):
            marker = line_marker_at(line)
            if marker != NONE:
                write(&self.out, before(line, marker))
                put(&self.out, c'\\')
                line = after(line, marker)
            write(&self.out, line)
            if rest.data:
                put_literal(&self.out, "  ")
                self.new_line()
        return 0

    cdef bint write_formula(self, Span span) except -1:
        """On a line of its own, a formula must not look like the start of another block."""
        cdef bytes utf8 = safe_tex(span.text).encode()
        cdef Text tex = text_of(utf8)
        cdef uint32_t first = first_character(tex)
        if not (class_of(first) & ALPHANUMERIC or first in b"\\({") or line_marker_at(tex) != NONE:
            return False
        put_literal(&self.out, "$$")
        self.write_lines(tex)
        self.new_line()
        put_literal(&self.out, "$$")
        return True

    cdef int write_lines(self, Text rest) except -1:
        cdef Text line
        while next_line(&rest, &line):
            if line.size:
                self.new_line()
                write(&self.out, line)
            else:
                self.blank_line()
        return 0

    cdef int write_heading(self, Node heading) except -1:
        put_repeated(&self.out, c'#', max(heading.ordinal, 1))
        put(&self.out, c' ')
        cdef Py_ssize_t start = self.out.size
        write(&self.out, self.inlines.write(members(heading), NEVER_STRONG))
        join_lines(&self.out, start)
        # A last word of hashes would be read as the heading's closing marker.
        cdef Py_ssize_t hashes = self.out.size
        while self.out.data[hashes - 1] == c'#':
            hashes -= 1
        if hashes < self.out.size and self.out.data[hashes - 1] == c' ':
            insert(&self.out, hashes, c'\\')
        return 0

    cdef int write_code(self, Node node) except -1:
        cdef Span span
        cdef bytes code = b"".join([span.utf8 for span in members(node)])
        cdef Py_ssize_t fence = fence_length(text_of(code), SHORTEST_FENCE)
        put_repeated(&self.out, c'`', fence)
        put_str(&self.out, node.label)
        self.write_lines(text_of(code))
        self.new_line()
        return put_repeated(&self.out, c'`', fence)

    cdef int write_quote(self, Node quote) except -1:
        cdef Py_ssize_t margin = self.margin.size, blank_margin = self.blank_margin
        put_literal(&self.out, "> ")
        put_literal(&self.margin, "> ")
        self.blank_margin = margin + 1
        # GitHub knows alerts only outside every list and quote.
        if quote.label and not margin:
            put_str(&self.out, f"[!{quote.label.upper()}]")
            self.new_line()
            self.write_blocks(alert_content(quote))
        else:
            self.write_blocks(members(quote))
        self.margin.size, self.blank_margin = margin, blank_margin
        return 0

    cdef int write_note(self, Node note) except -1:
        cdef Py_ssize_t margin = self.margin.size
        cdef Node first = members(note)[0]
        put_str(&self.out, f"[^{note.label}]:")
        put_literal(&self.margin, "    ")
        # A parser without footnotes takes a label and an address on one line for a link's definition.
        if first.type != PARAGRAPH or OPENS_WITH_SCHEME(first.text):
            self.blank_line()
            self.new_line()
        else:
            put(&self.out, c' ')
        self.write_blocks(members(note))
        self.margin.size = margin
        return 0

    cdef int write_list(self, Node node, bint other_marker) except -1:
        cdef Py_ssize_t start, margin = self.margin.size
        cdef bint is_first = True
        cdef Node item
        for item in members(node):
            if not is_first:
                self.new_line()
            start, is_first = self.out.size, False
            if item.ordinal == NONE or item.label:
                put_literal(&self.out, "* " if other_marker else "- ")
            else:
                put_str(&self.out, str(item.ordinal))
                put_literal(&self.out, ") " if other_marker else ". ")
            put_repeated(&self.margin, c' ', self.out.size - start)
            self.write_item(item)
            self.margin.size = margin
        return 0

    cdef int write_item(self, Node item) except -1:
        cdef list children = members(item)
        cdef Node first = children[0], last = last_child(item)
        if item.label:  # Markdown numbers only in figures, so a letter is the start of the item's text.
            put_str(&self.out, f"({item_marker(item.ordinal, item.label)})")
            if first.type in (PARAGRAPH, CAPTION, TERM) and (<Span> members(first)[0]).type != DISPLAY_MATH:
                put(&self.out, c' ')
            else:
                self.blank_line()
                self.new_line()
        elif item.tick != NONE and first.type == PARAGRAPH:
            put_literal(&self.out, "[x] " if item.tick else "[ ] ")
        # A sub-list may follow its line directly only if it begins with a bullet or with 1.
        if len(children) == 2 and is_leaf(first) and last.type == LIST:
            if (<Node?> members(last)[0]).ordinal in (NONE, 1) or (<Node> members(last)[0]).label:
                self.write_block(first)
                self.new_line()
                return self.write_list(last, False)
        return self.write_blocks(children)

    cdef int write_table(self, Node table) except -1:
        """A spanning cell's text stands in its first row and column, and the rest of its area is empty."""
        cdef Node row, cell
        cdef list rows = [
            row for row in members(table) if any([cell.held is not None for cell in members(row)])
        ]
        cdef dict positions = column_positions(rows)
        cdef Py_ssize_t width = len(set(positions.values()))
        self.write_row(members(rows.pop(0)) if rows and is_header_row(rows[0]) else [], positions, width)
        self.new_line()
        put(&self.out, c'|')
        for _ in range(width):
            put_literal(&self.out, " --- |")
        for row in rows:
            self.new_line()
            self.write_row(members(row), positions, width)
        return 0

    cdef int write_row(self, list cells, dict positions, Py_ssize_t width) except -1:
        cdef Node cell
        cdef Py_ssize_t position, done = 0
        put(&self.out, c'|')
        for cell in cells:
            if cell.held is not None:
                position = positions[cell.ordinal]
                self.write_empty_cells(position - done)
                put(&self.out, c' ')
                self.write_cell(cell)
                put_literal(&self.out, " |")
                done = position + 1
        return self.write_empty_cells(width - done)

    cdef int write_empty_cells(self, Py_ssize_t count) except -1:
        for _ in range(count):
            put_literal(&self.out, "  |")
        return 0

    cdef int write_cell(self, Node cell) except -1:
        return self.write_flat(cell, self.out.size, "<br>")

    cdef int write_flat(self, Node node, Py_ssize_t start, const char* separator) except -1:
        """Each leaf is a line of the cell, but a row of a table inside it makes one line."""
        cdef Node child
        if node.held is None:
            return 0
        if is_leaf(node):
            if self.out.size > start:
                put_literal(&self.out, separator)
            return self.write_in_cell(self.inlines.write(members(node), AS_MARKED))
        if node.type == ROW and leaves_of(node):
            if self.out.size > start:
                put_literal(&self.out, separator)
            start, separator = self.out.size, b" \xc2\xb7 "  # ·
        for child in members(node):
            self.write_flat(child, start, separator)
        return 0

    cdef int write_in_cell(self, Text text) except -1:
        cdef Py_ssize_t at, done = 0
        for at in range(text.size):
            if text.data[at] in b"|\n":
                write(&self.out, between(text, done, at))
                put_literal(&self.out, "\\|" if text.data[at] == c'|' else "<br>")
                done = at + 1
        return write(&self.out, after(text, done))
