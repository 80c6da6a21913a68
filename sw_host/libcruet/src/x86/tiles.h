/* combine and spread, cut into tiles whose sums stay in registers. The including file supplies:
 *
 *     MULTIPLIER                      bytes in a multiplier
 *     operand, to_operand(vector)     a vector made ready to be multiplied
 *     product(operand, multiplier)
 *     half_operand(bytes), half_product(operand, multiplier), half_result(sum)
 *                                     the same for half a vector, in a form of its own */
#ifndef CRUET_TILES_H
#define CRUET_TILES_H

#include "vectors.h"

enum {
    MAX_TILE_OUTPUTS = 8,
    MAX_TILE_VECTORS = 4
};

/* The bytes of every cell that one pass over the terms covers: a vector or half of one. */
typedef struct {
    size_t at, overlap;
    bool half;
} strip;

/* The strip that covers byte `at` on. The width is at least half a vector. */
CRUET_INLINE strip strip_from(size_t at, size_t width) {
    const size_t left = width - at;
    const bool half = left <= HALF || width < VECTOR;
    const size_t size = half ? HALF : VECTOR, overlap = left < size ? size - left : 0;
    return (strip){at - overlap, overlap, half};
}

CRUET_INLINE size_t strip_end(strip s) {
    return s.at + (s.half ? HALF : VECTOR);
}

/* Several outputs of one strip: each cell is made ready once and multiplied `outputs` times. */
CRUET_INLINE void tall_tile(const cruet_sum *sum, size_t first, strip s, bool half,
                            unsigned outputs) {
    const uint8_t *cell = sum->cells + s.at;
    const uint8_t *multipliers = sum->weights.multipliers + first * MULTIPLIER;
    const size_t cell_stride = sum->cell_stride, row_bytes = sum->weights.row_bytes;
    __m256i sums[MAX_TILE_OUTPUTS];
    CRUET_UNROLL
    for (unsigned c = 0; c < outputs; c++)
        sums[c] = _mm256_setzero_si256();
    for (size_t t = sum->terms; t; t--, cell += cell_stride, multipliers += row_bytes) {
        const operand x = half ? half_operand(cell) : to_operand(load(cell));
        CRUET_UNROLL
        for (unsigned c = 0; c < outputs; c++) {
            const uint8_t *multiplier = multipliers + c * MULTIPLIER;
            sums[c] =
                pinned(sums[c] ^ (half ? half_product(x, multiplier) : product(x, multiplier)));
        }
    }
    const __m256i fresh = without_first(s.overlap);
    const size_t out_stride = sum->out_stride;
    uint8_t *out = sum->out + first * out_stride + s.at;
    CRUET_UNROLL
    for (unsigned c = 0; c < outputs; c++) {
        if (half)
            add_to_half(out + c * out_stride, half_result(sums[c]) & low_half(fresh));
        else
            add_to(out + c * out_stride, sums[c] & fresh);
    }
}

CRUET_INLINE void tall_tiles(const cruet_sum *sum, size_t first, unsigned outputs) {
    for (size_t at = 0; at < sum->width;) {
        const strip s = strip_from(at, sum->width);
        if (s.half)
            tall_tile(sum, first, s, true, outputs);
        else
            tall_tile(sum, first, s, false, outputs);
        at = strip_end(s);
    }
}

/* One output: `vectors` whole strips from `at`, and then the strip `last`. */
CRUET_INLINE void wide_tile(const cruet_sum *sum, size_t output, size_t at, unsigned vectors,
                            strip last, bool half) {
    const uint8_t *cell = sum->cells + at;
    const uint8_t *multiplier = sum->weights.multipliers + output * MULTIPLIER;
    const size_t cell_stride = sum->cell_stride, row_bytes = sum->weights.row_bytes;
    const ptrdiff_t last_at = (ptrdiff_t)last.at - (ptrdiff_t)at;
    __m256i sums[MAX_TILE_VECTORS], last_sum = _mm256_setzero_si256();
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        sums[v] = _mm256_setzero_si256();
    for (size_t t = sum->terms; t; t--, cell += cell_stride, multiplier += row_bytes) {
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            sums[v] ^= product(to_operand(load(cell + v * VECTOR)), multiplier);
        last_sum ^= half ? half_product(half_operand(cell + last_at), multiplier)
                         : product(to_operand(load(cell + last_at)), multiplier);
    }

    /* The last strip goes first and is read early, so that no load waits on an overlapping store.
     */
    uint8_t *out = sum->out + output * sum->out_stride + at;
    const __m256i fresh = without_first(last.overlap);
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        sums[v] ^= load(out + v * VECTOR);
    if (half)
        add_to_half(out + last_at, half_result(last_sum) & low_half(fresh));
    else
        add_to(out + last_at, last_sum & fresh);
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        store(out + v * VECTOR, sums[v]);
}

CRUET_INLINE size_t wide_step(const cruet_sum *sum, size_t output, size_t at, unsigned vectors) {
    const strip last = strip_from(at + vectors * VECTOR, sum->width);
    if (last.half)
        wide_tile(sum, output, at, vectors, last, true);
    else
        wide_tile(sum, output, at, vectors, last, false);
    return strip_end(last);
}

static void wide_tiles(const cruet_sum *sum, size_t output) {
    for (size_t at = 0; at < sum->width;) {
        const size_t left = sum->width - at;
        if (left > 3 * VECTOR)
            at = wide_step(sum, output, at, 3);
        else if (left > 2 * VECTOR)
            at = wide_step(sum, output, at, 2);
        else if (left > VECTOR)
            at = wide_step(sum, output, at, 1);
        else
            at = wide_step(sum, output, at, 0);
    }
}

static void combine_unpaired(const cruet_sum *sum) {
    const size_t outputs = sum->weights.outputs;
    size_t c = 0;
    for (; outputs - c >= 8; c += 8)
        tall_tiles(sum, c, 8);
    for (; outputs - c >= 4; c += 4)
        tall_tiles(sum, c, 4);
    for (; outputs - c >= 2; c += 2)
        tall_tiles(sum, c, 2);
    if (c < outputs)
        wide_tiles(sum, c);
}

CRUET_INLINE void spread_tile(uint8_t *out, size_t out_stride, size_t outputs,
                              const uint8_t *multipliers, const uint8_t *cell, unsigned vectors) {
    operand x[2];
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        x[v] = to_operand(load(cell + v * VECTOR));
    for (size_t c = 0; c < outputs; c++) {
        __m256i products[2];
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            products[v] = product(x[v], multipliers + c * MULTIPLIER);
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            add_to(out + c * out_stride + v * VECTOR, products[v]);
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
