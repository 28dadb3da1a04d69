# Tables that only align equations and their numbers.
# Uses document.pxi: attach
# Uses kept.pxi: Kept
# Uses nodes.pxi: Node, Span, last_child, members, DISPLAY_MATH, MATH, PARAGRAPH, TEXT

cdef enum:
    LONGEST_EQUATION_NUMBER = 12  # in bytes
    LONGEST_CONNECTIVE = 16  # such as `=` or `for all`, in a cell between formulas
    MOST_JOINED_TEX_BYTES = 20_000

cdef const char* EQUATION_TABLE_NAMES = "ltx_eq <equation> <eqn> eqnarray numblk disp-formula"


cdef bint lays_out_equations(Kept kept, int table, int end) noexcept:
    """Whether a table has no header, and only formulas with at least one number, or a class that says so.

    `end` is the first container after it.
    """
    cdef bint is_named = mentions(kept.attribute(table, "class"), EQUATION_TABLE_NAMES)
    cdef bint has_number = False, has_formula = False, opens_row = True
    cdef int inner, block
    cdef Text text
    for inner in range(table + 1, end):
        if equals(kept.tag(inner), "th") or equals(kept.tag(inner), "table"):
            return False
        opens_row |= equals(kept.tag(inner), "tr")
        if not equals(kept.tag(inner), "td"):
            continue
        for block in range(kept.containers[inner].lo, kept.containers[inner].hi):
            text = block_text(kept.table, block)
            if is_equation_number(text):
                has_number = True
                continue
            if is_formula_block(kept.table, block):
                has_formula = True
            elif not is_named and (opens_row or text.size > LONGEST_CONNECTIVE):
                return False
            opens_row = False
    return has_formula and (has_number or is_named)


cdef inline bint is_equation_number(Text text) noexcept:
    """`(3)`, `(2.1b)` or `(A.4)`."""
    return (
        text.size <= LONGEST_EQUATION_NUMBER and starts(text, "(") and ends(text, ")")
        and has_any(text, "0 1 2 3 4 5 6 7 8 9") and not has_any(text, ", + = ^ \\")
    )


cdef bint is_formula_block(Table table, int block) noexcept:
    """Whether it opens with a formula or with raw TeX, or is an equation in ordinary letters."""
    cdef Text text = block_text(table, block)
    cdef PieceRow piece
    for piece in table.piece_rows[table.block_rows[block].first_piece : table.block_rows[block].end_piece]:
        if not is_blank(piece.text):
            if piece.mark != NO_MARK and table.mark_rows[piece.mark].kind in (
                MARK_FORMULA, MARK_DISPLAY_FORMULA
            ):
                return True
            break
    if starts(text, "\\") or (starts(text, "$") and ends(text, "$") and text.size > 2):
        return True
    return has_byte(before(text, 2 * LONGEST_CONNECTIVE), c'=')


cdef int add_to_equation(Node branch, Node leaf, int row) except -1:
    """The formulas of one row make one displayed formula. The row's number stays a paragraph."""
    cdef list spans = members(leaf)
    cdef Span span = spans[0], earlier
    cdef Node last = last_child(branch)
    cdef bint continues_row = last is not None and last.type == PARAGRAPH and last.container == row
    cdef bint is_operator = continues_row and span.type == TEXT and one_of(text_of(span.utf8), "= < > + -")
    if len(spans) > 1 or not (span.type in (MATH, DISPLAY_MATH) or is_operator):
        return attach(branch, leaf)
    if continues_row:
        earlier = members(last)[0]
        if len(earlier.utf8) < MOST_JOINED_TEX_BYTES:
            earlier.utf8 += b" " + span.utf8
            return 0
    span.type, leaf.container = DISPLAY_MATH, row
    return attach(branch, leaf)
