#include "stream.h"

enum {
    BATCH = 8
};

/* Runs the rounds after `done` on `count` blocks, and stores them. */
CRUET_INLINE void last_rounds(const cruet_aes *aes, unsigned done, unsigned rounds, uint8_t *out,
                              __m128i *blocks, unsigned count) {
    for (unsigned round = done + 1; round < rounds; round++) {
        CRUET_UNROLL
        for (unsigned b = 0; b < count; b++)
            blocks[b] = _mm_aesenc_si128(blocks[b], load_half(aes->round_keys[round]));
    }
    const __m128i last_key = load_half(aes->round_keys[rounds]);
    CRUET_UNROLL
    for (unsigned b = 0; b < count; b++)
        store_half(out + CRUET_AES_BLOCK * b, _mm_aesenclast_si128(blocks[b], last_key));
}

CRUET_INLINE void encrypt(const cruet_aes *aes, uint8_t *out, uint32_t first, unsigned count) {
    __m128i blocks[BATCH];
    CRUET_UNROLL
    for (unsigned b = 0; b < count; b++)
        blocks[b] = whitened(aes, first + b);
    last_rounds(aes, 0, aes->rounds, out, blocks, count);
}

void cruet_aesni_ctr(const cruet_aes *aes, uint8_t *out, uint32_t first, size_t count) {
    for (; count >= BATCH; count -= BATCH, first += BATCH, out += BATCH * CRUET_AES_BLOCK)
        encrypt(aes, out, first, BATCH);
    for (; count; count--, first++, out += CRUET_AES_BLOCK)
        encrypt(aes, out, first, 1);
}

void cruet_aesni_stream_setup(cruet_stream *stream) {
    for (uint32_t low = 0; low < RUN; low++)
        store_half(stream->head_starts[low], head_start(&stream->aes, low));
}

CRUET_INLINE void finish_batch(const cruet_aes *aes, unsigned rounds, uint8_t *out,
                               const uint8_t *starts, __m128i offset, unsigned count) {
    __m128i blocks[BATCH];
    CRUET_UNROLL
    for (unsigned b = 0; b < count; b++)
        blocks[b] = load_half(starts + CRUET_AES_BLOCK * b) ^ offset;
    last_rounds(aes, SKIPPED_ROUNDS, rounds, out, blocks, count);
}

CRUET_INLINE void finish_run(const cruet_aes *aes, unsigned rounds, uint8_t *out,
                             const uint8_t *starts, __m128i offset, size_t count) {
    size_t at = 0;
    for (; count >= BATCH; count -= BATCH, at += BATCH * CRUET_AES_BLOCK)
        finish_batch(aes, rounds, out + at, starts + at, offset, BATCH);
    for (; count; count--, at += CRUET_AES_BLOCK)
        finish_batch(aes, rounds, out + at, starts + at, offset, 1);
}

static void finish(const cruet_aes *aes, uint8_t *out, const uint8_t *starts, __m128i offset,
                   size_t count) {
    if (aes->rounds == 10)
        finish_run(aes, 10, out, starts, offset, count);
    else
        finish_run(aes, 4, out, starts, offset, count);
}

void cruet_aesni_stream_ctr(const cruet_stream *stream, uint8_t *out, uint32_t first,
                            size_t count) {
    by_runs(finish, stream, out, first, count);
}
