/* combine and spread, cut into tiles whose sums stay in registers. */
#include <string.h>

#include "cruet.h"
#include "neon.h"

enum {
    MAX_SUMS = 12,
    MAX_SPREAD_VECTORS = 3
};

/* How a tile multiplies, with the instructions that a vector costs for each output. */
typedef enum {
    BY_TABLES,   /* 4, once the vector is split into nibbles; any field */
    BY_PAIRS,    /* 2, likewise; any 4-bit field */
    BY_PMUL_16,  /* 5 with no splitting; reduced at the end */
    BY_PMULL_256 /* 4 with no splitting; reduced at the end */
} method;

CRUET_INLINE poly8x16_t polynomials(uint8x16_t bytes) {
    return vreinterpretq_p8_u8(bytes);
}

CRUET_INLINE uint8x16_t pmul(uint8x16_t a, uint8x16_t b) {
    return vreinterpretq_u8_p8(vmulq_p8(polynomials(a), polynomials(b)));
}

CRUET_INLINE halves pmull(uint8x16_t a, uint8x16_t b) {
    const poly8x16_t p = polynomials(a), q = polynomials(b);
    return (halves){vreinterpretq_u8_p16(vmull_p8(vget_low_p8(p), vget_low_p8(q))),
                    vreinterpretq_u8_p16(vmull_high_p8(p, q))};
}

CRUET_INLINE halves add_product(method how, halves sum, uint8x16_t vector,
                                const uint8_t *multiplier) {
    const halves nibbles = nibbles_of(vector);
    if (how == BY_TABLES)
        return (halves){sum.low ^ look_up(load_multiplier(multiplier), nibbles), sum.high};
    const uint8x16_t table = vld1q_u8(multiplier), scalar = vld1q_dup_u8(multiplier + 1);
    const halves product =
        how == BY_PAIRS ? (halves){vqtbl1q_u8(table, nibbles.low), vqtbl1q_u8(table, nibbles.high)}
        : how == BY_PMUL_16 ? (halves){pmul(vector, scalar), pmul(nibbles.high, scalar)}
                            : pmull(vector, scalar);
    return (halves){sum.low ^ product.low, sum.high ^ product.high};
}

/* Leaves the element in the low nibble, with nothing of use above it. x^4 = x + 1. */
CRUET_INLINE uint8x16_t reduce16(uint8x16_t sum) {
    return sum ^ pmul(vshrq_n_u8(sum, 4), vdupq_n_u8(0x3));
}

/* x^8 = 0x1b, and what that pushes past x^7 is folded in beforehand. */
CRUET_INLINE uint8x16_t reduce256(halves sum) {
    const uint8x16_t top = vuzp2q_u8(sum.low, sum.high);
    const uint8x16_t folded = top ^ vshrq_n_u8(top, 4) ^ vshrq_n_u8(top, 5);
    return vuzp1q_u8(sum.low, sum.high) ^ pmul(folded, vdupq_n_u8(0x1b));
}

/* What to add to the output; for a pair, to the first output and to the second. */
CRUET_INLINE halves finish(method how, halves sum) {
    if (how == BY_PAIRS)
        return (halves){vsliq_n_u8(sum.low, sum.high, 4), vsriq_n_u8(sum.high, sum.low, 4)};
    /* The whole byte was multiplied, so the low sum still has the high one in it. */
    if (how == BY_PMUL_16)
        sum.low = vsliq_n_u8(reduce16(sum.low ^ vshlq_n_u8(sum.high, 4)), reduce16(sum.high), 4);
    if (how == BY_PMULL_256)
        sum.low = reduce256(sum);
    return sum;
}

/* `vectors` vectors from byte `at`, of `columns` columns of the weights from `first`. One of the
 * two counts is 1. A last vector that would pass the width is moved back and masked. */
CRUET_INLINE void tile(method how, const cruet_sum *sum, size_t first, unsigned columns, size_t at,
                       unsigned vectors) {
    const size_t end = at + vectors * VECTOR, overlap = end > sum->width ? end - sum->width : 0;
    const uint8_t *cell = sum->cells + at, *last = sum->cells + end - overlap - VECTOR;
    const uint8_t *multipliers = sum->weights.multipliers + first * MULTIPLIER;
    const size_t cell_stride = sum->cell_stride, row_bytes = sum->weights.row_bytes;
    halves sums[MAX_SUMS];
    CRUET_UNROLL
    for (unsigned i = 0; i < columns * vectors; i++)
        sums[i] = (halves){vdupq_n_u8(0), vdupq_n_u8(0)};

    for (size_t t = sum->terms, row = 0; t; t--, row += cell_stride, multipliers += row_bytes) {
        CRUET_UNROLL
        for (unsigned i = 0; i < columns * vectors; i++) {
            const unsigned v = i % vectors;
            const uint8x16_t vector = vld1q_u8((v == vectors - 1 ? last : cell + v * VECTOR) + row);
            sums[i] = add_product(how, sums[i], vector, multipliers + i / vectors * MULTIPLIER);
        }
    }

    const size_t each = how == BY_PAIRS ? 2 : 1, out_stride = sum->out_stride;
    const bool ends_odd = how == BY_PAIRS && 2 * (first + columns) > sum->weights.outputs;
    uint8_t *outputs = sum->out + first * each * out_stride + at;
    CRUET_UNROLL
    for (unsigned i = 0; i < columns * vectors; i++) {
        const unsigned v = i % vectors, c = i / vectors;
        const uint8x16_t fresh = v == vectors - 1 ? without_first(overlap) : vdupq_n_u8(0xff);
        uint8_t *out = outputs + c * each * out_stride + v * VECTOR - (v == vectors - 1) * overlap;
        const halves result = finish(how, sums[i]);
        add_to(out, result.low & fresh);
        if (how == BY_PAIRS && !(ends_odd && c == columns - 1))
            add_to(out + out_stride, result.high & fresh);
    }
}

/* Covers `columns` columns if as many are left, and returns the next column. */
CRUET_INLINE size_t tall_tiles(method how, const cruet_sum *sum, size_t first, size_t total,
                               unsigned columns) {
    for (; total - first >= columns; first += columns)
        for (size_t at = 0; at < sum->width; at += VECTOR)
            tile(how, sum, first, columns, at, 1);
    return first;
}

CRUET_INLINE void wide_tiles(method how, const cruet_sum *sum, size_t column) {
    size_t at = 0;
    for (; at + 7 * VECTOR < sum->width; at += 8 * VECTOR)
        tile(how, sum, column, 1, at, 8);
    for (; at + 2 * VECTOR < sum->width; at += 3 * VECTOR)
        tile(how, sum, column, 1, at, 3);
    if (at + VECTOR < sum->width)
        tile(how, sum, column, 1, at, 2);
    else if (at < sum->width)
        tile(how, sum, column, 1, at, 1);
}

static void combine_pairs(const cruet_sum *sum) {
    const size_t pairs = (sum->weights.outputs + 1) / 2;
    size_t done = tall_tiles(BY_PAIRS, sum, 0, pairs, 6);
    done = tall_tiles(BY_PAIRS, sum, done, pairs, 5);
    done = tall_tiles(BY_PAIRS, sum, done, pairs, 4);
    done = tall_tiles(BY_PAIRS, sum, done, pairs, 3);
    done = tall_tiles(BY_PAIRS, sum, done, pairs, 2);
    tall_tiles(BY_PAIRS, sum, done, pairs, 1);
}

static void combine_one(const cruet_field *field, const cruet_sum *sum, size_t column) {
    if (field == &cruet_gf16)
        wide_tiles(BY_PMUL_16, sum, column);
    else if (field == &cruet_gf256)
        wide_tiles(BY_PMULL_256, sum, column);
    else
        wide_tiles(BY_TABLES, sum, column);
}

static size_t combine_groups(const cruet_sum *sum) {
    const size_t outputs = sum->weights.outputs;
    return tall_tiles(BY_TABLES, sum, tall_tiles(BY_TABLES, sum, 0, outputs, 8), outputs, 4);
}

/* Cells narrower than a vector go through a padded copy, one product at a time. */
static void combine_narrow(const cruet_sum *sum) {
    const bool paired = sum->weights.paired;
    uint8_t padded[VECTOR] = {0};
    for (size_t t = 0; t < sum->terms; t++) {
        memcpy(padded, sum->cells + t * sum->cell_stride, sum->width);
        const uint8x16_t vector = vld1q_u8(padded);
        const uint8_t *row = cruet_skip_terms(sum->weights, t).multipliers;
        for (size_t c = 0; c < sum->weights.outputs; c++) {
            const method how = paired ? BY_PAIRS : BY_TABLES;
            const halves zero = {vdupq_n_u8(0), vdupq_n_u8(0)};
            const uint8_t *multiplier = row + (paired ? c / 2 : c) * MULTIPLIER;
            const halves result = finish(how, add_product(how, zero, vector, multiplier));
            vst1q_u8(padded, paired && c % 2 ? result.high : result.low);
            cruet_portable_add(sum->out + c * sum->out_stride, padded, sum->width);
        }
    }
    cruet_wipe(padded, sizeof padded);
}

void cruet_neon_combine(const cruet_gf *gf, const cruet_sum *sum) {
    const size_t outputs = sum->weights.outputs;
    if (sum->width < VECTOR)
        combine_narrow(sum);
    else if (sum->weights.paired)
        combine_pairs(sum);
    else
        for (size_t c = outputs < 4 ? 0 : combine_groups(sum); c < outputs; c++)
            combine_one(gf->field, sum, c);
}

CRUET_INLINE void spread_tile(uint8_t *out, size_t out_stride, size_t outputs,
                              const uint8_t *multipliers, const uint8_t *cell, unsigned vectors) {
    halves nibbles[MAX_SPREAD_VECTORS];
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        nibbles[v] = nibbles_of(vld1q_u8(cell + v * VECTOR));
    for (size_t c = 0; c < outputs; c++) {
        const halves tables = load_multiplier(multipliers + c * MULTIPLIER);
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            add_to(out + c * out_stride + v * VECTOR, look_up(tables, nibbles[v]));
    }
}

void cruet_neon_spread(const cruet_gf *gf, uint8_t *out, size_t out_stride, size_t outputs,
                       const uint8_t *multipliers, const uint8_t *cell, size_t width) {
    size_t at = 0;
    for (; at + 3 * VECTOR <= width; at += 3 * VECTOR)
        spread_tile(out + at, out_stride, outputs, multipliers, cell + at, 3);
    for (; at + 2 * VECTOR <= width; at += 2 * VECTOR)
        spread_tile(out + at, out_stride, outputs, multipliers, cell + at, 2);
    if (at < width)
        cruet_combine(gf, out + at, out_stride, (cruet_weights){multipliers, 0, outputs, false},
                      cell + at, 0, 1, width - at);
}
