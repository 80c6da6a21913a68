/* The kernels on 64-bit words. A multiplier is the scalar's bit matrix. These assume that integer
 * multiplication takes constant time. */
#include "compiler.h"
#include "gf.h"
#include "secret.h"
#include "words.h"

enum {
    WORD = 8
};

static const uint64_t BYTE_ONES = 0x0101010101010101, NIBBLE_ONES = 0x1111111111111111;

static void prepare(const cruet_gf *gf, uint8_t *multipliers, const uint8_t *scalars,
                    size_t count) {
    for (size_t i = 0; i < count; i++)
        cruet_store64(multipliers + WORD * i, cruet_field_matrix(gf->field, scalars[i]));
}

/* Bit b of each element selects column b of the matrix. */
CRUET_INLINE uint64_t multiply(uint64_t word, const uint8_t *matrix, unsigned bits) {
    uint64_t product = 0;
    CRUET_UNROLL
    for (unsigned b = 0; b < bits; b++)
        product ^= (word >> b & (bits == 4 ? NIBBLE_ONES : BYTE_ONES)) * matrix[b];
    return product;
}

CRUET_INLINE void add_product(uint8_t *restrict out, const uint8_t *restrict matrix,
                              const uint8_t *restrict cell, size_t width, unsigned bits) {
    const size_t tail = width % WORD, whole = width - tail;
    for (size_t at = 0; at < whole; at += WORD)
        cruet_xor64(out + at, multiply(cruet_load64(cell + at), matrix, bits));
    if (tail) {
        uint64_t product = multiply(whole ? cruet_load64(cell + width - WORD) >> 8 * (WORD - tail)
                                          : cruet_load_part(cell, tail),
                                    matrix, bits);
        for (size_t at = whole; at < width; at++, product >>= 8)
            out[at] ^= (uint8_t)product;
    }
}

static void spread(const cruet_gf *gf, uint8_t *out, size_t out_stride, size_t outputs,
                   const uint8_t *multipliers, const uint8_t *cell, size_t width) {
    for (size_t c = 0; c < outputs; c++) {
        if (gf->field->bits == 4)
            add_product(out + c * out_stride, multipliers + WORD * c, cell, width, 4);
        else
            add_product(out + c * out_stride, multipliers + WORD * c, cell, width, 8);
    }
}

static void combine(const cruet_gf *gf, const cruet_sum *sum) {
    for (size_t t = 0; t < sum->terms; t++)
        spread(gf, sum->out, sum->out_stride, sum->weights.outputs,
               cruet_skip_terms(sum->weights, t).multipliers, sum->cells + t * sum->cell_stride,
               sum->width);
}

static void pick(const cruet_gf *gf, uint8_t *scalars, const uint8_t *cells, size_t count,
                 const uint8_t *mask, size_t width) {
    for (size_t c = 0; c < count; c++, cells += width) {
        uint64_t left = 0;
        for (size_t at = 0; at < width; at += WORD)
            left |= cruet_load64(cells + at) & cruet_load64(mask + at);
        scalars[c] = cruet_only_element(gf->field, left);
    }
}

uint8_t cruet_portable_invert(const cruet_gf *gf, uint8_t scalar) {
    uint64_t word = 0;
    for (unsigned at = 0; at < 1u << gf->field->bits; at += WORD)
        word |= cruet_load64(gf->field->inverses + at) & ~cruet_nonzero_mask((scalar ^ at) / WORD);
    for (unsigned b = 0; b < 3; b++)
        word ^= (word ^ word >> (8 << b)) & cruet_mask(scalar >> b & 1);
    return (uint8_t)word;
}

void cruet_portable_add(uint8_t *out, const uint8_t *cell, size_t width) {
    size_t at = 0;
    for (; at + WORD <= width; at += WORD)
        cruet_xor64(out + at, cruet_load64(cell + at));
    for (; at < width; at++)
        out[at] ^= cell[at];
}

const cruet_kernels cruet_portable_kernels = {
    .multiplier_bytes = WORD,
    .vector_bytes = WORD,
    .prepare = prepare,
    .combine = combine,
    .spread = spread,
    .pick = pick,
    .invert = cruet_portable_invert,
    .add = cruet_portable_add,
};
