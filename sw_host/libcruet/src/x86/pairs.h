/* combine for paired weights, where one multiplier serves outputs 2 p and 2 p + 1. A product takes
 * one nibble of a cell's byte, and gives a nibble for each of the two. So a pair has two sums, and
 * trading their nibbles once, after the last term, gives the outputs:
 *
 *                           low nibble of byte i          high nibble of byte i
 *     sums[p][0], `low`     output 2 p's low nibble       output 2 p + 1's low nibble
 *     sums[p][1], `high`    output 2 p's high nibble      output 2 p + 1's high nibble
 *
 * Half a strip has `low` in the first lane of sums[p][0], and `high` in the second. A cell's last
 * 8 bytes, its quarter, have sums that several pairs share. The including file supplies:
 *
 *     PAIR                                      bytes in a paired multiplier
 *     STEP                                      the terms that one product takes in: 1 or 2
 *     pair_operands(x, cell, next, half)        makes x[0] for `low`, and x[1] for `high`
 *     load_pair(bytes), pair_product(pair, x)
 *     quarter_operand(cell, next)               the same for a quarter
 *     quarter_product(multipliers, pairs, x)    for up to QUARTER_PAIRS pairs at once
 *     quarter_results(words, sum)               8 bytes for each output of those pairs */
#ifndef CRUET_PAIRS_H
#define CRUET_PAIRS_H

#include "vectors.h"
#include "words.h"

enum {
    MAX_TILE_PAIRS = 6, /* 12 sums, two operands, a multiplier and a product: 16 registers */
    /* With more, the sums of a quarter no longer fit in registers too. */
    MAX_MERGED_PAIRS = REGISTERS > 16 ? MAX_TILE_PAIRS : 4,
    QUARTER_SUMS = (MAX_TILE_PAIRS + QUARTER_PAIRS - 1) / QUARTER_PAIRS
};

/* One step: the term `cell` and, if STEP is 2, the term `next`. */
CRUET_INLINE void add_pair_products(vector sums[][2], unsigned pairs, const uint8_t *multipliers,
                                    vector cell, vector next, bool half) {
    vector x[2];
    pair_operands(x, cell, next, half);
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++) {
        const vector pair = held(load_pair(multipliers + p * PAIR));
        sums[p][0] = accumulate(sums[p][0], pair_product(pair, x[0]));
        if (!half)
            sums[p][1] = accumulate(sums[p][1], pair_product(pair, x[1]));
    }
}

/* The same for two steps at once, where one instruction adds three vectors. */
CRUET_INLINE void add_two_steps(vector sums[][2], unsigned pairs, const uint8_t *multipliers,
                                size_t row_bytes, const uint8_t *cell, size_t stride, strip s) {
    vector x[2][2];
    CRUET_UNROLL
    for (unsigned i = 0; i < 2; i++, cell += STEP * stride)
        pair_operands(x[i], load_strip(cell, s), load_strip(cell + (STEP - 1) * stride, s), s.half);
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++) {
        const vector pair = held(load_pair(multipliers + p * PAIR));
        const vector later = held(load_pair(multipliers + STEP * row_bytes + p * PAIR));
        sums[p][0] =
            accumulate_two(sums[p][0], pair_product(pair, x[0][0]), pair_product(later, x[1][0]));
        if (!s.half)
            sums[p][1] = accumulate_two(sums[p][1], pair_product(pair, x[0][1]),
                                        pair_product(later, x[1][1]));
    }
}

CRUET_INLINE void add_quarter_products(vector *sums, unsigned pairs, const uint8_t *multipliers,
                                       uint64_t cell, uint64_t next) {
    const vector x = quarter_operand(cell, next);
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p += QUARTER_PAIRS)
        sums[p / QUARTER_PAIRS] ^= quarter_product(multipliers + p * PAIR, pairs - p, x);
}

CRUET_INLINE void add_quarter_step(vector *sums, unsigned pairs, const uint8_t *multipliers,
                                   const uint8_t *bytes, size_t stride) {
    add_quarter_products(sums, pairs, multipliers, cruet_load64(bytes),
                         cruet_load64(bytes + (STEP - 1) * stride));
}

/* Adds to the last `fresh` bytes of the outputs, which are the top bytes of a quarter's word.
 * Strips have covered the others. With an odd number of outputs, the last pair's second does not
 * exist. */
CRUET_INLINE void add_quarters(const cruet_sum *sum, size_t first, unsigned pairs,
                               const vector *sums, size_t fresh) {
    uint8_t *out = sum->out + first * sum->out_stride + sum->width - QUARTER;
    const size_t covered = QUARTER - fresh;
    const vector mask = repeated(UINT64_MAX << 8 * covered);
    uint64_t words[2 * QUARTER_PAIRS * QUARTER_SUMS];
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p += QUARTER_PAIRS)
        quarter_results(words + 2 * p, sums[p / QUARTER_PAIRS] & mask);
    CRUET_UNROLL
    for (unsigned c = 0; c < 2 * pairs; c++)
        if (c < 2 * pairs - 1 || first + c < sum->weights.outputs)
            cruet_xor64(out + c * sum->out_stride, words[c]);
}

CRUET_INLINE void quarter_tile(const cruet_sum *sum, size_t first, unsigned pairs, size_t fresh) {
    const uint8_t *cell = sum->cells + sum->width - QUARTER;
    const uint8_t *multipliers = sum->weights.multipliers + first / 2 * PAIR;
    const size_t cell_stride = sum->cell_stride, row_bytes = sum->weights.row_bytes;
    vector sums[QUARTER_SUMS] = {{0}};
    size_t t = sum->terms;
    for (; t >= STEP; t -= STEP, cell += STEP * cell_stride, multipliers += STEP * row_bytes)
        add_quarter_step(sums, pairs, multipliers, cell, cell_stride);
    if (t) /* an odd term out, which has zero for its `next` */
        add_quarter_products(sums, pairs, multipliers, cruet_load64(cell), 0);
    add_quarters(sum, first, pairs, sums, fresh);
}

/* One strip of `pairs` pairs, from output `first`. `half` is s.half as a constant. With `quarter`,
 * the `beyond` bytes after the strip are done in the same pass. */
CRUET_INLINE void paired_tile(const cruet_sum *sum, size_t first, unsigned pairs, strip s,
                              bool half, bool quarter) {
    const size_t beyond = sum->width - strip_end(s);
    const uint8_t *cell = sum->cells + s.at;
    const uint8_t *multipliers = sum->weights.multipliers + first / 2 * PAIR;
    const size_t cell_stride = sum->cell_stride, row_bytes = sum->weights.row_bytes;
    const size_t out_stride = sum->out_stride;
    uint8_t *out = sum->out + first * out_stride + s.at;
    s.at = 0;
    s.half = half;
    vector sums[MAX_TILE_PAIRS][2];
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++)
        sums[p][0] = sums[p][1] = repeated(0);

    size_t t = sum->terms;
    const size_t quarter_at = VECTOR + beyond - QUARTER; /* from the strip's start */
    vector quarters[QUARTER_SUMS] = {{0}};
    const size_t cell_step = STEP * cell_stride, row_step = STEP * row_bytes;
    for (; REGISTERS > 16 && t >= 2 * STEP; t -= 2 * STEP) {
        if (quarter) {
            add_quarter_step(quarters, pairs, multipliers, cell + quarter_at, cell_stride);
            add_quarter_step(quarters, pairs, multipliers + row_step, cell + cell_step + quarter_at,
                             cell_stride);
        }
        add_two_steps(sums, pairs, multipliers, row_bytes, cell, cell_stride, s);
        cell += 2 * cell_step;
        multipliers += 2 * row_step;
    }
    for (; t >= STEP; t -= STEP, cell += cell_step, multipliers += row_step) {
        if (quarter)
            add_quarter_step(quarters, pairs, multipliers, cell + quarter_at, cell_stride);
        add_pair_products(sums, pairs, multipliers, load_strip(cell, s),
                          load_strip(cell + (STEP - 1) * cell_stride, s), half);
    }
    if (t && quarter)
        add_quarter_products(quarters, pairs, multipliers, cruet_load64(cell + quarter_at), 0);
    if (t)
        add_pair_products(sums, pairs, multipliers, load_strip(cell, s), repeated(0), half);

    /* Masked stores make later loads wait, so with them every load comes first. */
    const bool odd = first + 2 * pairs > sum->weights.outputs, loads_first = VECTOR > 32;
    CRUET_UNROLL
    for (unsigned c = 0; c < 2 * pairs; c++) {
        vector *pair = sums[c / 2];
        if (c == 2 * pairs - 1 && odd)
            break;
#ifndef CRUET_WIDE
        if (c % 2 == 0 && half)
            pair[1] = high_lane(pair[0]);
#endif
        if (c % 2 == 0) /* from `low` and `high` to outputs c and c + 1 */
            trade_nibbles(&pair[0], &pair[1]);
        pair[c % 2] = plus_strip(pair[c % 2], out + c * out_stride, s);
        if (!loads_first)
            store_strip(out + c * out_stride, s, pair[c % 2]);
    }
    CRUET_UNROLL
    for (unsigned c = 0; c < 2 * pairs; c++)
        if (loads_first && !(c == 2 * pairs - 1 && odd))
            store_strip(out + c * out_stride, s, sums[c / 2][c % 2]);
    if (quarter)
        add_quarters(sum, first, pairs, quarters, beyond);
}

/* Covers the width with strips. A last 8 bytes or fewer are a quarter, which joins the strip before
 * it if the registers allow. */
CRUET_INLINE void paired_tiles(const cruet_sum *sum, size_t first, unsigned pairs) {
    for (size_t at = 0; at < sum->width;) {
        if (sum->width - at <= QUARTER) {
            quarter_tile(sum, first, pairs, sum->width - at);
            return;
        }
        if (pairs <= MAX_MERGED_PAIRS && sum->width - at > VECTOR &&
            sum->width - at <= VECTOR + QUARTER) {
            paired_tile(sum, first, pairs, strip_from(at, at + VECTOR), false, true);
            return;
        }
        const strip s = strip_from(at, sum->width);
        if (s.half)
            paired_tile(sum, first, pairs, s, true, false);
        else
            paired_tile(sum, first, pairs, s, false, false);
        at = strip_end(s);
    }
}

static void combine_paired(const cruet_sum *given) {
    const cruet_sum copy = *given, *sum = &copy; /* which no store can alias */
    for (size_t first = 0, pairs; first < sum->weights.outputs; first += 2 * pairs) {
        pairs = (sum->weights.outputs - first + 1) / 2;
        /* Two middling tiles are faster than a full one and a small one. */
        if (pairs > MAX_TILE_PAIRS)
            pairs = pairs < 2 * MAX_TILE_PAIRS ? (pairs + 1) / 2 : MAX_TILE_PAIRS;
        if (pairs == 1)
            paired_tiles(sum, first, 1);
        else if (pairs == 2)
            paired_tiles(sum, first, 2);
        else if (pairs == 3)
            paired_tiles(sum, first, 3);
        else if (pairs == 4)
            paired_tiles(sum, first, 4);
        else if (pairs == 5)
            paired_tiles(sum, first, 5);
        else
            paired_tiles(sum, first, MAX_TILE_PAIRS);
    }
}

#endif
