/* Multiplication by table look-ups in registers. A multiplier is two tables of 16 bytes: the
 * scalar's products with every low nibble, and with every high nibble. */
#include "nibbles.h"
#include "words.h"

enum {
    MULTIPLIER = 32,
    PAIR = 16, /* one table, with a scalar's product in each nibble */
    STEP = 1,
    QUARTER_PAIRS = 2
};

typedef nibbles operand;

/* One shuffle does both tables for half a vector, and the lanes are added only at the end. */
CRUET_INLINE operand to_operand(vector v, bool half) {
    return half ? (operand){.low = split_lanes(v)} : split(v);
}

CRUET_INLINE vector add_product(vector sum, operand x, const uint8_t *multiplier, bool half) {
    return accumulate(sum, half ? shuffle(load(multiplier), x.low) : look_up(multiplier, x));
}

CRUET_INLINE vector result(vector sum, bool half) {
    if (half)
        sum ^= high_lane(sum);
    return sum;
}

CRUET_INLINE void pair_operands(vector x[2], vector cell, vector next, bool half) {
    const operand parts = to_operand(cell, half);
    x[0] = parts.low;
    x[1] = parts.high;
    (void)next;
}

#define load_pair load_lanes
#define pair_product shuffle

/* Eight bytes are 16 indices, which fill one lane, so one shuffle serves two pairs. */
CRUET_INLINE vector quarter_operand(uint64_t cell, uint64_t next) {
    (void)next;
    return split_words(repeated(cell));
}

CRUET_INLINE vector quarter_product(const uint8_t *tables, unsigned pairs, vector x) {
    return shuffle(pairs > 1 ? load(tables) : load_lanes(tables), x);
}

/* A lane of `sum` is one pair's `low` word and then its `high` one. */
CRUET_INLINE void quarter_results(uint64_t *words, vector sum) {
    vector odd = _mm256_unpackhi_epi64(sum, sum);
    trade_nibbles(&sum, &odd);
    store((uint8_t *)words, _mm256_unpacklo_epi64(sum, odd));
}

#include "pairs.h"
#include "tiles.h"

static void combine(const cruet_gf *gf, const cruet_sum *sum) {
    if (sum->width < HALF)
        cruet_x86_combine_narrow(gf, sum);
    else if (sum->weights.paired)
        combine_paired(sum);
    else
        combine_unpaired(sum);
}

/* ---- Making tables, 32 halves at a time ---- */

/* Vector 2b + h of the constants takes nibble h of a scalar to its product with the byte 2^b in one
 * lane, and with 2^(b+4) in the other. */
static void setup(cruet_gf *gf) {
    const vector values = _mm256_setr_epi64x(0x0706050403020100, 0x0f0e0d0c0b0a0908,
                                             0x0706050403020100, 0x0f0e0d0c0b0a0908);
    for (unsigned i = 0; i < 8; i++) {
        const vector byte =
            _mm256_setr_m128i(_mm_set1_epi8((char)(i / 2)), _mm_set1_epi8((char)(i / 2 + 4)));
        vector table = _mm256_setzero_si256();
        for (unsigned a = 0; a < 4; a++) {
            const vector matrix = _mm256_set1_epi64x((long long)gf->field->matrices[i % 2 * 4 + a]);
            const vector bit = _mm256_set1_epi8((char)(1 << a));
            table ^= shuffle(matrix, byte) & _mm256_cmpeq_epi8(values & bit, bit);
        }
        store(gf->constants + i * VECTOR, table);
    }
}

/* The span of a and b for each of a lane's 16 scalars. Scalar i's is word i % 4 of words[i / 4]. */
CRUET_INLINE void span(vector words[4], vector a, vector b) {
    const vector zero = _mm256_setzero_si256();
    const vector front[2] = {_mm256_unpacklo_epi8(zero, a), _mm256_unpackhi_epi8(zero, a)};
    const vector back[2] = {_mm256_unpacklo_epi8(b, a ^ b), _mm256_unpackhi_epi8(b, a ^ b)};
    CRUET_UNROLL
    for (unsigned i = 0; i < 2; i++) {
        words[2 * i] = _mm256_unpacklo_epi16(front[i], back[i]);
        words[2 * i + 1] = _mm256_unpackhi_epi16(front[i], back[i]);
    }
}

/* A table is every sum of a scalar's four basic products: two bits of the index choose from each
 * of two spans. Each of the `count` vectors made is a multiplier, or two paired ones. */
CRUET_INLINE void make_tables(const cruet_gf *gf, uint8_t *tables, vector scalars, size_t count,
                              bool paired) {
    const operand x = split(scalars);
    vector basic[4], low[4], high[4];
    CRUET_UNROLL
    for (unsigned b = 0; b < 4; b++) {
        const uint8_t *constants = gf->constants + 2 * b * VECTOR;
        if (paired)
            basic[b] = look_up(constants, x);
        else
            basic[b] = shuffle(load(constants), x.low) ^ shuffle(load(constants + VECTOR), x.high);
    }
    span(low, basic[0], basic[1]);
    span(high, basic[2], basic[3]);
    CRUET_UNROLL
    for (unsigned i = 0; i < HALF; i++) {
        if (i == count)
            break;
        const unsigned at = i % 4 * SPAN;
        const int first = (int)at * EVERY_BYTE, second = first + EVERY_BYTE;
        const int third = second + EVERY_BYTE, fourth = third + EVERY_BYTE;
        const vector low_indices = low_span_indices(at);
        const vector high_indices =
            _mm256_setr_epi32(first, second, third, fourth, first, second, third, fourth);
        store(tables + i * VECTOR,
              shuffle(low[i / 4], low_indices) ^ shuffle(high[i / 4], high_indices));
    }
}

static void prepare(const cruet_gf *gf, uint8_t *tables, const uint8_t *scalars, size_t count) {
    if (count < HALF) {
        const size_t front = count < 8 ? count : 8;
        const __m128i few =
            _mm_set_epi64x((long long)cruet_load_part(scalars + front, count - front),
                           (long long)cruet_load_part(scalars, front));
        make_tables(gf, tables, in_every_lane(few), count, false);
        return;
    }
    for (size_t next = 0; next < count; next += HALF) {
        const size_t i = next + HALF > count ? count - HALF : next;
        make_tables(gf, tables + i * MULTIPLIER, load_lanes(scalars + i), HALF, false);
    }
}

/* The even pairs go to the first lane and the odd ones to the second, so that each vector made is
 * two neighbours' tables. The shuffle leaves each lane's even bytes in its first word. */
static void make_32_pairs(const cruet_gf *gf, uint8_t *tables, const uint8_t *pairs) {
    const vector order = in_every_lane(_mm_set_epi64x(0x0f0d0b0907050301, 0x0e0c0a0806040200));
    const vector sorted = _mm256_permute4x64_epi64(shuffle(load(pairs), order), SWAP_MIDDLE);
    make_tables(gf, tables, sorted, HALF, true);
}

static void prepare_pairs(const cruet_gf *gf, uint8_t *tables, const uint8_t *pairs, size_t count) {
    if (count < VECTOR) {
        uint8_t padded[VECTOR] = {0}, made[VECTOR * PAIR];
        memcpy(padded, pairs, count);
        make_32_pairs(gf, made, padded);
        memcpy(tables, made, count * PAIR);
        return;
    }
    for (size_t next = 0; next < count; next += VECTOR) {
        const size_t i = next + VECTOR > count ? count - VECTOR : next;
        make_32_pairs(gf, tables + i * PAIR, pairs + i);
    }
}

const cruet_kernels cruet_avx2_kernels = {
    .multiplier_bytes = MULTIPLIER,
    .pair_bytes = PAIR,
    .vector_bytes = VECTOR,
    .setup = setup,
    .prepare = prepare,
    .prepare_pairs = prepare_pairs,
    .combine = combine,
    .spread = spread,
    .pick = cruet_x86_pick,
    .invert = cruet_x86_invert,
    .add = cruet_x86_add,
    .copy_cells = cruet_x86_copy_cells,
    .add_cells = cruet_x86_add_cells,
    .gather = cruet_x86_gather,
    .solve_nibbles = cruet_x86_solve_nibbles,
    .bulk = &cruet_avx2_sliced,
};
