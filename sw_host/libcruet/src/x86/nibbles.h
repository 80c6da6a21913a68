/* Vectors taken apart into nibbles, to index byte shuffles. */
#ifndef CRUET_NIBBLES_H
#define CRUET_NIBBLES_H

#include "vectors.h"

typedef struct {
    __m256i low, high;
} nibbles;

CRUET_INLINE __m256i low_nibbles(__m256i vector) {
    return vector & _mm256_set1_epi8(15);
}

CRUET_INLINE nibbles split(__m256i vector) {
    vector = held(vector);
    return (nibbles){low_nibbles(vector), low_nibbles(_mm256_srli_epi16(vector, 4))};
}

/* Half a vector's low nibbles in one lane, and its high nibbles in the other. */
CRUET_INLINE __m256i split_half(const uint8_t *bytes) {
    return low_nibbles(
        _mm256_srlv_epi32(load_twice(bytes), _mm256_setr_epi32(0, 0, 0, 0, 4, 4, 4, 4)));
}

/* A linear map of bytes, given as its images of every low nibble and then of every high one. */
CRUET_INLINE __m256i look_up(const uint8_t *tables, nibbles x) {
    return accumulate(_mm256_shuffle_epi8(load_twice(tables), x.low),
                      _mm256_shuffle_epi8(load_twice(tables + HALF), x.high));
}

/* Adds a strip to the outputs `first` and `first + 1`, if there is such. Each byte of `low` holds a
 * low nibble for each of the two, and each byte of `high` their high nibbles. */
CRUET_INLINE void add_to_pair(const cruet_sum *sum, size_t first, strip s, bool half, __m256i low,
                              __m256i high) {
    const __m256i swap = low_nibbles(_mm256_srli_epi16(low, 4) ^ high);
    const __m256i results[2] = {low ^ _mm256_slli_epi16(swap, 4), high ^ swap};
    CRUET_UNROLL
    for (unsigned i = 0; i < 2; i++) {
        if (i && first + i == sum->weights.outputs)
            break;
        uint8_t *out = sum->out + (first + i) * sum->out_stride + s.at;
        if (half)
            add_to_half(out, low_half(results[i] & without_first(s.overlap)));
        else
            add_to(out, results[i] & without_first(s.overlap));
    }
}

#endif
