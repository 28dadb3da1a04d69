# A block's pieces as styled spans.
# Uses characters.pxi: bytes_of, write_single_spaced
# Uses media_addresses.pxi: embed_address, image_address
# Uses nodes.pxi: Span, Style, direction_named, new_span, AUTOMATIC, CODE, DISPLAY_MATH, EMPHASIS, IMAGE, ...
# Uses signatures.pxi: stands_beside_signature
# Uses span_spacing.pxi: SpanJoiner
# Uses twins.pxi: Twins

cdef enum:
    # A long base, or a long link around many blocks, is repeated in the output without being so in the page.
    # So addresses have a budget of characters, and past it, links and media are left out.
    ADDRESS_CHARACTERS_FOR_ANY_PAGE = 1024 * 1024
    ADDRESS_CHARACTERS_PER_BYTE = 4
    MOST_ADDRESS_CHARACTERS = 40 * 1024 * 1024


cdef struct MarkStyle:  # what a mark and those around it do
    int link  # the mark whose address it has
    int note  # the mark of the footnote's reference that it lies in
    Style style
    bint is_known
    int next_to_style  # the mark inside it, on the way to the one that was asked for


@cython.final
cdef class SpanReader:
    cdef Table table
    cdef object addresses
    cdef dict note_labels  # by the mark of the reference
    cdef bint wants_links, wants_images
    cdef SpanJoiner joiner
    cdef Buffer style_memory
    cdef MarkStyle* styles
    cdef Py_ssize_t address_characters, most_address_characters
    cdef int resolved_link, counted_link
    cdef str resolved_href
    cdef Twins twins
    cdef bint in_signature, in_heading
    cdef uint8_t flags  # those that the block's container gives all its text

    def __init__(self, Table table, options, addresses, dict note_labels):
        self.table, self.addresses, self.note_labels = table, addresses, note_labels
        self.wants_links, self.wants_images = options.links, options.images
        self.joiner, self.resolved_link = SpanJoiner(table.tree), NO_MARK
        self.twins = Twins()
        self.most_address_characters = min(
            ADDRESS_CHARACTERS_FOR_ANY_PAGE + ADDRESS_CHARACTERS_PER_BYTE * len(table.tree.raw_html),
            MOST_ADDRESS_CHARACTERS,
        )
        # The first row is that of NO_MARK.
        self.styles = <MarkStyle*> extend(&self.style_memory, (table.mark_count + 1) * sizeof(MarkStyle)) + 1
        self.styles[NO_MARK] = MarkStyle(NO_MARK, NO_MARK, PLAIN, True, NO_MARK)

    def __dealloc__(self):
        release(&self.style_memory)

    cdef int find_style(self, int mark) except -1:
        """With the styles of the marks around it. Most marks are in no kept block, and never get one."""
        cdef int inner, outermost = mark, outer = self.table.mark_rows[mark].outer
        while not self.styles[outer].is_known:
            self.styles[outer].next_to_style = outermost
            outermost, outer = outer, self.table.mark_rows[outer].outer
        while outer != mark:
            inner = self.styles[outermost].next_to_style
            self.styles[outermost] = self.styles[outer]
            if self.note_labels and outermost in self.note_labels:
                self.styles[outermost].note = outermost
            if self.table.mark_rows[outermost].kind in (MARK_ELEMENT, MARK_MEDIA):
                self.restyle(&self.styles[outermost], outermost)
            outer, outermost = outermost, inner
        return 0

    cdef int restyle(self, MarkStyle* marked, int mark) except -1:
        cdef MarkRow* row = &self.table.mark_rows[mark]
        cdef Text tag = tag_of(row.node), direction = attribute(row.node, "dir")
        if equals(tag, "a"):
            if self.wants_links and not equals(row.href, "#"):
                marked.link = mark
        elif equals(tag, "b") or equals(tag, "strong"):
            marked.style.flags |= STRONG
        elif equals(tag, "i") or equals(tag, "em"):
            marked.style.flags |= EMPHASIS
        elif equals(tag, "s") or equals(tag, "del") or equals(tag, "strike"):
            marked.style.flags |= STRUCK
        elif equals(tag, "sub") or equals(tag, "sup"):
            marked.style.shift = LOWERED if equals(tag, "sub") else RAISED
        elif equals(tag, "bdi") and not direction.size:
            marked.style.direction = AUTOMATIC
        if row.look:
            marked.style.flags = with_look(marked.style.flags, row.look)
        if direction.size and one_of(direction, "ltr rtl auto"):
            marked.style.direction = direction_named(direction)
        return 0

    cdef void start(self, int branch, bint in_signature, bint in_heading, int look) noexcept:
        self.twins.enter(branch)
        self.in_signature, self.in_heading, self.flags = in_signature, in_heading, with_look(0, look)

    cdef list read(self, int first_piece, int end_piece):
        cdef PieceRow piece
        cdef int note, last_note = NO_MARK
        self.counted_link = NO_MARK
        for piece in self.table.piece_rows[first_piece:end_piece]:
            if not self.styles[piece.mark].is_known:
                self.find_style(piece.mark)
            note = self.styles[piece.mark].note
            if note == NO_MARK:
                self.add_piece(piece)
            elif note != last_note:
                for label in self.note_labels[note]:
                    self.joiner.add_whole(new_span(NOTE_REFERENCE, label.encode(), PLAIN, None))
                last_note = note
        return self.joiner.take()

    cdef int add_piece(self, PieceRow piece) except -1:
        cdef Style style = self.styles[piece.mark].style
        style.flags |= self.flags
        self.twins.pass_text(piece.text)
        if self.in_signature and self.is_of_signature(piece):
            return self.joiner.add_text(CODE, piece.text, PLAIN, None)
        if piece.mark == NO_MARK:
            return self.joiner.add_text(TEXT, piece.text, style, None)
        cdef MarkRow* mark = &self.table.mark_rows[piece.mark]
        cdef str href = self.href_of(self.styles[piece.mark].link)
        if mark.kind == MARK_MEDIA:
            if one_of(tag_of(mark.node), "img amp-img"):
                return self.add_image(mark.node, href)
            return self.add_embed(mark.node)
        if mark.kind == MARK_BREAK:
            return self.joiner.add_break(style, href)
        if mark.kind == MARK_ELEMENT:
            return self.joiner.add_text(CODE if mark.style & STYLE_CODE else TEXT, piece.text, style, href)
        cdef int type = DISPLAY_MATH if mark.kind == MARK_DISPLAY_FORMULA else MATH
        return self.joiner.add_whole(new_span(type, bytes_of(piece.text), style, href))

    cdef bint is_of_signature(self, PieceRow piece) noexcept:
        cdef int mark = piece.mark
        for _ in range(2):
            if mark == NO_MARK:
                break
            if self.table.mark_rows[mark].kind == MARK_MEDIA:
                return False
            if stands_beside_signature(self.table.mark_rows[mark].node):
                self.joiner.add_text(TEXT, literal(" "), PLAIN, None)
                return False
            mark = self.table.mark_rows[mark].outer
        return True

    cdef inline bint may_add_addresses(self) noexcept:
        return self.address_characters < self.most_address_characters

    cdef str href_of(self, int link):
        if link == NO_MARK or not self.may_add_addresses():
            self.counted_link = NO_MARK
            return None
        cdef Text given = Text(NULL, 0)
        if self.in_heading and starts(self.table.mark_rows[link].href, "#"):  # a permalink
            return None
        if link != self.resolved_link:
            given = self.table.mark_rows[link].href
            self.resolved_link, self.resolved_href = link, self.addresses.link(to_str(given))
        if link != self.counted_link:
            self.counted_link = link
            self.address_characters += max(given.size, len(self.resolved_href or ""))
        return self.resolved_href

    cdef int add_image(self, const Element* image, str href) except -1:
        if not (self.wants_images and self.may_add_addresses()):
            return 0
        cdef str address = image_address(image, self.addresses)
        if not address:
            return 0
        self.address_characters += len(address)
        cdef Span span = new_span(IMAGE, label_from(attribute(image, "alt")), PLAIN, href, address)
        return 0 if self.twins.repeats(span, image) else self.joiner.add_whole(span)

    cdef int add_embed(self, Element* embed) except -1:
        if not (self.wants_links and self.may_add_addresses()):
            return 0
        cdef str address = embed_address(embed, self.addresses)
        if not address:
            return 0
        cdef Text given = attribute(embed, "title")
        cdef bytes title = label_from(given if given.size else attribute(embed, "aria-label"))
        title = title or address.encode("utf-8", "replace")
        self.address_characters += len(address) + len(title)
        self.counted_link = NO_MARK
        self.joiner.add_text(TEXT, literal(" "), PLAIN, None)
        self.joiner.add_text(TEXT, text_of(title), PLAIN, address)
        return self.joiner.add_text(TEXT, literal(" "), PLAIN, None)


cdef bytes label_from(Text value):
    """An attribute's text, on one line."""
    cdef Buffer visible = Buffer(NULL, 0, 0), spaced = Buffer(NULL, 0, 0)
    if not value.size:
        return b""
    try:
        write_visible(&visible, value)
        write_single_spaced(&spaced, stripped(written(&visible)))
        return to_bytes(&spaced)
    finally:
        release(&visible)
        release(&spaced)


cdef uint8_t with_look(uint8_t flags, int look) noexcept:
    flags &= ~((STRONG if look & LOOK_LIGHT else 0) | (EMPHASIS if look & LOOK_UPRIGHT else 0))
    flags |= (STRONG if look & LOOK_BOLD else 0) | (EMPHASIS if look & LOOK_ITALIC else 0)
    return flags | (STRUCK if look & LOOK_STRUCK else 0)
