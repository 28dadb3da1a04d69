# The classes and ids that the page's own `style` elements plainly hide.
# Uses tree.pxi: data_of, has_attribute, tag_is

cdef enum:
    HAS_HIDING_RULE = 1
    IS_CHECKED = 2
    NEVER_SHOWS = 4
    LONGEST_SELECTORS = 1000
    LONGEST_SELECTOR_TAIL = 400
    LONGEST_RULE = 1000
    # Each check reads all the CSS, so their number in a page is limited.
    MOST_CHECKS = 40
    MOST_MENTIONS = 2000


@cython.final
cdef class Stylesheet:
    cdef Buffer css
    cdef HashMap classes, ids  # those with a hiding rule outside every media query
    cdef int checks

    def __dealloc__(self):
        release(&self.css)
        release_map(&self.classes)
        release_map(&self.ids)

    cdef int add(self, Node* style) except -1 nogil:
        # A rule for readers without scripts, or for printers, is not what a reader sees.
        cdef Text media = attribute(style, "media")
        if media.size and not one_of(media, "all screen"):
            return 0
        if not has_attribute(style, "amp-boilerplate") and not tag_is(style.parent, "noscript"):
            write(&self.css, data_of(style.first_child))
            write(&self.css, literal("\n"))
        return 0

    cdef int find_hiding_rules(self) except -1 nogil:
        cdef Text css = written(&self.css)
        cdef Py_ssize_t at = 0, counted = 0, index, depth = 0, brace, start
        while True:
            at = find(css, literal("display"), at)
            if at == css.size:
                return 0
            if starts(display_value(after(css, at)), "none"):
                for index in range(counted, at):
                    depth += (css.data[index] == c'{') - (css.data[index] == c'}')
                brace = at - 1
                while brace >= counted and css.data[brace] != c'{':
                    brace -= 1
                if depth == 1 and brace >= counted and css.data[at - 1] != c'-':
                    start = brace
                    while start > max(brace - LONGEST_SELECTORS, 0) and css.data[start - 1] != c'}':
                        start -= 1
                    self.add_selectors(Text(css.data + start, brace - start))
                counted = at
            at += 1

    cdef int add_selectors(self, Text selectors) except -1 nogil:
        cdef Text name
        cdef char sign
        while selectors.size:
            selectors = past_comments(selectors)
            if starts(selectors, "div") or starts(selectors, "span") or starts(selectors, "p"):
                selectors = after(
                    selectors, 3 if selectors.data[0] == c'd' else 4 if selectors.data[0] == c's' else 1
                )
            sign = byte_at(selectors, 0)
            if sign in b".#":
                name = before(after(selectors, 1), name_size(after(selectors, 1)))
                selectors = past_comments(after(selectors, 1 + name.size))
                if name.size and byte_at(selectors, 0) in b",\0":
                    entry(&self.classes if sign == c'.' else &self.ids, name)[0] = HAS_HIDING_RULE
            while selectors.size and not skip(&selectors, ","):
                selectors = past_comments(after(selectors, not starts(selectors, "/*")))
        return 0

    cdef int never_shows(self, char sign, Text name) except -1 nogil:
        """Whether a rule hides the name and no other that names it, under any condition, shows it again."""
        cdef HashMap* known = &self.classes if sign == c'.' else &self.ids
        cdef uint64_t verdict = lookup(known, name)
        if verdict == HAS_HIDING_RULE and self.checks < MOST_CHECKS:
            self.checks += 1
            verdict = IS_CHECKED if self.may_show(sign, name) else NEVER_SHOWS
            entry(known, name)[0] = verdict
        return verdict == NEVER_SHOWS

    cdef bint may_show(self, char sign, Text name) noexcept nogil:
        cdef Text rest = written(&self.css)
        cdef int mentioned = 0
        while rest.size:
            rest = after(rest, find_byte(rest, sign, 0) + 1)
            if same(before(rest, name.size), name) and not name_size(before(after(rest, name.size), 1)):
                mentioned += 1
                if mentioned > MOST_MENTIONS or opens_showing_rule(after(rest, name.size)):
                    return True
        return False


cdef Text display_value(Text css) noexcept nogil:
    """What follows `display:` at the start of CSS, or an absent text."""
    if starts(css, "display"):
        css = left_stripped(after(css, literal("display").size))
        if skip(&css, ":"):
            return left_stripped(css)
    return Text(NULL, 0)


cdef bint opens_showing_rule(Text css) noexcept nogil:
    cdef Py_ssize_t at = 0
    cdef Text value
    while at < LONGEST_SELECTOR_TAIL and byte_at(css, at) not in b"{}\0":
        at += 1
    if byte_at(css, at) != c'{':
        return False
    css = before(after(css, at + 1), 2 * LONGEST_RULE)
    for at in range(LONGEST_RULE + 1):
        if byte_at(css, at) in b"{}\0":
            break
        value = display_value(after(css, at))
        if value.data and not starts(value, "none"):
            return True
    return False


cdef Text past_comments(Text css) noexcept nogil:
    css = left_stripped(css)
    while skip(&css, "/*"):
        css = left_stripped(after(css, find(css, literal("*/"), 0) + 2))
    return css


cdef inline Py_ssize_t name_size(Text text) noexcept nogil:
    cdef Py_ssize_t size = 0
    cdef unsigned char c = byte_at(text, 0)
    while is_letter(c) or is_digit(c) or c in b"-_" or c >= 0x80:
        size += 1
        c = byte_at(text, size)
    return size
