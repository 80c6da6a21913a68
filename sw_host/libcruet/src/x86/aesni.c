/* AES with one block to a register. */
#include "tables.h"

typedef __m128i blocks;

#define load_blocks load_half
#define store_blocks store_half
#define as_blocks(block) (block)

CRUET_INLINE blocks aes_round(blocks state, blocks key, bool last) {
    return last ? _mm_aesenclast_si128(state, key) : _mm_aesenc_si128(state, key);
}

#include "spreading.h"

CRUET_INLINE void encrypt(const cruet_aes *aes, uint8_t *out, uint32_t first, unsigned count) {
    blocks states[BATCH];
    CRUET_UNROLL
    for (unsigned b = 0; b < count; b++)
        states[b] = whitened(aes, first + b);
    for (unsigned round = 1; round < aes->rounds; round++) {
        CRUET_UNROLL
        for (unsigned b = 0; b < count; b++)
            states[b] = aes_round(states[b], load_half(aes->round_keys[round]), false);
    }
    const blocks last_key = load_half(aes->round_keys[aes->rounds]);
    CRUET_UNROLL
    for (unsigned b = 0; b < count; b++)
        store_half(out + CRUET_AES_BLOCK * b, aes_round(states[b], last_key, true));
}

void cruet_aesni_ctr(const cruet_aes *aes, uint8_t *out, uint32_t first, size_t count) {
    for (; count >= 8; count -= 8, first += 8, out += 8 * CRUET_AES_BLOCK)
        encrypt(aes, out, first, 8);
    for (; count; count--, first++, out += CRUET_AES_BLOCK)
        encrypt(aes, out, first, 1);
}

void cruet_aesni_stream_setup(cruet_stream *stream) {
    const blocks keys[] = {load_half(stream->aes.round_keys[1]),
                           load_half(stream->aes.round_keys[2])};
    /* `one` is 1 in the block's last byte. */
    const blocks zero = whitened(&stream->aes, 0), one = _mm_set_epi32(1 << 24, 0, 0, 0);
    blocks counter = _mm_setzero_si128();
    for (size_t low = 0; low < RUN; low++, counter = _mm_add_epi8(counter, one))
        store_half(stream->head_starts[low],
                   aes_round(aes_round(zero ^ counter, keys[0], false), keys[1], false));
}

void cruet_aesni_stream_ctr(const cruet_stream *stream, uint8_t *out, uint32_t first,
                            size_t count) {
    make_stream(stream, out, first, count, false);
}

void cruet_aesni_stream_add(const cruet_stream *stream, uint8_t *out, uint32_t first,
                            size_t count) {
    make_stream(stream, out, first, count, true);
}

void cruet_aesni_stream_and_spread(const cruet_stream *stream, uint8_t *out, uint32_t first,
                                   size_t count, const cruet_spreading *spreading) {
    make_stream_and_spread(stream, out, first, count, spreading);
}
