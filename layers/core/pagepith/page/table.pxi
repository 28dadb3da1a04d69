# The table's storage, and the tables that are derived from one.
# Uses inline_notes.pxi: bare_label
# Uses tree.pxi: data_of, tag_is, tag_of, wrapper_for, NUMBERED_NAMES, TAG_STRINGS
# Uses views.pxi: new_block, new_container, new_mark, new_media, new_rows

cdef enum:
    LEAST_PROSE_BYTES = 80  # in a block
    STATE_NAME_WITHIN = 200  # bytes of a script's start

cdef const char* STATE_NAMES = "__ State STATE DATA Data globalContent"


@cython.final
cdef class Table:
    """Blocks in document order, and the containers that span them. Parents come before their children."""

    def __dealloc__(self):
        cdef size_t index
        for index in range(self.copied_texts.size // sizeof(void*)):
            free((<void**> self.copied_texts.data)[index])
        release(&self.copied_texts)
        release(&self.block_memory)
        release(&self.container_memory)
        release(&self.media_memory)
        release(&self.piece_memory)
        release(&self.mark_memory)
        release(&self.text_memory)
        release(&self.declarations)
        release(&self.note_memory)
        release(&self.citation_memory)
        release(&self.hidden_memory)
        release(&self.page_break_memory)

    cdef int add_block(self, BlockRow row) except -1 nogil:
        append(&self.block_memory, &row, sizeof(row))
        self.block_rows = <BlockRow*> self.block_memory.data
        self.block_count += 1
        return self.block_count - 1

    cdef int add_container(self, ContainerRow row) except -1 nogil:
        append(&self.container_memory, &row, sizeof(row))
        self.container_rows = <ContainerRow*> self.container_memory.data
        self.container_count += 1
        return self.container_count - 1

    cdef int add_media(self, MediaRow row) except -1 nogil:
        append(&self.media_memory, &row, sizeof(row))
        self.media_rows = <MediaRow*> self.media_memory.data
        self.media_count += 1
        return self.media_count - 1

    cdef int add_piece(self, PieceRow row) except -1 nogil:
        append(&self.piece_memory, &row, sizeof(row))
        self.piece_rows = <PieceRow*> self.piece_memory.data
        self.piece_count += 1
        return self.piece_count - 1

    cdef int add_mark(self, MarkRow row) except -1 nogil:
        append(&self.mark_memory, &row, sizeof(row))
        self.mark_rows = <MarkRow*> self.mark_memory.data
        self.mark_count += 1
        return self.mark_count - 1

    cdef const char* copy_of(self, Text text) except NULL nogil:
        """A text that is not in the tree, kept for as long as the table is."""
        cdef char** copy = <char**> extend(&self.copied_texts, sizeof(char*))
        copy[0] = <char*> malloc(text.size + 1)
        if not copy[0]:
            out_of_memory()
        return <char*> memcpy(copy[0], text.data, text.size) if text.size else copy[0]

    cdef Table derived(self):
        """A table with the same containers, pieces, marks and text, and as yet no blocks or media."""
        cdef Table table = Table.__new__(Table)
        cdef int index
        table.tree, table.source = self.tree, self
        for index in range(self.container_count):
            table.add_container(self.container_rows[index])
        for index in range(self.piece_count):
            table.add_piece(self.piece_rows[index])
        for index in range(self.mark_count):
            table.add_mark(self.mark_rows[index])
        write(&table.text_memory, written(&self.text_memory))
        write(&table.declarations, written(&self.declarations))
        return table

    def cropped(self, chosen):
        """A new table with only the blocks of a mask."""
        cdef Table table = self.derived()
        cdef const uint8_t* mask = <uint8_t*> memory_of(chosen, self.block_count)
        cdef list earlier = [0, *np.cumsum(chosen).tolist()]
        cdef MediaRow media
        cdef int index
        for index in range(self.block_count):
            if mask[index]:
                table.add_block(self.block_rows[index])
        for index in range(self.container_count):
            table.container_rows[index].lo = earlier[self.container_rows[index].lo]
            table.container_rows[index].hi = earlier[self.container_rows[index].hi]
        for index in range(self.media_count):
            media = self.media_rows[index]
            if media.before < self.block_count and mask[media.before]:
                media.before = earlier[media.before]
                table.add_media(media)
        return table

    def with_paragraphs(self, texts):
        """A new table with more blocks at the end of the body."""
        cdef Table table = self.derived()
        cdef int index
        cdef Text text
        for index in range(self.block_count):
            table.add_block(self.block_rows[index])
        for index in range(self.media_count):
            table.add_media(self.media_rows[index])
        for paragraph in [each.encode(errors="replace") for each in texts]:
            text = text_of(paragraph)
            index = table.add_piece(PieceRow(Text(table.copy_of(text), text.size), NO_MARK, PIECE_TEXT))
            table.add_block(BlockRow(0, index, index + 1, table.text_memory.size, text.size))
            write(&table.text_memory, text)
        table.container_rows[0].hi = table.block_count
        return table

    # Python objects, made only for what is asked about

    cdef object wrap(self, Node* node):
        return wrapper_for(self.tree, node)

    cdef object mark(self, int index):
        return None if index == NO_MARK else new_mark(self, index)

    cdef list pieces(self, int first, int end):
        cdef int index
        return [
            (to_str(self.piece_rows[index].text), self.mark(self.piece_rows[index].mark))
            for index in range(first, end)
        ]

    @property
    def blocks(self):
        return new_rows(self, self.block_count, new_block)

    @property
    def containers(self):
        return new_rows(self, self.container_count, new_container)

    @property
    def media(self):
        return new_rows(self, self.media_count, new_media)

    def texts(self):
        cdef int index
        return [to_str(block_text(self, index)) for index in range(self.block_count)]

    def containers_tagged(self, tags):
        """The containers with any of these tags, in document order."""
        cdef uint8_t[NUMBERED_NAMES] wanted
        cdef int index
        memset(wanted, 0, NUMBERED_NAMES)
        for tag in tags:
            wanted[<int> TAG_NUMBERS[tag]] = True
        return [
            new_container(self, index)
            for index in range(self.container_count)
            if self.container_rows[index].node.name < NUMBERED_NAMES
            and wanted[self.container_rows[index].node.name]
        ]

    def declared(self, str tag, str name="", str fragment=""):
        """The `base`, `link`, `meta`, `script` or `title` nodes; or those with a fragment in `name`."""
        cdef Node** nodes = <Node**> self.declarations.data
        cdef uintptr_t number = TAG_NUMBERS[tag]
        cdef bytes wanted_name = name.encode(), wanted = fragment.encode()
        cdef size_t index
        return [
            self.wrap(nodes[index])
            for index in range(self.declarations.size // sizeof(Node*))
            if nodes[index].name == number
            and (not name or mentions(attribute(nodes[index], wanted_name), wanted))
        ]

    def data_scripts(self, Py_ssize_t most_bytes):
        """The scripts that may hold a framework's data. Empty, if together they have over `most_bytes`."""
        cdef Node** nodes = <Node**> self.declarations.data
        cdef list found = []
        cdef Text text, kind
        cdef size_t index
        for index in range(self.declarations.size // sizeof(Node*)):
            text, kind = data_of(nodes[index].first_child), attribute(nodes[index], "type")
            if not (text.size and tag_is(nodes[index], "script")) or has(kind, "ld+"):
                continue
            if has(kind, "json") or has_any(before(text, STATE_NAME_WITHIN), STATE_NAMES):
                most_bytes -= text.size
                if most_bytes < 0:
                    return []
                found.append(self.wrap(nodes[index]))
        return found

    def unlinked_blocks(self):
        """How many blocks do not open with a link or a control."""
        cdef int block, mark, count = 0
        for block in range(self.block_count):
            mark = self.piece_rows[self.block_rows[block].first_piece].mark
            count += mark == NO_MARK or not self.mark_rows[mark].style & (STYLE_LINK | STYLE_CONTROL)
        return count

    def fragment_links(self, int longest):
        """(block, text, mark, link) for each short piece that links to a fragment from among other text."""
        cdef list found = []
        cdef int block, index, link
        cdef PieceRow piece
        for block in range(self.block_count):
            if self.block_rows[block].end_piece - self.block_rows[block].first_piece < 2:
                continue
            for index in range(self.block_rows[block].first_piece, self.block_rows[block].end_piece):
                piece = self.piece_rows[index]
                link = link_around(self.mark_rows, piece.mark)
                if (
                    link != NO_MARK
                    and self.mark_rows[link].has_fragment
                    and character_count(piece.text) <= longest
                ):
                    if not ends(self.mark_rows[link].href, "#"):
                        found.append((block, to_str(piece.text), self.mark(piece.mark), self.mark(link)))
        return found

    def inline_notes(self):
        """(block, mark, label, container) for each note that was taken out of its sentence."""
        return notes_in(self, &self.note_memory)

    def cited_notes(self):
        """The same for each note that a marker names in an attribute other than `href`."""
        return notes_in(self, &self.citation_memory)

    def page_breaks(self):
        """The blocks with which a printed page begins. One may be listed more than once."""
        cdef int* breaks = <int*> self.page_break_memory.data
        cdef size_t index
        return [breaks[index] for index in range(self.page_break_memory.size // sizeof(int))]

    def prose_size(self, Py_ssize_t enough):
        """The bytes of the long blocks, less their links. Counting stops at `enough`."""
        cdef Py_ssize_t size, total = 0
        cdef int block
        cdef BlockRow row
        cdef PieceRow piece
        for block in range(self.block_count):
            row = self.block_rows[block]
            size = row.text_size
            if size >= LEAST_PROSE_BYTES:
                for piece in self.piece_rows[row.first_piece : row.end_piece]:
                    if piece.mark != NO_MARK and self.mark_rows[piece.mark].style & STYLE_LINK:
                        size -= piece.text.size
                total += max(size, 0)
                if total >= enough:
                    return enough
        return total

    def unlinked_labels(self, int longest):
        """(block, text before, text, mark) for each short piece in no link that is raised or bracketed."""
        cdef list found = []
        cdef int block, index
        cdef PieceRow piece
        cdef Text earlier
        for block in range(self.block_count):
            for index in range(self.block_rows[block].first_piece + 1, self.block_rows[block].end_piece):
                piece = self.piece_rows[index]
                if piece.mark == NO_MARK or not 0 < piece.text.size <= longest:
                    continue
                if self.mark_rows[piece.mark].style & (STYLE_LINK | STYLE_CODE):
                    continue
                if self.mark_rows[piece.mark].style & STYLE_RAISED or starts(piece.text, "["):
                    earlier = self.piece_rows[index - 1].text
                    earlier = after(earlier, max(earlier.size - longest, 0))
                    found.append((block, to_str(earlier), to_str(piece.text), piece.mark))
        return found

    def blocks_touching(self, nodes):
        """A mask of the blocks that lie in one of the nodes, or hold text that does."""
        found = np.zeros(self.block_count, bool)
        in_marks = np.zeros(self.mark_count, bool)
        cdef uint8_t* mask = <uint8_t*> memory_of(found, self.block_count)
        cdef uint8_t* marked = <uint8_t*> memory_of(in_marks, self.mark_count)
        cdef set wanted = {node.mem_id for node in nodes}
        cdef int index, piece, covered = 0
        cdef ContainerRow container
        for index in range(self.container_count):
            container = self.container_rows[index]
            if container.hi > covered and <size_t> container.node in wanted:
                memset(mask + container.lo, True, container.hi - container.lo)
                covered = container.hi
        for index in range(self.mark_count):
            marked[index] = <size_t> self.mark_rows[index].node in wanted or (
                self.mark_rows[index].outer != NO_MARK and marked[self.mark_rows[index].outer]
            )
        for index in range(self.block_count):
            for piece in range(self.block_rows[index].first_piece, self.block_rows[index].end_piece):
                if self.piece_rows[piece].mark != NO_MARK:
                    mask[index] |= marked[self.piece_rows[piece].mark]
        return found


cdef dict TAG_NUMBERS = {tag: number for number, tag in enumerate(TAG_STRINGS) if tag}


cdef list notes_in(Table table, const Buffer* memory):
    cdef list found = []
    cdef NoteRow row
    cdef size_t index
    for index in range(memory.size // sizeof(NoteRow)):
        row = (<NoteRow*> memory.data)[index]
        if row.container and table.container_rows[row.container].lo < table.container_rows[row.container].hi:
            label = to_str(bare_label(table.piece_rows[row.piece].text))
            found.append((row.block, row.mark, label, row.container))
    return found


cdef Text tag_of_mark(const MarkRow* mark) noexcept nogil:
    if mark.kind == MARK_BREAK:
        return literal("br")
    return literal("math") if mark.kind in (MARK_FORMULA, MARK_DISPLAY_FORMULA) else tag_of(mark.node)


cdef inline int link_around(const MarkRow* marks, int mark) noexcept nogil:
    """The mark if it is a link, or else the link directly around it."""
    if mark != NO_MARK and not marks[mark].href.data:
        mark = marks[mark].outer
    return mark if mark != NO_MARK and marks[mark].href.data else NO_MARK
