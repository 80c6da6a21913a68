/* Multiplication by GF2P8AFFINEQB, which serves every field. A multiplier is the scalar's bit
 * matrix as that instruction wants it: byte 7 - i is the row that gives bit i. */
#include "vectors.h"
#include "words.h"

#ifdef CRUET_EMULATE_GFNI
#include <simde/x86/gfni.h>
#define affine(bytes, matrix) simde_mm256_gf2p8affine_epi64_epi8(bytes, matrix, 0)
#else
#define affine(bytes, matrix) _mm256_gf2p8affine_epi64_epi8(bytes, matrix, 0)
#endif

enum {
    MULTIPLIER = 8
};

typedef __m256i operand;

CRUET_INLINE operand to_operand(__m256i vector) {
    return vector;
}

CRUET_INLINE __m256i add_product(__m256i sum, operand x, const uint8_t *multiplier) {
    return accumulate(sum, affine(x, _mm256_set1_epi64x((long long)cruet_load64(multiplier))));
}

CRUET_INLINE operand half_operand(const uint8_t *bytes) {
    return load_twice(bytes);
}

CRUET_INLINE __m256i add_half_product(__m256i sum, operand x, const uint8_t *multiplier) {
    return add_product(sum, x, multiplier);
}

CRUET_INLINE __m128i half_result(__m256i sum) {
    return low_half(sum);
}

#include "tiles.h"

static void combine(const cruet_gf *gf, const cruet_sum *sum) {
    if (sum->width < HALF)
        cruet_x86_combine_narrow(gf, sum);
    else
        combine_unpaired(sum);
}

/* Used as a matrix, eight bytes come out transposed: byte i is bit i of each, last byte first. */
CRUET_INLINE __m256i transposed(__m256i words) {
    return affine(_mm256_set1_epi64x((long long)0x8040201008040201), words);
}

/* The constants are eight matrices: number b takes a scalar to its product with the byte 2^(7-b).
 */
static void setup(cruet_gf *gf) {
    for (unsigned b = 0; b < 8; b++) {
        uint64_t columns = 0;
        for (unsigned a = 0; a < 8; a++)
            columns = columns << 8 | (gf->field->matrices[a] >> 8 * (7 - b) & 255);
        const __m256i rows = transposed(_mm256_set1_epi64x((long long)columns));
        cruet_store64(gf->constants + 8 * b,
                      __builtin_bswap64((uint64_t)_mm_cvtsi128_si64(low_half(rows))));
    }
}

/* Four multipliers from the four scalars in `scalars`. */
CRUET_INLINE __m256i make_matrices(const cruet_gf *gf, uint32_t scalars) {
    const __m256i all = _mm256_set1_epi32((int)scalars);
    /* Word b of these holds product b of each scalar; regroup them into a word for each scalar. */
    const __m256i front = affine(all, load(gf->constants));
    const __m256i back = affine(all, load(gf->constants + VECTOR));
    const __m256i mixed = _mm256_blend_epi32(front, back, 0xaa);
    const __m256i halves = _mm256_shuffle_epi8(
        mixed, _mm256_setr_epi8(0, 8, 4, 12, 1, 9, 5, 13, 2, 10, 6, 14, 3, 11, 7, 15, 0, 8, 4, 12,
                                1, 9, 5, 13, 2, 10, 6, 14, 3, 11, 7, 15));
    const __m256i gathered = _mm256_permute4x64_epi64(halves, 0xd8);
    const __m256i columns = _mm256_shuffle_epi8(
        gathered, _mm256_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15, 0, 1, 8, 9,
                                   2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    return affine(_mm256_set1_epi64x(0x0102040810204080), columns);
}

static void prepare(const cruet_gf *gf, uint8_t *matrices, const uint8_t *scalars, size_t count) {
    size_t i = 0;
    for (uint32_t four; i + 4 <= count; i += 4) {
        memcpy(&four, scalars + i, sizeof four);
        store(matrices + i * MULTIPLIER, make_matrices(gf, four));
    }
    for (; i < count; i++)
        _mm_storel_epi64((void *)(matrices + i * MULTIPLIER),
                         low_half(make_matrices(gf, scalars[i])));
}

const cruet_kernels cruet_gfni_kernels = {
    .multiplier_bytes = MULTIPLIER,
    .vector_bytes = VECTOR,
    .setup = setup,
    .prepare = prepare,
    .combine = combine,
    .spread = spread,
    .pick = cruet_x86_pick,
    .invert = cruet_x86_invert,
    .add = cruet_x86_add,
};
