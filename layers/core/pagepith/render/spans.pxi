# A block's pieces as styled spans.

cdef enum:
    # A long base, or a long link around many blocks, is repeated in the output without being so in the page.
    # Past this many characters of addresses, which is twice the largest page, links and media are left out.
    MOST_ADDRESS_CHARACTERS = 40 * 1024 * 1024
    # An image is a twin of the last one only if it is among the next few pieces.
    TWIN_DISTANCE = 3


cdef struct MarkStyle:  # what a mark and those around it do
    int link  # the mark whose address it has
    int note  # the mark of the footnote's link that it lies in
    Style style


@cython.final
cdef class SpanReader:
    cdef Table table
    cdef object addresses
    cdef dict note_labels  # by the mark of the link
    cdef bint wants_links, wants_images
    cdef SpanJoiner joiner
    cdef Buffer style_memory
    cdef MarkStyle* styles
    cdef Py_ssize_t address_characters
    cdef int resolved_link, counted_link
    cdef str resolved_href, last_image
    cdef int since_image

    def __init__(self, Table table, options, addresses, dict note_labels):
        self.table, self.addresses, self.note_labels = table, addresses, note_labels
        self.wants_links, self.wants_images = options.links, options.images
        self.joiner, self.resolved_link = SpanJoiner(table.tree), NO_MARK
        # The first row is that of NO_MARK.
        self.styles = <MarkStyle*> extend(&self.style_memory, (table.mark_count + 1) * sizeof(MarkStyle)) + 1
        self.styles[NO_MARK] = MarkStyle(NO_MARK, NO_MARK, PLAIN)
        cdef int mark
        for mark in range(table.mark_count):
            self.styles[mark] = self.styles[table.mark_rows[mark].outer]
            if table.mark_rows[mark].kind in (MARK_ELEMENT, MARK_MEDIA):
                self.restyle(&self.styles[mark], mark)

    def __dealloc__(self):
        release(&self.style_memory)

    cdef int restyle(self, MarkStyle* marked, int mark) except -1:
        cdef MarkRow* row = &self.table.mark_rows[mark]
        cdef Text tag = tag_of(row.node), direction = attribute(row.node, "dir")
        if equals(tag, "a"):
            if row.has_fragment and mark in self.note_labels:
                marked.note = mark
            elif self.wants_links and not equals(row.href, "#"):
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
        if direction.size and one_of(direction, "ltr rtl auto"):
            marked.style.direction = direction_named(direction)
        return 0

    cdef list read(self, int first_piece, int end_piece):
        cdef PieceRow piece
        cdef int note, last_note = NO_MARK
        self.since_image, self.counted_link = TWIN_DISTANCE, NO_MARK
        for piece in self.table.piece_rows[first_piece:end_piece]:
            note = self.styles[piece.mark].note
            if note == NO_MARK:
                self.add_piece(piece)
            elif note != last_note:
                self.joiner.add_whole(new_span(NOTE_REFERENCE, self.note_labels[note].encode(), PLAIN, None))
                self.since_image += 1
                last_note = note
        return self.joiner.take()

    cdef int add_piece(self, PieceRow piece) except -1:
        if piece.mark == NO_MARK:
            self.since_image += 1
            return self.joiner.add_text(TEXT, piece.text, PLAIN, None)
        cdef MarkRow* mark = &self.table.mark_rows[piece.mark]
        cdef Style style = self.styles[piece.mark].style
        cdef str href = self.href_of(self.styles[piece.mark].link)
        if mark.kind == MARK_MEDIA:
            if one_of(tag_of(mark.node), "img amp-img"):
                return self.add_image(mark, style, href)
            return self.add_embed(mark.node)
        self.since_image += 1
        if mark.kind == MARK_BREAK:
            return self.joiner.add_break(style, href)
        if mark.kind == MARK_ELEMENT:
            return self.joiner.add_text(CODE if mark.style & STYLE_CODE else TEXT, piece.text, style, href)
        cdef int type = DISPLAY_MATH if mark.kind == MARK_DISPLAY_FORMULA else MATH
        return self.joiner.add_whole(new_span(type, bytes_of(piece.text), style, href))

    cdef inline bint may_add_addresses(self) noexcept:
        return self.address_characters < MOST_ADDRESS_CHARACTERS

    cdef str href_of(self, int link):
        if link == NO_MARK or not self.may_add_addresses():
            self.counted_link = NO_MARK
            return None
        cdef Text given = Text(NULL, 0)
        if link != self.resolved_link:
            given = self.table.mark_rows[link].href
            self.resolved_link, self.resolved_href = link, self.addresses.link(to_str(given))
        if link != self.counted_link:
            self.counted_link = link
            self.address_characters += max(given.size, len(self.resolved_href or ""))
        return self.resolved_href

    cdef int add_image(self, const MarkRow* mark, Style style, str href) except -1:
        cdef bytes description = label_from(attribute(mark.node, "alt"))
        cdef Text classes = attribute(mark.node, "class")
        if description and has_word(classes, "latex math"):
            self.since_image += 1
            return self.joiner.add_whole(new_span(MATH, description.strip(b"$") or description, style, href))
        if description and has_word(classes, "emoji") and not has_alphanumeric(text_of(description)):
            self.since_image += 1
            return self.joiner.add_text(TEXT, text_of(description), style, href)
        if not (self.wants_images and self.may_add_addresses()):
            return 0
        cdef str address = image_address(mark.node, self.addresses)
        if not address:
            return 0
        self.address_characters += len(address)
        if self.since_image < TWIN_DISTANCE and (address == self.last_image or self.is_fallback(mark)):
            return 0
        self.last_image, self.since_image = address, 0
        return self.joiner.add_whole(new_span(IMAGE, description, PLAIN, href, address))

    cdef inline bint is_fallback(self, const MarkRow* mark) noexcept:
        return mark.outer != NO_MARK and equals(tag_of(self.table.mark_rows[mark.outer].node), "noscript")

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
        self.since_image, self.counted_link = TWIN_DISTANCE, NO_MARK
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


cdef bint has_alphanumeric(Text text) except -1:
    cdef Py_ssize_t at = 0
    while at < text.size:
        if class_of(next_character(text, &at)) & ALPHANUMERIC:
            return True
    return False
