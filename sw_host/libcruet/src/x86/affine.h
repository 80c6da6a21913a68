/* Multiplication by GF2P8AFFINEQB, which serves every field, at either width. A multiplier is the
 * scalar's bit matrix as that instruction wants it: byte 7 - i is the row that gives bit i.
 *
 * In a 4-bit field one matrix holds a 2 x 2 block of scalars. It takes a byte with an element of
 * each of two terms to a byte with an element of each of two outputs:
 *
 *                           from the low nibble    from the high nibble
 *     to the low nibble     term t, output c       term t + 1, output c
 *     to the high nibble    term t, output c + 1   term t + 1, output c + 1 */
#ifndef CRUET_AFFINE_H
#define CRUET_AFFINE_H

#include "vectors.h"
#include "words.h"

#ifdef CRUET_EMULATE_GFNI
#include <simde/x86/gfni.h>
#endif

/* Emulated, this is a long loop, which would take minutes to compile at every use. */
#ifdef CRUET_EMULATE_GFNI
CRUET_OUTLINE vector affine(vector bytes, vector matrix) {
#else
CRUET_INLINE vector affine(vector bytes, vector matrix) {
#endif
#ifdef CRUET_WIDE
    return WIDE(gf2p8affine_epi64_epi8)(bytes, matrix, 0);
#elif defined(CRUET_EMULATE_GFNI)
    return simde_mm256_gf2p8affine_epi64_epi8(bytes, matrix, 0);
#else
return _mm256_gf2p8affine_epi64_epi8(bytes, matrix, 0);
#endif
}

enum {
    MULTIPLIER = 8,
    PAIR = 8,
    STEP = 2,
    QUARTER_PAIRS = VECTOR / (2 * QUARTER) /* each takes a word for `low`, and one for `high` */
};

typedef vector operand;

CRUET_INLINE operand to_operand(vector v, bool half) {
    (void)half;
    return v;
}

CRUET_INLINE vector load_pair(const uint8_t *bytes) {
    return repeated(cruet_load64(bytes));
}

CRUET_INLINE vector add_product(vector sum, operand x, const uint8_t *multiplier, bool half) {
    (void)half;
    return accumulate(sum, affine(x, held(load_pair(multiplier))));
}

CRUET_INLINE vector result(vector sum, bool half) {
    (void)half;
    return sum;
}

/* A byte of x[0] holds the low nibbles of the two terms' bytes, and one of x[1] their high nibbles.
 * Half a strip comes in both lanes, so x[0]'s second lane can take x[1]'s work. */
CRUET_INLINE void pair_operands(vector x[2], vector cell, vector next, bool half) {
    x[0] = cell;
    x[1] = next;
    trade_nibbles(&x[0], &x[1]);
#ifndef CRUET_WIDE
    if (half)
        x[0] = _mm256_blend_epi32(x[0], x[1], HIGH_LANE);
#endif
    (void)half;
}

CRUET_INLINE vector pair_product(vector pair, vector x) {
    return affine(x, pair);
}

/* Each word of a vector may have a matrix of its own, so one product serves several pairs. The
 * first half of the vector is for their `low` sums, and the second for their `high` ones. In each
 * byte of a word, the nibbles are:
 *
 *                    low nibble           high nibble
 *     first half     cell's low           next's low, moved up
 *     second half    cell's high, down    next's high */
CRUET_INLINE vector quarter_operand(uint64_t cell, uint64_t next) {
    return mix_nibbles(words_down(repeated(cell), in_halves(0, 4)),
                       words_up(repeated(next), in_halves(4, 0)));
}

/* Reads no further than the last pair. */
CRUET_INLINE vector quarter_product(const uint8_t *matrices, unsigned pairs, vector x) {
    return affine(x,
                  held(pairs == 1 ? load_pair(matrices) : words_in_both_halves(matrices, pairs)));
}

/* sums[0][p] is pair p's `low` and sums[1][p] its `high`. This is trade_nibbles on those words. */
CRUET_INLINE void quarter_results(uint64_t *words, vector sum) {
    uint64_t sums[2][QUARTER_PAIRS];
    store((uint8_t *)sums, sum);
    CRUET_UNROLL
    for (unsigned p = 0; p < QUARTER_PAIRS; p++) {
        const uint64_t swap = (sums[0][p] >> 4 ^ sums[1][p]) & LOW_NIBBLES;
        words[2 * p] = sums[0][p] ^ swap << 4;
        words[2 * p + 1] = sums[1][p] ^ swap;
    }
}

typedef vector factor;

#define load_factor load_pair
#define times pair_product

#include "pairs.h"

#endif
