"""A block table's statistics, the baseline's verdict and the models' features, all without the GIL."""

cimport cython
from libc.math cimport expf, fabs, log, log1p, sqrt, sqrtf
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, qsort
from libc.string cimport memcmp, memcpy, memset

from pagepith.native.arrays cimport memory_of
from pagepith.native.buffer cimport *
from pagepith.native.hash_map cimport *
from pagepith.native.text cimport *
from pagepith.page._core cimport *

import numpy as np

from pagepith.errors import BundleError
from pagepith.options import PAGE_TYPES
from pagepith.scoring import vocabulary

include "statistics.pxi"
include "words.pxi"
include "names.pxi"
include "structure.pxi"
include "lists_and_tables.pxi"
include "wording.pxi"
include "repeated_words.pxi"
include "baseline.pxi"
include "rules.pxi"
include "page_features.pxi"
include "block_features.pxi"
include "network_features.pxi"
include "selection_features.pxi"
include "columns.pxi"
include "fused_graph.pxi"


def measure_table(Table table not None, Lexicon lexicon not None, bytes host not None, statements):
    """The fields of a Layout. `statements` are the head's title, description and structured text."""
    if not table.block_count:
        raise ValueError("a page with no blocks has no layout")
    blocks = np.zeros(table.block_count, BLOCK_STATS)
    cdef BlockStats* stats = <BlockStats*> memory_of(blocks, table.block_count * sizeof(BlockStats))
    cdef Structure structure = Structure(table, lexicon)
    cdef Wording wording = Wording(table, lexicon, statements)
    cdef Arena arena = Arena()
    cdef Buffer* ranges = arena.buffer()
    cdef Text site = text_of(host)
    with nogil:
        structure.read(stats, site)
        find_lists_and_tables(table, arena, ranges)
        wording.read(stats)
        count_repeated_words(
            wording, stats, structure.region(0), structure.regions.size // sizeof(RegionStats)
        )
    return {
        "blocks": blocks,
        "regions": array_of(&structure.regions, REGION_STATS),
        "block_names": array_of(&structure.block_names, np.int32),
        "region_names": array_of(&structure.region_names, np.int32),
        "leading_words": array_of(&wording.leading_words, np.int32),
        "title_words": array_of(&wording.title_words, np.int32),
        "lists_and_tables": array_of(ranges, np.int32).reshape(-1, 2),
        "roles": structure.roles,
        "headline": wording.headline,
    }


def distinct(*bags):
    """The hashes in some arrays of 32-bit numbers, each once and in order."""
    cdef Arena arena = Arena()
    cdef uint64_t* present = <uint64_t*> arena.zeros(BUCKETS // 64, sizeof(uint64_t))
    cdef Buffer* found = arena.buffer()
    cdef const uint32_t* hashes
    cdef Py_ssize_t at, count
    cdef uint64_t bits
    for bag in bags:
        count = len(bag)
        hashes = <uint32_t*> memory_of(bag, count * sizeof(uint32_t))
        for at in range(count):
            present[(hashes[at] & (BUCKETS - 1)) // 64] |= 1ULL << hashes[at] % 64
    for at in range(BUCKETS // 64):
        bits = present[at]
        while bits:
            add_number(found, 64 * at + lowest_bit(bits))
            bits &= bits - 1
    return array_of(found, np.int32)
