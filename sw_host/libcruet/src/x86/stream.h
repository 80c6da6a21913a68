/* Counter mode that skips two rounds.
 *
 * The counter's last byte reaches one column in round 1 and the other bytes reach the other
 * columns. Round 2's S-boxes take a byte each, and the rest of it is linear, so after round 2 the
 * two parts' effects simply add. With H for the state at that point, `low` for the last byte and
 * `high` for the rest of the counter:
 *
 *     H(high + low) = H(low) + (H(high) + H(0))
 *
 * A table, head_starts, holds H(low). The bracket is the offset, and serves a run of 256 blocks.
 *
 * The including file supplies the type `blocks`, a register of one block or several, with
 * load_blocks, store_blocks, as_blocks(one block) and aes_round(state, key, last). */
#ifndef CRUET_STREAM_H
#define CRUET_STREAM_H

#include "vectors.h"

enum {
    FULL_ROUNDS = 10,
    REDUCED_ROUNDS = 4, /* of the -aes4 instances */
    SKIPPED_ROUNDS = 2,
    FIRST_ROUND = SKIPPED_ROUNDS + 1,
    RUN = 256,
    REGISTER_BLOCKS = sizeof(blocks) / CRUET_AES_BLOCK,
    BATCH = 12, /* more than the eight rounds that two AES units keep in flight */
    SMALL_BATCH = 4
};

/* The block plus round key 0. It is 12 zero bytes and then the counter, big-endian. */
CRUET_INLINE __m128i whitened(const cruet_aes *aes, uint32_t counter) {
    return load_half(aes->round_keys[0]) ^ _mm_set_epi32((int)__builtin_bswap32(counter), 0, 0, 0);
}

/* H(counter). */
CRUET_INLINE __m128i head_start(const cruet_aes *aes, uint32_t counter) {
    const __m128i block = _mm_aesenc_si128(whitened(aes, counter), load_half(aes->round_keys[1]));
    return _mm_aesenc_si128(block, load_half(aes->round_keys[2]));
}

/* What is left of a run: blocks whose states are `starts` plus `offset`. */
typedef struct {
    const cruet_aes *aes;
    uint8_t *out;
    const uint8_t *starts;
    size_t count;
    __m128i offset;
} run;

/* Makes `registers` registers of blocks. With `add`, what is there serves as the last round key. */
CRUET_INLINE void finish_batch(run *r, unsigned rounds, unsigned registers, bool add) {
    const size_t size = sizeof(blocks);
    blocks states[BATCH];
    CRUET_UNROLL
    for (unsigned i = 0; i < registers; i++)
        states[i] = load_blocks(r->starts + size * i) ^ as_blocks(r->offset);
    CRUET_UNROLL
    for (unsigned round = FIRST_ROUND; round <= rounds; round++) {
        const blocks key = as_blocks(load_half(r->aes->round_keys[round]));
        CRUET_UNROLL
        for (unsigned i = 0; i < registers; i++) {
            const bool last = round == rounds;
            states[i] =
                aes_round(states[i], add && last ? load_blocks(r->out + size * i) : key, last);
        }
    }
    CRUET_UNROLL
    for (unsigned i = 0; i < registers; i++)
        store_blocks(r->out + size * i, states[i]);
    r->out += size * registers;
    r->starts += size * registers;
    r->count -= REGISTER_BLOCKS * registers;
}

CRUET_INLINE void finish_block(run *r, unsigned rounds, bool add) {
    __m128i state = load_half(r->starts) ^ r->offset;
    CRUET_UNROLL
    for (unsigned round = FIRST_ROUND; round < rounds; round++)
        state = _mm_aesenc_si128(state, load_half(r->aes->round_keys[round]));
    store_half(r->out,
               _mm_aesenclast_si128(state, load_half(add ? r->out : r->aes->round_keys[rounds])));
    r->out += CRUET_AES_BLOCK;
    r->starts += CRUET_AES_BLOCK;
    r->count--;
}

CRUET_INLINE void finish_run(run *r, unsigned rounds, bool add) {
    while (r->count >= BATCH * REGISTER_BLOCKS)
        finish_batch(r, rounds, BATCH, add);
    while (r->count >= SMALL_BATCH * REGISTER_BLOCKS)
        finish_batch(r, rounds, SMALL_BATCH, add);
    while (r->count >= REGISTER_BLOCKS)
        finish_batch(r, rounds, 1, add);
    while (r->count)
        finish_block(r, rounds, add);
}

/* Takes the next run off the `count` blocks from `first` on. */
CRUET_INLINE void begin_run(run *r, const cruet_stream *stream, uint32_t *first, size_t *count) {
    const uint8_t *starts = (const uint8_t *)stream->head_starts;
    const uint32_t low = *first % RUN, high = *first - low;
    r->count = *count < RUN - low ? *count : RUN - low;
    r->starts = starts + low * CRUET_AES_BLOCK;
    r->offset = head_start(r->aes, high) ^ load_half(starts);
    *first += (uint32_t)r->count;
    *count -= r->count;
}

CRUET_INLINE void make_stream(const cruet_stream *stream, uint8_t *out, uint32_t first,
                              size_t count, bool add) {
    run r = {.aes = &stream->aes, .out = out};
    while (count) {
        begin_run(&r, stream, &first, &count);
        if (r.aes->rounds == FULL_ROUNDS)
            finish_run(&r, FULL_ROUNDS, add);
        else
            finish_run(&r, REDUCED_ROUNDS, add);
    }
}

#endif
