# The characters and words of a text, counted alike for every script.
# Uses names.pxi: NameRoles
# Uses statistics.pxi: Arena, add_number, makes_words, BUCKETS, CHARACTER_KINDS, DIGIT, LOWER, UNSPACED

cdef enum:
    BASIC_PLANE = 0x10000
    SAMPLE = 1500  # characters read from each text; a longer one is scaled up from these
    PLACES = 32


cdef uint64_t[PLACES] PLACE_WEIGHTS


cdef void fill_place_weights() noexcept:
    cdef uint64_t place, step
    for place in range(PLACES):
        step = (place + 1) * 0x9E3779B97F4A7C15ULL
        PLACE_WEIGHTS[place] = step * step * step | 1


fill_place_weights()


cdef struct TextStats:
    float words
    float characters[<int> CHARACTER_KINDS]
    uint8_t first
    uint8_t last


cdef inline uint64_t scrambled(uint64_t code) noexcept nogil:
    code = (code + 1) * 0xD6E8FEB86659FD93ULL
    return code ^ code >> 29


@cython.final
cdef class Lexicon:
    """What is known of characters, words and names. lexicon.py gathers it."""

    cdef uint8_t[BASIC_PLANE] kinds
    cdef uint16_t[BASIC_PLANE] lower_case
    cdef float[BASIC_PLANE] worth
    cdef uint64_t* stop_words  # for each word's hash, a bit for each language
    cdef uint16_t* phrases
    cdef NameRoles names
    cdef Arena arena

    def __init__(self, kinds, lower_case, worth, stop_words, phrases, NameRoles names not None):
        self.arena, self.names = Arena(), names
        memcpy(self.kinds, memory_of(kinds, sizeof(self.kinds)), sizeof(self.kinds))
        memcpy(self.lower_case, memory_of(lower_case, sizeof(self.lower_case)), sizeof(self.lower_case))
        memcpy(self.worth, memory_of(worth, sizeof(self.worth)), sizeof(self.worth))
        self.stop_words = <uint64_t*> self.arena.zeros(BUCKETS, sizeof(uint64_t))
        self.phrases = <uint16_t*> self.arena.zeros(BUCKETS, sizeof(uint16_t))
        cdef int bit
        for bit, words in enumerate(stop_words):
            for word in self.first_hashes(words):
                self.stop_words[<int> word] |= 1ULL << bit
        for bit, words in enumerate(phrases):
            for word in self.first_hashes(words):
                self.phrases[<int> word] |= 1 << bit

    cdef list first_hashes(self, words):
        cdef Arena arena = Arena()
        cdef Buffer* hashes = arena.buffer()
        cdef TextStats stats
        found = []
        for word in words:
            hashes.size = 0
            utf8 = word.encode()
            self.read(text_of(utf8), &stats, hashes)
            if hashes.size:
                found.append((<int*> hashes.data)[0])
        return found

    def count_words(self, str text not None):
        cdef Arena arena = Arena()
        cdef TextStats stats
        utf8 = text.encode(errors="replace")
        self.read(text_of(utf8), &stats, arena.buffer())
        return stats.words

    cdef int read(self, Text text, TextStats* stats, Buffer* hashes) except -1 nogil:
        """Adds the hash of each word in lower case. In an unspaced script, of each pair of characters."""
        cdef uint16_t[SAMPLE + 1] codes
        cdef int[<int> CHARACTER_KINDS] counts
        cdef Py_ssize_t at = 0
        cdef int length = 0, index = 0, start, kind
        cdef double words = 0
        cdef uint64_t total
        while at < text.size and length < SAMPLE:
            codes[length] = min(next_character(text, &at), <uint32_t> BASIC_PLANE - 1)
            length += 1
        if at < text.size:
            codes[length - 1] = min(last_character(text), <uint32_t> BASIC_PLANE - 1)
        codes[length] = c' '
        memset(counts, 0, sizeof(counts))
        for start in range(length + 1):
            counts[self.kinds[codes[start]]] += 1
        while index < length:
            start, kind = index, self.kinds[codes[index]]
            index += 1
            if not makes_words(kind):
                continue
            total = self.value_at(codes[start], 0)
            if kind == UNSPACED:
                total += self.value_at(codes[index], 1)
            while kind != UNSPACED and LOWER <= self.kinds[codes[index]] <= DIGIT:
                total += self.value_at(codes[index], index - start)
                index += 1
            words += self.worth[codes[start]]
            add_number(hashes, (total >> 40) & (BUCKETS - 1))
        stats.words = words * (length + character_count(after(text, at))) / max(length, 1)
        for kind in range(CHARACTER_KINDS):
            stats.characters[kind] = counts[kind] / (length + 1.0)
        stats.first, stats.last = self.kinds[codes[0]], self.kinds[codes[max(length - 1, 0)]]
        return 0

    cdef inline uint64_t value_at(self, uint16_t code, unsigned int place) noexcept nogil:
        return scrambled(self.lower_case[code]) * PLACE_WEIGHTS[place % PLACES]
