# What the policy knows of each block, and what the scorer expects of a selection.
# Uses no other .pxi file.

cdef enum:  # the columns of `ScoredPage.evidence`
    LINK_SHARE, STOP_SHARE, ENDS_SENTENCE, HEADING, TITLE_OVERLAP, REPEATED, BASELINE, CONTENT_NAME
    BOILERPLATE_NAME, COMMENT_NAME, EVIDENCE_COLUMNS

cdef enum:
    TRAITS = 13  # as many as state.BLOCK_COLUMNS

# Hundreds of menu items, each a little likely, would otherwise add up to several lost parts.
cdef double LEAST_PART_SCORE = 0.02


cdef struct Block:
    float score
    float words
    float part  # the chance that it is a part of the content
    float halving  # the log of the expected factor by which its loss multiplies the reward for a whole page
    float traits[<int> TRAITS]


cdef struct Expectation:
    double words  # kept
    double content  # the kept words that are expected to be content
    double lost_parts
    double log_whole
    int first  # of the kept blocks
    int last


@cython.final
cdef class Blocks:
    cdef Buffer memory
    cdef Block* rows
    cdef int count
    cdef double words, content, recall_weight, part_weight

    def __init__(self, page, int core_lo, int core_hi, site_repeated):
        self.count = len(page.scores)
        self.recall_weight, self.part_weight = page.recall_weight, page.part_weight
        self.rows = <Block*> extend(&self.memory, (self.count + 1) * sizeof(Block))
        cdef const float* scores = <float*> memory_of(page.scores, self.count * sizeof(float))
        cdef const float* words = <float*> memory_of(page.words, self.count * sizeof(float))
        cdef const float* repeated = <float*> memory_of(site_repeated, self.count * sizeof(float))
        cdef const float* evidence = <float*> memory_of(
            page.evidence, <Py_ssize_t> self.count * EVIDENCE_COLUMNS * sizeof(float)
        )
        group_words = np.bincount(page.group, page.words)
        in_group = (np.bincount(page.group, page.words * page.scores) / group_words.clip(1e-6))[page.group]
        cdef const double* group_scores = <double*> memory_of(in_group, self.count * sizeof(double))
        cdef const float* own
        cdef Block* row
        cdef double bounded
        cdef int index
        for index in range(self.count):
            row, own = &self.rows[index], evidence + <Py_ssize_t> index * EVIDENCE_COLUMNS
            row.score, row.words = scores[index], words[index]
            self.words += row.words
            self.content += row.words * row.score
            # The title stands for the headline, and a repeated block for its copies.
            if row.score > LEAST_PART_SCORE and not own[REPEATED] and index != page.headline:
                row.part, row.halving = row.score, log1p(-0.5 * row.score)
            bounded = min(max(row.score, 1e-3), 1 - 1e-3)
            row.traits = [
                row.score,
                log(bounded / (1 - bounded)) / 4,
                log1p(row.words) / 5,
                own[LINK_SHARE],
                own[ENDS_SENTENCE],
                own[HEADING],
                own[BASELINE],
                own[CONTENT_NAME],
                max(own[BOILERPLATE_NAME], own[COMMENT_NAME]),
                core_lo <= index < core_hi,
                group_scores[index],
                (scores[index - 1] if index else 0) / 2
                + (scores[index + 1] if index + 1 < self.count else 0) / 2,
                repeated[index],
            ]

    def __dealloc__(self):
        release(&self.memory)

    cdef const uint8_t* mask(self, array, int rows=1) except? NULL:
        return <uint8_t*> memory_of(array, <Py_ssize_t> rows * self.count)

    cdef Expectation expect(self, const uint8_t* keep) noexcept nogil:
        cdef Expectation expected = Expectation(0, 0, 0, 0, self.count, -1)
        cdef int index
        for index in range(self.count):
            if keep[index]:
                expected.words += self.rows[index].words
                expected.content += self.rows[index].words * self.rows[index].score
                expected.first, expected.last = min(expected.first, index), index
            else:
                expected.lost_parts += self.rows[index].part
                expected.log_whole += self.rows[index].halving
        return expected

    cdef inline double f_divisor(self, double words) noexcept nogil:
        return max(words + self.recall_weight * self.content, 1)

    cdef inline double f_score(self, double words, double content) noexcept nogil:
        return (1 + self.recall_weight) * content / self.f_divisor(words)
