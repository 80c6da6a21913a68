/* Counter mode on the Armv8 AES instructions. */
#include "neon.h"

enum {
    MAX_ROUNDS = 14,
    BATCH = 8
};

/* `counter` has the count in its last lane, in the processor's byte order. */
CRUET_INLINE uint32x4_t encrypt(const uint8x16_t *keys, unsigned rounds, uint8_t *out,
                                uint32x4_t counter, unsigned blocks) {
    const uint32x4_t one = vsetq_lane_u32(1, vdupq_n_u32(0), 3);
    uint8x16_t state[BATCH];
    CRUET_UNROLL
    for (unsigned b = 0; b < blocks; b++, counter += one)
        state[b] = vrev32q_u8(vreinterpretq_u8_u32(counter));
    CRUET_UNROLL
    for (unsigned round = 0; round < rounds - 1; round++) {
        CRUET_UNROLL
        for (unsigned b = 0; b < blocks; b++)
            state[b] = vaesmcq_u8(vaeseq_u8(state[b], keys[round]));
    }
    CRUET_UNROLL
    for (unsigned b = 0; b < blocks; b++)
        vst1q_u8(out + b * VECTOR, vaeseq_u8(state[b], keys[rounds - 1]) ^ keys[rounds]);
    return counter;
}

CRUET_INLINE void run(const cruet_aes *aes, unsigned rounds, uint8_t *out, uint32_t first,
                      size_t count) {
    uint8x16_t keys[MAX_ROUNDS + 1];
    CRUET_UNROLL
    for (unsigned round = 0; round <= rounds; round++)
        keys[round] = vld1q_u8(aes->round_keys[round]);
    uint32x4_t counter = vsetq_lane_u32(first, vdupq_n_u32(0), 3);
    for (; count >= BATCH; count -= BATCH, out += BATCH * VECTOR)
        counter = encrypt(keys, rounds, out, counter, BATCH);
    for (; count; count--, out += VECTOR)
        counter = encrypt(keys, rounds, out, counter, 1);
}

void cruet_neon_aes_ctr(const cruet_aes *aes, uint8_t *out, uint32_t first, size_t count) {
    if (aes->rounds == 10)
        run(aes, 10, out, first, count);
    else if (aes->rounds == MAX_ROUNDS)
        run(aes, MAX_ROUNDS, out, first, count);
    else
        run(aes, 4, out, first, count);
}
