# TeX that a page leaves in its text for MathJax or KaTeX to typeset.
# Uses characters.pxi: between, character_at, character_before, is_word_character
# Uses nodes.pxi: DISPLAY_MATH, MATH

cdef enum:  # in characters
    LONGEST_DISPLAY_FORMULA = 4000
    LONGEST_INLINE_FORMULA = 1000
    LONGEST_DOLLAR_FORMULA = 301

cdef const char* ENVIRONMENTS = "equation align gather multline eqnarray"


cdef struct Formula:
    Py_ssize_t start  # with its delimiters
    Py_ssize_t end
    Text tex
    int type


cdef struct FormulaSearch:
    Text text
    Py_ssize_t at
    # Where the last search for a closing bracket ended. Skipping openers before it keeps the scan linear.
    Py_ssize_t brackets_read_to
    Py_ssize_t parentheses_read_to


cdef bint next_formula(FormulaSearch* search, Formula* found) except -1:
    cdef Text text = search.text
    cdef Py_ssize_t at
    cdef bint closed
    for at in range(search.at, text.size):
        if text.data[at] == c'$':
            closed = in_two_dollars(text, at, found) or in_dollars(text, at, found)
        elif text.data[at] != c'\\':
            continue
        elif byte_at(text, at + 1) == c'[':
            closed = in_brackets(text, at, &search.brackets_read_to, found)
        elif byte_at(text, at + 1) == c'(':
            closed = in_brackets(text, at, &search.parentheses_read_to, found)
        else:
            closed = in_environment(text, at, found)
        if closed:
            search.at = found.end
            return True
    return False


cdef bint in_two_dollars(Text text, Py_ssize_t start, Formula* found) noexcept:
    if byte_at(text, start + 1) != c'$':
        return False
    cdef Py_ssize_t end = find_byte(text, c'$', start + 2)
    found[0] = Formula(start, end + 2, between(text, start + 2, end), DISPLAY_MATH)
    return byte_at(text, end + 1) == c'$' and 0 < character_count(found.tex) <= LONGEST_DISPLAY_FORMULA


cdef bint in_dollars(Text text, Py_ssize_t start, Formula* found) except -1:
    """Prices have dollars too, so these must have no space inside them and no word touching outside."""
    cdef Py_ssize_t end = find_byte(text, c'$', start + 1)
    cdef Text tex = between(text, start + 1, end)
    if end == text.size or not 0 < character_count(tex) <= LONGEST_DOLLAR_FORMULA or has_byte(tex, c'\n'):
        return False
    cdef uint32_t preceding = character_before(text, start), next = character_at(text, end + 1)
    found[0] = Formula(start, end + 1, tex, MATH)
    return not (
        is_word_character(preceding) or preceding in (c'\\', c'$')
        or stripped(tex).size < tex.size or ends(tex, "\\")
        or is_word_character(next) or next == c'$'
    )


cdef bint in_brackets(Text text, Py_ssize_t start, Py_ssize_t* read_to, Formula* found) noexcept:
    """Between `\\[` and `\\]`, or `\\(` and `\\)`."""
    cdef bint display = text.data[start + 1] == c'['
    cdef char opener = text.data[start + 1], closer = c']' if display else c')'
    cdef Py_ssize_t end = start + 2
    if start < read_to[0]:
        return False
    for _ in range(LONGEST_DISPLAY_FORMULA if display else LONGEST_INLINE_FORMULA):
        if end == text.size:
            break
        if text.data[end] == c'\\':
            if end + 1 == text.size or text.data[end + 1] in (opener, closer):
                break
            end += 1
        next_character(text, &end)
    read_to[0] = end
    found[0] = Formula(start, end + 2, between(text, start + 2, end), DISPLAY_MATH if display else MATH)
    return found.tex.size and byte_at(text, end) == c'\\' and byte_at(text, end + 1) == closer


cdef bint in_environment(Text text, Py_ssize_t start, Formula* found) except -1:
    cdef Py_ssize_t body = environment_command_end(text, start, "\\begin{"), at = body, end
    if not body:
        return False
    while True:
        at = find_byte(text, c'\\', at)
        end = environment_command_end(text, at, "\\end{")
        if end or at == text.size or environment_command_end(text, at, "\\begin{"):
            break
        at += 1
    found[0] = Formula(start, end, between(text, start, end), DISPLAY_MATH)
    return end and 0 < character_count(between(text, body, at)) <= LONGEST_DISPLAY_FORMULA


cdef Py_ssize_t environment_command_end(Text text, Py_ssize_t at, const char* opening) noexcept:
    """Zero unless a command such as `\\begin{align*}` stands at the position."""
    if not starts(after(text, at), opening):
        return 0
    cdef Py_ssize_t name = at + literal(opening).size, end = name
    while is_lower(byte_at(text, end)):
        end += 1
    if not one_of(between(text, name, end), ENVIRONMENTS):
        return 0
    end += byte_at(text, end) == c'*'
    return end + 1 if byte_at(text, end) == c'}' else 0


cdef bint looks_like_tex(Text text) except -1:
    """Whether it has a command, or a subscript or superscript."""
    cdef Py_ssize_t at
    cdef unsigned char base
    for at in range(text.size):
        if text.data[at] == c'\\' and is_letter(byte_at(text, at + 1)) and is_letter(byte_at(text, at + 2)):
            return True
        if text.data[at] in b"_^":
            base = byte_at(text, at - 1)
            if byte_at(text, at + 1) == c'{':
                return True
            if (is_letter(base) or base == c')') and is_word_character(character_at(text, at + 1)):
                return True
    return False
