# The signatures in an API's reference, which generators set in many styles and are written as code.
# Uses kept.pxi: Kept

cdef enum:
    MOST_SIGNATURE_BLOCKS = 80
    SIGNATURE_NODES_ASKED = 12
    LONGEST_LABEL_NAMES = 60

cdef const char* SIGNATURE_CLASSES = (
    "sig sig-object member-signature type-signature memberSignature code-header memproto func_signature "
    "tsd-signature api-signature method-signature function-signature doc-signature"
)


cdef bint is_signature(Kept kept, int container) noexcept:
    if not kept.count_in(container) or kept.blocks_in(container) > MOST_SIGNATURE_BLOCKS:
        return False
    cdef Text classes = kept.attribute(container, "class")
    cdef Element* root = kept.containers[container].node
    cdef Element* node = root
    cdef bint is_term = equals(tag_of(root), "dt")
    if has_any(classes, "sig Sig code-header memproto") and has_word(classes, SIGNATURE_CLASSES):
        # A forum's `sig` and a listing's `code-header` are not API signatures.
        return is_term or (is_heading(tag_of(root)) or not has_word(classes, "sig code-header"))
    for _ in range(SIGNATURE_NODES_ASKED if is_term else 0):
        if not node:
            break
        if has_word(attribute(node, "class"), "descname sig-name signature"):
            return True
        node = following(node, root)
    return False


cdef inline bint stands_beside_signature(const Element* element) noexcept:
    return has_word(before(attribute(element, "class"), LONGEST_LABEL_NAMES), "viewcode-link mlabel srclink")
