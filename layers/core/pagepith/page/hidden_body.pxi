# A page's body that is hidden until a script runs, on a page that shows little else.
# Uses element_names.pxi: declares, is_named, LONGEST_NAMES
# Uses table.pxi: Table
# Uses tree.pxi: data_of, following, is_element, past, tag_is, tag_of

cdef enum:
    LEAST_HIDDEN_BODY_BYTES = 300
    LEAST_HIDDEN_PART_BYTES = 100
    LEAST_SENTENCE_BYTES = 40
    MOST_HIDDEN_ELEMENTS_ASKED = 1000
    HIDDEN_BODY_LEVELS_ASKED = 6
    HIDDEN_BODY_OPENING_NODES = 8

cdef const char* BODY_NAMES = (
    "content article <body> <post> <entry> <story> <main> <app> <root> <page> <wrapper> <text> cloak"
)
cdef const char* NOT_BODY_NAMES = (
    "modal popup dialog cookie consent gdpr privacy terms legal menu <nav tooltip overlay lightbox drawer "
    "comment footer sidebar <seo> error template <print> mobile <cart> search <form> schema "
    "paywall obfuscat scrambl encrypt blur"
)


def hidden_body(Table table not None):
    """The hidden elements that look like the page's body, if they have much more prose than the page."""
    cdef Node** hidden = <Node**> table.hidden_memory.data
    cdef Py_ssize_t size, total = 0
    cdef size_t index
    cdef list found = []
    for index in range(min(table.hidden_memory.size // sizeof(Node*), <size_t> MOST_HIDDEN_ELEMENTS_ASKED)):
        size = hidden_prose_size(hidden[index]) if may_be_body(hidden[index]) else 0
        if size >= LEAST_HIDDEN_PART_BYTES:
            found.append(table.wrap(hidden[index]))
            total += size
    return found if total >= LEAST_HIDDEN_BODY_BYTES and 2 * total > 3 * table.prose_size(total) else []


cdef bint may_be_body(Node* element) noexcept:
    """`visibility: hidden` keeps an element's room on the page. Hidden in another way, it needs a name."""
    if not (
        one_of(tag_of(element), "main article")
        or declares(attribute(element, "style"), "visibility", "hidden")
        or is_named(element, BODY_NAMES)
        or equals(attribute(element, "itemprop"), "articleBody")
    ):
        return False
    cdef Node* node = element
    for _ in range(HIDDEN_BODY_LEVELS_ASKED):
        if not is_element(node) or tag_is(node, "body"):
            break
        if is_beside_body(node):
            return False
        node = node.parent
    node = element
    for _ in range(HIDDEN_BODY_OPENING_NODES):
        node = following(node, element)
        if not node:
            break
        if tag_is(node, "div") and mentions(attribute(node, "class"), "modal popup dialog cookie consent"):
            return False
    return True


cdef inline bint is_beside_body(const Node* element) noexcept:
    return (
        one_of(tag_of(element), "nav aside footer header")
        or one_of(attribute(element, "role"), "dialog alertdialog alert menu tooltip navigation")
        or mentions(before(attribute(element, "class"), LONGEST_NAMES), NOT_BODY_NAMES)
        or mentions(before(attribute(element, "id"), LONGEST_NAMES), NOT_BODY_NAMES)
    )


cdef Py_ssize_t hidden_prose_size(Node* element) noexcept:
    """The bytes of its longer texts outside links and controls. JSON and escaped markup count for nothing."""
    cdef Node* node = element
    cdef Py_ssize_t size = 0
    cdef Text text
    while node:
        if one_of(tag_of(node), "a script style svg select textarea button label noscript"):
            node = past(node, element)
            continue
        text = stripped(data_of(node))
        if text.size >= LEAST_SENTENCE_BYTES and text.data[0] not in b"{[<" and not has(text, '":'):
            size += text.size if has_byte(text, c' ') or byte_at(text, 0) >= 0x80 else 0
        node = following(node, element)
    return size
