/* Making multipliers, sixteen at a time. gf->constants holds those of the scalars 2^b. */
#include "neon.h"

/* Entry n is the sum of the bytes of `matrix`, from `first` on, that the bits of n select. */
CRUET_INLINE uint8x16_t table_of(uint8x16_t matrix, unsigned first) {
    uint8x16_t table = vdupq_n_u8(0);
    CRUET_UNROLL
    for (unsigned b = 0; b < 4; b++)
        table ^= vqtbl1q_u8(matrix, vdupq_n_u8((uint8_t)(first + b))) &
                 vtstq_u8(lane_numbers(), vdupq_n_u8((uint8_t)(1 << b)));
    return table;
}

void cruet_neon_setup(cruet_gf *gf) {
    const cruet_field *field = gf->field;
    for (unsigned b = 0; b < 8; b++) {
        /* In a 4-bit field the upper four only move their products to the high nibble. */
        const uint64_t matrix = b < field->bits ? field->matrices[b] : field->matrices[b - 4] >> 32;
        const uint8x16_t bytes = vreinterpretq_u8_u64(vdupq_n_u64(matrix));
        vst1q_u8(gf->constants + b * MULTIPLIER, table_of(bytes, 0));
        vst1q_u8(gf->constants + b * MULTIPLIER + VECTOR, table_of(bytes, 4));
    }
}

/* For each of 16 scalars, the word (0, a, b, a + b): four words to a vector. */
CRUET_INLINE void span(uint8x16_t words[4], uint8x16_t a, uint8x16_t b) {
    const uint8x16x2_t even = vzipq_u8(vdupq_n_u8(0), b), odd = vzipq_u8(a, a ^ b);
    CRUET_UNROLL
    for (unsigned i = 0; i < 2; i++) {
        words[2 * i] = vzip1q_u8(even.val[i], odd.val[i]);
        words[2 * i + 1] = vzip2q_u8(even.val[i], odd.val[i]);
    }
}

/* One table for each of the first `count` scalars. Each two bits of an index choose from a span of
 * the scalar's products with the four `basis` multipliers. */
CRUET_INLINE void make_tables(uint8_t *tables, const uint8_t *basis, uint8x16_t scalars,
                              size_t count) {
    const halves nibbles = nibbles_of(scalars);
    uint8x16_t products[4], low[4], high[4];
    CRUET_UNROLL
    for (unsigned b = 0; b < 4; b++)
        products[b] = look_up(load_multiplier(basis + b * MULTIPLIER), nibbles);
    span(low, products[0], products[1]);
    span(high, products[2], products[3]);
    CRUET_UNROLL
    for (unsigned i = 0; i < VECTOR; i++) {
        const uint8x16_t word = vdupq_n_u8(i % 4 * 4);
        if (i < count)
            vst1q_u8(tables + i * MULTIPLIER,
                     vqtbl1q_u8(low[i / 4], word + (lane_numbers() & vdupq_n_u8(3))) ^
                         vqtbl1q_u8(high[i / 4], word + vshrq_n_u8(lane_numbers(), 2)));
    }
}

static void make_all_tables(uint8_t *tables, const uint8_t *basis, const uint8_t *scalars,
                            size_t count) {
    if (count < VECTOR) {
        uint8x16_t few = vdupq_n_u8(0);
        for (size_t i = count; i--;)
            few = vextq_u8(vld1q_dup_u8(scalars + i), few, VECTOR - 1);
        make_tables(tables, basis, few, count);
        return;
    }
    for (size_t next = 0; next < count; next += VECTOR) {
        const size_t i = next + VECTOR > count ? count - VECTOR : next;
        make_tables(tables + i * MULTIPLIER, basis, vld1q_u8(scalars + i), VECTOR);
    }
}

void cruet_neon_prepare_pairs(const cruet_gf *gf, uint8_t *multipliers, const uint8_t *pairs,
                              size_t count) {
    make_all_tables(multipliers, gf->constants, pairs, count);
}

void cruet_neon_prepare(const cruet_gf *gf, uint8_t *multipliers, const uint8_t *scalars,
                        size_t count) {
    make_all_tables(multipliers, gf->constants, scalars, count);
    make_all_tables(multipliers + VECTOR, gf->constants + 4 * MULTIPLIER, scalars, count);
}
