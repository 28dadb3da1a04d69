# Roles and hashed tokens from an element's tag, role, class and id.
# Uses statistics.pxi: add_number, roles_named, BUCKETS

cdef enum:
    LONGEST_NAME = 240
    MOST_STEMS = 8  # with one first letter


cdef enum:
    CLASS_LIST, IDENTITY, ARIA_ROLE, ITEMPROP, TEST_ID, HIDING, NAMING_ATTRIBUTES


cdef Text[<int> NAMING_ATTRIBUTES] NAMING
split_listed("class id role itemprop data-testid aria-hidden", NAMING)

cdef uint64_t SIDEBAR = roles_named("sidebar"), ARIA_HIDDEN = roles_named("aria_hidden")
# These describe a state or a post's subject (`has-sidebar`, `tag-cookies`), not the element.
cdef const char* INCIDENTAL_PREFIXES = "has no with without tag category author format status"
# Manuals put their notes and warnings in an `aside`, in the middle of the text.
cdef const char* CALLOUTS = "admonition callout note tip warning caution footnote footnotes"


cdef struct Stem:
    Text text
    uint64_t roles


cdef struct Name:
    uint64_t roles
    int first  # its tokens, among those of its page
    int count


cdef uint32_t[256] CRC_STEPS


cdef void fill_crc_steps() noexcept:
    cdef uint32_t byte, value
    for byte in range(256):
        value = byte
        for _ in range(8):
            value = value >> 1 ^ (0xEDB88320U if value & 1 else 0U)
        CRC_STEPS[byte] = value


fill_crc_steps()


cdef inline int token_hash(Text token) noexcept nogil:
    """zlib's CRC-32, as `page_type.token_hash` has it."""
    cdef uint32_t crc = 0xFFFFFFFFU
    cdef Py_ssize_t at
    for at in range(token.size):
        crc = CRC_STEPS[(crc ^ <unsigned char> token.data[at]) & 0xFF] ^ crc >> 8
    return ~crc & (BUCKETS - 1)


@cython.final
cdef class NameRoles:
    """The roles of whole names, of their parts, and of stems inside those. Each is a mapping to role bits."""

    cdef HashMap whole_names, parts
    cdef Stem[256][MOST_STEMS + 1] stems
    cdef list keys

    def __init__(self, whole_names, parts, stems):
        cdef Text text
        cdef Stem* stem
        self.keys = []
        for name, roles in whole_names.items():
            entry(&self.whole_names, self.lasting(name))[0] = roles
        for name, roles in parts.items():
            entry(&self.parts, self.lasting(name))[0] = roles
        for name, roles in stems.items():
            text = self.lasting(name)
            stem = self.stems[byte_at(text, 0)]
            while stem.roles:
                stem += 1
            if stem == &self.stems[byte_at(text, 0)][MOST_STEMS]:
                raise ValueError(f"too many stems begin as {name} does")
            stem[0] = Stem(text, roles)

    def __dealloc__(self):
        release_map(&self.whole_names)
        release_map(&self.parts)

    cdef Text lasting(self, str name):
        utf8 = name.encode()
        self.keys.append(utf8)
        return text_of(utf8)

    cdef uint64_t of_part(self, Text part) noexcept nogil:
        cdef uint64_t roles = lookup(&self.parts, part)
        cdef Stem* stem
        while part.size:
            stem = self.stems[byte_at(part, 0)]
            while stem.roles and not same(before(part, stem.text.size), stem.text):
                stem += 1
            if stem.roles and not (starts(part, "commentary") or starts(part, "commentari")):
                roles |= stem.roles
                part = after(part, stem.text.size)
            else:
                part = after(part, 1)
        return roles


@cython.final
cdef class PageNames:
    """Describes one page's elements. Each distinct tag and class attribute is taken apart once."""

    cdef NameRoles known
    cdef Buffer tokens, remembered, lower_case
    cdef HashMap tags, class_lists  # to a place in `remembered`, counted from 1

    def __init__(self, NameRoles known):
        self.known = known

    def __dealloc__(self):
        release(&self.tokens)
        release(&self.remembered)
        release(&self.lower_case)
        release_map(&self.tags)
        release_map(&self.class_lists)

    cdef inline int* tokens_of(self, Name name) noexcept nogil:
        return <int*> self.tokens.data + name.first

    cdef int describe(self, Text tag, const Node* element, Name* name) except -1 nogil:
        """With no element, only the tag counts."""
        cdef Text[<int> NAMING_ATTRIBUTES] values
        find_attributes(element, NAMING, NAMING_ATTRIBUTES, values)
        cdef Text classes = first_characters(values[<int> CLASS_LIST], LONGEST_NAME)
        cdef Text purpose = values[<int> ITEMPROP] if values[<int> ITEMPROP].size else values[<int> TEST_ID]
        name[0] = Name(0, self.tokens.size // sizeof(int), 0)
        self.add_remembered(&self.tags, tag, name)
        self.add_remembered(&self.tags, first_characters(values[<int> ARIA_ROLE], LONGEST_NAME), name)
        self.add_remembered(&self.class_lists, classes, name)
        if equals(tag, "aside") and is_callout(classes):
            name.roles &= ~SIDEBAR
        self.add_name(first_characters(values[<int> IDENTITY], LONGEST_NAME), name)
        self.add_name(first_characters(purpose, LONGEST_NAME), name)
        if equals(values[<int> HIDING], "true"):
            name.roles |= ARIA_HIDDEN
        return 0

    cdef int add_remembered(self, HashMap* known, Text text, Name* name) except -1 nogil:
        if not text.size:
            return 0
        cdef uint64_t* place = entry(known, text)
        cdef Name own = Name(0, self.tokens.size // sizeof(int), 0)
        cdef Text word
        if place[0]:
            own = (<Name*> self.remembered.data)[place[0] - 1]
            reserve(&self.tokens, own.count * sizeof(int))  # so that the source does not move
            append(&self.tokens, self.tokens_of(own), own.count * sizeof(int))
        else:
            if known == &self.tags:
                self.lower_case.size = 0
                write(&self.lower_case, literal("<"))
                write(&self.lower_case, text)
                self.add_part(written(&self.lower_case), &own)
            else:
                while next_word(&text, &word):
                    self.add_name(word, &own)
            append(&self.remembered, &own, sizeof(own))
            place[0] = self.remembered.size // sizeof(own)
        name.roles |= own.roles
        name.count += own.count
        return 0

    cdef int add_name(self, Text text, Name* name) except -1 nogil:
        cdef Py_ssize_t at, size
        if not text.size:
            return 0
        self.lower_case.size = 0
        write(&self.lower_case, text)
        for at in range(text.size):
            self.lower_case.data[at] = lowered(text.data[at])
        cdef Text lower = written(&self.lower_case)
        name.roles |= lookup(&self.known.whole_names, lower)
        # Utility classes with a variant or a value (`md:flex`, `h-[var(--nav)]`) say nothing of purpose.
        if has_byte(text, c':') or has_byte(text, c'[') or is_incidental(lower):
            return 0
        at = 0
        while at < text.size:
            size = part_size(after(text, at))
            if size:
                self.add_part(Text(lower.data + at, size), name)
            at += max(size, 1)
        return 0

    cdef int add_part(self, Text part, Name* name) except -1 nogil:
        name.roles |= self.known.of_part(part)
        name.count += 1
        return add_number(&self.tokens, token_hash(part))


cdef inline Py_ssize_t part_size(Text text) noexcept nogil:
    """Of the word that opens a name: `post` in `postNav`, `Nav` in `NavBar`, `HTML` in `HTMLPage`."""
    cdef Py_ssize_t start = is_upper(byte_at(text, 0)), end = start
    while is_lower(byte_at(text, end)):
        end += 1
    if end - start >= 2:
        return end
    end = 0
    while is_upper(byte_at(text, end)):
        end += 1
    end -= is_lower(byte_at(text, end))
    return end if end >= 2 else 0


cdef bint is_incidental(Text name) noexcept nogil:
    cdef Py_ssize_t dash = find_byte(name, c'-', 0)
    cdef Text rest = after(name, dash + 1)
    return (
        dash < name.size
        and one_of(before(name, dash), INCIDENTAL_PREFIXES)
        and not (starts(rest, "bio") or one_of(before(rest, 4), "info list name") or starts(rest, "box"))
    )


cdef bint is_callout(Text classes) noexcept nogil:
    cdef Py_ssize_t size
    while classes.size:
        size = 0
        while (
            is_letter(byte_at(classes, size))
            or is_digit(byte_at(classes, size))
            or byte_at(classes, size) == c'_'
        ):
            size += 1
        if one_of(before(classes, size), CALLOUTS):
            return True
        classes = after(classes, size + 1)
    return False
