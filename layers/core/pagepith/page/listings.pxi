# Code that no `pre` marks as such, and the controls that stand in and around code.
# Uses element_names.pxi: declares, is_container, kind_of, CLASS_LINE_NUMBER, INLINE, LONGEST_NAMES, MEDIA
# Uses tree.pxi: data_of, element_beside, first_text, following, has_attribute, is_element, past, tag_is, ...
# Uses visibility.pxi: has_any_attribute
# Uses widgets.pxi: glance, is_gutter

cdef enum:
    LISTING_NODES_ASKED = 60
    LONGEST_COPY_LABEL = 40
    LONGEST_TOOLBAR_TEXT = 80

cdef const char* CODE_WRAPPER_NAMES = "<code highlight snippet listing syntax <source> terminal"
cdef const char* TOOLBAR_NAMES = "toolbar header actions controls <tools> <bar> <lang> language-label"

cdef bytes _COPY_LABELS = (
    "|copy|copied|copy code|code copied|copy to clipboard|copied to clipboard|copy code to clipboard|"
    "copy snippet|copy command|copy text|copy item path|click to copy|copycopied|copy copied|"
    "kopieren|code kopieren|kopiert|"
    "copier|copier le code|copié|copiar|copiar código|copiado|copia|copia codice|kopiuj|kopiëren|"
    "Копировать|Скопировать|Копировать код|复制|复制代码|已复制|複製|コピー|コードをコピー|コピーする|복사|코드 복사|"
).encode()
cdef Text COPY_LABELS = text_of(_COPY_LABELS)


cdef bint is_listing(Node* element, bint is_sure) noexcept nogil:
    """Whether an element holds lines of code and nothing else. `is_sure` if its style keeps newlines."""
    cdef Node* node = element.first_child
    cdef Text text
    cdef Py_ssize_t at
    cdef bint has_text = False, line_ended = False, has_lines = False, reaches_margin = False
    if not is_blank(data_of(node)):
        reaches_margin = not is_space(first_character(data_of(node)))
    for _ in range(LISTING_NODES_ASKED):
        if not node:
            break
        if is_element(node) and (is_container(kind_of(node).role) or kind_of(node).role == MEDIA):
            if not (tag_is(node, "div") and has_word(attribute(node, "class"), "line code-line token-line")):
                return False
            is_sure = has_lines = True
        elif tag_is(node, "textarea"):
            return False
        text = before(data_of(node), LONGEST_NAMES)
        for at in range(text.size):
            if text.data[at] == c'\n':
                line_ended = has_text
                reaches_margin |= byte_at(text, at + 1) > c' '
            elif byte_at(text, at) > c' ':
                has_text, has_lines = True, has_lines or line_ended
        node = following(node, element)
    # Prose in indented markup has line ends too, but none of its lines starts in the first column.
    return has_lines and (is_sure or reaches_margin)


cdef bint has_code_lines(Node* element, bint is_sure) noexcept nogil:
    """Whether it holds only lines, each a `div` or ended by a `br`, and no-break spaces indent one of them.

    If `is_sure`, or if a line's class names code, none needs to be indented.
    """
    cdef Node* node = element.first_child
    cdef Text text
    cdef int lines = 0
    cdef bint starts_line = True
    while node:
        if tag_is(node, "br") or (tag_is(node, "div") and node.parent == element):
            starts_line = True
            is_sure = is_sure or mentions(attribute(node, "class"), "code-line codeline code_line")
        elif is_element(node) and kind_of(node).role != INLINE:
            return False
        elif starts_line:
            text = without_markup_indent(data_of(node))
            is_sure = is_sure or (starts(text, b"\xc2\xa0") and padding_before_text(node, text))
            lines, starts_line = lines + (not is_blank(text)), is_blank(text)
        node = following(node, element)
    return is_sure and lines > 1


cdef inline bint padding_before_text(const Node* node, Text text) noexcept nogil:
    """Whether a line opens with two or more spaces, and is not only a spacer."""
    return text.size - left_stripped(text).size > 2 and (
        not is_blank(text)
        or (is_element(node.next) and kind_of(node.next).role == INLINE)
        or tag_is(node.parent, "span")
    )


cdef Text without_markup_indent(Text text) noexcept nogil:
    while byte_at(text, 0) in b" \t\n":
        text = after(text, 1)
    return text


cdef Text wrapped_code_text(const Node* node) noexcept nogil:
    """In code whose lines are ended by elements, the source's whitespace at a line's ends does not show."""
    cdef Text text = data_of(node)
    if one_of(tag_of(node.previous if node.previous else node.parent), "br div p"):
        text = without_markup_indent(text)
    if one_of(tag_of(node.next if node.next else node.parent), "br div p"):
        while byte_at(text, text.size - 1) in b" \t\n":
            text.size -= 1
    return text


cdef bint is_code_toolbar(Node* element) noexcept nogil:
    """Whether an element inside a code block is a bar with a language's name or with controls."""
    if not tag_is(element, "div") and not (
        tag_is(element_beside(element, True), "code") or tag_is(element_beside(element, False), "code")
    ):
        return False
    cdef Node* node = element
    cdef Py_ssize_t size = 0
    cdef bint has_control = False
    for _ in range(LISTING_NODES_ASKED):
        if not node or tag_is(node, "code"):
            break
        has_control |= tag_is(node, "button") or equals(attribute(node, "role"), "button")
        has_control |= mentions(attribute(node, "class"), "copy clipboard")
        size += stripped(data_of(node)).size
        node = past(node, element) if tag_is(node, "svg") else following(node, element)
    if node or size > LONGEST_TOOLBAR_TEXT:
        return False
    cdef bint has_name = mentions(attribute(element, "class"), TOOLBAR_NAMES)
    cdef Node* code = code_beside(element)
    if not code:
        return has_control and has_name
    return has_control or has_name or is_language_of(stripped(first_text(element)), size, code)


cdef Node* code_beside(Node* element) noexcept nogil:
    """A `code` element in the sibling before it, or soon after it within its parent."""
    cdef Node* earlier = element_beside(element, False)
    cdef Node* node = earlier if earlier else element
    for _ in range(2 * LISTING_NODES_ASKED):
        if not node or tag_is(node, "code"):
            return node
        node = past(node, element.parent) if tag_is(node, "svg") else following(node, element.parent)
    return NULL


cdef bint is_language_of(Text label, Py_ssize_t whole_size, const Node* code) noexcept nogil:
    """Whether a label is all the text of its element, and the language in the code's class."""
    cdef Text name, classes = before(attribute(code, "class"), LONGEST_NAMES)
    while label.size == whole_size and next_word(&classes, &name):
        if (skip(&name, "language-") or skip(&name, "lang-")) and same_folded(label, name):
            return True
    return False


cdef bint names_code(Text name) noexcept nogil:
    """As `code`, `code-block`, `codeSample` and `source_code` do, but not `promo-code` or `code-header`."""
    return equals_folded(name, "code") or (
        mentions(name, "<code sourcecode")
        and mentions(name, "block box> snippet sample example listing source")
        and not mentions(name, "title head caption label")
    )


cdef int is_copy_button(Buffer* text, Node* element) except -1 nogil:
    glance(text, element)
    cdef Text label = stripped(written(text))
    cdef char[LONGEST_COPY_LABEL + 2] wanted
    cdef Py_ssize_t at
    if not label.size:  # only an icon
        label = attribute(element, "aria-label")
        return starts_folded(label if label.size else attribute(element, "title"), "copy")
    label.size -= ends(label, "!")
    if not 0 < label.size <= LONGEST_COPY_LABEL:
        return False
    wanted[0] = wanted[label.size + 1] = c'|'
    for at in range(label.size):
        wanted[at + 1] = lowered(label.data[at])
    return find(COPY_LABELS, Text(&wanted[0], label.size + 2), 0) < COPY_LABELS.size


cdef int is_beside_code(Buffer* text, Node* element, int flags) except -1 nogil:
    """Whether an element inside a code block is a button, the bar that holds one, or a line's number."""
    if tag_is(element, "div") and tag_is(element.last_child, "button"):
        glance(text, element)
        return not element.previous and element.next != NULL and not has_byte(stripped(written(text)), c'\n')
    if tag_is(element, "button"):
        return True
    if equals(attribute(element, "role"), "button") and is_copy_button(text, element):
        return True
    if (
        flags & CLASS_LINE_NUMBER
        or declares(attribute(element, "style"), "user-select", "none")
        or has_any_attribute(element, "aria-hidden data-nosnippet")
    ):
        glance(text, element)
        return is_gutter(written(text))
    return False


cdef int is_column_of_numbers(Buffer* text, Node* listing) except -1 nogil:
    """Whether a `pre` counts from 1 in the cell before another."""
    cdef Node* cell = listing.parent if tag_is(listing.parent, "td") else listing.parent.parent
    cdef Text word, rest
    cdef int count = 0
    if not tag_is(cell, "td") or element_beside(cell, False) or not element_beside(cell, True):
        return False
    glance(text, listing)
    rest = before(written(text), LONGEST_NAMES)
    while count < 9 and next_word(&rest, &word):
        count += 1
        if word.size != 1 or word.data[0] != c'0' + count:
            return False
    return count > 1


cdef inline bint is_blank_line(const Node* element) noexcept nogil:
    """Whether an empty element takes up a line of code by its class alone, with no newline after it."""
    return has_attribute(element, "class") and not element.first_child and is_element(element.next)


cdef inline bint is_shown_for_copying(const Node* textarea) noexcept nogil:
    return not is_blank(data_of(textarea.first_child)) and (
        has_attribute(textarea, "readonly")
        or has_attribute(textarea, "disabled")
        or equals(attribute(textarea, "aria-readonly"), "true")
    )
