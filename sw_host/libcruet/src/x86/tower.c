/* Matrix products over GF(256) with three shuffles for two products, in place of four.
 *
 * Cells move to the basis GF(16)[c] / (c^2 + c + 8), with c = 0xa2 and GF(16)'s x = 0x5c. There
 *
 *     (d0 + d1 c)(s0 + s1 c) = (m0 + m1) + (m0 + m2) c
 *     m0 = d0 s0        m1 = d1 (8 s1)        m2 = (d0 + d1)(s0 + s1)
 *
 * and one shuffle gives a product in GF(16) for each of two scalars. The weights of a term are
 * 16-byte tables for four pairs of outputs: m0 and m1 of each pair, then m2 of each pair. */
#include "nibbles.h"

enum {
    PAIRS = CRUET_BULK_OUTPUTS / 2,
    M2_TABLES = PAIRS * VECTOR,
    TERM_BYTES = 3 * PAIRS * HALF
};

/* clang-format off */
static const uint8_t to_tower[2 * HALF] = {
    0x00, 0x01, 0x20, 0x21, 0x46, 0x47, 0x66, 0x67, 0x4c, 0x4d, 0x6c, 0x6d, 0x0a, 0x0b, 0x2a, 0x2b,
    0x00, 0x3c, 0xd5, 0xe9, 0x34, 0x08, 0xe1, 0xdd, 0xe5, 0xd9, 0x30, 0x0c, 0xd1, 0xed, 0x04, 0x38};
static const uint8_t from_tower[2 * HALF] = {
    0x00, 0x01, 0x5c, 0x5d, 0xe0, 0xe1, 0xbc, 0xbd, 0x50, 0x51, 0x0c, 0x0d, 0xb0, 0xb1, 0xec, 0xed,
    0x00, 0xa2, 0x02, 0xa0, 0xb8, 0x1a, 0xba, 0x18, 0xdb, 0x79, 0xd9, 0x7b, 0x63, 0xc1, 0x61, 0xc3};

/* GF(16) to the base x. The logarithm of 0 has its top bit set, which a shuffle turns into 0. */
static const uint8_t powers[HALF] = {1, 2, 4, 8, 3, 6, 12, 11, 5, 10, 7, 14, 15, 13, 9};
static const uint8_t logs[HALF] = {240, 0, 1, 4, 2, 8, 5, 10, 3, 14, 9, 7, 6, 13, 11, 12};
static const uint8_t logs_times_8[HALF] = {240, 3, 4, 7, 5, 11, 8, 13, 6, 2, 12, 10, 9, 1, 14, 0};
/* clang-format on */

CRUET_INLINE void change_basis(const uint8_t *tables, uint8_t *cells, size_t bytes) {
    const __m256i last = look_up(tables, split(load(cells + bytes - VECTOR)));
    for (size_t at = 0; at + VECTOR < bytes; at += VECTOR)
        store(cells + at, look_up(tables, split(load(cells + at))));
    store(cells + bytes - VECTOR, last);
}

static void enter(uint8_t *cells, size_t bytes) {
    change_basis(to_tower, cells, bytes);
}

static void leave(uint8_t *cells, size_t bytes) {
    change_basis(from_tower, cells, bytes);
}

/* Two tables. Each is for the scalars at `index` and the one after, among those whose logarithms
 * are given. */
CRUET_INLINE __m256i paired_tables(__m256i scalar_logs, unsigned low_index, unsigned high_index) {
    __m256i products[2];
    CRUET_UNROLL
    for (unsigned i = 0; i < 2; i++) {
        const __m256i index = _mm256_setr_m128i(_mm_set1_epi8((char)(low_index + i)),
                                                _mm_set1_epi8((char)(high_index + i)));
        const __m256i sum =
            _mm256_adds_epu8(_mm256_shuffle_epi8(scalar_logs, index), load_twice(logs));
        const __m256i reduced = _mm256_min_epu8(sum, _mm256_sub_epi8(sum, _mm256_set1_epi8(15)));
        products[i] =
            _mm256_shuffle_epi8(_mm256_slli_epi16(load_twice(powers), 4 * (int)i), reduced);
    }
    return products[0] | products[1];
}

static cruet_weights weigh(const cruet_gf *gf, uint8_t *multipliers, cruet_scalars scalars,
                           size_t terms, size_t outputs) {
    (void)gf;
    for (size_t t = 0; t < terms; t++) {
        const uint8_t *row = scalars.packed + scalars.first + t * scalars.term_step;
        uint64_t word = 0;
        for (size_t c = outputs; c--;)
            word = word << 8 | row[c * scalars.output_step];
        const nibbles s = split(look_up(to_tower, split(_mm256_set1_epi64x((long long)word))));
        const __m256i logs01 =
            _mm256_unpacklo_epi64(_mm256_shuffle_epi8(load_twice(logs), s.low),
                                  _mm256_shuffle_epi8(load_twice(logs_times_8), s.high));
        const __m256i logs2 = _mm256_shuffle_epi8(load_twice(logs), s.low ^ s.high);
        uint8_t *tables = multipliers + t * TERM_BYTES;
        CRUET_UNROLL
        for (unsigned p = 0; p < PAIRS; p++) {
            store(tables + p * VECTOR, paired_tables(logs01, 2 * p, 2 * p + 8));
            if (p % 2 == 0)
                store(tables + M2_TABLES + p * HALF, paired_tables(logs2, 2 * p, 2 * p + 2));
        }
    }
    return (cruet_weights){multipliers, TERM_BYTES, outputs, true};
}

CRUET_INLINE void whole_tile(const cruet_sum *sum, strip s, unsigned pairs) {
    const uint8_t *cell = sum->cells + s.at, *tables = sum->weights.multipliers;
    __m256i m[3][PAIRS];
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++)
        m[0][p] = m[1][p] = m[2][p] = _mm256_setzero_si256();
    for (size_t t = sum->terms; t; t--, cell += sum->cell_stride, tables += TERM_BYTES) {
        const nibbles d = split(load(cell));
        CRUET_UNROLL
        for (unsigned i = 0; i < 3; i++) {
            const __m256i index = i == 0 ? d.low : i == 1 ? d.high : accumulate(d.low, d.high);
            CRUET_UNROLL
            for (unsigned p = 0; p < pairs; p++) {
                const size_t at = i < 2 ? p * VECTOR + i * HALF : M2_TABLES + p * HALF;
                m[i][p] = accumulate(m[i][p], _mm256_shuffle_epi8(load_twice(tables + at), index));
            }
        }
    }
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++)
        add_to_pair(sum, 2 * p, s, false, m[0][p] ^ m[1][p], m[0][p] ^ m[2][p]);
}

/* The lanes hold m0 and m1 of one pair, or m2 of two pairs. */
CRUET_INLINE void half_tile(const cruet_sum *sum, strip s, unsigned pairs) {
    const uint8_t *cell = sum->cells + s.at, *tables = sum->weights.multipliers;
    __m256i m01[PAIRS], m2[PAIRS / 2];
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++)
        m01[p] = m2[p / 2] = _mm256_setzero_si256();
    for (size_t t = sum->terms; t; t--, cell += sum->cell_stride, tables += TERM_BYTES) {
        const __m256i d01 = split_half(cell), d2 = d01 ^ _mm256_permute4x64_epi64(d01, 0x4e);
        CRUET_UNROLL
        for (unsigned p = 0; p < pairs; p++) {
            m01[p] = accumulate(m01[p], _mm256_shuffle_epi8(load(tables + p * VECTOR), d01));
            if (p % 2 == 0)
                m2[p / 2] = accumulate(
                    m2[p / 2], _mm256_shuffle_epi8(load(tables + M2_TABLES + p * HALF), d2));
        }
    }
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++)
        add_to_pair(sum, 2 * p, s, true, m01[p] ^ high_lane(m01[p]),
                    m01[p] ^ (p % 2 ? high_lane(m2[p / 2]) : m2[p / 2]));
}

CRUET_INLINE void tiles(const cruet_sum *sum, unsigned pairs) {
    for (size_t at = 0; at < sum->width;) {
        const strip s = strip_from(at, sum->width);
        if (s.half)
            half_tile(sum, s, pairs);
        else
            whole_tile(sum, s, pairs);
        at = strip_end(s);
    }
}

static void combine(const cruet_gf *gf, const cruet_sum *given) {
    const cruet_sum sum = *given; /* a copy that no store can alias */
    (void)gf;
    if (sum.weights.outputs > 6)
        tiles(&sum, 4);
    else if (sum.weights.outputs > 4)
        tiles(&sum, 3);
    else if (sum.weights.outputs > 2)
        tiles(&sum, 2);
    else
        tiles(&sum, 1);
}

const cruet_bulk cruet_avx2_tower = {enter, leave, weigh, combine};
