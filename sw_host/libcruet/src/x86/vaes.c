/* Counter mode with two blocks to a vector. */
#include "vectors.h"

CRUET_INLINE void encrypt(const cruet_aes *aes, uint8_t *out, uint32_t first, unsigned vectors) {
    const __m256i big_endian = _mm256_set_epi32(0x04050607, -1, -1, -1, 0x00010203, -1, -1, -1);
    const __m256i counter = _mm256_set1_epi32((int)first);
    __m256i blocks[8];
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++) {
        const __m256i steps = _mm256_set1_epi64x((long long)(2 * v + 1) << 32 | 2 * v);
        blocks[v] = load_twice(aes->round_keys[0]) ^
                    _mm256_shuffle_epi8(_mm256_add_epi32(counter, steps), big_endian);
    }
    for (unsigned round = 1; round < aes->rounds; round++) {
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            blocks[v] = _mm256_aesenc_epi128(blocks[v], load_twice(aes->round_keys[round]));
    }
    const __m256i last_key = load_twice(aes->round_keys[aes->rounds]);
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        store(out + VECTOR * v, _mm256_aesenclast_epi128(blocks[v], last_key));
}

void cruet_vaes_ctr(const cruet_aes *aes, uint8_t *out, uint32_t first, size_t count) {
    for (; count >= 16; count -= 16, first += 16, out += 8 * VECTOR)
        encrypt(aes, out, first, 8);
    for (; count >= 4; count -= 4, first += 4, out += 2 * VECTOR)
        encrypt(aes, out, first, 2);
    cruet_aesni_ctr(aes, out, first, count);
}
