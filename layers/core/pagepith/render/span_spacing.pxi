# Joins stretches of styled text into spans, spaced exactly as the block's plain text is.
# Uses characters.pxi: between, bytes_of, put, write_single_spaced
# Uses formulas.pxi: Formula, FormulaSearch, looks_like_tex, next_formula
# Uses nodes.pxi: Span, Style, new_span, same_style, TEXT, UNDIRECTED, UNSHIFTED

cdef enum:
    MOST_FORMULAS = 200_000  # in a page. Later ones stay text, since four bytes can make two spans.


cdef struct Run:  # text of one type and style. Its link is kept beside it, since a struct holds no object.
    Buffer text
    int type
    Style style


@cython.final
cdef class SpanJoiner:
    """Text passes through two runs: `given` as it came, and `spaced` once the gaps around it are settled."""

    cdef object tree, page_typesets
    cdef list spans
    cdef Run given, spaced
    cdef str given_href, spaced_href
    cdef char gap  # the space or newline that is due before the next span
    cdef Buffer scratch
    cdef int formulas

    def __init__(self, tree):
        self.tree, self.spans = tree, []

    def __dealloc__(self):
        release(&self.given.text)
        release(&self.spaced.text)
        release(&self.scratch)

    cdef int add_text(self, int type, Text text, Style style, str href) except -1:
        self.start_run(type, style, href)
        return write_single_spaced(&self.given.text, text)

    cdef int add_break(self, Style style, str href) except -1:
        self.start_run(TEXT, style, href)
        return put(&self.given.text, c'\n')

    cdef int add_whole(self, Span span) except -1:
        """A span that is never joined to its neighbours: a formula, an image or a note."""
        self.end_given()
        self.close_gap(span.style, span.href)
        self.end_spaced()
        self.spans.append(span)
        self.spaced.style, self.spaced_href = span.style, span.href
        return 0

    cdef list take(self):
        """The spans so far. What is added next starts another block."""
        self.end_given()
        self.end_spaced()
        spans, self.spans, self.gap = self.spans, [], 0
        return spans

    cdef int start_run(self, int type, Style style, str href) except -1:
        if type != self.given.type or not same_style(style, self.given.style) or href != self.given_href:
            self.end_given()
            self.given.type, self.given.style, self.given_href = type, style, href
        return 0

    cdef int end_given(self) except -1:
        if not self.given.text.size:
            return 0
        self.scratch.size = 0
        write_visible(&self.scratch, written(&self.given.text))
        self.given.text.size = 0
        cdef Text text = collapse_gaps(&self.scratch)
        if text.size and text.data[0] in b" \n":
            self.gap = c'\n' if self.gap == c'\n' else text.data[0]
            text = after(text, 1)
        if text.size:
            self.close_gap(self.given.style, self.given_href)
            if text.data[text.size - 1] in b" \n":
                text.size -= 1
                self.gap = text.data[text.size]
            self.add_spaced(self.given.type, text, self.given.style, self.given_href)
        return 0

    cdef int close_gap(self, Style next, str href) except -1:
        """A space between two styled runs gets the styles that both have."""
        cdef Style last = self.spaced.style
        cdef Style shared = Style(
            last.flags & next.flags,
            next.shift if next.shift == last.shift else UNSHIFTED,
            next.direction if next.direction == last.direction else UNDIRECTED,
        )
        if self.gap and (self.spaced.text.size or self.spans):
            self.add_spaced(TEXT, Text(&self.gap, 1), shared, href if href == self.spaced_href else None)
        self.gap = 0
        return 0

    cdef int add_spaced(self, int type, Text text, Style style, str href) except -1:
        if type != self.spaced.type or not same_style(style, self.spaced.style) or href != self.spaced_href:
            self.end_spaced()
            self.spaced.type, self.spaced.style, self.spaced_href = type, style, href
        return write(&self.spaced.text, text)

    cdef int end_spaced(self) except -1:
        cdef Text text = written(&self.spaced.text)
        cdef FormulaSearch search = FormulaSearch(text, 0, 0, 0)
        cdef Formula formula
        cdef Py_ssize_t done = 0
        if self.spaced.type == TEXT and (has_byte(text, c'$') or has_byte(text, c'\\')):
            while self.formulas < MOST_FORMULAS and next_formula(&search, &formula):
                if not is_blank(formula.tex) and (looks_like_tex(formula.tex) or self.typesets()):
                    self.add_span(TEXT, bytes_of(between(text, done, formula.start)))
                    self.add_span(formula.type, bytes_of(stripped(formula.tex)).replace(b"\n", b" "))
                    done = formula.end
                    self.formulas += 1
        self.spaced.text.size = 0
        return self.add_span(self.spaced.type, bytes_of(after(text, done))) if done < text.size else 0

    cdef int add_span(self, int type, bytes utf8) except -1:
        if utf8:
            self.spans.append(new_span(type, utf8, self.spaced.style, self.spaced_href))
        return 0

    cdef bint typesets(self) except -1:
        if self.page_typesets is None:
            source = self.tree.raw_html
            self.page_typesets = any([name in source for name in TYPESETTERS])
        return self.page_typesets


cdef Text collapse_gaps(Buffer* text) noexcept:
    """Each run of spaces and newlines becomes one: a newline, if it has any."""
    cdef Py_ssize_t at, size = 0
    cdef bint in_gap = False, is_gap
    cdef char* data = text.data
    for at in range(text.size):
        is_gap = data[at] in b" \n"
        if not (is_gap and in_gap):
            data[size] = data[at]
            size += 1
        elif data[at] == c'\n':
            data[size - 1] = c'\n'
        in_gap = is_gap
    text.size = size
    return written(text)
