# The `network.` columns: the network's verdict on a block and on all around it.
# Uses block_features.pxi: BlockFeatures
# Uses statistics.pxi: BlockStats, Measured, clipped, holds, is_heading_block

cdef enum:
    FAR = 1000  # blocks


cdef inline float probability(float log_odds) noexcept nogil:
    return 1 / (1 + expf(-<float> clipped(log_odds, -30, 30)))


cdef struct Reading:  # of one block
    float score
    float content_before  # as a share of the page's
    int last_likely
    int next_likely
    int section


@cython.final
cdef class NetworkFeatures(Measured):
    """Content here is a block's words times its score."""

    cdef BlockFeatures features
    cdef object log_odds_array
    cdef const float* log_odds
    cdef Reading* readings
    cdef double* region_content
    cdef double* group_content
    cdef double* section_content
    cdef double* section_words
    cdef int* with_peak
    cdef int best_region
    cdef double total, certainty, top_score

    def __init__(self, BlockFeatures features not None, log_odds):
        Measured.__init__(self, features.layout)
        self.features, self.log_odds_array = features, np.ascontiguousarray(log_odds, np.float32)
        self.log_odds = <float*> memory_of(self.log_odds_array, self.block_count * sizeof(float))
        with nogil:
            self.add_up()
            self.look_along()

    cdef int add_up(self) except -1 nogil:
        cdef const BlockStats* block
        cdef float score, content, most = -1
        cdef int index, section = 0, peak = 0
        self.readings = <Reading*> self.arena.zeros(self.block_count, sizeof(Reading))
        self.region_content, self.group_content = (
            self.arena.numbers(self.region_count),
            self.arena.numbers(self.group_count),
        )
        self.section_content = self.arena.numbers(<size_t> self.features.region_sums[0].headings + 1)
        self.section_words = self.arena.numbers(<size_t> self.features.region_sums[0].headings + 1)
        for index in range(self.block_count):
            block, score = &self.blocks[index], probability(self.log_odds[index])
            content, section = score * block.words, section + is_heading_block(block)
            self.readings[index].score, self.readings[index].section = score, section
            self.region_content[block.region] += content
            self.group_content[block.group] += content
            self.section_content[section] += content
            self.section_words[section] += block.words
            self.certainty += content * score
            self.top_score = max(self.top_score, score)
            if content > most:
                peak, most = index, content
        self.sum_upwards(self.region_content, 1)
        self.total, self.with_peak = self.region_content[0] + 1e-6, self.shared_with(peak)
        for index in range(self.region_count):
            if self.fit_of(index) > self.fit_of(self.best_region):
                self.best_region = index
        return 0

    cdef void look_along(self) noexcept nogil:
        cdef double content, so_far = 0
        cdef int index, likely = -FAR
        for index in range(self.block_count):
            content = self.readings[index].score * self.blocks[index].words
            so_far += content
            self.readings[index].content_before = (so_far - content / 2) / self.total
            self.readings[index].last_likely = likely if index else 0
            likely = index if self.readings[index].score > 0.5 else likely
        likely = self.block_count + FAR
        for index in range(self.block_count - 1, -1, -1):
            self.readings[index].next_likely = likely if index < self.block_count - 1 else 0
            likely = index if self.readings[index].score > 0.5 else likely

    cdef inline float fit_of(self, int region) noexcept nogil:
        """Half the F1 that keeping just this region would be expected to score."""
        return self.region_content[region] / (self.features.region_sums[region].words + self.total)

    cdef inline double density_of(self, int region) noexcept nogil:
        return self.region_content[region] / self.features.region_sums[region].words

    cdef double scores_between(self, int lo, int hi) noexcept nogil:
        cdef double total = 0
        for lo in range(max(lo, 0), min(hi, self.block_count)):
            total += self.readings[lo].score
        return total

    cdef bint column(self, Text name, int part, const int* at, int n, float* out) noexcept nogil:
        cdef const BlockStats* blocks = self.blocks
        cdef const Reading* readings = self.readings
        cdef int k
        if equals(name, "log_odds"):
            for k in range(n): out[k] = self.log_odds[at[k]]
        elif equals(name, "score_back"):
            for k in range(n): out[k] = self.scores_between(at[k] - part, at[k] - part + 1)
        elif equals(name, "score_on"):
            for k in range(n): out[k] = self.scores_between(at[k] + part, at[k] + part + 1)
        elif equals(name, "scores_behind"):
            for k in range(n): out[k] = self.scores_between(at[k] - 5, at[k])
        elif equals(name, "scores_ahead"):
            for k in range(n): out[k] = self.scores_between(at[k] + 1, at[k] + 6)
        elif equals(name, "density"):
            for k in range(n): out[k] = self.density_of(self.features.region_around(at[k], part))
        elif equals(name, "content_share"):
            for k in range(n):
                out[k] = self.region_content[self.features.region_around(at[k], part)] / self.total
        elif equals(name, "content_outside"):
            for k in range(n):
                out[k] = (
                    <float> self.total - <float> self.region_content[self.features.region_around(at[k], part)]
                )
        elif equals(name, "in_best_region"):
            for k in range(n): out[k] = holds(&self.regions[self.best_region], at[k])
        elif equals(name, "share_with_peak"):
            for k in range(n): out[k] = self.region_content[self.with_peak[blocks[at[k]].region]] / self.total
        elif equals(name, "density_with_peak"):
            for k in range(n): out[k] = self.density_of(self.with_peak[blocks[at[k]].region])
        elif equals(name, "content_before"):
            for k in range(n): out[k] = readings[at[k]].content_before
        elif equals(name, "content_from_headline"):
            for k in range(n):
                out[k] = readings[at[k]].content_before - readings[self.headline].content_before
        elif equals(name, "group_density"):
            for k in range(n):
                out[k] = (
                    self.group_content[blocks[at[k]].group]
                    / self.features.group_sums[blocks[at[k]].group].words
                )
        elif equals(name, "group_share"):
            for k in range(n): out[k] = self.group_content[blocks[at[k]].group] / self.total
        elif equals(name, "section_density"):
            for k in range(n):
                out[k] = (
                    self.section_content[readings[at[k]].section]
                    / self.section_words[readings[at[k]].section]
                )
        elif equals(name, "since_likely"):
            for k in range(n): out[k] = at[k] - readings[at[k]].last_likely
        elif equals(name, "until_likely"):
            for k in range(n): out[k] = readings[at[k]].next_likely - at[k]
        elif equals(name, "content"):
            for k in range(n): out[k] = self.total
        elif equals(name, "certainty"):
            for k in range(n): out[k] = self.certainty / self.total
        elif equals(name, "top_score"):
            for k in range(n): out[k] = self.top_score
        else:
            return False
        return True
