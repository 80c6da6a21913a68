/* combine and spread, cut into tiles whose sums stay in registers.
 *
 * A tile is a few outputs by a few strips, and takes one pass over the terms. sums[c][v] is strip v
 * of its output c. A term's strips are made into operands once, and serve every output; the
 * multipliers of those outputs are neighbours in the term's row of the weights. A tile has at most
 * REGISTERS / 2 sums, which leaves the rest for operands and multipliers.
 *
 * The including file supplies:
 *
 *     MULTIPLIER                      bytes in a multiplier
 *     operand, to_operand(v, half)    a strip made ready to be multiplied
 *     add_product(sum, operand, multiplier, half)
 *     result(sum, half)               half a strip may be summed in a form of its own */
#ifndef CRUET_TILES_H
#define CRUET_TILES_H

#include "vectors.h"

enum {
    MAX_TILE_OUTPUTS = 8,
    MAX_TILE_VECTORS = 4,
    UNROLLED_TERMS = 4,
    MAX_SPREAD_VECTORS = 3
};

/* For `outputs` outputs from `first`: `vectors` whole strips from `at`, and then the strip `last`.
 * `half` is last.half as a constant. */
CRUET_INLINE void tile(const cruet_sum *sum, size_t first, unsigned outputs, size_t at,
                       unsigned vectors, strip last, bool half) {
    const uint8_t *cell = sum->cells + at;
    const uint8_t *multipliers = sum->weights.multipliers + first * MULTIPLIER;
    const size_t cell_stride = sum->cell_stride, row_bytes = sum->weights.row_bytes;
    /* Negative if `last` is the only strip, and was moved back to end with the cell. */
    const ptrdiff_t last_at = (ptrdiff_t)last.at - (ptrdiff_t)at;
    last.at = 0;
    last.half = half;
    vector sums[MAX_TILE_OUTPUTS][MAX_TILE_VECTORS];
    CRUET_UNROLL
    for (unsigned i = 0; i < outputs * (vectors + 1); i++)
        sums[i % outputs][i / outputs] = repeated(0);

    for (size_t t = sum->terms; t; t--, cell += cell_stride, multipliers += row_bytes) {
        operand x[MAX_TILE_VECTORS];
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            x[v] = to_operand(load(cell + v * VECTOR), false);
        x[vectors] = to_operand(load_strip(cell + last_at, last), half);
        CRUET_UNROLL
        for (unsigned c = 0; c < outputs; c++) {
            CRUET_UNROLL
            for (unsigned v = 0; v <= vectors; v++)
                sums[c][v] = add_product(sums[c][v], x[v], multipliers + c * MULTIPLIER,
                                         half && v == vectors);
        }
    }

    /* Every load comes before the stores, so that none waits on an overlapping one. */
    const size_t out_stride = sum->out_stride;
    uint8_t *out = sum->out + first * out_stride + at;
    CRUET_UNROLL
    for (unsigned c = 0; c < outputs; c++) {
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            sums[c][v] ^= load(out + c * out_stride + v * VECTOR);
        sums[c][vectors] =
            plus_strip(result(sums[c][vectors], half), out + c * out_stride + last_at, last);
    }
    CRUET_UNROLL
    for (unsigned c = 0; c < outputs; c++) {
        store_strip(out + c * out_stride + last_at, last, sums[c][vectors]);
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            store(out + c * out_stride + v * VECTOR, sums[c][v]);
    }
}

/* Runs one tile of `strips` strips from `at`, and returns where it ends. */
CRUET_INLINE size_t run_tile(const cruet_sum *sum, size_t first, unsigned outputs, size_t at,
                             unsigned strips) {
    const strip last = strip_from(at + (strips - 1) * VECTOR, sum->width);
    if (last.half)
        tile(sum, first, outputs, at, strips - 1, last, true);
    else
        tile(sum, first, outputs, at, strips - 1, last, false);
    return strip_end(last);
}

/* This, eight_outputs and one_output cover some strips from `at`, and return where they end. */
static size_t four_outputs(const cruet_sum *sum, size_t first, size_t at) {
    return sum->width - at > VECTOR ? run_tile(sum, first, 4, at, 2)
                                    : run_tile(sum, first, 4, at, 1);
}

static size_t eight_outputs(const cruet_sum *sum, size_t first, size_t at) {
    if (sum->width - at <= VECTOR)
        return run_tile(sum, first, 8, at, 1);
    if (REGISTERS > 16)
        return run_tile(sum, first, 8, at, 2);
    four_outputs(sum, first, at);
    return four_outputs(sum, first + 4, at);
}

/* One output of one whole vector has so little work to a term that the loop itself counts. */
CRUET_INLINE void one_vector(const cruet_sum *sum, size_t first, size_t at, size_t cell_stride,
                             size_t row_bytes) {
    const uint8_t *cell = sum->cells + at;
    const uint8_t *multiplier = sum->weights.multipliers + first * MULTIPLIER;
    uint8_t *out = sum->out + first * sum->out_stride + at;
    vector total = load(out);
    size_t t = sum->terms;
    for (; t >= UNROLLED_TERMS; t -= UNROLLED_TERMS, cell += UNROLLED_TERMS * cell_stride,
                                multiplier += UNROLLED_TERMS * row_bytes) {
        CRUET_UNROLL
        for (unsigned i = 0; i < UNROLLED_TERMS; i++)
            total = add_product(total, to_operand(load(cell + i * cell_stride), false),
                                multiplier + i * row_bytes, false);
    }
    for (; t; t--, cell += cell_stride, multiplier += row_bytes)
        total = add_product(total, to_operand(load(cell), false), multiplier, false);
    store(out, total);
}

static size_t one_output(const cruet_sum *sum, size_t first, size_t at) {
    if (sum->width - at == VECTOR) {
        /* Constant strides become offsets in the instructions. */
        if (sum->cell_stride == VECTOR && sum->weights.row_bytes == MULTIPLIER)
            one_vector(sum, first, at, VECTOR, MULTIPLIER);
        else
            one_vector(sum, first, at, sum->cell_stride, sum->weights.row_bytes);
        return sum->width;
    }
    const strip whole = strip_from(0, VECTOR);
    for (strip last = whole; sum->width - at > MAX_TILE_VECTORS * VECTOR;
         at += MAX_TILE_VECTORS * VECTOR) {
        last.at = at + (MAX_TILE_VECTORS - 1) * VECTOR;
        tile(sum, first, 1, at, MAX_TILE_VECTORS - 1, last, false);
    }
    const size_t left = sum->width - at;
    if (left > 3 * VECTOR)
        return run_tile(sum, first, 1, at, 4);
    if (left > 2 * VECTOR)
        return run_tile(sum, first, 1, at, 3);
    return left > VECTOR ? run_tile(sum, first, 1, at, 2) : run_tile(sum, first, 1, at, 1);
}

static void combine_unpaired(const cruet_sum *sum) {
    const size_t outputs = sum->weights.outputs;
    size_t c = 0;
    for (; outputs - c >= 8; c += 8)
        for (size_t at = 0; at < sum->width;)
            at = eight_outputs(sum, c, at);
    for (; outputs - c >= 4; c += 4)
        for (size_t at = 0; at < sum->width;)
            at = four_outputs(sum, c, at);
    for (; c < outputs; c++)
        for (size_t at = 0; at < sum->width;)
            at = one_output(sum, c, at);
}

#ifndef CRUET_WIDE
/* With one term there are no sums to keep, so here it is the operands that stay in registers. */
CRUET_INLINE void spread_tile(uint8_t *out, size_t out_stride, size_t outputs,
                              const uint8_t *multipliers, const uint8_t *cell, unsigned vectors) {
    operand x[MAX_SPREAD_VECTORS];
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        x[v] = to_operand(load(cell + v * VECTOR), false);
    for (size_t c = 0; c < outputs; c++) {
        vector sums[MAX_SPREAD_VECTORS];
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            sums[v] = add_product(load(out + c * out_stride + v * VECTOR), x[v],
                                  multipliers + c * MULTIPLIER, false);
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            store(out + c * out_stride + v * VECTOR, sums[v]);
    }
}

static void spread(const cruet_gf *gf, uint8_t *out, size_t out_stride, size_t outputs,
                   const uint8_t *multipliers, const uint8_t *cell, size_t width) {
    size_t at = 0;
    for (; at + MAX_SPREAD_VECTORS * VECTOR <= width; at += MAX_SPREAD_VECTORS * VECTOR)
        spread_tile(out + at, out_stride, outputs, multipliers, cell + at, MAX_SPREAD_VECTORS);
    for (; at + 2 * VECTOR <= width; at += 2 * VECTOR)
        spread_tile(out + at, out_stride, outputs, multipliers, cell + at, 2);
    for (; at + VECTOR <= width; at += VECTOR)
        spread_tile(out + at, out_stride, outputs, multipliers, cell + at, 1);
    if (at < width)
        cruet_combine(gf, out + at, out_stride, (cruet_weights){multipliers, 0, outputs, false},
                      cell + at, 0, 1, width - at);
}
#endif

#endif
