# The parser's stack of open elements and its list of active formatting elements, and what they cost it.
# Uses tag_kinds.pxi: Tag, tag_with, BREAK, BUTTON, BUTTON_SCOPE, CELL, CLOSES_PARAGRAPH, DEFINITION, ...

cdef enum:
    # What lexbor allocates, beside the text itself.
    ELEMENT_BYTES = 184
    TEXT_BYTES = 136
    ATTRIBUTE_BYTES = 192
    # The parser reopens at most this many formatting elements that are spelt alike.
    MOST_ALIKE = 3
    # It moves a misnested formatting element through at most this many blocks.
    MOST_ADOPTIONS = 8
    NOWHERE = -1
    HTML_IN_FOREIGN = HOLDS_HTML | SCOPE | SPECIAL | ITEM_SCOPE


cdef struct Token:
    Tag tag
    Text attributes
    int attribute_count
    bint self_closing


cdef struct Element:
    Tag tag  # all zeros once it has been taken out from under others
    int64_t serial


cdef struct Formatting:
    Token token  # all zeros for a marker
    Py_ssize_t position
    int64_t serial


@cython.final
cdef class OpenElements:
    cdef const char* broken
    cdef int64_t max_depth, max_attributes, max_tags, max_reopened, max_steps, max_bytes
    cdef int64_t tags, reopened, steps, tree_bytes, root_attributes, serial
    cdef Buffer stack_memory, formatting_memory, lowered_name
    cdef HashMap tag_names, attribute_names
    cdef Element* stack
    cdef Formatting* formatting
    cdef Py_ssize_t depth, active
    cdef bint in_form, has_text

    def __init__(self, limits):
        self.max_depth, self.max_attributes, self.max_tags = limits.depth, limits.attributes, limits.tags
        self.max_reopened, self.max_steps = limits.reopened, limits.steps
        self.max_bytes = limits.tree_megabytes * 1_000_000

    def __dealloc__(self):
        release(&self.stack_memory)
        release(&self.formatting_memory)
        release(&self.lowered_name)
        release_map(&self.tag_names)
        release_map(&self.attribute_names)

    cdef void check(self, const Token* token) noexcept nogil:
        if self.depth > self.max_depth:
            self.broken = "depth"
        elif max(token.attribute_count, self.root_attributes) > self.max_attributes:
            self.broken = "attributes"
        elif self.tags > self.max_tags:
            self.broken = "tags"
        elif self.reopened > self.max_reopened:
            self.broken = "reopened"
        elif self.steps > self.max_steps:
            self.broken = "steps"
        elif self.tree_bytes > self.max_bytes:
            self.broken = "tree_megabytes"

    cdef int text(self, Text text) except -1 nogil:
        self.tree_bytes += TEXT_BYTES + text.size
        self.has_text = self.has_text or not (self.innermost(FRAMESET, 0, 0) != NOWHERE or is_blank(text))
        return 0 if self.in_foreign() else self.reopen_formatting()

    cdef int start(self, const Token* token) except -1 nogil:
        """Returns whether raw text follows."""
        cdef Tag tag = token.tag
        self.count(token)
        self.tree_bytes += bytes_of(token)
        if tag.kind & LEAVES_FOREIGN:
            self.leave_foreign()
        if tag.kind & OPENS_FOREIGN or self.in_foreign():
            if not self.in_foreign():
                self.reopen_formatting()
            if not token.self_closing:
                self.push(Tag(tag.name, FOREIGN | (HTML_IN_FOREIGN if tag.kind & HOLDS_HTML else 0)))
            return False
        if tag.kind & ROOT:
            self.steps += token.attribute_count * self.root_attributes
            self.root_attributes += token.attribute_count
        elif tag.kind & TABLE_PART:
            self.start_table_part(tag)
        elif self.close_implied(tag):
            if not tag.kind & (CLOSES_PARAGRAPH | TABLE_SCOPE | RAW_TEXT | RUBY_PART):
                self.reopen_formatting()
            if not tag.kind & VOID:
                self.push(tag)
            if tag.kind & FORMATTING:
                self.activate(token[0])
        return (tag.kind & RAW_TEXT) != 0

    cdef int end(self, const Token* token) except -1 nogil:
        cdef Tag tag = token.tag
        self.count(token)
        if tag.name == PARAGRAPH or tag.name == BREAK:
            self.leave_foreign()
        cdef Py_ssize_t at = self.depth - 1
        while at >= 0 and self.stack[at].tag.kind & FOREIGN:
            if self.stack[at].tag.name == tag.name:
                self.pop_to(at)
                return 0
            at -= 1
        if tag.kind & FORMATTING and self.adopt(tag.name):
            pass
        elif tag.kind & (TABLE_PART | TABLE_SCOPE):
            self.pop_to(self.innermost(tag.name, 0, 0 if tag.name == TEMPLATE else TABLE_SCOPE))
        elif tag.name == FORM:
            at = self.innermost(FORM, 0, SCOPE) if self.in_form else NOWHERE
            self.in_form = False
            if at != NOWHERE:
                self.close_paragraph()
                self.take_out(at)
        elif tag.name == PARAGRAPH:
            # With none open, the end tag makes an empty one.
            self.tree_bytes += 0 if self.close_paragraph() else ELEMENT_BYTES
        elif tag.kind & VOID:
            self.tree_bytes += ELEMENT_BYTES  # `</br>` is a `br`
            self.reopen_formatting()
        elif tag.kind & SPECIAL and tag.name != NOSCRIPT:
            at = self.innermost(tag.name, tag.kind & HEADING, SCOPE | (LIST_SCOPE if tag.name == ITEM else 0))
            self.pop_to(at)
        else:
            self.pop_to(self.innermost(tag.name, 0, SPECIAL))
        return 0

    cdef void count(self, const Token* token) noexcept nogil:
        self.tags += 1
        self.steps += self.depth + <int64_t> token.attribute_count * token.attribute_count // 2

    cdef int close_implied(self, Tag tag) except -1 nogil:
        """Closes what a start tag ends. Returns whether the tag then makes an element."""
        cdef Py_ssize_t at
        if tag.name == FRAMESET:
            return not self.has_text
        if tag.name == FORM:
            if self.in_form:
                return False
            self.in_form = True
        elif tag.name == ITEM or tag.kind & DEFINITION:
            self.pop_to(self.innermost(tag.name, tag.kind & DEFINITION, ITEM_SCOPE))
        elif tag.name == TABLE:
            self.pop_to(self.innermost(TABLE, 0, HOLDS_TABLES))
        elif tag.name == BUTTON or tag.name == SELECT:
            at = self.innermost(tag.name, 0, SCOPE)
            self.pop_to(at)
            return tag.name == BUTTON or at == NOWHERE
        elif tag.name == LINK or tag.name == NOBR:
            self.adopt(tag.name)
        elif tag.name == OPTION or tag.name == OPTGROUP:
            if self.current().name == OPTION:
                self.pop_to(self.depth - 1)
            if self.current().name == tag.name == OPTGROUP and self.innermost(SELECT, 0, SCOPE) != NOWHERE:
                self.pop_to(self.depth - 1)
        elif tag.kind & self.current().kind & RUBY_PART and self.innermost(RUBY, 0, SCOPE) != NOWHERE:
            self.pop_to(self.depth - 1)
        if tag.kind & CLOSES_PARAGRAPH:
            self.close_paragraph()
        if tag.kind & self.current().kind & HEADING:
            self.pop_to(self.depth - 1)
        return True

    cdef void leave_foreign(self) noexcept nogil:
        while self.in_foreign():
            self.pop_to(self.depth - 1)

    cdef bint close_paragraph(self) noexcept nogil:
        cdef Py_ssize_t at = self.innermost(PARAGRAPH, 0, SCOPE | BUTTON_SCOPE)
        self.pop_to(at)
        return at != NOWHERE

    cdef int start_table_part(self, Tag tag) except -1 nogil:
        """Closes whatever is open in the table, and makes the row and its group if they are missing."""
        cdef Py_ssize_t at = self.innermost(0, TABLE_SCOPE, 0)
        if at == NOWHERE:
            return 0
        if tag.name == ROW or tag.kind & CELL:
            at += 1
            if at == self.depth or not self.stack[at].tag.kind & ROW_GROUP:
                self.imply(at, TBODY)
        if tag.kind & CELL:
            at += 1
            if at == self.depth or self.stack[at].tag.name != ROW:
                self.imply(at, ROW)
        self.pop_to(at + 1)
        return 0 if tag.kind & VOID else self.push(tag)

    cdef int imply(self, Py_ssize_t at, uint64_t name) except -1 nogil:
        self.pop_to(at)
        self.tree_bytes += ELEMENT_BYTES
        return self.push(tag_with(name))

    # The stack

    cdef inline Tag current(self) noexcept nogil:
        return self.stack[self.depth - 1].tag if self.depth else Tag(0, 0)

    cdef inline bint in_foreign(self) noexcept nogil:
        return self.current().kind & (FOREIGN | HOLDS_HTML) == FOREIGN

    cdef Py_ssize_t innermost(self, uint64_t name, uint32_t kind, uint32_t barrier) noexcept nogil:
        """The innermost element of this name or kind with no scope boundary inside it."""
        cdef Py_ssize_t at
        for at in range(self.depth - 1, -1, -1):
            if (name and self.stack[at].tag.name == name) or self.stack[at].tag.kind & kind:
                return at
            if self.stack[at].tag.kind & barrier:
                break
        return NOWHERE

    cdef int push(self, Tag tag) except -1 nogil:
        self.stack = <Element*> reserve(&self.stack_memory, (self.depth + 1) * sizeof(Element))
        self.serial += 1
        self.stack[self.depth] = Element(tag, self.serial)
        self.depth += 1
        return self.activate(Token(Tag(0, 0), Text(NULL, 0), 0, False)) if tag.kind & MARKER else 0

    cdef void pop_to(self, Py_ssize_t position) noexcept nogil:
        """Closes the element at a position, and all inside it."""
        while position != NOWHERE and self.depth and (self.depth > position or not self.current().name):
            if self.current().kind & MARKER:
                while self.active and self.formatting[self.active - 1].token.tag.name:
                    self.active -= 1
                self.active = max(self.active - 1, 0)
            self.depth -= 1

    cdef void take_out(self, Py_ssize_t position) noexcept nogil:
        if position < self.depth:
            self.stack[position] = Element(Tag(0, 0), 0)
            self.pop_to(self.depth)

    # Active formatting elements

    cdef inline bint is_open(self, const Formatting* element) noexcept nogil:
        return element.position < self.depth and self.stack[element.position].serial == element.serial

    cdef int activate(self, Token token) except -1 nogil:
        """Lists the element that was just pushed."""
        cdef Py_ssize_t at = self.active - 1, alike = 0
        cdef Token* other
        while token.tag.name and at >= 0 and self.formatting[at].token.tag.name and alike < MOST_ALIKE:
            other = &self.formatting[at].token
            self.steps += 1 + (token.attribute_count if other.tag.name == token.tag.name else 0)
            alike += other.tag.name == token.tag.name and same(other.attributes, token.attributes)
            at -= 1
        if alike == MOST_ALIKE:
            self.deactivate(at + 1)
        self.formatting = <Formatting*> reserve(
            &self.formatting_memory, (self.active + 1) * sizeof(Formatting)
        )
        self.formatting[self.active] = Formatting(token, self.depth - 1, self.serial)
        self.active += 1
        return 0

    cdef void deactivate(self, Py_ssize_t at) noexcept nogil:
        self.active -= 1
        for at in range(at, self.active):
            self.formatting[at] = self.formatting[at + 1]

    cdef int reopen_formatting(self) except -1 nogil:
        cdef Py_ssize_t at = self.active
        while at and self.formatting[at - 1].token.tag.name and not self.is_open(&self.formatting[at - 1]):
            at -= 1
        for at in range(at, self.active):
            self.push(self.formatting[at].token.tag)
            self.formatting[at].position, self.formatting[at].serial = self.depth - 1, self.serial
            self.reopened += 1
            self.tree_bytes += bytes_of(&self.formatting[at].token)
        return 0

    cdef bint adopt(self, uint64_t name) noexcept nogil:
        """The adoption agency, which closes a formatting element. False if there is none of this name."""
        cdef Py_ssize_t listed = self.active - 1, at, position, last_block = NOWHERE, blocks = 0
        while listed >= 0 and self.formatting[listed].token.tag.name not in (0, name):
            listed -= 1
        self.steps += self.active - listed
        if listed < 0 or not self.formatting[listed].token.tag.name:
            return False
        if self.is_open(&self.formatting[listed]):
            position = self.formatting[listed].position
            for at in range(position + 1, self.depth):
                if self.stack[at].tag.kind & SCOPE:
                    return True
                if self.stack[at].tag.kind & SPECIAL:
                    last_block, blocks = at, blocks + 1
            # It is copied into each block that it was around, as in `<b><p></b>`.
            self.tree_bytes += min(blocks, MOST_ADOPTIONS) * bytes_of(&self.formatting[listed].token)
            self.steps += min(blocks, MOST_ADOPTIONS) * self.depth
            if blocks >= MOST_ADOPTIONS:
                return True
            self.pop_to(max(last_block + 1, position))
            for at in range(position, last_block):
                if at == position or not self.stack[at].tag.kind & (SPECIAL | FORMATTING):
                    self.take_out(at)
        self.deactivate(listed)
        return True


cdef inline int64_t bytes_of(const Token* token) noexcept nogil:
    return ELEMENT_BYTES + <int64_t> ATTRIBUTE_BYTES * token.attribute_count + token.attributes.size
