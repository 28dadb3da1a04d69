# Which elements a reader sees, now or after a click.
# Uses class_hints.pxi: hinted_flags
# Uses class_rules.pxi: ClassRules
# Uses element_names.pxi: declares, is_for_screen_readers, is_named, next_declaration, CLASSES_KNOWN, ...
# Uses looks.pxi: LookRules
# Uses spacing.pxi: class_of, skip_digits, ALPHANUMERIC
# Uses stylesheet.pxi: Stylesheet, name_size
# Uses tree.pxi: AttributeNode, data_of, first_attribute, first_markup_child, following, has_attribute, ...

cdef enum Seen:
    SHOWN
    COLLAPSED
    HIDDEN


cdef enum:
    # A wrapper with this much text is hidden only until the page's scripts have loaded.
    WHOLE_PAGE_CHARACTERS = 500
    PASSAGE_CHARACTERS = 600
    MOST_PASSAGES = 50
    # Looking ahead reads nodes that the walk reads again, so it has a budget for each page.
    MOST_READ_AHEAD = 20
    MOST_NODES_READ_AHEAD = 10_000_000
    # Cached facts about a parent element.
    PARENT_KNOWN = 1
    PARENT_REVEALS = 2
    PARENT_IS_FLEX = 4


cdef const char* REVEALED_NAMES = (
    "accordi collaps pane faq answer toggl expand more> spoiler description disclos transcript solution "
    "<slide> <slider> <carousel> <full> <step> <details> <spec> <specs> <reveal>"
)
cdef const char* OVERLAY_NAMES = "modal popup dialog cookie consent menu tooltip"
cdef const char* REVEALING_ATTRIBUTES = (
    "aria-labelledby x-show x-cloak v-show v-cloak x-collapse data-state data-tab"
)
cdef const char* POINTING_ATTRIBUTES = "aria-controls data-target data-bs-target data-tab"


@cython.final
cdef class Visibility:
    cdef Node* root
    cdef Stylesheet sheet
    cdef LookRules looks
    cdef ClassRules class_rules
    cdef HashMap class_lists, parents, pointed_at
    cdef HashMap revealed  # the elements that are read whatever hides them
    cdef bint pointers_found
    cdef Py_ssize_t read_ahead, nodes_read_ahead

    def __init__(self):
        self.sheet, self.looks, self.class_rules = Stylesheet(), LookRules(), ClassRules()

    def __dealloc__(self):
        release_map(&self.class_lists)
        release_map(&self.parents)
        release_map(&self.pointed_at)
        release_map(&self.revealed)

    cdef int class_flags(self, Text classes) except -1 nogil:
        if not classes.size:
            return 0
        cdef uint64_t* flags = entry(&self.class_lists, classes)
        cdef Text name, rest = classes
        if not flags[0]:
            flags[0] = CLASSES_KNOWN
            while next_word(&rest, &name):
                flags[0] |= lookup(&CLASS_FLAGS, name) | hinted_flags(name)
                flags[0] |= CLASS_LOOK if lookup(&self.looks.classes, name) else 0
                flags[0] |= CLASS_HIDDEN_BY_SHEET if lookup(&self.sheet.classes, name) else 0
                flags[0] |= CLASS_SCREEN_READER if is_for_screen_readers(name) else 0
            if flags[0] & CLASS_SCREEN_READER and has(classes, "not-sr-only"):
                flags[0] ^= CLASS_SCREEN_READER
        return flags[0]

    cdef int parent_is(self, const Node* element, int trait) except -1 nogil:
        """Remembered, since a parent may have long attributes and very many children."""
        cdef Node* parent = element.parent
        cdef uint64_t* found = entry(&self.parents, number_key(<Py_ssize_t> parent + trait))
        if not found[0]:
            found[0] = PARENT_KNOWN
            if trait == PARENT_REVEALS:
                found[0] |= trait if has_revealed_name(parent) else 0
            elif self.class_flags(attribute(parent, "class")) & CLASS_FLEX or declares(
                attribute(parent, "style"), "display", "flex grid inline-flex inline-grid"
            ):
                found[0] |= trait
        return found[0] & trait

    cdef int judge(self, Node* element, int flags) except -1 nogil:
        """One of Seen. `flags` are those of its classes."""
        cdef Text classes = attribute(element, "class"), style = attribute(element, "style")
        cdef Text identity = attribute(element, "id")
        if flags & CLASS_SCREEN_READER:
            return HIDDEN
        if lookup(&self.revealed, node_key(element)):
            return SHOWN
        if has_attribute(element, "hidden") or is_hidden_by_style(element, style):
            return COLLAPSED if self.is_revealed(element) else HIDDEN
        if not (flags & (CLASS_HIDING | CLASS_HIDDEN_BY_SHEET) or lookup(&self.sheet.ids, identity)):
            return SHOWN
        if is_shown_on_some_screens(classes) or has(style, "display"):
            return SHOWN
        if flags & CLASS_HIDING or (
            lookup(&self.sheet.ids, identity) and lookup(&CLASS_FLAGS, identity) & CLASS_HIDING
        ):
            return COLLAPSED if self.is_revealed(element) or self.is_long_passage(element) else HIDDEN
        if not self.sheet_never_shows(classes, identity):
            return SHOWN
        return COLLAPSED if self.is_revealed(element) else HIDDEN

    cdef int shows(self, Node* node) except -1 nogil:
        return not is_element(node) or self.judge(node, self.class_flags(attribute(node, "class"))) != HIDDEN

    cdef int sheet_never_shows(self, Text classes, Text identity) except -1 nogil:
        cdef Text name
        while next_word(&classes, &name):
            if self.sheet.never_shows(c'.', name):
                return True
        return self.sheet.never_shows(c'#', identity)

    cdef int is_revealed(self, Node* element) except -1 nogil:
        """Whether a hidden element is content that a click or a script brings out."""
        cdef Text role = attribute(element, "role")
        if not element.first_child or one_of(role, "dialog alertdialog menu tooltip alert"):
            return False
        if equals(attribute(element, "hidden"), "until-found") or one_of(role, "tabpanel region"):
            return True
        if has_revealed_name(element) or self.wraps_the_page(element):
            return True
        if is_named(element, OVERLAY_NAMES):
            return False
        return (
            has_any_attribute(element, REVEALING_ATTRIBUTES)
            or (not tag_is(element, "span") and self.parent_is(element, PARENT_REVEALS))
            or follows_a_toggle(element)
            or self.is_pointed_at(attribute(element, "id"))
        )

    cdef bint may_read_ahead(self) noexcept nogil:
        return self.read_ahead < MOST_READ_AHEAD and self.nodes_read_ahead < MOST_NODES_READ_AHEAD

    cdef bint wraps_the_page(self, Node* element) noexcept nogil:
        cdef Node* node = element
        cdef Py_ssize_t characters = 0
        cdef bint has_main = False
        if not self.may_read_ahead() or not one_of(tag_of(element), "div main article section"):
            return False
        while node and not (has_main and characters > WHOLE_PAGE_CHARACTERS):
            has_main = has_main or tag_is(node, "h1") or tag_is(node, "main")
            if characters <= WHOLE_PAGE_CHARACTERS:
                characters += character_count(first_characters(data_of(node), WHOLE_PAGE_CHARACTERS + 1))
            node = following(node, element)
            self.nodes_read_ahead += 1
        self.read_ahead += has_main
        return has_main and characters > WHOLE_PAGE_CHARACTERS

    cdef bint is_long_passage(self, Node* element) noexcept nogil:
        """A long passage with a class like `hidden` is taken to be one that a script will show."""
        cdef Node* node = element
        cdef Node* inner
        cdef Py_ssize_t characters = 0, passages = 0
        if not self.may_read_ahead() or is_named(element, OVERLAY_NAMES) or has_attribute(element, "role"):
            return False
        cdef bint is_passage = one_of(tag_of(element), "p span")
        while node and passages < (1 if is_passage else MOST_PASSAGES):
            if is_passage or tag_is(node, "p"):
                passages, inner = passages + 1, node
                while inner:
                    characters += character_count(stripped(data_of(inner)))
                    inner = following(inner, node)
            node = following(node, element)
        self.read_ahead += characters > PASSAGE_CHARACTERS
        return characters > PASSAGE_CHARACTERS

    cdef int is_pointed_at(self, Text identity) except -1 nogil:
        cdef Node* node = self.root
        if not identity.size:
            return False
        while node and not self.pointers_found:
            if has_any_attribute(node, POINTING_ATTRIBUTES) or (
                tag_is(node, "a") and starts(attribute(node, "href"), "#")
            ):
                self.add_targets(node)
            node = following(node, self.root)
        self.pointers_found = True
        return lookup(&self.pointed_at, identity)

    cdef int add_targets(self, const Node* pointer) except -1 nogil:
        cdef AttributeNode* each = first_attribute(pointer)
        cdef Text targets, target
        while each:
            if one_of(name_of(each), POINTING_ATTRIBUTES) or equals(name_of(each), "href"):
                targets = value_of(each)
                while next_word(&targets, &target):
                    entry(&self.pointed_at, after(target, starts(target, "#")))[0] = True
            each = each.next
        return 0


cdef bint has_any_attribute(const Node* node, const char* listed) noexcept nogil:
    """Works only for attribute names that lexbor does not number."""
    cdef AttributeNode* each = first_attribute(node)
    while each:
        if each.node.name >= NUMBERED_NAMES and one_of(name_of(each), listed):
            return True
        each = each.next
    return False


cdef bint has_revealed_name(const Node* element) noexcept nogil:
    return (
        names_a_tab(attribute(element, "class"))
        or names_a_tab(attribute(element, "id"))
        or is_named(element, REVEALED_NAMES)
    )


cdef bint names_a_tab(Text name) noexcept nogil:
    cdef Py_ssize_t at
    cdef Text rest
    for at in range(name.size):
        rest = after(name, at)
        if skip(&rest, "tab") and not is_letter(byte_at(name, at - 1)):
            if not (skip(&rest, "l") or skip(&rest, "oo")):
                return True
    return False


cdef bint is_shown_on_some_screens(Text classes) noexcept nogil:
    """Whether a class shows it at some widths: `md:block`, `d-lg-flex` or `show-for-large`."""
    cdef Py_ssize_t at
    cdef Text rest, word
    cdef const char* listed
    for at in range(classes.size):
        rest = after(classes, at)
        if skip(&rest, ":"):
            word = before(classes, at)
            if ends(word, "dark") or ends(word, "hover") or ends(word, "print"):
                continue
            skip(&rest, "!")
            rest, listed = (
                before(rest, name_size(rest)),
                "block flex grid inline table contents visible not-sr-only",
            )
            while listed[0]:
                word = next_listed(&listed)
                if same(before(rest, word.size), word) or has(rest, "show"):
                    return True
        elif not (class_of(byte_at(classes, at - 1)) & ALPHANUMERIC or byte_at(classes, at - 1) == c'_'):
            if starts(rest, "show-") or starts(rest, "visible-"):
                return True
            if skip(&rest, "d-") and (
                skip(&rest, "sm-")
                or skip(&rest, "md-")
                or skip(&rest, "lg-")
                or skip(&rest, "xl-")
                or skip(&rest, "xxl-")
            ):
                if not starts(rest, "none"):
                    return True
    return False


cdef bint is_hidden_by_style(const Node* element, Text style) noexcept nogil:
    cdef Text name, value, rest = style
    cdef bint is_flat = False, clips = False
    while next_declaration(&rest, &name, &value):
        if equals_folded(name, "display"):
            if starts_folded(value, "none"):
                return True
        elif equals_folded(name, "visibility"):
            if starts_folded(value, "hidden") or starts_folded(value, "collapse"):
                return True
        elif (
            equals_folded(name, "left")
            or equals_folded(name, "top")
            or equals_folded(name, "text-indent")
            or equals_folded(name, "margin-left")
        ):
            if is_far_off(value):
                return True
        elif equals_folded(name, "clip"):
            if skip(&value, "rect("):
                value = left_stripped(value)
                if skip_speck(&value) and byte_at(value, 0) in b" ,":
                    return True
        elif equals_folded(name, "font-size"):
            # On a wrapper, a zero font size only closes the gaps between children that set their own.
            if is_zero_size(value) and not first_markup_child(element):
                return True
        elif equals_folded(name, "overflow") or equals_folded(name, "overflow-y"):
            clips = clips or starts_folded(value, "hidden")
        else:
            skip(&name, "max-")
            if equals_folded(name, "height") or equals_folded(name, "width"):
                is_flat = is_flat or (skip_speck(&value) and is_value_end(value))
    return is_flat and clips and not mentions(style, "padding")


cdef inline bint skip_speck(Text* value) noexcept nogil:
    """Moves past a length of one pixel or none."""
    if not (skip(value, "0") or skip(value, "1")):
        return False
    skip(value, "px")
    return True


cdef inline bint is_value_end(Text rest) noexcept nogil:
    return byte_at(left_stripped(rest), 0) in b"!\0"


cdef inline bint is_zero_size(Text value) noexcept nogil:
    return (
        skip(&value, "0px") or skip(&value, "0pt") or skip(&value, "0em") or skip(&value, "0")
    ) and is_value_end(value)


cdef inline bint is_far_off(Text value) noexcept nogil:
    if not skip(&value, "-") or not (digits_at(value, 0) >= 4 or starts(value, "999")):
        return False
    skip_digits(&value)
    return skip(&value, "px") or skip(&value, "em") or skip(&value, "rem")


cdef bint follows_a_toggle(const Node* element) noexcept nogil:
    cdef Node* toggle = element.previous.previous if is_text(element.previous) else element.previous
    if is_heading(tag_of(toggle)) and is_element(first_markup_child(toggle)):
        toggle = first_markup_child(toggle)
    return (
        one_of(tag_of(toggle), "button dt")
        or has_attribute(toggle, "aria-expanded")
        or has_attribute(toggle, "onclick")
    )
