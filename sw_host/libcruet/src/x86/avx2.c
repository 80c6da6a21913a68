/* Multiplication by table look-ups in registers. A multiplier is two tables of 16 bytes: the
 * scalar's products with every low nibble, and with every high nibble. */
#include "nibbles.h"
#include "words.h"

enum {
    MULTIPLIER = 32,
    MAX_TILE_PAIRS = 6
};

typedef nibbles operand;

CRUET_INLINE operand to_operand(__m256i vector) {
    return split(vector);
}

CRUET_INLINE __m256i add_product(__m256i sum, operand x, const uint8_t *multiplier) {
    return accumulate(sum, look_up(multiplier, x));
}

/* One shuffle does both tables for half a vector, and the lanes are added only at the end. */
CRUET_INLINE operand half_operand(const uint8_t *bytes) {
    return (operand){.low = split_half(bytes)};
}

CRUET_INLINE __m256i add_half_product(__m256i sum, operand x, const uint8_t *multiplier) {
    return accumulate(sum, _mm256_shuffle_epi8(load(multiplier), x.low));
}

CRUET_INLINE __m128i half_result(__m256i sum) {
    return low_half(sum) ^ high_half(sum);
}

#include "tiles.h"

/* ---- Two products to a shuffle: a paired table holds one scalar's product in each nibble ---- */

CRUET_INLINE void paired_tile(const cruet_sum *sum, size_t first, strip s, bool half,
                              unsigned pairs) {
    const uint8_t *cell = sum->cells + s.at;
    const uint8_t *multipliers = sum->weights.multipliers + first / 2 * MULTIPLIER;
    const size_t cell_stride = sum->cell_stride, row_bytes = sum->weights.row_bytes;
    __m256i low[MAX_TILE_PAIRS], high[MAX_TILE_PAIRS];
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++)
        low[p] = high[p] = _mm256_setzero_si256();
    for (size_t t = sum->terms; t; t--, cell += cell_stride, multipliers += row_bytes) {
        const operand x = half ? half_operand(cell) : to_operand(load(cell));
        CRUET_UNROLL
        for (unsigned p = 0; p < pairs; p++) {
            const __m256i table = held(load(multipliers + p * MULTIPLIER));
            low[p] = accumulate(low[p], _mm256_shuffle_epi8(table, x.low));
            if (!half)
                high[p] = accumulate(high[p], _mm256_shuffle_epi8(table, x.high));
        }
    }
    CRUET_UNROLL
    for (unsigned p = 0; p < pairs; p++)
        add_to_pair(sum, first + 2 * p, s, half, low[p], half ? high_lane(low[p]) : high[p]);
}

CRUET_INLINE void paired_tiles(const cruet_sum *sum, size_t first, unsigned pairs) {
    for (size_t at = 0; at < sum->width;) {
        const strip s = strip_from(at, sum->width);
        if (s.half)
            paired_tile(sum, first, s, true, pairs);
        else
            paired_tile(sum, first, s, false, pairs);
        at = strip_end(s);
    }
}

static void combine_paired(const cruet_sum *given) {
    const cruet_sum copy = *given, *sum = &copy; /* which no store can alias */
    for (size_t c = 0; c < sum->weights.outputs; c += 2 * MAX_TILE_PAIRS) {
        switch ((sum->weights.outputs - c + 1) / 2) {
        case 1:
            paired_tiles(sum, c, 1);
            break;
        case 2:
            paired_tiles(sum, c, 2);
            break;
        case 3:
            paired_tiles(sum, c, 3);
            break;
        case 4:
            paired_tiles(sum, c, 4);
            break;
        case 5:
            paired_tiles(sum, c, 5);
            break;
        default:
            paired_tiles(sum, c, MAX_TILE_PAIRS);
        }
    }
}

static void combine(const cruet_gf *gf, const cruet_sum *sum) {
    if (sum->width < HALF)
        cruet_x86_combine_narrow(gf, sum);
    else if (sum->weights.paired)
        combine_paired(sum);
    else
        combine_unpaired(sum);
}

/* ---- Making tables, sixteen at a time ---- */

/* Vector 2b + h of the constants takes nibble h of a scalar to its product with the byte 2^b in one
 * lane, and with 2^(b+4) in the other. */
static void setup(cruet_gf *gf) {
    const __m256i values = _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908,
                                              0x0706050403020100, 0x0f0e0d0c0b0a0908);
    for (unsigned i = 0; i < 8; i++) {
        const __m256i byte =
            _mm256_setr_m128i(_mm_set1_epi8((char)(i / 2)), _mm_set1_epi8((char)(i / 2 + 4)));
        __m256i table = _mm256_setzero_si256();
        for (unsigned a = 0; a < 4; a++) {
            const __m256i matrix =
                _mm256_set1_epi64x((long long)gf->field->matrices[i % 2 * 4 + a]);
            const __m256i bit = _mm256_set1_epi8((char)(1 << a));
            table ^= _mm256_shuffle_epi8(matrix, byte) & _mm256_cmpeq_epi8(values & bit, bit);
        }
        store(gf->constants + i * VECTOR, table);
    }
}

/* For each of 16 scalars, the word (0, a, b, a + b): four words to a lane. */
CRUET_INLINE void span(__m256i words[4], __m256i a, __m256i b) {
    const __m256i zero = _mm256_setzero_si256();
    const __m256i front[2] = {_mm256_unpacklo_epi8(zero, a), _mm256_unpackhi_epi8(zero, a)};
    const __m256i back[2] = {_mm256_unpacklo_epi8(b, a ^ b), _mm256_unpackhi_epi8(b, a ^ b)};
    CRUET_UNROLL
    for (unsigned i = 0; i < 2; i++) {
        words[2 * i] = _mm256_unpacklo_epi16(front[i], back[i]);
        words[2 * i + 1] = _mm256_unpackhi_epi16(front[i], back[i]);
    }
}

/* A table is every sum of a scalar's four basic products: two bits of the index choose from each
 * of two spans. */
CRUET_INLINE void make_tables(const cruet_gf *gf, uint8_t *tables, __m128i scalars, size_t count,
                              bool paired) {
    const operand x = to_operand(_mm256_broadcastsi128_si256(scalars));
    __m256i basic[4], low[4], high[4];
    CRUET_UNROLL
    for (unsigned b = 0; b < 4; b++) {
        const uint8_t *constants = gf->constants + 2 * b * VECTOR;
        if (paired)
            basic[b] = look_up(constants, x);
        else
            basic[b] = _mm256_shuffle_epi8(load(constants), x.low) ^
                       _mm256_shuffle_epi8(load(constants + VECTOR), x.high);
    }
    span(low, basic[0], basic[1]);
    span(high, basic[2], basic[3]);
    CRUET_UNROLL
    for (unsigned i = 0; i < HALF; i++) {
        if (i == count)
            break;
        const int word = (int)(i % 4) * 0x04040404, ones = 0x01010101;
        const __m256i low_bits = _mm256_set1_epi32(word + 0x03020100);
        const __m256i high_bits =
            _mm256_setr_epi32(word, word + ones, word + 2 * ones, word + 3 * ones, word,
                              word + ones, word + 2 * ones, word + 3 * ones);
        store(tables + i * MULTIPLIER, _mm256_shuffle_epi8(low[i / 4], low_bits) ^
                                           _mm256_shuffle_epi8(high[i / 4], high_bits));
    }
}

CRUET_INLINE void make_all_tables(const cruet_gf *gf, uint8_t *tables, const uint8_t *scalars,
                                  size_t count, bool paired) {
    if (count < HALF) {
        const size_t front = count < 8 ? count : 8;
        const __m128i few =
            _mm_set_epi64x((long long)cruet_load_part(scalars + front, count - front),
                           (long long)cruet_load_part(scalars, front));
        make_tables(gf, tables, few, count, paired);
        return;
    }
    for (size_t next = 0; next < count; next += HALF) {
        const size_t i = next + HALF > count ? count - HALF : next;
        make_tables(gf, tables + i * MULTIPLIER, load_half(scalars + i), HALF, paired);
    }
}

static void prepare(const cruet_gf *gf, uint8_t *tables, const uint8_t *scalars, size_t count) {
    make_all_tables(gf, tables, scalars, count, false);
}

static void prepare_pairs(const cruet_gf *gf, uint8_t *tables, const uint8_t *pairs, size_t count) {
    make_all_tables(gf, tables, pairs, count, true);
}

const cruet_kernels cruet_avx2_kernels = {
    .multiplier_bytes = MULTIPLIER,
    .vector_bytes = VECTOR,
    .setup = setup,
    .prepare = prepare,
    .prepare_pairs = prepare_pairs,
    .combine = combine,
    .spread = spread,
    .pick = cruet_x86_pick,
    .invert = cruet_x86_invert,
    .add = cruet_x86_add,
    .bulk = &cruet_avx2_tower,
};
