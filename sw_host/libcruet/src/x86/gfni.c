/* The kernels of affine.h on 256-bit vectors, the making of their matrices, and the stream with
 * their products. */
#include "affine.h"
#include "tiles.h"
#include "vaes.h"

static void combine(const cruet_gf *gf, const cruet_sum *sum) {
    if (sum->width < HALF)
        cruet_x86_combine_narrow(gf, sum);
    else if (sum->weights.paired)
        combine_paired(sum);
    else
        combine_unpaired(sum);
}

/* Used as a matrix, eight bytes come out transposed: byte i is bit i of each, last byte first. */
CRUET_INLINE vector transposed(vector words) {
    return affine(_mm256_set1_epi64x((long long)0x8040201008040201), words);
}

/* The matrix, in the instruction's form, of the map that takes the byte 2^a to images[a]. */
static uint64_t matrix_of(const uint8_t images[8]) {
    const vector rows = transposed(repeated(__builtin_bswap64(cruet_load64(images))));
    return __builtin_bswap64((uint64_t)_mm_cvtsi128_si64(low_half(rows)));
}

enum {
    PAIR_CONSTANTS = 8 * MULTIPLIER,
    ODD_WORDS = 0xaa /* a blend that takes the odd 32-bit words from its second vector */
};

/* The constants are eight matrices: number b takes a scalar to its product with the byte 2^(7-b).
 * Eight more do the same for a pair of scalars, and are 0 for the bits of the high nibble. */
static void setup(cruet_gf *gf) {
    for (unsigned b = 0; b < 8; b++) {
        uint8_t images[8];
        for (unsigned a = 0; a < 8; a++)
            images[a] = (uint8_t)(gf->field->matrices[a] >> 8 * (7 - b));
        cruet_store64(gf->constants + 8 * b, matrix_of(images));
        cruet_store64(images, b < 4 ? 0 : gf->field->matrices[7 - b]);
        cruet_store64(gf->constants + PAIR_CONSTANTS + 8 * b, matrix_of(images));
    }
}

/* Four multipliers from the four scalars in `scalars`. A scalar's product b is the one with the
 * byte 2^(7-b), and its eight products are its matrix's columns. The first and second lanes hold:
 *
 *     front, back    products 0 1 | 2 3, and 4 5 | 6 7: a word each, of the four scalars twice
 *     mixed          products 0 4 1 5 | 2 6 3 7: each of the four scalars once
 *     halves         each scalar in turn, with its products 0 1 4 5 | 2 3 6 7
 *     gathered       scalars 0 1 0 1 | 2 3 2 3: first with 0 1 4 5, and then with 2 3 6 7
 *     columns        scalars 0 1 | 2 3: a word each, of its products 0 to 7
 *
 * The last step transposes each word. Byte k of its constant picks bit 7 - k of every column,
 * which is the row that the instruction wants in byte k. */
CRUET_INLINE vector make_matrices(const uint8_t *constants, uint32_t scalars) {
    const vector all = _mm256_set1_epi32((int)scalars);
    const vector front = affine(all, load(constants));
    const vector back = affine(all, load(constants + VECTOR));
    const vector mixed = _mm256_blend_epi32(front, back, ODD_WORDS);
    const vector halves = _mm256_shuffle_epi8(
        mixed, _mm256_setr_epi8(0, 8, 4, 12, 1, 9, 5, 13, 2, 10, 6, 14, 3, 11, 7, 15, 0, 8, 4, 12,
                                1, 9, 5, 13, 2, 10, 6, 14, 3, 11, 7, 15));
    const vector gathered = _mm256_permute4x64_epi64(halves, SWAP_MIDDLE);
    const vector columns = _mm256_shuffle_epi8(
        gathered, _mm256_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15, 0, 1, 8, 9,
                                   2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15));
    return affine(_mm256_set1_epi64x(0x0102040810204080), columns);
}

static void make_all(const uint8_t *constants, uint8_t *matrices, const uint8_t *scalars,
                     size_t count) {
    size_t i = 0;
    for (uint32_t four; i + 4 <= count; i += 4) {
        memcpy(&four, scalars + i, sizeof four);
        store(matrices + i * MULTIPLIER, make_matrices(constants, four));
    }
    for (; i < count; i++)
        _mm_storel_epi64((void *)(matrices + i * MULTIPLIER),
                         low_half(make_matrices(constants, scalars[i])));
}

static void prepare(const cruet_gf *gf, uint8_t *matrices, const uint8_t *scalars, size_t count) {
    make_all(gf->constants, matrices, scalars, count);
}

static void prepare_pairs(const cruet_gf *gf, uint8_t *matrices, const uint8_t *pairs,
                          size_t count) {
    make_all(gf->constants + PAIR_CONSTANTS, matrices, pairs, count);
}

/* Each matrix takes in the next term's, to act on the high nibble. */
static void link_pairs(uint8_t *matrices, size_t terms, size_t row_bytes) {
    const uint8_t *end = matrices + (terms - 1) * row_bytes;
    for (; matrices + VECTOR <= end; matrices += VECTOR)
        add_to(matrices, nibbles_up(low_nibbles(load(matrices + row_bytes))));
    for (; matrices < end; matrices += PAIR)
        cruet_xor64(matrices, (cruet_load64(matrices + row_bytes) & LOW_NIBBLES) << 4);
}

void cruet_gfni_stream_and_spread(const cruet_stream *stream, uint8_t *out, uint32_t first,
                                  size_t count, const cruet_spreading *spreading) {
    make_stream_and_spread(stream, out, first, count, spreading);
}

#define KERNELS(combine_kernel, strip)                                                             \
    {                                                                                              \
        .multiplier_bytes = MULTIPLIER,                                                            \
        .pair_bytes = PAIR,                                                                        \
        .vector_bytes = VECTOR,                                                                    \
        .strip_bytes = strip,                                                                      \
        .setup = setup,                                                                            \
        .prepare = prepare,                                                                        \
        .prepare_pairs = prepare_pairs,                                                            \
        .link_pairs = link_pairs,                                                                  \
        .combine = combine_kernel,                                                                 \
        .spread = spread,                                                                          \
        .pick = cruet_x86_pick,                                                                    \
        .invert = cruet_x86_invert,                                                                \
        .add = cruet_x86_add,                                                                      \
        .copy_cells = cruet_x86_copy_cells,                                                        \
        .add_cells = cruet_x86_add_cells,                                                          \
        .gather = cruet_x86_gather,                                                                \
        .solve_nibbles = cruet_x86_solve_nibbles,                                                  \
    }

const cruet_kernels cruet_gfni_kernels = KERNELS(combine, VECTOR);
const cruet_kernels cruet_avx512_kernels = KERNELS(cruet_avx512_combine, 2 * VECTOR);
