# The real address of an image or an embed.
# Uses characters.pxi: bytes_of

cdef enum:
    MOST_PICTURE_SOURCES = 12

cdef tuple LAZY_SOURCES = (
    b"data-src", b"data-lazy-src", b"data-original", b"data-lazy", b"data-original-src", b"data-actualsrc",
    b"data-lazyload", b"data-echo", b"data-cfsrc", b"nitro-lazy-src",
)
cdef tuple LAZY_SOURCE_SETS = (b"data-srcset", b"data-lazy-srcset")
cdef tuple SOURCE_SETS = (*LAZY_SOURCE_SETS, b"srcset")
cdef tuple LIKELY_SOURCES = (*LAZY_SOURCES, *LAZY_SOURCE_SETS, b"src", b"srcset")
cdef tuple LAST_RESORTS = (b"data-url", b"data-image", b"data-img", b"data-full-src")
cdef tuple EMBED_SOURCES = (*LAZY_SOURCES, b"src", b"data")
cdef const char* PLACEHOLDER_FILES = (
    "blank spacer pixel transparent clear empty gray grey loading loader spinner lazy 1x1 1px"
)
cdef const char* TRACKERS = "doubleclick. googletagmanager. googlesyndication. /plugins/like /recaptcha/"


def image_source(node, addresses):
    return image_address(<const Element*> <Py_ssize_t> node.mem_id, addresses)


cdef str image_address(const Element* image, addresses):
    if is_speck(image):
        return None
    return (
        first_real_source(image, LIKELY_SOURCES, addresses)
        or picture_source(image.parent, addresses)
        or first_real_source(image, LAST_RESORTS, addresses)
    )


cdef str picture_source(const Element* picture, addresses):
    cdef const Element* child = picture.first_child if equals(tag_of(picture), "picture") else NULL
    cdef int seen = 0
    while child and seen < MOST_PICTURE_SOURCES:
        if equals(tag_of(child), "source"):
            address = first_real_source(child, SOURCE_SETS, addresses)
            if address:
                return address
        seen += not data_of(child).data
        child = child.next
    return None


cdef str first_real_source(const Element* element, tuple names, addresses):
    cdef bytes name, source
    cdef Text value
    for name in names:
        value = attribute(element, name)
        if value.size:
            source = largest_source(to_str(value)).encode() if name in SOURCE_SETS else bytes_of(value)
            if not is_placeholder(source.lower()):
                address = addresses.resource(to_str(text_of(source)))
                if address:
                    return address
    return None


cdef bint is_placeholder(bytes lower_case) except -1:
    cdef Text rest = text_of(lower_case), segment, extension
    cdef bint in_plugins = False, is_first = True
    cdef Py_ssize_t dot
    if has_any(rest, "-lqip _lqip /lqip"):
        return True
    while True:
        segment = before(rest, find_byte(rest, c'/', 0))
        dot = find_byte(segment, c'.', 0)
        extension = before(after(segment, dot), 4)
        if one_of(extension, ".gif .png .svg") and one_of(before(segment, dot), PLACEHOLDER_FILES):
            return True
        if in_plugins and has(segment, "lazy"):
            return True
        if segment.size == rest.size:
            return has_any(segment, "placeholder lazyload lazy-load lazy_load")
        in_plugins, is_first = not is_first and equals(segment, "plugins"), False
        rest = after(rest, segment.size + 1)


cdef str embed_address(Element* embed, addresses):
    cdef Text video = attribute(embed, "videoid")
    if not video.size and equals(tag_of(embed), "amp-youtube"):
        video = attribute(embed, "data-videoid")
    if video.size:
        return addresses.resource(f"https://www.youtube.com/watch?v={to_str(video)}")
    address = None if is_speck(embed) else embed_source(embed, addresses)
    if not address:
        return None
    cdef bytes utf8 = address.encode("utf-8", "replace")
    return None if has_any(text_of(utf8), TRACKERS) else address


cdef str embed_source(Element* embed, addresses):
    cdef bytes name
    cdef Text value
    for name in EMBED_SOURCES:
        value = attribute(embed, name)
        address = addresses.resource(to_str(value)) if value.size else None
        if address:
            return address
    cdef Element* inner = embed
    while inner and not (equals(tag_of(inner), "source") and attribute(inner, "src").data):
        inner = following(inner, embed)
    return addresses.resource(to_str(attribute(inner, "src"))) if inner else None


cdef bint is_speck(const Element* element) except -1:
    cdef const char* tiny = "0 1 0px 1px"
    cdef bytes name
    if not (one_of(attribute(element, "width"), tiny) and one_of(attribute(element, "height"), tiny)):
        return False
    for name in LAZY_SOURCES:
        if attribute(element, name).data:
            return False
    return True
