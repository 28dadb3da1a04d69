# What tree construction does with each element, in the terms of the HTML standard.
# Uses no other .pxi file.

cdef enum:
    VOID = 1 << 0
    RAW_TEXT = 1 << 1
    ROOT = 1 << 2
    SPECIAL = 1 << 3
    FORMATTING = 1 << 4
    HEADING = 1 << 5
    CLOSES_PARAGRAPH = 1 << 6
    SCOPE = 1 << 7  # an end tag does not reach past it
    BUTTON_SCOPE = 1 << 8
    LIST_SCOPE = 1 << 9
    TABLE_SCOPE = 1 << 10
    ITEM_SCOPE = 1 << 11
    MARKER = 1 << 12  # formatting from outside it is not reopened inside it
    TABLE_PART = 1 << 13
    ROW_GROUP = 1 << 14
    CELL = 1 << 15
    DEFINITION = 1 << 16
    RUBY_PART = 1 << 17
    OPENS_FOREIGN = 1 << 18
    LEAVES_FOREIGN = 1 << 19
    HOLDS_HTML = 1 << 20  # when it is an SVG or MathML element
    FOREIGN = 1 << 21
    HOLDS_TABLES = 1 << 22
    KNOWN = 1 << 23


cdef struct Tag:
    uint64_t name  # a hash
    uint32_t kind


cdef HashMap KINDS


cdef uint64_t declare(listed, uint32_t kind) except? 0:
    """Returns the hash of the last name."""
    cdef uint64_t name = 0
    for tag in names(listed) if isinstance(listed, str) else listed:
        utf8 = tag.encode()
        name = hash_of(text_of(utf8))
        entry(&KINDS, number_key(name))[0] |= kind | KNOWN
    return name


_TABLE_PARTS = names("tbody thead tfoot tr td th caption colgroup col")
_MARKERS = names("td th caption object template marquee applet")
_SPECIAL = BLOCK_TAGS | _MARKERS | _TABLE_PARTS | names("button select noscript")
declare(VOID_TAGS, VOID)
declare("script style textarea title xmp iframe noembed noframes", RAW_TEXT)
declare("html head body", ROOT)
declare(_SPECIAL, SPECIAL)
declare(_SPECIAL - names("address div p"), ITEM_SCOPE)
declare("a b big code em font i nobr s small strike strong tt u", FORMATTING)
declare(HEADING_TAGS, HEADING)
declare(BLOCK_TAGS - _TABLE_PARTS - names("table legend marquee"), CLOSES_PARAGRAPH)
declare(_MARKERS, MARKER | SCOPE)
declare("ul ol", LIST_SCOPE)
declare(_TABLE_PARTS, TABLE_PART)
declare("tbody thead tfoot", ROW_GROUP)
declare("td th", CELL)
declare("td th caption template", HOLDS_TABLES)
declare("dd dt", DEFINITION)
declare("rb rp rt", RUBY_PART)
declare("svg math", OPENS_FOREIGN)
declare("foreignobject desc title mi mo mn ms mtext", HOLDS_HTML)
declare(
    "b big blockquote body br center code dd div dl dt em embed h1 h2 h3 h4 h5 h6 head hr i img li listing "
    "menu meta nobr ol p pre ruby s small span strong strike sub sup table tt u ul var",
    LEAVES_FOREIGN,
)
cdef uint64_t TABLE = declare("table", SCOPE | TABLE_SCOPE), TEMPLATE = declare("template", TABLE_SCOPE)
cdef uint64_t BUTTON = declare("button", BUTTON_SCOPE), SELECT = declare("select", SCOPE)
cdef uint64_t TBODY = declare("tbody", 0), ROW = declare("tr", 0), PARAGRAPH = declare("p", 0)
cdef uint64_t ITEM = declare("li", 0), LINK = declare("a", 0), NOBR = declare("nobr", 0)
cdef uint64_t FORM = declare("form", 0), OPTION = declare("option", 0), OPTGROUP = declare("optgroup", 0)
cdef uint64_t RUBY = declare("ruby", 0), PLAINTEXT = declare("plaintext", 0), BREAK = declare("br", 0)
cdef uint64_t NOSCRIPT = declare("noscript", 0), FRAMESET = declare("frameset", 0)


cdef inline Tag tag_with(uint64_t name) noexcept nogil:
    return Tag(name, lookup(&KINDS, number_key(name)))
