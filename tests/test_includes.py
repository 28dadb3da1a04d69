from infra.checks.includes import with_true_headers

PARTS = """# Parts.

cdef enum:
    MOST = 3

cdef struct Row:
    int size

ctypedef int (*Step)(int)

cdef int past(int a):
    return a
"""


def header_of(body, old=""):
    renewed = with_true_headers({"parts.pxi": PARTS, "user.pxi": f"# A user.\n{old}\n{body}"})
    assert renewed["parts.pxi"].startswith("# Parts.\n# Uses no other .pxi file.\n\ncdef enum")
    return renewed["user.pxi"].removesuffix(body)


def test_a_stale_comment_is_replaced_by_the_types_functions_and_constants_in_use():
    body = "cdef int size_of(Row* row):\n    return past(MOST)\n"
    assert header_of(body, "# Uses gone.pxi: gone\n") == "# A user.\n# Uses parts.pxi: Row, past, MOST\n\n"


def test_a_local_name_a_field_or_a_comment_is_no_use():
    body = "def size_of(past, row):\n    return past + row.MOST  # Row\n"
    assert header_of(body) == "# A user.\n# Uses no other .pxi file.\n\n"
