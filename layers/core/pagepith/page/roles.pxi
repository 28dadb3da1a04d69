# The role of an element whose tag alone does not settle it. SKIPPED also means already read.
# Uses cited_notes.pxi: holds_cited_note
# Uses copies.pxi: is_dark_twin, is_for_dark_theme, is_tooltip
# Uses element_names.pxi: Role, is_named, kind_of, BLOCK, CLASS_CODE, CLASS_CODE_LINE, CLASS_CODE_NAME, ...
# Uses inline_notes.pxi: names_note, note_role
# Uses listings.pxi: has_code_lines, is_beside_code, is_code_toolbar, is_copy_button, is_listing, ...
# Uses looks.pxi: declared_display
# Uses shadow.pxi: fill_slot, is_shadow_root, open_shadow_root
# Uses signs.pxi: add_emoji, draws_formula
# Uses streamed.pxi: after_spinner, first_of_part, is_part_id
# Uses tree.pxi: data_of, following, has_attribute, is_element, tag_is, tag_of
# Uses visibility.pxi: has_any_attribute, HIDDEN, MOST_NODES_READ_AHEAD, SHOWN
# Uses walk.pxi: Walk
# Uses widgets.pxi: glance, is_backlink, is_gutter, is_narrow_copy, is_permalink, write_shielded_address

cdef enum:
    LONGEST_SCRIPT_NOTICE = 400


cdef int custom_role(Walk walk, Node* element) except -1 nogil:
    """A custom element is laid out as a block or not, going by what stands around it."""
    if not walk.has_pieces():
        return BLOCK if not walk.in_paragraph() and is_blank(data_of(element.next)) else INLINE
    if not walk.note and names_note(tag_of(element)):
        return note_role(walk, element, INLINE, 0)
    return SKIPPED if tag_is(element, "tool-tip") else INLINE


cdef int special_role(Walk walk, Node* element) except -1 nogil:
    cdef Node* part
    if tag_is(element, "dialog"):
        return BLOCK if has_attribute(element, "open") else SKIPPED
    if tag_is(element, "textarea"):
        return CODE_BLOCK if is_shown_for_copying(element) and not walk.in_code else SKIPPED
    if tag_is(element, "noscript"):
        return noscript_role(walk, element)
    if tag_is(element, "slot"):
        return SKIPPED if fill_slot(walk, element) else INLINE
    if not tag_is(element, "template"):
        if not tag_is(element, "script") or is_formula_script(element):
            add_formula(walk, element)
    elif is_shadow_root(element):
        open_shadow_root(walk, element)
    elif walk.streamed.take(element, &part):
        walk.node = after_spinner(element)
        walk.descend(NULL if lies_in_excluded(walk, part) else first_of_part(part), INLINE)
    return SKIPPED


cdef bint lies_in_excluded(Walk walk, const Node* node) noexcept nogil:
    while walk.excluded.count and node and not walk.is_excluded(node):
        node = node.parent
    return node != NULL and walk.excluded.count > 0


cdef int noscript_role(Walk walk, Node* element) except -1 nogil:
    cdef bint is_small = glance(&walk.scratch, element)
    cdef Text text = stripped(written(&walk.scratch))
    if is_small and character_count(text) < LONGEST_SCRIPT_NOTICE and mentions(text, "javascript <js>"):
        return SKIPPED
    return INLINE if (is_small and not text.size) or walk.in_paragraph() else BLOCK


cdef int image_role(Walk walk, Node* image, int flags) except -1 nogil:
    if add_emoji(walk, image) or is_for_dark_theme(image):
        return SKIPPED
    return SKIPPED if draws_formula(image, flags) and add_formula(walk, image) else MEDIA


cdef inline bint is_notable(Walk walk, Text identity) noexcept nogil:
    return identity.size and (
        lookup(&walk.visibility.sheet.ids, identity)
        or lookup(&walk.visibility.looks.ids, identity)
        or lookup(&walk.streamed.placed, identity)
    )


cdef int refined_role(Walk walk, Node* element, Role role, int flags, int* look) except -1 nogil:
    """For an element whose class, id or style may change its role. Also finds its look."""
    if lookup(&walk.streamed.placed, attribute(element, "id")):
        return SKIPPED
    if flags & CLASS_NOTE:
        if walk.note:  # Inside a pop-up note, hidden elements are read.
            return SKIPPED if tag_is(element, "button") else role
        if note_role(walk, element, role, flags) == SKIPPED:
            return SKIPPED
    if is_widget(walk, element, flags):
        return SKIPPED
    cdef int seen = walk.visibility.judge(element, flags)
    if seen == HIDDEN and not is_part_id(attribute(element, "id")):
        if flags & CLASS_SCREEN_READER or (role == INLINE and walk.has_pieces()):
            return SKIPPED
        if not holds_cited_note(walk, element):
            if role == BLOCK and element.first_child:
                append(&walk.table.hidden_memory, &element, sizeof(element))
            return SKIPPED
        role, seen = BLOCK if role == INLINE else role, SHOWN
    if flags & (CLASS_MATH | CLASS_MATHJAX) and may_be_formula(walk, element, flags):
        if add_formula(walk, element):
            return SKIPPED
    if write_shielded_address(&walk.scratch, attribute(element, "data-cfemail")):
        walk.add_copy(written(&walk.scratch), walk.mark)
        return SKIPPED
    look[0] = walk.visibility.looks.look_of(element)
    if look[0] & LOOK_PAGE_BREAK and one_of(tag_of(element), "div section p hr br"):
        walk.add_page_break()
    else:
        look[0] &= ~LOOK_PAGE_BREAK
    if role not in (INLINE, BLOCK):
        return role
    role = <Role> styled_role(walk, element, role, flags, look[0])
    return COLLAPSED_BLOCK if role == BLOCK and seen != SHOWN else role


cdef int is_widget(Walk walk, Node* element, int flags) except -1 nogil:
    if flags & CLASS_COPY and not is_in_sentence(walk, element):
        if (walk.note and tag_is(element, "button")) or is_copy_button(&walk.scratch, element):
            return True
    if flags & (CLASS_PERMALINK | CLASS_GUTTER):
        glance(&walk.scratch, element)
    return (
        flags & CLASS_WIDGET
        or (flags & CLASS_PERMALINK and is_permalink(written(&walk.scratch)))
        or (flags & CLASS_GUTTER and is_gutter(written(&walk.scratch)))
        or (flags & CLASS_NARROW_SCREEN and is_narrow_copy(&walk.scratch, &walk.other_scratch, element))
        or (flags & CLASS_MATHJAX and is_formula_script(element.next))
        or (flags & CLASS_DARK and is_dark_twin(element))
        or is_tooltip(element, flags, walk.has_pieces())
    )


cdef inline bint is_in_sentence(Walk walk, const Node* element) noexcept nogil:
    return walk.has_pieces() and not walk.in_code and not is_blank(data_of(element.next))


cdef int is_anchor_widget(Walk walk, Node* link) except -1 nogil:
    cdef Node* container = walk.table.container_rows[walk.container].node
    cdef bint in_title = walk.in_paragraph() and not tag_is(container, "p")
    glance(&walk.scratch, link)
    return is_backlink(written(&walk.scratch)) or (
        (in_title or not walk.has_pieces()) and is_permalink(written(&walk.scratch))
    )


cdef int styled_role(Walk walk, Node* element, Role role, int flags, int look) except -1 nogil:
    cdef Text style = attribute(element, "style"), display = declared_display(style)
    if display.size and not equals(display, "inline"):
        if walk.in_paragraph():
            walk.add_space()
        else:
            role = BLOCK
    elif display.size and tag_is(element, "div"):
        role = INLINE
    if role == INLINE:
        if look & LOOK_NEWLINES and tag_is(element, "code") and is_listing(element, True):
            return CODE_BLOCK
        return INLINE
    cdef bint is_exact = look & LOOK_UNWRAPPED or (look & LOOK_NEWLINES and look & LOOK_MONOSPACE)
    if flags & CLASS_CODE or (is_exact and has(style, "white-space")):
        return CODE_BLOCK if one_of(tag_of(element), "div code table") else BLOCK
    if (is_exact or flags & CLASS_CODE_NAME) and one_of(tag_of(element), "div code p"):
        if (look & LOOK_MONOSPACE or not tag_is(element, "p")) and is_listing(element, look & LOOK_NEWLINES):
            return CODE_BLOCK
    if (look & LOOK_MONOSPACE or flags & (CLASS_CODE_NAME | CLASS_MENTIONS_CODE)) and not walk.in_code:
        if one_of(tag_of(element), "div p") and has_code_lines(element, False):
            walk.wrapped_code = element
            return CODE_BLOCK
    return BLOCK


cdef bint opens_code_lines(Walk walk, const Node* line) noexcept nogil:
    """Whether an element with a line's class is the first in a `div` that holds nothing but such lines."""
    cdef ContainerRow* around = &walk.table.container_rows[walk.container]
    if walk.has_pieces() or walk.container != walk.table.container_count - 1 or around.node != line.parent:
        return False
    if around.lo != walk.table.block_count or not (tag_is(line, "div") and tag_is(around.node, "div")):
        return False
    # A poem has lines too.
    if has_word(attribute(line, "class"), "line") and not is_named(around.node, CODE_WRAPPER_NAMES):
        return False
    return has_code_lines(around.node, True)


cdef int role_in_code(Walk walk, Node* element, Role role, int flags) except -1 nogil:
    if is_beside_code(&walk.scratch, element, flags):
        return SKIPPED
    if not (flags & CLASS_CODE_LINE or walk.style() & STYLE_CODE) and is_code_toolbar(element):
        return SKIPPED
    if role == INLINE:
        return CODE_LINE if flags & CLASS_CODE_LINE else INLINE
    if role in (LINE_BREAK, MEDIA):
        return role
    return CODE_LINE if one_of(tag_of(element), "div p li tr pre span") else INLINE


# Formulas are rare, so Python reads them.


cdef bint may_be_formula(Walk walk, Node* element, int flags) noexcept nogil:
    cdef Node* node = element
    cdef bint holds_math = False
    while node and not holds_math and walk.visibility.nodes_read_ahead < MOST_NODES_READ_AHEAD:
        # On a wrapper of paragraphs, an attribute such as `data-math` is a setting and no formula.
        if is_element(node) and kind_of(node).is_paragraph:
            return False
        holds_math, node = tag_is(node, "math"), following(node, element)
        walk.visibility.nodes_read_ahead += 1
    return holds_math or (flags & CLASS_MATH and not node and math_is_drawn(element))


cdef inline bint math_is_drawn(const Node* element) noexcept nogil:
    """Whether there may be TeX to be had from an element that holds no MathML."""
    cdef bint is_katex = has(attribute(element, "class"), "katex")
    return is_katex or has_any_attribute(element, "data-math data-latex data-tex")


cdef int add_formula(Walk walk, Node* element) except -1 with gil:
    """Returns whether there was one."""
    formula = math.read_formula(walk.table.wrap(element))
    if not (formula and formula.tex):
        return False
    cdef bint is_block = kind_of(element).role == BLOCK and not walk.in_code
    cdef MarkKind kind = MARK_DISPLAY_FORMULA if formula.display else MARK_FORMULA
    tex = formula.tex.encode(errors="replace")
    if is_block:
        walk.open_container(element, BLOCK, 0)
        walk.node = NULL
    if formula.display:
        walk.add_space()
    walk.add_copy(text_of(tex), walk.add_plain_mark(element, kind, walk.mark))
    if formula.display:
        walk.add_space()
    return True


cdef inline bint is_formula_script(const Node* node) noexcept nogil:
    """MathJax 2 keeps a formula's source in a script."""
    return tag_is(node, "script") and starts(attribute(node, "type"), "math/tex")
