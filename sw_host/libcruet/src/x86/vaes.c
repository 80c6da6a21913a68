/* The stream with two blocks to a vector. */
#include "stream.h"

enum {
    BATCH = 8
};

/* With `single`, only the first block of one vector. */
CRUET_INLINE void finish_batch(const cruet_aes *aes, unsigned rounds, uint8_t *out,
                               const uint8_t *starts, __m256i offset, unsigned vectors,
                               bool single) {
    __m256i blocks[BATCH];
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++)
        blocks[v] = (single ? load_twice(starts) : load(starts + VECTOR * v)) ^ offset;
    for (unsigned round = SKIPPED_ROUNDS + 1; round < rounds; round++) {
        CRUET_UNROLL
        for (unsigned v = 0; v < vectors; v++)
            blocks[v] = _mm256_aesenc_epi128(blocks[v], load_twice(aes->round_keys[round]));
    }
    const __m256i last_key = load_twice(aes->round_keys[rounds]);
    CRUET_UNROLL
    for (unsigned v = 0; v < vectors; v++) {
        const __m256i done = _mm256_aesenclast_epi128(blocks[v], last_key);
        if (single)
            store_half(out, low_half(done));
        else
            store(out + VECTOR * v, done);
    }
}

CRUET_INLINE void finish_run(const cruet_aes *aes, unsigned rounds, uint8_t *out,
                             const uint8_t *starts, __m256i offset, size_t count) {
    size_t at = 0;
    for (; count >= 2 * BATCH; count -= 2 * BATCH, at += BATCH * VECTOR)
        finish_batch(aes, rounds, out + at, starts + at, offset, BATCH, false);
    for (; count >= 2; count -= 2, at += VECTOR)
        finish_batch(aes, rounds, out + at, starts + at, offset, 1, false);
    if (count)
        finish_batch(aes, rounds, out + at, starts + at, offset, 1, true);
}

static void finish(const cruet_aes *aes, uint8_t *out, const uint8_t *starts, __m128i offset,
                   size_t count) {
    if (aes->rounds == 10)
        finish_run(aes, 10, out, starts, _mm256_broadcastsi128_si256(offset), count);
    else
        finish_run(aes, 4, out, starts, _mm256_broadcastsi128_si256(offset), count);
}

void cruet_vaes_stream_ctr(const cruet_stream *stream, uint8_t *out, uint32_t first, size_t count) {
    by_runs(finish, stream, out, first, count);
}
