# What a tag, a class or an inline style tells the walk.
# Uses table.pxi: TAG_NUMBERS
# Uses tree.pxi: tag_of, NUMBERED_NAMES

cdef enum Role:
    INLINE
    BLOCK
    COLLAPSED_BLOCK
    CODE_BLOCK
    QUOTATION
    CODE_LINE
    LINE_BREAK
    MEDIA
    SKIPPED
    SPECIAL  # read in a way of its own
    CUSTOM
    SLOTTED  # waits to be read in a slot
    NOTE  # waits to be read after its paragraph


cdef struct TagKind:
    Role role
    uint8_t style
    bint is_paragraph  # holds a line of text, whatever its children's styles say
    bint is_declaration


cdef enum:
    CLASS_WIDGET = 1 << 0
    CLASS_NARROW_SCREEN = 1 << 1
    CLASS_PERMALINK = 1 << 2
    CLASS_GUTTER = 1 << 3
    CLASS_MATH = 1 << 4
    CLASS_MATHJAX = 1 << 5
    CLASS_CODE = 1 << 6
    CLASS_SHIELDED_ADDRESS = 1 << 7
    CLASS_HIDING = 1 << 8
    CLASS_HIDDEN_BY_SHEET = 1 << 9
    CLASS_SCREEN_READER = 1 << 10
    CLASS_COPY = 1 << 11
    CLASS_POPUP = 1 << 12
    CLASS_NOTE = 1 << 13
    CLASS_DARK = 1 << 14
    CLASS_CODE_NAME = 1 << 15
    CLASS_LOOK = 1 << 16
    CLASS_MENTIONS_CODE = 1 << 17
    # Any of those may change what is done with the element.
    NOTABLE_CLASSES = (1 << 18) - 1
    CLASS_LINE_NUMBER = 1 << 18
    CLASS_FORMULA_IMAGE = 1 << 19
    CLASS_BLOCK = 1 << 20
    CLASS_FLEX = 1 << 21
    CLASS_CODE_LINE = 1 << 22
    CLASSES_KNOWN = 1 << 23
    # The most bytes read of an attribute that is tested many times.
    LONGEST_NAMES = 300


_ROLES = {
    **dict.fromkeys(BLOCK_TAGS, BLOCK),
    **dict.fromkeys(PREFORMATTED_TAGS, CODE_BLOCK),
    **dict.fromkeys(MEDIA_TAGS, MEDIA),
    **dict.fromkeys(
        names(
            "style svg select datalist input link meta title canvas map noembed noframes rp rt rtc "
            "source track head"
        ),
        SKIPPED,
    ),
    **dict.fromkeys(names("math mjx-container script template slot noscript dialog textarea"), SPECIAL),
    "br": LINE_BREAK,
    "q": QUOTATION,
}
_STYLES = {
    **dict.fromkeys(("b", "strong"), STYLE_STRONG),
    **dict.fromkeys(("i", "em"), STYLE_EMPHASIS),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), STYLE_CODE),
    **dict.fromkeys(("button", "label"), STYLE_CONTROL),
    **dict.fromkeys(("small", "cite"), STYLE_SMALL),
    "time": STYLE_TIME,
    "sup": STYLE_RAISED,
}
_PARAGRAPH_TAGS = HEADING_TAGS | names("p dt figcaption caption summary")
_DECLARATION_TAGS = names("base link meta script style template title")
_CLASS_LISTS = {
    CLASS_WIDGET: (
        "mw-editsection editsection mw-cite-backlink footnote-backref footnote-back reversefootnote "
        "footnote-return data-footnote-backref backrefs line-numbers-rows copybtn copy-button "
        "copy-code-button copy-btn btn-copy code-copy md-clipboard clipboard-button material-icons "
        "material-icons-outlined material-icons-round material-symbols-outlined material-symbols-rounded "
        "material-symbols-sharp MathJax_Preview tooltiptext hideme notable-traits only-dark pagenum"
    ),
    CLASS_NARROW_SCREEN: "sm:hidden md:hidden lg:hidden d-sm-none d-md-none d-lg-none visible-xs",
    CLASS_PERMALINK: "headerlink hash-link header-anchor heading-anchor anchor-link anchorjs-link permalink",
    CLASS_GUTTER: (
        "lineno linenos linenodiv line-number line-numbers line-numbers-wrapper linenumber line-num ln lnt "
        "line-no gutter rouge-gutter hljs-ln-numbers blob-num crayon-nums cm-gutters "
        "CodeMirror-gutter-wrapper pre-numbering src-line-numbers example-line-numbers "
        "urvanov-syntax-highlighter-nums code-line-numbers"
    ),
    CLASS_MATH: "katex katex-display mwe-math-element",
    CLASS_MATHJAX: "MathJax MathJax_Display MathJax_SVG MathJax_SVG_Display MathJax_CHTML MJXc-display",
    CLASS_CODE: "syntaxhighlighter cm-content CodeMirror-code js-file-line-container crayon-pre",
    CLASS_SHIELDED_ADDRESS: "__cf_email__",
    CLASS_HIDING: "hidden hide d-none is-hidden u-hidden invisible display-none ng-hide",
    CLASS_POPUP: "opacity-0",
    CLASS_CODE_NAME: "fragment programlisting preformatted terminal console highlight hljs prettyprint",
    CLASS_LINE_NUMBER: "select-none hljs-ln-n giallo-ln",
    CLASS_FORMULA_IMAGE: (
        "latex math tex formulaInl formulaDsp equation_image ql-img-inline-formula ql-img-displayed-equation "
        "mwe-math-fallback-image-inline mwe-math-fallback-image-display latexcenter texrender img-latex"
    ),
    CLASS_CODE_LINE: "line code-line token-line codeline code_line cm-line view-line ace_line",
    CLASS_BLOCK: "block d-block",
    CLASS_FLEX: "flex d-flex inline-flex d-inline-flex grid",
}

cdef TagKind[NUMBERED_NAMES] TAG_KINDS
cdef HashMap UNNUMBERED_ROLES, CLASS_FLAGS
cdef list MAP_KEYS = []


cdef Text lasting(str name):
    MAP_KEYS.append(name.encode())
    return text_of(MAP_KEYS[len(MAP_KEYS) - 1])


cdef int index_names() except -1:
    for tag, number in TAG_NUMBERS.items():
        TAG_KINDS[number] = TagKind(
            _ROLES.get(tag, INLINE), _STYLES.get(tag, 0), tag in _PARAGRAPH_TAGS, tag in _DECLARATION_TAGS
        )
    for tag in _ROLES.keys() - TAG_NUMBERS.keys():
        entry(&UNNUMBERED_ROLES, lasting(tag))[0] = _ROLES[tag]
    for flag, listed in _CLASS_LISTS.items():
        for name in listed.split():
            entry(&CLASS_FLAGS, lasting(name))[0] |= <uint64_t> flag
    return 0


index_names()


cdef inline TagKind kind_of(const Node* element) noexcept nogil:
    if element.name < NUMBERED_NAMES:
        return TAG_KINDS[element.name]
    cdef Role role = <Role> lookup(&UNNUMBERED_ROLES, tag_of(element))
    return TagKind(CUSTOM if role == INLINE and has_byte(tag_of(element), c'-') else role, 0, False, False)


cdef inline bint is_container(Role role) noexcept nogil:
    return role in (BLOCK, COLLAPSED_BLOCK, CODE_BLOCK)


cdef inline bint is_named(const Node* element, const char* listed) noexcept nogil:
    return mentions(attribute(element, "class"), listed) or mentions(attribute(element, "id"), listed)


cdef bint is_for_screen_readers(Text name) noexcept nogil:
    if name.size < 7:
        return False
    cdef Py_ssize_t at = find(name, literal("sr-only"), 0)
    return (
        (at < name.size and byte_at(name, at - 1) not in b":-")
        or (has(name, "isually") and mentions(name, "isuallyhidden isually-hidden isually_hidden"))
        or (has(name, "screen") and has_any(name, SCREEN_READER_NAMES))
        or has(name, "element-invisible")
        or has(name, "show-for-sr")
    ) and not hides_a_part(name)


cdef const char* SCREEN_READER_NAMES = (
    "screen-reader-text screen-reader-only screenreader-text screenreader-only a-offscreen"
)


cdef bint hides_a_part(Text name) noexcept nogil:
    """As Drupal's `field--label-visually_hidden` hides the field's label, and not the field."""
    cdef Py_ssize_t at
    cdef Text rest, part
    cdef const char* parts
    for at in range(name.size):
        rest = after(name, at + 1)
        if name.data[at] in b"-_" and (starts(rest, "vis") or starts(rest, "screen") or starts(rest, "sr-")):
            parts = "label title legend heading caption has with"
            while parts[0]:
                part = next_listed(&parts)
                if at >= part.size and same(Text(name.data + at - part.size, part.size), part):
                    return True
    return False


cdef bint next_declaration(Text* style, Text* name, Text* value) noexcept nogil:
    """Moves the first `name: value` out of an inline style. False when there is none."""
    if not style.size:
        return False
    cdef Text declaration = before(style[0], find_byte(style[0], c';', 0))
    cdef Py_ssize_t colon = find_byte(declaration, c':', 0)
    name[0], value[0] = stripped(before(declaration, colon)), stripped(after(declaration, colon + 1))
    style[0] = after(style[0], declaration.size + 1)
    return True


cdef bint declares(Text css, const char* name, const char* values) noexcept nogil:
    """Whether CSS has `name`, a colon, and one of the values or a longer one."""
    cdef Py_ssize_t at = 0
    cdef Text value, wanted
    cdef const char* listed
    while True:
        at = find(css, literal(name), at) + literal(name).size
        if at > css.size:
            return False
        value = left_stripped(after(css, at))
        if skip(&value, ":"):
            value, listed = left_stripped(value), values
            while listed[0]:
                wanted = next_listed(&listed)
                if same(before(value, wanted.size), wanted):
                    return True
