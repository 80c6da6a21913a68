/* Sets up each run of up to 256 blocks for aes_rounds.S. */
#include "context.h"
#include "m4.h"

enum {
    RUN_BLOCKS = 256
};

/* What the first two rounds give, but for the part that comes from the block's last byte. */
struct aes_run {
    uint32_t round2[4];
    uint32_t round1; /* column 0, the only one which that byte reaches */
    uint32_t last_byte_mask;
    const uint8_t *third_key, *last_key;
};

extern const uint32_t cruet_m4_aes_table[256];
void cruet_m4_aes_run(uint8_t *out, unsigned counter, unsigned counter_end,
                      const struct aes_run *run);

/* What the byte in `row` of a column adds to the column that ShiftRows takes it to. */
static inline uint32_t mix(uint32_t column, unsigned row) {
    const uint32_t entry = cruet_m4_aes_table[column >> 8 * row & 0xff];
    return entry << (8 + 8 * row) % 32 | entry >> (24 - 8 * row);
}

static struct aes_run start_run(const cruet_aes *aes, uint32_t counter) {
    const cruet_m4_word *key = (const cruet_m4_word *)aes->round_keys;
    const uint32_t a0 = key[0], a1 = key[1], a2 = key[2], a3 = key[3] ^ __builtin_bswap32(counter);
    const uint32_t b1 = key[5] ^ mix(a1, 0) ^ mix(a2, 1) ^ mix(a3, 2) ^ mix(a0, 3);
    const uint32_t b2 = key[6] ^ mix(a2, 0) ^ mix(a3, 1) ^ mix(a0, 2) ^ mix(a1, 3);
    const uint32_t b3 = key[7] ^ mix(a3, 0) ^ mix(a0, 1) ^ mix(a1, 2) ^ mix(a2, 3);
    return (struct aes_run){
        .round2 = {key[8] ^ mix(b1, 1) ^ mix(b2, 2) ^ mix(b3, 3),
                   key[9] ^ mix(b1, 0) ^ mix(b2, 1) ^ mix(b3, 2),
                   key[10] ^ mix(b2, 0) ^ mix(b3, 1) ^ mix(b1, 3),
                   key[11] ^ mix(b3, 0) ^ mix(b1, 2) ^ mix(b2, 3)},
        .round1 = key[4] ^ mix(a0, 0) ^ mix(a1, 1) ^ mix(a2, 2),
        .last_byte_mask = key[3] >> 24,
        .third_key = aes->round_keys[3],
        .last_key = aes->round_keys[aes->rounds],
    };
}

void cruet_m4_aes_ctr(const cruet_aes *aes, uint8_t *out, uint32_t first, size_t count) {
    while (count) {
        const unsigned low = first % RUN_BLOCKS, blocks = cruet_min(count, RUN_BLOCKS - low);
        const struct aes_run run = start_run(aes, first);
        cruet_m4_aes_run(out, low, low + blocks, &run);
        out += blocks * CRUET_AES_BLOCK;
        first += blocks;
        count -= blocks;
    }
}
