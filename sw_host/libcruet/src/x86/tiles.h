/* combine and spread, cut into tiles whose sums stay in registers. The including file supplies:
 *
 *     MULTIPLIER                      bytes in a multiplier
 *     operand, to_operand(vector)     a vector made ready to be multiplied
 *     add_product(sum, operand, multiplier)
 *     half_operand(bytes), add_half_product(sum, operand, multiplier), half_result(sum)
 *                                     the same for half a vector, in a form of its own */
#ifndef CRUET_TILES_H
#define CRUET_TILES_H

#include "vectors.h"

enum {
    MAX_TILE_OUTPUTS = 8,
    MAX_TILE_VECTORS = 4
};

/* For `outputs` outputs from `first`: `vectors` whole strips from `at`, and then the strip `last`.
 */
CRUET_INLINE void tile(const cruet_sum *sum, size_t first, unsigned outputs, size_t at,
                       unsigned vectors, strip last, bool half) {
    const uint8_t *cell = sum->cells + at;
    const uint8_t *multipliers = sum->weights.multipliers + first * MULTIPLIER;
    const size_t cell_stride = sum->cell_stride, row_bytes = sum->weights.row_bytes;
    const ptrdiff_t last_at = (ptrdiff_t)last.at - (ptrdiff_t)at;
    __m256i sums[MAX_TILE_OUTPUTS][MAX_TILE_VECTORS];
    CRUET_UNROLL
    for (unsigned i = 0; i < outputs * (vectors + 1); i++)
        sums[i % outputs][i / outputs] = _mm256_setzero_si256();

    for (size_t t = sum->terms; t; t--, cell += cell_stride, multipliers += row_bytes) {
        operand x[MAX_TILE_VECTORS];
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            x[v] = to_operand(load(cell + v * VECTOR));
        x[vectors] = half ? half_operand(cell + last_at) : to_operand(load(cell + last_at));
        CRUET_UNROLL
        for (unsigned c = 0; c < outputs; c++) {
            CRUET_UNROLL
            for (unsigned v = 0; v <= vectors; v++) {
                if (half && v == vectors)
                    sums[c][v] = add_half_product(sums[c][v], x[v], multipliers + c * MULTIPLIER);
                else
                    sums[c][v] = add_product(sums[c][v], x[v], multipliers + c * MULTIPLIER);
            }
        }
    }

    /* Every load of an output comes before its stores, so that none waits on an overlapping one. */
    const __m256i fresh = without_first(last.overlap);
    const size_t out_stride = sum->out_stride;
    uint8_t *first_out = sum->out + first * out_stride + at;
    CRUET_UNROLL
    for (unsigned c = 0; c < outputs; c++) {
        uint8_t *out = first_out + c * out_stride;
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            sums[c][v] ^= load(out + v * VECTOR);
        if (half)
            add_to_half(out + last_at, half_result(sums[c][vectors]) & low_half(fresh));
        else
            add_to(out + last_at, sums[c][vectors] & fresh);
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            store(out + v * VECTOR, sums[c][v]);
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

static size_t four_outputs(const cruet_sum *sum, size_t first, size_t at) {
    return sum->width - at > VECTOR ? run_tile(sum, first, 4, at, 2)
                                    : run_tile(sum, first, 4, at, 1);
}

static size_t eight_outputs(const cruet_sum *sum, size_t first, size_t at) {
    if (sum->width - at <= VECTOR)
        return run_tile(sum, first, 8, at, 1);
    four_outputs(sum, first, at);
    return four_outputs(sum, first + 4, at);
}

/* One output of one whole vector has so little work to a term that the loop itself counts. */
CRUET_INLINE void one_vector(const cruet_sum *sum, size_t first, size_t at, size_t cell_stride,
                             size_t row_bytes) {
    const uint8_t *cell = sum->cells + at;
    const uint8_t *multiplier = sum->weights.multipliers + first * MULTIPLIER;
    uint8_t *out = sum->out + first * sum->out_stride + at;
    __m256i total = load(out);
    size_t t = sum->terms;
    for (; t >= 4; t -= 4, cell += 4 * cell_stride, multiplier += 4 * row_bytes) {
        CRUET_UNROLL
        for (unsigned i = 0; i < 4; i++)
            total = add_product(total, to_operand(load(cell + i * cell_stride)),
                                multiplier + i * row_bytes);
    }
    for (; t; t--, cell += cell_stride, multiplier += row_bytes)
        total = add_product(total, to_operand(load(cell)), multiplier);
    store(out, total);
}

static size_t one_output(const cruet_sum *sum, size_t first, size_t at) {
    const size_t left = sum->width - at;
    if (left == VECTOR) {
        if (sum->cell_stride == VECTOR && sum->weights.row_bytes == MULTIPLIER)
            one_vector(sum, first, at, VECTOR, MULTIPLIER);
        else
            one_vector(sum, first, at, sum->cell_stride, sum->weights.row_bytes);
        return sum->width;
    }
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

CRUET_INLINE void spread_tile(uint8_t *out, size_t out_stride, size_t outputs,
                              const uint8_t *multipliers, const uint8_t *cell, unsigned vectors) {
    operand x[2];
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        x[v] = to_operand(load(cell + v * VECTOR));
    for (size_t c = 0; c < outputs; c++) {
        __m256i sums[2];
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            sums[v] = add_product(load(out + c * out_stride + v * VECTOR), x[v],
                                  multipliers + c * MULTIPLIER);
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            store(out + c * out_stride + v * VECTOR, sums[v]);
    }
}

static void spread(const cruet_gf *gf, uint8_t *out, size_t out_stride, size_t outputs,
                   const uint8_t *multipliers, const uint8_t *cell, size_t width) {
    size_t at = 0;
    for (; at + 2 * VECTOR <= width; at += 2 * VECTOR)
        spread_tile(out + at, out_stride, outputs, multipliers, cell + at, 2);
    for (; at + VECTOR <= width; at += VECTOR)
        spread_tile(out + at, out_stride, outputs, multipliers, cell + at, 1);
    if (at < width)
        cruet_combine(gf, out + at, out_stride, (cruet_weights){multipliers, 0, outputs, false},
                      cell + at, 0, 1, width - at);
}

#endif
