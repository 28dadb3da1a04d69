# Notes, tips and warnings that a page sets apart, as GitHub's five kinds of alert.
# Uses kept.pxi: Kept
# Uses nodes.pxi: Node, is_leaf, members, DEFINITIONS

cdef enum:
    MOST_CALLOUT_BLOCKS = 40
    LONGEST_CALLOUT_NAMES = 200

cdef enum:  # the more severe kind wins where a class names two
    NO_ALERT, NOTE_ALERT, TIP_ALERT, IMPORTANT_ALERT, WARNING_ALERT, CAUTION_ALERT
    ANY_ALERT  # a callout whose classes name no kind

cdef tuple ALERTS = ("", "note", "tip", "important", "warning", "caution")
cdef const char* CALLOUT_FAMILIES = (
    "admonition admonitionblock callout alert notecard notice aside hint custom macro"
)
cdef const char* CALLOUT_PARTS = "title heading header icon label content inner text link list wrapper group"


cdef int alert_of(Kept kept, int container, HashMap* by_classes) except -1:
    # A box that holds all the content is a layout wrapper, not a callout.
    if not 0 < kept.count_in(container) < kept.count_in(0) or kept.blocks_in(container) > MOST_CALLOUT_BLOCKS:
        return NO_ALERT
    cdef Text classes = before(kept.attribute(container, "class"), LONGEST_CALLOUT_NAMES)
    if not classes.size:
        return NO_ALERT
    cdef uint64_t* known = entry(by_classes, classes)
    known[0] = known[0] or alert_named(classes) + 1
    cdef int kind = known[0] - 1
    if not kind or not one_of(kept.tag(container), "div aside blockquote p section dl details"):
        return NO_ALERT
    if kind == ANY_ALERT:
        kind = kind_named(kept.attribute(container, "data-callout"))
        return kind or kind_named(kept.attribute(container, "data-type")) or NOTE_ALERT
    return kind


cdef int alert_named(Text classes) noexcept:
    """Goes by whole classes such as `warning`, or by a family's name with a kind: `alert alert-info`."""
    cdef Text name, word
    cdef int kind, plain_kind = NO_ALERT, named_kind = NO_ALERT
    cdef bint has_family = False, is_admonition = False, has_hint = False, is_part
    if not has_any(
        classes, "not tip ortant warn caut dang atten admon callout alert aside hint custom macro"
    ):
        return NO_ALERT
    while next_word(&classes, &name):
        if not may_name_callout(name):
            continue
        if one_of(name, "note tip important warning caution danger attention"):
            plain_kind = max(plain_kind, kind_named(name))
        kind, is_part = NO_ALERT, False
        is_admonition |= one_of(name, "admonition callout notecard")
        while next_name_part(&name, &word):
            kind = max(kind, kind_named(word))
            has_hint |= equals(word, "hint")
            is_part |= one_of(word, CALLOUT_PARTS)
            has_family |= one_of(word, CALLOUT_FAMILIES) and not is_part
        named_kind = named_kind if is_part else max(named_kind, kind)
    kind = max(plain_kind, named_kind if has_family or plain_kind else NO_ALERT)
    if kind or not is_admonition:
        return kind
    return TIP_ALERT if has_hint else ANY_ALERT


cdef inline bint may_name_callout(Text name) noexcept:
    return not (has_byte(name, c':') or starts(name, "text-") or starts(name, "bg-"))


cdef int kind_named(Text word) noexcept:
    if one_of(word, "note info information seealso"):
        return NOTE_ALERT
    if one_of(word, "tip success"):
        return TIP_ALERT
    if one_of(word, "warning warn attention"):
        return WARNING_ALERT
    if one_of(word, "caution danger error"):
        return CAUTION_ALERT
    return IMPORTANT_ALERT if equals(word, "important") else NO_ALERT


cdef bint next_name_part(Text* rest, Text* word) noexcept:
    """Moves what stands before the first hyphen or underscore to `word`."""
    cdef Py_ssize_t end = 0
    if not rest.size:
        return False
    while end < rest.size and rest.data[end] not in b"-_":
        end += 1
    word[0], rest[0] = before(rest[0], end), after(rest[0], end + 1)
    return True


cdef bint is_callout_title(Kept kept, int container) noexcept:
    return kept.blocks_in(container) == 1 and (
        is_heading(kept.tag(container))
        or mentions(before(kept.attribute(container, "class"), LONGEST_CALLOUT_NAMES), "title heading header")
    )


cdef list alert_content(Node alert):
    """Without a title that only names the kind, as the alert's marker does."""
    cdef list children = members(alert)
    cdef Node first = children[0]
    if len(children) == 1 and first.type == DEFINITIONS:
        children = members(first)
        first = children[0]
    if len(children) > 1 and is_leaf(first) and first.text.rstrip(":!").lower() == alert.label:
        return children[1:]
    return children
