# A picture that the page has twice, for a lightbox, another screen or a reader without scripts.
# Uses nodes.pxi: Span

cdef enum:
    TWIN_LEVELS_ASKED = 4
    LONGEST_TWIN_NAMES = 160

cdef const char* SECOND_COPY_NAMES = "lightbox modal <zoom enlarge fullscreen full-screen overlay"
cdef const char* SCREEN_NAMES = "mobile desktop tablet :hidden -none"


@cython.final
cdef class Twins:
    cdef Span last
    cdef const Element* last_element
    cdef bint is_beside  # no text has come since the last image, and it lies in the same item or cell
    cdef int branch

    cdef inline void enter(self, int branch) noexcept:
        self.is_beside &= branch == self.branch
        self.branch = branch

    cdef inline void pass_text(self, Text text) noexcept:
        self.is_beside = self.is_beside and is_blank(text)

    cdef bint repeats(self, Span image, const Element* element) except -1:
        """Asked of each image in turn."""
        if self.last is not None and self.is_twin(image, element):
            return True
        self.last, self.last_element, self.is_beside = image, element, True
        return False

    cdef bint is_twin(self, Span image, const Element* element) except -1:
        cdef bint same_words = len(image.utf8) and image.utf8 == self.last.utf8
        if self.is_beside and equals(tag_of(element.parent), "noscript"):
            return same_words or not image.utf8 or not self.last.utf8 or self.same_picture(image)
        if self.is_beside and same_words and lies_in_named(element, SCREEN_NAMES, 2):
            return True
        if self.is_beside and self.same_picture(image):
            return True
        if not lies_in_named(element, SECOND_COPY_NAMES, TWIN_LEVELS_ASKED):
            return False
        # In a gallery, every picture may have such a name, and the same description.
        is_first_copy = not lies_in_named(self.last_element, SECOND_COPY_NAMES, TWIN_LEVELS_ASKED)
        return (same_words and is_first_copy) or self.same_picture(image)

    cdef bint same_picture(self, Span image) except -1:
        if image.source == self.last.source or image.source == self.last.href:
            return True
        return picture_of(image.source) == picture_of(self.last.source)


cdef bint lies_in_named(const Element* element, const char* names, int levels) noexcept:
    for _ in range(levels):
        if mentions(before(attribute(element, "class"), LONGEST_TWIN_NAMES), names):
            return True
        if element.parent:
            element = element.parent
    return False
