/* The 512-bit half of vectors.h. */
#ifndef CRUET_VECTORS512_H
#define CRUET_VECTORS512_H

#ifdef CRUET_EMULATE_GFNI
#include "emulated512.h"
#else
typedef __m512i vector;

#define WIDE(intrinsic) _mm512_##intrinsic

/* Stops the compiler from loading a vector again for each use. It also keeps GF2P8AFFINEQB from
 * taking a broadcast operand, whose offset some assemblers have encoded wrongly. */
CRUET_INLINE vector held(vector v) {
    __asm__("" : "+v"(v));
    return v;
}
#endif

enum {
    VECTOR = 64
};

CRUET_INLINE vector load(const uint8_t *bytes) {
    return WIDE(loadu_si512)((const void *)bytes);
}

CRUET_INLINE void store(uint8_t *bytes, vector v) {
    WIDE(storeu_si512)((void *)bytes, v);
}

CRUET_INLINE vector repeated(uint64_t word) {
    return WIDE(set1_epi64)((long long)word);
}

CRUET_INLINE vector in_every_lane(__m128i half) {
    return WIDE(broadcast_i32x4)(half);
}

CRUET_INLINE vector nibbles_down(vector v) {
    return WIDE(srli_epi16)(v, 4);
}

CRUET_INLINE vector nibbles_up(vector v) {
    return WIDE(slli_epi16)(v, 4);
}

#define by_truth_table WIDE(ternarylogic_epi64)
#define words_down WIDE(srlv_epi64)
#define words_up WIDE(sllv_epi64)

CRUET_INLINE vector in_halves(long long first, long long second) {
    return (vector){first, first, first, first, second, second, second, second};
}

/* Of `count` words, two or more, as many as fit half a vector. */
CRUET_INLINE vector words_in_both_halves(const uint8_t *words, unsigned count) {
    if (count >= 4)
        return WIDE(broadcast_i64x4)(_mm256_loadu_si256((const void *)words));
    const vector two = in_every_lane(load_half(words));
    if (count == 2)
        return two;
    /* Three words, with no read of a fourth: the third goes to words 2 and 3 of each half. */
    return WIDE(mask_blend_epi64)(0xcc, two, repeated(cruet_load64(words + HALF)));
}

/* A vector, cut short by a mask at the end of a cell. It is never half of one. */
typedef struct {
    size_t at;
    uint64_t mask;
    bool half;
} strip;

CRUET_INLINE strip strip_from(size_t at, size_t width) {
    return (strip){at, width - at < VECTOR ? (1ull << (width - at)) - 1 : UINT64_MAX, false};
}

CRUET_INLINE size_t strip_end(strip s) {
    return s.at + VECTOR;
}

CRUET_INLINE vector load_strip(const uint8_t *cell, strip s) {
    return WIDE(maskz_loadu_epi8)(s.mask, cell + s.at);
}

CRUET_INLINE void store_strip(uint8_t *cell, strip s, vector v) {
    WIDE(mask_storeu_epi8)(cell + s.at, s.mask, v);
}

CRUET_INLINE vector plus_strip(vector v, const uint8_t *cell, strip s) {
    return v ^ load_strip(cell, s);
}

CRUET_INLINE vector accumulate(vector sum, vector term) {
    return sum ^ term;
}

#endif
