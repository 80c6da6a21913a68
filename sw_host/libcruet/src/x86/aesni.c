#include "vectors.h"

CRUET_INLINE void encrypt(const cruet_aes *aes, unsigned rounds, uint8_t *out, uint32_t first,
                          unsigned count) {
    const __m128i big_endian = _mm_set_epi32(0x00010203, -1, -1, -1);
    const __m128i counter = _mm_cvtsi32_si128((int)first);
    __m128i blocks[8];
    CRUET_UNROLL
    for (unsigned b = 0; b < count; b++)
        blocks[b] = load_half(aes->round_keys[0]) ^
                    _mm_shuffle_epi8(_mm_add_epi32(counter, _mm_cvtsi32_si128((int)b)), big_endian);
    CRUET_UNROLL
    for (unsigned round = 1; round < rounds; round++) {
        CRUET_UNROLL
        for (unsigned b = 0; b < count; b++)
            blocks[b] = _mm_aesenc_si128(blocks[b], load_half(aes->round_keys[round]));
    }
    const __m128i last_key = load_half(aes->round_keys[rounds]);
    CRUET_UNROLL
    for (unsigned b = 0; b < count; b++)
        store_half(out + CRUET_AES_BLOCK * b, _mm_aesenclast_si128(blocks[b], last_key));
}

CRUET_INLINE void run(const cruet_aes *aes, unsigned rounds, uint8_t *out, uint32_t first,
                      size_t count) {
    for (; count >= 8; count -= 8, first += 8, out += 8 * CRUET_AES_BLOCK)
        encrypt(aes, rounds, out, first, 8);
    for (; count; count--, first++, out += CRUET_AES_BLOCK)
        encrypt(aes, rounds, out, first, 1);
}

void cruet_aesni_ctr(const cruet_aes *aes, uint8_t *out, uint32_t first, size_t count) {
    if (aes->rounds == 4)
        run(aes, 4, out, first, count);
    else
        run(aes, 10, out, first, count);
}
