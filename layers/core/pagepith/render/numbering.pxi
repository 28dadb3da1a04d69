# The letters and Roman numerals by which a list's items are cited.
# Uses kept.pxi: Kept

cdef enum:
    LARGEST_NUMERAL = 3999

cdef tuple NUMERALS = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)


cdef str numbering_of(Kept kept, int item):
    """`a`, `A`, `i` or `I`, as an `ol`'s `type` has it. Empty for figures."""
    cdef int ordered_list = kept.containers[item].parent
    cdef int look = kept.containers[item].look & LOOK_NUMBERING or kept.containers[ordered_list].look
    if look & LOOK_NUMBERING:
        numbering = "i" if look & LOOK_ROMAN else "a"
        return numbering.upper() if look & LOOK_CAPITALS else numbering
    cdef Text given = kept.attribute(ordered_list, "type")
    return to_str(given) if one_of(given, "a A i I") else ""


cdef str item_marker(int number, str numbering):
    if not 0 < number <= LARGEST_NUMERAL:
        return str(number)
    marker = ""
    if numbering in "aA":
        while number:
            marker = chr(ord("a") + (number - 1) % 26) + marker
            number = (number - 1) // 26
    else:
        for value, numeral in NUMERALS:
            marker += numeral * (number // value)
            number %= value
    return marker.upper() if numbering.isupper() else marker
