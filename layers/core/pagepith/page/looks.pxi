# What CSS says about how text looks: in an inline style, a well-known class or the page's own rules.
# Uses element_names.pxi: declares, lasting, next_declaration, CLASS_FLAGS, CLASS_LOOK, LONGEST_NAMES
# Uses stylesheet.pxi: name_size, past_comments
# Uses tree.pxi: tag_is

cdef enum:
    MOST_ANCESTORS_ASKED = 12
    MOST_CLIMBS = 20_000  # in a page

_LOOK_CLASSES = {
    LOOK_STRUCK: (
        "line-through text-decoration-line-through text-line-through strike strikethrough strike-through "
        "strikeout struck text-strike a-text-strike crossed-out old-price price-old oldprice price--old "
        "price__old was-price price-was price--was price__was compare-at-price"
    ),
    LOOK_NEWLINES: (
        "whitespace-pre-wrap whitespace-pre-line whitespace-break-spaces pre-wrap pre-line text-pre-wrap "
        "text-pre-line ws-pre-wrap ws-pre-line white-space-pre-wrap white-space-pre-line"
    ),
    LOOK_NEWLINES | LOOK_UNWRAPPED: "whitespace-pre white-space-pre ws-pre",
    LOOK_MONOSPACE: "font-mono font-monospace text-monospace monospace",
    LOOK_PAGE_BREAK: "page pf pagebreak page-break page_break pageBreak PageBreak BRPFPageBreak",
    LOOK_LETTERS: "loweralpha lower-alpha lower-latin list-alpha list-lower-alpha list-[lower-alpha]",
    LOOK_LETTERS | LOOK_CAPITALS: "upperalpha upper-alpha upper-latin list-upper-alpha list-[upper-alpha]",
    LOOK_ROMAN: "lowerroman lower-roman list-roman list-lower-roman list-[lower-roman]",
    LOOK_ROMAN | LOOK_CAPITALS: "upperroman upper-roman list-upper-roman list-[upper-roman]",
}

cdef HashMap CLASS_LOOKS


cdef int index_looks() except -1:
    for look, listed in _LOOK_CLASSES.items():
        for name in listed.split():
            entry(&CLASS_LOOKS, lasting(name))[0] = look
            entry(&CLASS_FLAGS, lasting(name))[0] |= CLASS_LOOK
    return 0


index_looks()


cdef struct LookRule:
    int look
    Text ancestor  # a class that must be around the element, if any


@cython.final
cdef class LookRules:
    """The page's own rules that keep newlines, strike text, letter a list or break a printed page."""

    cdef HashMap classes, ids
    cdef Buffer rules
    cdef int climbs

    def __dealloc__(self):
        release_map(&self.classes)
        release_map(&self.ids)
        release(&self.rules)

    cdef int read(self, Text css) except -1 nogil:
        cdef Py_ssize_t at = find_byte(css, c'-', 0), done = 0, brace, start, end
        cdef int look
        while at < css.size:
            if is_telling(after(css, at + 1)):
                brace, end = at, find_byte(css, c'}', at)
                while brace > done and css.data[brace] != c'{':
                    brace -= 1
                start = brace
                while start > done and css.data[start - 1] not in b"{}":
                    start -= 1
                look = declared_look(after(before(css, end), brace + 1)) & ~LOOK_TYPEFACE
                if look:
                    self.add_selectors(after(before(css, brace), start), look)
                at = done = end
            at = find_byte(css, c'-', at + 1)
        return 0

    cdef int add_selectors(self, Text selectors, int look) except -1 nogil:
        cdef Text selector
        while selectors.size:
            selectors = past_comments(selectors)
            selector = before(selectors, find_byte(selectors, c',', 0))
            selectors = after(selectors, selector.size + 1)
            self.add_selector(selector, look)
        return 0

    cdef int add_selector(self, Text selector, int look) except -1 nogil:
        """Understands `.a`, `div.a`, `#a` and `.outer .a`, and `.a p` or `.a ol` for what is inherited."""
        cdef Text step, subject = Text(NULL, 0)
        cdef LookRule rule = LookRule(look, Text(NULL, 0))
        cdef HashMap* named
        cdef int tags = 0
        while next_word(&selector, &step):
            if equals(step, ">"):
                continue
            if name_size(step) == step.size:
                tags += 1
                if subject.size and (look & LOOK_STRUCK or not one_of(step, "p ol li")):
                    return 0
                continue
            step = after(step, name_size(step))
            if step.data[0] not in b".#" or name_size(after(step, 1)) != step.size - 1:
                return 0
            if starts(subject, "."):
                rule.ancestor = after(subject, 1)
            subject, tags = step, 0
        if subject.size > 1 and tags < 2:
            append(&self.rules, &rule, sizeof(rule))
            named = &self.classes if starts(subject, ".") else &self.ids
            entry(named, after(subject, 1))[0] = self.rules.size
        return 0

    cdef int look_of(self, const Node* element) noexcept nogil:
        cdef Text name, classes = attribute(element, "class"), style = attribute(element, "style")
        cdef int look = self.ruled(element, lookup(&self.ids, attribute(element, "id")))
        while next_word(&classes, &name):
            look |= lookup(&CLASS_LOOKS, name) | self.ruled(element, lookup(&self.classes, name))
        if has(style, "white-space"):
            look &= ~(LOOK_NEWLINES | LOOK_UNWRAPPED)
        return look | declared_look(style)

    cdef int ruled(self, const Node* element, Py_ssize_t rule_end) noexcept nogil:
        if not rule_end:
            return 0
        cdef LookRule* rule = <LookRule*> (self.rules.data + rule_end) - 1
        cdef Text name, classes
        if not rule.ancestor.size:
            return rule.look
        self.climbs += 1
        for _ in range(MOST_ANCESTORS_ASKED if self.climbs < MOST_CLIMBS else 0):
            element = element.parent
            if not element:
                break
            classes = before(attribute(element, "class"), LONGEST_NAMES)
            while next_word(&classes, &name):
                if same(name, rule.ancestor):
                    return rule.look
        return 0


cdef inline bint is_telling(Text css) noexcept nogil:
    """Whether what follows a hyphen may be part of a declaration that `declared_look` knows."""
    if starts(css, "space"):
        return declares(before(css, 24), "space", "pre break-spaces")
    if starts(css, "after") or starts(css, "before"):
        return declares(before(css, 24), "after" if css.data[0] == c'a' else "before", "always page")
    return starts(css, "through") or starts(css, "alpha") or starts(css, "latin") or starts(css, "roman")


cdef int declared_look(Text style) noexcept nogil:
    cdef Text name, value
    cdef int look = 0
    while next_declaration(&style, &name, &value):
        if equals_folded(name, "white-space"):
            if starts_folded(value, "pre") or starts_folded(value, "break-spaces"):
                look |= LOOK_NEWLINES | (LOOK_UNWRAPPED if name_size(value) == 3 else 0)
        elif equals_folded(name, "font-weight"):
            look |= weight_look(value)
        elif equals_folded(name, "font-style"):
            look |= LOOK_UPRIGHT if starts(value, "normal") else LOOK_ITALIC if starts(value, "italic") else 0
        elif equals_folded(name, "font-family") or equals_folded(name, "font"):
            look |= LOOK_MONOSPACE if has_any(value, "mono Mono ourier onsolas") else 0
        elif equals_folded(name, "text-decoration") or equals_folded(name, "text-decoration-line"):
            look |= LOOK_STRUCK if mentions(value, "line-through") else 0
        elif starts_folded(name, "list-style") and has_any(value, "-alpha -latin -roman"):
            look |= LOOK_ROMAN if has(value, "-roman") else LOOK_LETTERS
            look |= LOOK_CAPITALS if has(value, "upper-") else 0
        elif starts_folded(name, "page-break-") or starts_folded(name, "break-"):
            look |= LOOK_PAGE_BREAK if starts_folded(value, "always") or starts_folded(value, "page") else 0
    return look


cdef inline int weight_look(Text weight) noexcept nogil:
    if digits_at(weight, 0) == 3:
        return LOOK_BOLD if weight.data[0] >= c'6' else LOOK_LIGHT if weight.data[0] <= c'4' else 0
    return LOOK_BOLD if starts(weight, "bold") else LOOK_LIGHT if starts(weight, "normal") else 0


cdef int inherited_look(const ContainerRow* parent, const Node* element, int own) noexcept nogil:
    """A container's look. A numbering style applies only to the first list inside where it is set."""
    cdef int look = parent.look & ~LOOK_PAGE_BREAK
    if look and (own & LOOK_NUMBERING or tag_is(parent.node, "ol")):
        look &= ~LOOK_NUMBERING
    if look and has(attribute(element, "style"), "white-space"):
        look &= ~LOOK_NEWLINES
    return look | own & (LOOK_STRUCK | LOOK_NEWLINES | LOOK_NUMBERING | LOOK_PAGE_BREAK)


cdef Text declared_display(Text style) noexcept nogil:
    """An inline style's `display`, if that is `inline` or makes a block."""
    cdef Text name, value
    while next_declaration(&style, &name, &value):
        if equals(name, "display") and (
            equals(value, "inline")
            or starts(value, "block")
            or starts(value, "flex")
            or starts(value, "grid")
            or starts(value, "list-item")
        ):
            return value
    return Text(NULL, 0)
