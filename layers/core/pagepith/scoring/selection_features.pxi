# The `selection.` and `kept.` columns, from which the quality model judges a selection.
# Uses block_features.pxi: BlockFeatures
# Uses columns.pxi: Column, Columns, page_wide, CHUNK, KEPT, SELECTION
# Uses network_features.pxi: probability
# Uses statistics.pxi: BlockStats, Measured, add_number, holds, prose_words, squeezed, LINK

cdef enum:
    SCORE_BANDS = 8


cdef double[SCORE_BANDS - 1] BAND_TOPS = [0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97]


cdef struct Overlap:  # of the selection with another verdict on each block
    double shared
    double other


cdef struct SelectionSums:
    Overlap scorer, network, network_choice, baseline
    # What was dropped: between the first kept block and the last, before them, and after them.
    double hole_words, hole_prose, largest_hole, prose_before, prose_after
    double main_dropped, description_dropped, structured_dropped
    double expected_lost_parts, top_dropped, dropped_in_group
    double words, uncertainty, disagreement, prose_dropped, edges, groups, top_group, best_region
    double bands[SCORE_BANDS]


cdef inline void add_overlap(Overlap* overlap, double words, bint kept, double opinion) noexcept nogil:
    overlap.shared += words * kept * opinion
    overlap.other += words * opinion


@cython.final
cdef class SelectionFeatures(Measured):
    cdef BlockFeatures features
    cdef SelectionSums sums
    cdef Buffer* kept_blocks
    cdef double total  # the kept words, held above zero for use as a divisor

    def __init__(self, BlockFeatures features not None, network_log_odds, final_log_odds, keep):
        Measured.__init__(self, features.layout)
        self.features, self.kept_blocks = features, self.arena.buffer()
        cdef const float* network = <float*> memory_of(network_log_odds, self.block_count * sizeof(float))
        cdef const float* final = <float*> memory_of(final_log_odds, self.block_count * sizeof(float))
        cdef const uint8_t* kept = <uint8_t*> memory_of(keep, self.block_count)
        with nogil:
            self.compare_opinions(network, final, kept)
            self.find_shape(kept)
            self.find_losses(kept)

    def row(self, Columns columns not None):
        return np.array([self.value(column) for column in columns.parsed], np.float32)

    cdef int compare_opinions(
        self, const float* network, const float* final, const uint8_t* kept
    ) except -1 nogil:
        cdef SelectionSums* sums = &self.sums
        cdef double words, score, first_score
        cdef int index, band
        for index in range(self.block_count):
            words, score, first_score = (
                self.blocks[index].words,
                probability(final[index]),
                probability(network[index]),
            )
            add_overlap(&sums.scorer, words, kept[index], score)
            add_overlap(&sums.network, words, kept[index], first_score)
            add_overlap(&sums.network_choice, words, kept[index], first_score > 0.5)
            add_overlap(&sums.baseline, words, kept[index], self.features.baseline.kept[index])
            sums.uncertainty += words * score * (1 - score)
            sums.disagreement += words * fabs(score - first_score)
            band = 0
            while band < SCORE_BANDS - 1 and BAND_TOPS[band] < score:
                band += 1
            sums.bands[band] += words
            if kept[index]:
                sums.words += words
                add_number(self.kept_blocks, index)
            else:
                sums.prose_dropped += prose_words(&self.blocks[index])
                if self.may_be_part(index):
                    sums.expected_lost_parts += score
                    sums.top_dropped = max(sums.top_dropped, score)
        self.total = sums.words + 1e-3
        return 0

    cdef inline bint may_be_part(self, int index) noexcept nogil:
        return index != self.headline and not self.blocks[index].is_repeat

    cdef void find_losses(self, const uint8_t* kept) noexcept nogil:
        cdef SelectionSums* sums = &self.sums
        cdef const BlockStats* block
        cdef double words = 0, prose = 0  # dropped since the last kept block
        cdef bint begun = False
        cdef int index
        for index in range(self.block_count):
            block = &self.blocks[index]
            if not kept[index]:
                words += block.words
                prose += prose_words(block)
                if holds(&self.regions[self.features.baseline.main], index) and not block.is_repeat:
                    sums.main_dropped += block.words * (1 - block.styles[<int> LINK])
                sums.description_dropped += block.words * block.in_description * (1 - block.seen_before)
                sums.structured_dropped += block.words * block.in_structured * (1 - block.seen_before)
                continue
            if begun:
                sums.hole_words += words
                sums.hole_prose += prose
                sums.largest_hole = max(sums.largest_hole, words)
            else:
                sums.prose_before = prose
            begun, words, prose = True, 0, 0
        sums.prose_after = prose

    cdef int find_shape(self, const uint8_t* kept) except -1 nogil:
        cdef double* in_region = self.arena.numbers(self.region_count)
        cdef double* in_group = self.arena.numbers(self.group_count)
        cdef SelectionSums* sums = &self.sums
        cdef const BlockStats* block
        cdef int index
        for index in range(self.block_count):
            block = &self.blocks[index]
            sums.edges += index > 0 and kept[index] != kept[index - 1]
            if kept[index]:
                sums.groups += not in_group[block.group]
                in_group[block.group] += block.words
                in_region[block.region] += block.words
                sums.top_group = max(sums.top_group, in_group[block.group])
        for index in range(self.block_count):
            if not kept[index] and self.may_be_part(index):
                sums.dropped_in_group += in_group[self.blocks[index].group] / self.total
        self.sum_upwards(in_region, 1)
        for index in range(self.region_count):
            sums.best_region = max(
                sums.best_region, 2 * in_region[index] / (self.features.region_sums[index].words + self.total)
            )
        return 0

    cdef inline double f1_with(self, Overlap overlap) noexcept nogil:
        return 2 * overlap.shared / (self.total + overlap.other)

    cdef double kept_mean(self, Column column) except? -1:
        """Of a block column, weighted by words."""
        cdef const int* kept = <int*> self.kept_blocks.data
        cdef int count = self.kept_blocks.size // sizeof(int), chunk, start, size, k
        cdef float[CHUNK] values
        cdef double total = 0
        for chunk in range(count // CHUNK + 1):
            start = chunk * CHUNK
            size = min(count - start, CHUNK)
            if not self.features.block_column(
                column.feature, column.part, kept + start if size else NULL, size, values
            ):
                return column.refuse()
            for k in range(size):
                total += values[k] * self.blocks[kept[start + k]].words
        return total / self.total

    cdef float value(self, Column column) except? -1:
        cdef Text name = column.feature
        cdef const SelectionSums* sums = &self.sums
        if column.source != SELECTION:
            return self.kept_mean(column) if column.source == KEPT else page_wide(self.features, column)
        return (
            self.f1_with(sums.scorer) if equals(name, "expected_f1")
            else self.f1_with(sums.network) if equals(name, "network_f1")
            else self.f1_with(sums.network_choice) if equals(name, "network_agreement")
            else self.f1_with(sums.baseline) if equals(name, "baseline_agreement")
            else sums.scorer.shared / self.total if equals(name, "expected_precision")
            else (sums.scorer.other - sums.scorer.shared) / self.total if equals(name, "expected_loss")
            else sums.uncertainty / self.total if equals(name, "uncertainty")
            else sums.disagreement / self.total if equals(name, "disagreement")
            else sums.prose_dropped / self.total if equals(name, "prose_dropped")
            else log(self.total) if equals(name, "words")
            else self.total / self.features.region_sums[0].words if equals(name, "word_share")
            else sums.edges if equals(name, "edges")
            else sums.groups if equals(name, "groups")
            else sums.top_group / self.total if equals(name, "top_group")
            else sums.best_region if equals(name, "best_region")
            else <double> max(self.features.page_types) if equals(name, "type_confidence")
            else sums.hole_words / self.total if equals(name, "hole_words")
            else sums.hole_prose / self.total if equals(name, "hole_prose")
            else sums.largest_hole / self.total if equals(name, "largest_hole")
            else sums.prose_before / self.total if equals(name, "prose_before")
            else sums.prose_after / self.total if equals(name, "prose_after")
            else sums.main_dropped / self.total if equals(name, "main_dropped")
            else squeezed(sums.description_dropped) if equals(name, "description_dropped")
            else sums.structured_dropped / self.total if equals(name, "structured_dropped")
            else sums.expected_lost_parts if equals(name, "expected_lost_parts")
            else sums.top_dropped if equals(name, "top_dropped")
            else sums.dropped_in_group if equals(name, "dropped_in_group")
            else sums.bands[column.part] / self.total if equals(name, "score_band")
            else column.refuse()
        )
