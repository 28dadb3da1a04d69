# What the page's own rules for a lone class, such as `.c2 {font-weight: 700}`, do to a `span`.
# Uses element_names.pxi: declares
# Uses looks.pxi: declared_look
# Uses stylesheet.pxi: name_size, past_comments, LONGEST_RULE

cdef enum:
    LOOK_IS_KNOWN = 1 << 30  # set in a map's value once it is a look, and no longer a rule's number
    LOOK_WEIGHT = LOOK_BOLD | LOOK_LIGHT
    LOOK_SLANT = LOOK_ITALIC | LOOK_UPRIGHT
    MOST_CLASS_RULES = 100_000


cdef struct ClassRule:
    Text declarations
    int earlier  # the number of the class's rule before this one, counted from 1


@cython.final
cdef class ClassRules:
    """Rules are only indexed at first. A class's are read when a `span` first has it."""

    cdef HashMap classes
    cdef Buffer rules

    def __dealloc__(self):
        release_map(&self.classes)
        release(&self.rules)

    cdef int index(self, Text css) except -1 nogil:
        """Rules inside a media query or another at-rule are passed over."""
        cdef Py_ssize_t start = 0, opening = find_byte(css, c'{', 0), closing = -1, following_opening
        cdef int depth = 0
        while opening < css.size:
            if closing < opening:
                closing = find_byte(css, c'}', opening)
            following_opening = find_byte(css, c'{', opening + 1)
            if depth == 0 and closing <= following_opening:
                self.add_rule(after(before(css, opening), start), after(before(css, closing), opening + 1))
            depth += 1
            while closing < following_opening:
                depth, start = max(depth - 1, 0), closing + 1
                closing = find_byte(css, c'}', start)
            opening = following_opening
        return 0

    cdef int add_rule(self, Text selectors, Text declarations) except -1 nogil:
        cdef ClassRule rule = ClassRule(declarations, 0)
        cdef Text name
        cdef uint64_t* last
        selectors = past_comments(selectors)
        while starts(selectors, "@") and has_byte(selectors, c';'):  # as after `@import url(...);`
            selectors = past_comments(after(selectors, find_byte(selectors, c';', 0) + 1))
        while selectors.size and self.rules.size < MOST_CLASS_RULES * <Py_ssize_t> sizeof(rule):
            name = before(selectors, find_byte(selectors, c',', 0))
            selectors = after(selectors, name.size + 1)
            name = stripped(name)
            skip(&name, "span")
            if skip(&name, ".") and name.size and name_size(name) == name.size:
                last = entry(&self.classes, name)
                rule.earlier = last[0]
                append(&self.rules, &rule, sizeof(rule))
                last[0] = self.rules.size // sizeof(rule)
        return 0

    cdef int look_of(self, Text classes) except -1 nogil:
        """Of LOOK_BOLD, LOOK_ITALIC and LOOK_BLOCK."""
        cdef Text name
        cdef int look = 0, found
        while self.classes.count and next_word(&classes, &name):
            found = lookup(&self.classes, name)
            if found and not found & LOOK_IS_KNOWN:
                found = self.read_rules(found) | LOOK_IS_KNOWN
                entry(&self.classes, name)[0] = found
            look |= found
        return look & (LOOK_BOLD | LOOK_ITALIC | LOOK_BLOCK)

    cdef int read_rules(self, int number) noexcept nogil:
        """From the last to the first, since a later rule wins."""
        cdef ClassRule* rule
        cdef Text declarations
        cdef int look = 0
        cdef bint has_display = False
        while number:
            rule = <ClassRule*> self.rules.data + number - 1
            declarations, number = before(rule.declarations, LONGEST_RULE), rule.earlier
            look = over_typeface(look, declared_look(declarations))
            if not has_display and has(declarations, "display"):
                has_display = True
                look |= LOOK_BLOCK if declares(declarations, "display", "block") else 0
        return look


cdef inline int over_typeface(int look, int weaker) noexcept nogil:
    """A look, with the weight and the slant of a weaker rule where it sets none itself."""
    look |= 0 if look & LOOK_WEIGHT else weaker & LOOK_WEIGHT
    return look | (0 if look & LOOK_SLANT else weaker & LOOK_SLANT)
