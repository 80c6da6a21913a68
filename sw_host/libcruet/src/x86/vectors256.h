/* The 256-bit half of vectors.h. */
#ifndef CRUET_VECTORS256_H
#define CRUET_VECTORS256_H

enum {
    VECTOR = 32
};

typedef __m256i vector;

CRUET_INLINE vector load(const uint8_t *bytes) {
    return _mm256_loadu_si256((const void *)bytes);
}

CRUET_INLINE void store(uint8_t *bytes, vector v) {
    _mm256_storeu_si256((void *)bytes, v);
}

CRUET_INLINE vector repeated(uint64_t word) {
    return _mm256_set1_epi64x((long long)word);
}

CRUET_INLINE vector in_every_lane(__m128i half) {
    return _mm256_broadcastsi128_si256(half);
}

CRUET_INLINE vector nibbles_down(vector v) {
    return _mm256_srli_epi16(v, 4);
}

CRUET_INLINE vector nibbles_up(vector v) {
    return _mm256_slli_epi16(v, 4);
}

#define by_truth_table _mm256_ternarylogic_epi64
#define words_down _mm256_srlv_epi64
#define words_up _mm256_sllv_epi64

CRUET_INLINE vector in_halves(long long first, long long second) {
    return _mm256_setr_epi64x(first, first, second, second);
}

/* Of `count` words, two or more, as many as fit half a vector. */
CRUET_INLINE vector words_in_both_halves(const uint8_t *words, unsigned count) {
    (void)count;
    return in_every_lane(load_half(words));
}

CRUET_INLINE __m128i low_half(vector v) {
    return _mm256_castsi256_si128(v);
}

CRUET_INLINE __m128i high_half(vector v) {
    return _mm256_extracti128_si256(v, 1);
}

/* The high half moved down, with no promise about the lane above it. */
CRUET_INLINE vector high_lane(vector v) {
    return _mm256_castsi128_si256(high_half(v));
}

/* A vector or half of one. A cell's last strip is moved back so that it ends with the cell, and
 * then begins with `overlap` bytes that the strip before it has covered. */
typedef struct {
    size_t at, overlap;
    bool half;
} strip;

/* The strip that covers byte `at` on. The width is at least half a vector. */
CRUET_INLINE strip strip_from(size_t at, size_t width) {
    const size_t left = width - at;
    const bool half = left <= HALF || width < VECTOR;
    const size_t size = half ? HALF : VECTOR, overlap = left < size ? size - left : 0;
    return (strip){at - overlap, overlap, half};
}

CRUET_INLINE size_t strip_end(strip s) {
    return s.at + (s.half ? HALF : VECTOR);
}

/* A mask of all but the first `overlap` bytes: a window on a vector of zeros and one of ones. */
CRUET_INLINE vector without_first(size_t overlap) {
    static const uint64_t window[8] = {0, 0, 0, 0, ~0ull, ~0ull, ~0ull, ~0ull};
    return load((const uint8_t *)window + VECTOR - overlap);
}

/* Half a strip comes in both lanes. */
CRUET_INLINE vector load_strip(const uint8_t *cell, strip s) {
    return s.half ? in_every_lane(load_half(cell + s.at)) : load(cell + s.at);
}

CRUET_INLINE void store_strip(uint8_t *cell, strip s, vector v) {
    if (s.half)
        store_half(cell + s.at, low_half(v));
    else
        store(cell + s.at, v);
}

/* What is to be stored in a strip, to add `v` to the bytes that no earlier strip covered. */
CRUET_INLINE vector plus_strip(vector v, const uint8_t *cell, strip s) {
    return (v & without_first(s.overlap)) ^ load_strip(cell, s);
}

/* Stops the compiler from loading a vector again for each use. */
CRUET_INLINE vector held(vector v) {
    __asm__("" : "+v"(v));
    return v;
}

/* sum ^ term in sum's own register. Left to themselves, compilers regroup the XORs, and with
 * 16 registers they then spill. */
CRUET_INLINE vector accumulate(vector sum, vector term) {
    if (REGISTERS > 16)
        return sum ^ term;
    __asm__("vpxor %1, %0, %0" : "+x"(sum) : "x"(term));
    return sum;
}

#endif
