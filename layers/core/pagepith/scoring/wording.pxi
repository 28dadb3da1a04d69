# What each block's words say: whether it is prose, and what it shares with the head and with other blocks.
# Uses statistics.pxi: Arena, BlockStats, clipped, lowest_bit, BUCKETS, COMMA, H1, H2, H3, LINK, QUOTE, STOP
# Uses words.pxi: Lexicon, TextStats

cdef enum:
    # The head's statements are read as three more texts after the blocks.
    TITLE, DESCRIPTION, STRUCTURED, STATEMENTS


cdef enum:
    LEADING_WORDS = 12
    TOPIC_BUCKETS = 1 << 13
    LANGUAGES = 64
    LANGUAGE_SAMPLE = 400
    LONG_BLOCK_WORDS = 15


cdef double LEAST_STOP_SHARE = 0.12, USUAL_STOP_SHARE = 0.4
cdef float LEAST_WORDS = 0.3


cdef inline bint contains(const uint8_t* hashes, int hash) noexcept nogil:
    return hashes[hash >> 3] >> (hash & 7) & 1


cdef inline void insert(uint8_t* hashes, int hash) noexcept nogil:
    hashes[hash >> 3] |= 1 << (hash & 7)


cdef int compare_numbers(const void* first, const void* second) noexcept nogil:
    return ((<double*> first)[0] > (<double*> second)[0]) - ((<double*> first)[0] < (<double*> second)[0])


@cython.final
cdef class Wording:
    cdef Table table
    cdef Lexicon lexicon
    cdef Arena arena
    cdef tuple statements
    cdef Text[<int> STATEMENTS] statement_texts
    cdef Buffer all_words, leading_words, title_words
    cdef HashMap copies
    cdef int count, headline
    cdef const int* words  # the hashes of every text's words, end to end
    cdef int* starts
    cdef uint64_t language  # its bit among the stop words, or 0 where no list fits

    def __init__(self, Table table, Lexicon lexicon, statements):
        self.table, self.lexicon, self.arena, self.count = table, lexicon, Arena(), table.block_count
        self.statements = tuple(statements)
        for index in range(STATEMENTS):
            self.statement_texts[index] = text_of(self.statements[index])

    def __dealloc__(self):
        release(&self.all_words)
        release(&self.leading_words)
        release(&self.title_words)
        release_map(&self.copies)

    cdef int read(self, BlockStats* blocks) except -1 nogil:
        cdef int index
        self.split_words(blocks)
        self.find_language()
        for index in range(self.count):
            self.look_up_words(index, &blocks[index])
        self.weigh_prose(blocks)
        self.compare_words(blocks)
        self.weigh_topic(blocks)
        self.count_copies(blocks)
        self.find_headline(blocks)
        for index in range(self.count):
            blocks[index].words = max(blocks[index].words, LEAST_WORDS)
        return 0

    cdef inline int size_of(self, int text) noexcept nogil:
        return self.starts[text + 1] - self.starts[text]

    cdef inline float share_of(self, int text, double amount) noexcept nogil:
        return amount / max(self.size_of(text), 1)

    cdef inline bint is_stop_word(self, int at) noexcept nogil:
        return self.lexicon.stop_words[self.words[at]] & self.language != 0

    cdef inline int pair_at(self, int at) noexcept nogil:
        """A word and the one before it. The very first is paired with the very last."""
        return (31 * self.words[at] + self.words[(at or self.starts[self.count + STATEMENTS]) - 1]) & (
            BUCKETS - 1
        )

    cdef int split_words(self, BlockStats* blocks) except -1 nogil:
        cdef TextStats stats
        cdef int index
        self.starts = self.arena.indexes(self.count + STATEMENTS + 1)
        reserve(&self.all_words, 0)
        for index in range(self.count + STATEMENTS):
            if index < self.count:
                self.lexicon.read(block_text(self.table, index), &stats, &self.all_words)
                blocks[index].words, blocks[index].first, blocks[index].last = (
                    stats.words,
                    stats.first,
                    stats.last,
                )
                memcpy(blocks[index].characters, stats.characters, sizeof(stats.characters))
            else:
                self.lexicon.read(self.statement_texts[index - self.count], &stats, &self.all_words)
            self.starts[index + 1] = self.all_words.size // sizeof(int)
        self.words = <int*> self.all_words.data
        index = self.count + TITLE
        return append(&self.title_words, self.words + self.starts[index], self.size_of(index) * sizeof(int))

    cdef void find_language(self) noexcept nogil:
        cdef int[LANGUAGES] hits
        cdef int total = self.starts[self.count + STATEMENTS], at = 0, sampled = 0, language, best = 0
        cdef uint64_t languages
        memset(hits, 0, sizeof(hits))
        while at < total:
            languages = self.lexicon.stop_words[self.words[at]]
            while languages:
                hits[lowest_bit(languages)] += 1
                languages &= languages - 1
            at += total // LANGUAGE_SAMPLE + 1
            sampled += 1
        for language in range(LANGUAGES):
            best = language if hits[language] > hits[best] else best
        self.language = 1ULL << best if hits[best] > LEAST_STOP_SHARE * sampled else 0

    cdef int look_up_words(self, int index, BlockStats* block) except -1 nogil:
        cdef int at, stop_words = 0
        for at in range(self.starts[index], self.starts[index + 1]):
            stop_words += self.is_stop_word(at)
            block.phrases |= self.lexicon.phrases[self.words[at]]
        if self.language:
            block.stop_share = self.share_of(index, stop_words)
        else:
            # Without a list of stop words, commas and full stops are what tells sentences from labels.
            block.stop_share = USUAL_STOP_SHARE / (
                1 if block.characters[<int> STOP] or block.characters[<int> COMMA] else 4
            )
        block.leading_count = min(self.size_of(index), LEADING_WORDS)
        return append(&self.leading_words, self.words + self.starts[index], block.leading_count * sizeof(int))

    cdef int weigh_prose(self, BlockStats* blocks) except -1 nogil:
        # Languages differ in how many stop words they use, so the page's own long blocks set the standard.
        cdef double* shares = self.arena.numbers(self.count)
        cdef double usual = USUAL_STOP_SHARE, fluent, finished, length
        cdef int index, count = 0
        for index in range(self.count):
            shares[count] = blocks[index].stop_share
            count += blocks[index].words >= LONG_BLOCK_WORDS
        if count:
            qsort(shares, count, sizeof(double), compare_numbers)
            usual = max(<float> (shares[(count - 1) // 2] + shares[count // 2]) / 2, 0.05)
        for index in range(self.count):
            fluent = min(<float> (blocks[index].stop_share / <float> (0.6 * usual)), 1)
            finished = 0.25 * (blocks[index].last == STOP or blocks[index].last == QUOTE)
            length = clipped(<float> ((blocks[index].words - 3) / 17) + finished, 0, 1)
            blocks[index].prose = (
                length * (0.4 + 0.35 * fluent + finished) * (1 - blocks[index].styles[<int> LINK])
            )
        return 0

    cdef uint8_t* set_of(self, int statement, bint pairs) except NULL nogil:
        cdef uint8_t* hashes = <uint8_t*> self.arena.zeros(BUCKETS // 8, 1)
        cdef int at
        for at in range(self.starts[self.count + statement], self.starts[self.count + statement + 1]):
            insert(hashes, self.pair_at(at) if pairs else self.words[at])
        return hashes

    cdef int compare_words(self, BlockStats* blocks) except -1 nogil:
        cdef const uint8_t* title = self.set_of(TITLE, False)
        cdef const uint8_t* description = self.set_of(DESCRIPTION, True)
        cdef const uint8_t* structured = self.set_of(STRUCTURED, True)
        cdef uint8_t* earlier = <uint8_t*> self.arena.zeros(BUCKETS // 8, 1)
        cdef int index, at, pair, in_title, in_description, in_structured, seen
        for index in range(self.count):
            in_title = in_description = in_structured = seen = 0
            for at in range(self.starts[index], self.starts[index + 1]):
                pair = self.pair_at(at)
                in_title += contains(title, self.words[at])
                in_description += contains(description, pair)
                in_structured += contains(structured, pair)
                seen += contains(earlier, pair)
            for at in range(self.starts[index], self.starts[index + 1]):
                insert(earlier, self.pair_at(at))
            blocks[index].in_title, blocks[index].seen_before = (
                self.share_of(index, in_title),
                self.share_of(index, seen),
            )
            blocks[index].in_description = self.share_of(index, in_description)
            blocks[index].in_structured = self.share_of(index, in_structured)
            blocks[index].of_title = min(
                self.share_of(self.count + TITLE, <double> blocks[index].in_title * self.size_of(index)), 1
            )
        return 0

    cdef int weigh_topic(self, BlockStats* blocks) except -1 nogil:
        """How much the page's prose, title and description use each block's words elsewhere."""
        cdef double* uses = self.arena.numbers(TOPIC_BUCKETS)
        cdef double weight, total
        cdef int index, at
        for index in range(self.count + STRUCTURED):
            weight = blocks[index].prose if index < self.count else 2 if index == self.count + TITLE else 1
            for at in range(self.starts[index], self.starts[index + 1]):
                uses[self.words[at] & (TOPIC_BUCKETS - 1)] += weight
        for index in range(self.count):
            total = 0
            for at in range(self.starts[index], self.starts[index + 1]):
                if not self.is_stop_word(at):
                    total += min((uses[self.words[at] & (TOPIC_BUCKETS - 1)] - blocks[index].prose) / 3, 1)
            blocks[index].on_topic = self.share_of(index, total)
        return 0

    cdef int count_copies(self, BlockStats* blocks) except -1 nogil:
        cdef int* first = self.arena.indexes(self.count)
        cdef uint64_t* known
        cdef int index
        for index in range(self.count):
            known = entry(&self.copies, block_text(self.table, index))
            known[0] = known[0] or index + 1
            first[index] = known[0] - 1
            blocks[first[index]].copies += 1
        for index in range(self.count):
            blocks[index].copies, blocks[index].is_repeat = blocks[first[index]].copies, first[index] < index
        return 0

    cdef void find_headline(self, const BlockStats* blocks) noexcept nogil:
        """The block most like the page's title."""
        cdef double merit, best = -1
        cdef int index
        for index in range(self.count):
            merit = <float> (blocks[index].in_title * sqrtf(blocks[index].of_title))
            merit += (
                0.6
                if blocks[index].tag == H1
                else 0.25
                if blocks[index].tag == H2
                else 0.15
                if blocks[index].tag == H3
                else 0
            )
            merit -= <float> (<float> 0.15 * blocks[index].styles[<int> LINK])
            if merit > best:
                self.headline, best = index, merit
