# Tooltips, and elements that repeat a neighbour: `aria-hidden` copies and pictures for a dark theme.
# Uses element_names.pxi: is_named, kind_of, CLASS_POPUP, CUSTOM, INLINE, LONGEST_NAMES
# Uses tree.pxi: data_of, element_beside, first_markup_child, following, has_attribute, neighbour, tag_is, ...
# Uses visibility.pxi: Visibility, has_any_attribute

cdef enum:
    MOST_COMPARED_NODES = 400
    MOST_COPIES = 4
    TWIN_NODES_ASKED = 12

cdef const char* POPUP_NAMES = "tooltip tool-tip popover popup pop-up hovercard"
cdef const char* TERM_NAMES = "tip pop gloss term hover abbr"


cdef struct Letters:  # a place in the text of a node
    Node* root
    Node* node
    Text rest
    int nodes_left


cdef bint is_tooltip(const Node* element, int flags, bint follows_text) noexcept nogil:
    """A term and its tooltip have like class names, so the tooltip is told by coming after the term."""
    if equals(attribute(element, "role"), "tooltip"):
        return not (has_attribute(element, "aria-label") or has_attribute(element, "title"))
    if not (flags & CLASS_POPUP and follows_text) or has_any_attribute(element, "data-tooltip data-content"):
        return False
    cdef Text classes = attribute(element, "class")
    if has_word(classes, "opacity-0"):
        return has(classes, "hover:opacity-") and has_word(classes, "absolute")
    if has_attribute(element, "title") or mentions(classes, "trigger toggle link term anchor label target"):
        return False
    cdef bint ends_a_term = (
        kind_of(element.parent).role in (INLINE, CUSTOM)
        and neighbour(element, False) != NULL
        and not neighbour(element, True)
    )
    if mentions(classes, "content <body> <inner> bubble definition description"):
        return ends_a_term or not first_markup_child(element)
    return ends_a_term and (
        mentions(classes, "tiptext tip-text tip_text tip__text")
        or mentions(before(attribute(element.parent, "class"), LONGEST_NAMES), TERM_NAMES)
        or has_any_attribute(element.parent, "tabindex aria-describedby")
        or one_of(tag_of(element.parent), "abbr dfn")
    )


cdef int is_decorative_copy(Visibility visibility, Node* element) except -1 nogil:
    """Whether an `aria-hidden` element repeats a neighbour that is read."""
    cdef Node* other = neighbour(element, False)
    if other != NULL and same_letters(element, other) and visibility.shows(other):
        return True
    other = element
    for _ in range(MOST_COPIES):
        other = neighbour(other, True)
        if not (other and same_letters(element, other)):
            break
        if not equals(attribute(other, "aria-hidden"), "true"):
            return visibility.shows(other)
    return False


cdef bint same_letters(Node* first, Node* second) noexcept nogil:
    cdef Letters one = Letters(first, first, data_of(first), MOST_COMPARED_NODES)
    cdef Letters other = Letters(second, second, data_of(second), MOST_COMPARED_NODES)
    cdef unsigned char letter = next_letter(&one)
    if not letter:
        return False
    while letter == next_letter(&other):
        if not letter:
            return not (one.node or other.node)
        letter = next_letter(&one)
    return False


cdef unsigned char next_letter(Letters* place) noexcept nogil:
    """The next byte that is no whitespace. Zero at the end, or when too many nodes have been read."""
    cdef unsigned char letter
    while place.node and place.nodes_left:
        while place.rest.size:
            letter, place.rest = place.rest.data[0], after(place.rest, 1)
            if letter > c' ':
                return lowered(letter)
        place.node = following(place.node, place.root)
        place.rest = data_of(place.node)
        place.nodes_left -= 1
    return 0


cdef bint names_dark_version(Text name) noexcept nogil:
    return (
        mentions(name, "<dark> darkmode")
        and not has_byte(name, c':')
        and not mentions(name, "<bg> <text> <btn> <border> background")
    )


cdef bint is_dark_twin(Node* element) noexcept nogil:
    """Whether an element named for the dark theme holds a picture that its neighbour has for the light."""
    cdef Node* picture = lone_picture(element)
    cdef Node* other
    cdef Node* twin
    cdef int forwards
    cdef Text names
    for forwards in range(2 if picture else 0):
        other = element_beside(element, forwards)
        twin, names = lone_picture(other), attribute(other, "class")
        if twin != NULL and (not mentions(names, "<dark>") or mentions(names, "<light> dark:hidden")):
            if mentions(names, "<light> lightmode") and is_named(element, "only mode theme show"):
                return True
            if attribute(picture, "alt").size or mentions(names, "<light> lightmode"):
                if same(attribute(picture, "alt"), attribute(twin, "alt")):
                    return True
    return False


cdef Node* lone_picture(Node* element) noexcept nogil:
    """The `img` that an element is, or holds with no text."""
    cdef Node* node = element
    cdef Node* picture = NULL
    for _ in range(TWIN_NODES_ASKED):
        if not node:
            return picture
        if not is_blank(data_of(node)):
            break
        if not picture and tag_is(node, "img"):
            picture = node
        node = following(node, element)
    return NULL


cdef inline bint is_for_dark_theme(const Node* image) noexcept nogil:
    cdef Text source = attribute(image, "src")
    return ends(source, "#only-dark") or ends(source, "#gh-dark-mode-only")
