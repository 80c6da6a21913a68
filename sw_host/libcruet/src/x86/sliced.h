/* Large matrix products with about half the shuffles, by Karatsuba's method on single bits.
 * sliced_tables.c makes tables of the scalars, and sliced.c multiplies cells by them.
 *
 * Write a product's coordinates as z_b = the top bit of (product times x^b). For the product of a
 * scalar s and an element with the bits d_a, that is a Hankel matrix: z_b = the sum of h_(a+b) d_a,
 * where h_n is the top bit of s x^n. Each halving of such a matrix saves a quarter:
 *
 *     z_0 = (h_0 + h_1) d_0 + h_1 (d_0 + d_1)        z_1 = (h_2 + h_1) d_1 + h_1 (d_0 + d_1)
 *
 * A halving's three products are numbered 0 for d_0's, 1 for d_1's, and SHARED for their sum's.
 * Two halvings give a 4 x 4 matrix 9 bit products and not 16, and GF(256) is first halved into
 * three such parts. Each bit product is a plane: a matrix product over GF(2). Plane 3 r + c is
 * product r of the outer halving and product c of the inner one.
 *
 * In a plane, an index holds one bit of each of a quad of four terms, and a table's entry one bit
 * of each of a group of eight outputs. A shuffle thus does 32 products of a plane, where avx2.c's
 * does two of GF(16), or half a one of GF(256). A matrix's weights are those tables, of 16 bytes:
 *
 *     weights[part][plane][quad][group][index] */
#ifndef CRUET_SLICED_H
#define CRUET_SLICED_H

#include "nibbles.h"

enum {
    QUAD = CRUET_BULK_TERM_UNIT,
    GROUP = 8,
    PRODUCTS = 3, /* of a halving */
    SHARED = 2,   /* the one that goes into both halves */
    PART_BITS = 4,
    PLANES = PRODUCTS * PRODUCTS /* in a part */
};

size_t cruet_sliced_tables_bytes(unsigned bits, size_t terms, size_t outputs);
void cruet_sliced_weigh(const cruet_gf *gf, const cruet_matrix *matrix, cruet_scalars scalars);

CRUET_INLINE size_t parts_of(unsigned bits) {
    return bits == 8 ? PRODUCTS : 1;
}

/* Whether the modulus has the term x^(bits - drop). This links an element's bits e_i with its
 * coordinates z_n. Each multiplication by x moves the bits up, and adds the modulus if the top bit
 * was set; that term of it is at the top `drop` multiplications after the bit was. So:
 *
 *     z_n = e_(bits - 1 - n) + the sum of z_(n - drop), for each such drop up to n */
CRUET_INLINE bool in_modulus(unsigned bits, unsigned drop) {
    const unsigned low_terms = bits == 8 ? 0x1b /* x^4 + x^3 + x + 1 */ : 0x3 /* x + 1 */;
    return drop <= bits && low_terms >> (bits - drop) & 1;
}

static inline size_t count_of(size_t things, size_t unit) {
    return (things + unit - 1) / unit;
}

/* Within each run of `count` bits, bit j of v[i] trades places with bit i of v[j]. Each
 * step does that for one binary digit of i and j, whose mask has the bits j with a 0 there. */
CRUET_INLINE void transpose(vector *v, unsigned count) {
    static const uint64_t masks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
    CRUET_UNROLL
    for (unsigned distance = 1; distance < count; distance *= 2) {
        CRUET_UNROLL
        for (unsigned i = 0; i < count; i++) {
            if (i & distance)
                continue;
            const vector swap = (_mm256_srli_epi64(v[i], (int)distance) ^ v[i + distance]) &
                                repeated(masks[distance / 2]);
            v[i] ^= _mm256_slli_epi64(swap, (int)distance);
            v[i + distance] ^= swap;
        }
    }
}

#endif
