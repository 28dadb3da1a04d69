# Classes that are known by a part of their name, since every site spells them its own way.
# Uses copies.pxi: names_dark_version, POPUP_NAMES
# Uses element_names.pxi: CLASS_CODE_NAME, CLASS_COPY, CLASS_DARK, CLASS_LINE_NUMBER, CLASS_MENTIONS_CODE, ...
# Uses inline_notes.pxi: names_note
# Uses listings.pxi: names_code

cdef enum:  # four letters as one number
    COPY = 0x636F7079
    CLIP = 0x636C6970
    CODE_ = 0x636F6465
    DARK = 0x6461726B
    LINE = 0x6C696E65
    NOTE_ = 0x6E6F7465
    POPO = 0x706F706F
    POPU = 0x706F7075
    LTIP = 0x6C746970
    RCAR = 0x72636172


cdef int hinted_flags(Text name) noexcept nogil:
    """One pass looks for four-letter fragments, and only a name that has one is tested in full."""
    cdef uint32_t letters = 0
    cdef Py_ssize_t at
    cdef int flags = 0
    name = before(name, LONGEST_NAMES)
    for at in range(name.size):
        letters = letters << 8 | <unsigned char> name.data[at] | 0x20
        if letters in (COPY, CLIP):
            flags |= CLASS_COPY
        elif letters in (LTIP, POPO, POPU, RCAR):
            flags |= CLASS_POPUP if mentions(name, POPUP_NAMES) else 0
        elif letters == NOTE_:
            flags |= CLASS_NOTE if names_note(name) else 0
        elif letters == DARK:
            flags |= CLASS_DARK if names_dark_version(name) else 0
        elif letters == CODE_:
            flags |= CLASS_MENTIONS_CODE | (CLASS_CODE_NAME if names_code(name) else 0)
        elif letters == LINE and byte_at(name, at + 1) in b"nN-_":
            if mentions(after(name, at - 3), "lineno linenu line-no line-nu line_no line_nu"):
                flags |= CLASS_LINE_NUMBER
    return flags
