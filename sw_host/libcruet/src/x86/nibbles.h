/* 256-bit vectors taken apart into nibbles, to index byte shuffles. */
#ifndef CRUET_NIBBLES_H
#define CRUET_NIBBLES_H

#include "vectors.h"

typedef struct {
    vector low, high;
} nibbles;

/* A span is the four bytes 0, a, b and a + b, so two bits of an index choose a sum of a and b from
 * it. A table of every sum of four bytes is then made from two spans:
 *
 *     table[i] = low_span[i % 4] + high_span[i / 4]
 *
 * Each term is one shuffle. For a span that starts at byte `at` of its lane, the four indices of
 * each word are at * EVERY_BYTE + COUNTING for the low span, and in word w, (at + w) * EVERY_BYTE
 * for the high one. */
enum {
    SPAN = 4,
    EVERY_BYTE = 0x01010101,
    COUNTING = 0x03020100 /* the bytes 0, 1, 2 and 3 */
};

CRUET_INLINE vector shuffle(vector table, vector indices) {
    return _mm256_shuffle_epi8(table, indices);
}

CRUET_INLINE vector low_span_indices(unsigned at) {
    return _mm256_set1_epi32((int)at * EVERY_BYTE + COUNTING);
}

CRUET_INLINE nibbles split(vector v) {
    v = held(v);
    return (nibbles){low_nibbles(v), low_nibbles(nibbles_down(v))};
}

/* The low nibbles of the first lane, and the high nibbles of the second. */
CRUET_INLINE vector split_lanes(vector v) {
    return low_nibbles(_mm256_srlv_epi64(v, _mm256_setr_epi64x(0, 0, 4, 4)));
}

/* In each lane, the low nibbles of the first eight bytes and the high nibbles of the others. */
CRUET_INLINE vector split_words(vector v) {
    return low_nibbles(_mm256_srlv_epi64(v, _mm256_setr_epi64x(0, 4, 0, 4)));
}

/* A linear map of bytes, given as its images of every low nibble and then of every high one. */
CRUET_INLINE vector look_up(const uint8_t *tables, nibbles x) {
    return accumulate(shuffle(load_lanes(tables), x.low),
                      shuffle(load_lanes(tables + HALF), x.high));
}

#endif
