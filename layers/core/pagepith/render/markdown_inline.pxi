# Spans as one stretch of Markdown, in which none of the page's text can act as markup.
# Uses characters.pxi: between, class_of, insert, put, put_literal, put_repeated, put_str, PUNCTUATION, SYMBOL
# Uses markdown_escapes.pxi: fence_length, next_line, write_destination, write_escaped
# Uses markdown_urls.pxi: is_own_address, write_autolink
# Uses nodes.pxi: Span, CODE, DISPLAY_MATH, EMPHASIS, IMAGE, NOTE_REFERENCE, STRONG, STRUCK, TEXT

cdef enum:
    AS_MARKED, ALWAYS_STRONG, NEVER_STRONG


@cython.final
cdef class InlineWriter:
    cdef Buffer out, joined
    cdef int weight
    cdef bint in_link, touches_markup

    def __dealloc__(self):
        release(&self.out)
        release(&self.joined)

    cdef Text write(self, list spans, int weight) except *:
        """Line breaks stay newlines, and what is markup only at the start of a line is left to the caller.

        The text holds until the next call.
        """
        cdef Py_ssize_t first = 0, end, start, last_start = 0, count = len(spans)
        cdef str href
        self.out.size, self.weight = 0, weight
        while first < count:
            href, end, start = (<Span?> spans[first]).href, first + 1, self.out.size
            while end < count and (<Span?> spans[end]).href == href:
                end += 1
            self.in_link = href is not None
            if href is None:
                self.write_styled(spans, first, end)
            elif end == first + 1 and is_own_address(spans[first]):
                write_autolink(&self.out, text_of((<Span> spans[first]).utf8))
            else:
                put(&self.out, c'[')
                self.write_styled(spans, first, end)
                join_lines(&self.out, start)
                self.write_address(href)
            first, last_start = end, self.keep_apart(last_start, start)
        return written(&self.out)

    cdef int write_address(self, str address) except -1:
        put_literal(&self.out, "](")
        write_destination(&self.out, address)
        return put(&self.out, c')')

    cdef Py_ssize_t keep_apart(self, Py_ssize_t last_start, Py_ssize_t start) except -1:
        """Keeps two adjacent spans from forming markup together. Returns where the later one starts."""
        if start == self.out.size:
            return last_start
        cdef Text last = between(written(&self.out), last_start, start)
        if self.out.data[start] == c'[' and ends(last, "!"):
            insert(&self.out, start - 1, c'\\')
            return start + 1
        cdef bint may_be_label = (starts(last, "[^") or ends(last, "]")) and not ends(last, "\\]")
        if may_be_label and self.out.data[start] in b"(:":
            insert(&self.out, start, c'\\')
        return start

    cdef int write_styled(self, list spans, Py_ssize_t position, Py_ssize_t end) except -1:
        cdef Py_ssize_t first_start = self.out.size, last_start = first_start, start
        cdef bint after_delimiter = False
        cdef uint32_t preceding, next
        cdef Span span, neighbour
        cdef Text delimiter
        while position < end:
            span, start = <Span> spans[position], self.out.size
            delimiter, next = self.delimiter_of(span), c' '
            self.joined.size = 0
            write(&self.joined, text_of(span.utf8))
            position += 1
            while position < end and span.type in (TEXT, CODE):
                neighbour = <Span> spans[position]
                if neighbour.type != span.type or not same(self.delimiter_of(neighbour), delimiter):
                    next = first_character(text_of(neighbour.utf8)) if neighbour.type == TEXT else c' '
                    break
                write(&self.joined, text_of(neighbour.utf8))
                position += 1
            self.touches_markup = position < len(spans) and opens_with_markup(spans[position])
            if delimiter.size:
                preceding = last_character(written(&self.out)) if start > first_start else c' '
                after_delimiter = self.write_emphasised(
                    written(&self.joined), delimiter, preceding, next, after_delimiter
                )
            else:
                self.write_atom(span, written(&self.joined))
                after_delimiter = False
            last_start = self.keep_apart(last_start, start)
        return 0

    cdef Text delimiter_of(self, Span span) noexcept:
        if span.type != TEXT:
            return literal("")
        if span.style.flags & STRUCK:
            return literal("~~")
        cdef bint strong = self.weight == ALWAYS_STRONG or (
            self.weight == AS_MARKED and span.style.flags & STRONG != 0
        )
        return before(literal("***"), (2 if strong else 0) + (1 if span.style.flags & EMPHASIS else 0))

    cdef bint write_emphasised(
        self, Text text, Text delimiter, uint32_t preceding, uint32_t next, bint after_delimiter
    ) except -1:
        """Returns whether it ends with the delimiter.

        A delimiter between a letter and punctuation does nothing, so such punctuation is left outside it.
        """
        cdef Text core = text, line
        cdef Py_ssize_t at
        if after_delimiter or not is_boundary(preceding):
            while core.size and may_be_punctuation(first_character(core)):
                at = 0
                next_character(core, &at)
                core = after(core, at)
        if not is_boundary(next):
            while core.size and may_be_punctuation(last_character(core)):
                core.size = last_character_start(core)
        core = stripped(core)
        cdef Py_ssize_t start = core.data - text.data, end = start + core.size
        if not core.size or (after_delimiter and start == 0):
            write_escaped(&self.out, text)
            return False
        write_escaped(&self.out, before(text, start))
        while next_line(&core, &line):
            write(&self.out, delimiter)
            if is_boundary(preceding) and is_boundary(next) and not after_delimiter:
                self.write_text(line)
            else:
                write_escaped(&self.out, line)
            write(&self.out, delimiter)
            if core.data:
                put(&self.out, c'\n')
        write_escaped(&self.out, after(text, end))
        return end == text.size

    cdef inline int write_text(self, Text text) except -1:
        if self.in_link:
            return write_escaped(&self.out, text)
        return write_text(&self.out, text, self.touches_markup)

    cdef int write_atom(self, Span span, Text text) except -1:
        if span.type == TEXT:
            return self.write_text(text)
        if span.type == CODE:
            return write_code_spans(&self.out, text)
        if span.type == IMAGE:
            put_literal(&self.out, "![")
            write_escaped(&self.out, text)
            return self.write_address(span.source)
        if span.type == NOTE_REFERENCE:
            return put_str(&self.out, f"[^{span.text}]")
        dollars = "$$" if span.type == DISPLAY_MATH else "$"
        return put_str(&self.out, f"{dollars}{safe_tex(span.text)}{dollars}")


cdef inline bint opens_with_markup(Span span) noexcept:
    return span.type != TEXT or span.href is not None or byte_at(text_of(span.utf8), 0) not in b" \n"


cdef inline bint is_boundary(uint32_t c) except -1:
    return c in b" \n" or class_of(c) & PUNCTUATION != 0


cdef inline bint may_be_punctuation(uint32_t c) except -1:
    """Parsers differ on whether symbols count as punctuation."""
    return c in b" \n" or class_of(c) & (PUNCTUATION | SYMBOL) != 0


cdef int write_code_spans(Buffer* out, Text code) except -1:
    cdef Text line
    cdef Py_ssize_t fence
    cdef bint is_padded
    while next_line(&code, &line):
        if line.size:
            fence, is_padded = fence_length(line, 1), starts(line, "`") or ends(line, "`")
            put_repeated(out, c'`', fence)
            put_repeated(out, c' ', is_padded)
            write(out, line)
            put_repeated(out, c' ', is_padded)
            put_repeated(out, c'`', fence)
        if code.data:
            put(out, c'\n')
    return 0


cdef void join_lines(Buffer* out, Py_ssize_t start) noexcept:
    cdef Py_ssize_t at = find_byte(written(out), c'\n', start)
    while at < out.size:
        out.data[at] = c' '
        at = find_byte(written(out), c'\n', at)
