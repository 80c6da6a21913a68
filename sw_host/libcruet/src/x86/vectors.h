/* Unaligned access to vectors and half vectors. */
#ifndef CRUET_VECTORS_H
#define CRUET_VECTORS_H

#include <immintrin.h>

#include "compiler.h"
#include "x86.h"

CRUET_INLINE __m256i load(const uint8_t *bytes) {
    return _mm256_loadu_si256((const void *)bytes);
}

CRUET_INLINE __m128i load_half(const uint8_t *bytes) {
    return _mm_loadu_si128((const void *)bytes);
}

CRUET_INLINE __m256i load_twice(const uint8_t *bytes) {
    return _mm256_broadcastsi128_si256(load_half(bytes));
}

CRUET_INLINE void store(uint8_t *bytes, __m256i vector) {
    _mm256_storeu_si256((void *)bytes, vector);
}

CRUET_INLINE void store_half(uint8_t *bytes, __m128i half) {
    _mm_storeu_si128((void *)bytes, half);
}

CRUET_INLINE void add_to(uint8_t *bytes, __m256i vector) {
    store(bytes, load(bytes) ^ vector);
}

CRUET_INLINE void add_to_half(uint8_t *bytes, __m128i half) {
    store_half(bytes, load_half(bytes) ^ half);
}

CRUET_INLINE __m128i low_half(__m256i vector) {
    return _mm256_castsi256_si128(vector);
}

CRUET_INLINE __m128i high_half(__m256i vector) {
    return _mm256_extracti128_si256(vector, 1);
}

/* The high half moved down, with no promise about the lane above it. */
CRUET_INLINE __m256i high_lane(__m256i vector) {
    return _mm256_castsi128_si256(high_half(vector));
}

/* The bytes of every cell that one pass over the terms covers: a vector or half of one. */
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

/* A cell's last strip is moved back so that it ends with the cell. This mask drops the `overlap`
 * bytes that the strip before it has already covered. */
CRUET_INLINE __m256i without_first(size_t overlap) {
    static const uint64_t window[8] = {0, 0, 0, 0, ~0ull, ~0ull, ~0ull, ~0ull};
    return load((const uint8_t *)window + VECTOR - overlap);
}

/* Stops the compiler from loading a vector again for each use. */
CRUET_INLINE __m256i held(__m256i vector) {
    __asm__("" : "+x"(vector));
    return vector;
}

/* sum ^ term in sum's own register. Left to themselves, compilers regroup the XORs and spill. */
CRUET_INLINE __m256i accumulate(__m256i sum, __m256i term) {
    __asm__("vpxor %1, %0, %0" : "+x"(sum) : "x"(term));
    return sum;
}

#endif
