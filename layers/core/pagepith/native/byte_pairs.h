/* A search through 16 bytes at a time. gcc and clang turn their vector type into SSE2 or NEON, and into
   plain instructions for any other processor. */

#ifndef PAGEPITH_BYTE_PAIRS_H
#define PAGEPITH_BYTE_PAIRS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef char SixteenBytes __attribute__((vector_size(16)));

/* The first place from `at` that has `first`, and `last` at `gap` bytes after it; or else `size`. */
static inline size_t find_byte_pair(const char *data, size_t size, size_t at, char first, char last, size_t gap)
{
    for (; at + gap + sizeof(SixteenBytes) <= size; at += sizeof(SixteenBytes)) {
        SixteenBytes firsts, lasts, hits;
        uint64_t halves[2];
        memcpy(&firsts, data + at, sizeof(firsts));
        memcpy(&lasts, data + at + gap, sizeof(lasts));
        hits = (SixteenBytes) ((firsts == first) & (lasts == last));
        memcpy(halves, &hits, sizeof(halves));
        if (halves[0] | halves[1])
            break;
    }
    for (; at + gap < size; at++)
        if (data[at] == first && data[at + gap] == last)
            return at;
    return size;
}

#endif
