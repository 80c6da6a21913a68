/* Counter mode that skips two rounds.
 *
 * The counter's last byte reaches one column in round 1 and the other bytes reach the other
 * columns, so after round 2 the two parts' effects simply add. A table holds the state at that
 * point for each value of the last byte, and one offset serves a run of 256 blocks. */
#ifndef CRUET_STREAM_H
#define CRUET_STREAM_H

#include "vectors.h"

enum {
    SKIPPED_ROUNDS = 2,
    RUN = 256
};

CRUET_INLINE __m128i whitened(const cruet_aes *aes, uint32_t counter) {
    return load_half(aes->round_keys[0]) ^ _mm_set_epi32((int)__builtin_bswap32(counter), 0, 0, 0);
}

CRUET_INLINE __m128i head_start(const cruet_aes *aes, uint32_t counter) {
    const __m128i block = _mm_aesenc_si128(whitened(aes, counter), load_half(aes->round_keys[1]));
    return _mm_aesenc_si128(block, load_half(aes->round_keys[2]));
}

/* Finishes `count` blocks whose states are `starts` plus `offset`. */
typedef void finisher(const cruet_aes *aes, uint8_t *out, const uint8_t *starts, __m128i offset,
                      size_t count);

CRUET_INLINE void by_runs(finisher *finish, const cruet_stream *stream, uint8_t *out,
                          uint32_t first, size_t count) {
    const uint8_t *starts = (const uint8_t *)stream->head_starts;
    while (count) {
        const uint32_t low = first % RUN, blocks = count < RUN - low ? (uint32_t)count : RUN - low;
        const __m128i offset = head_start(&stream->aes, first - low) ^ load_half(starts);
        finish(&stream->aes, out, starts + low * CRUET_AES_BLOCK, offset, blocks);
        out += blocks * CRUET_AES_BLOCK;
        first += blocks;
        count -= blocks;
    }
}

#endif
