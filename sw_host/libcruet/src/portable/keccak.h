/* Keccak-f[1600], inline so that a back end can compile it with its own instructions. */
#ifndef CRUET_KECCAK_H
#define CRUET_KECCAK_H

#include "compiler.h"
#include "cruet.h"

CRUET_INLINE uint64_t keccak_rotate(uint64_t lane, unsigned count) {
    return lane << count | lane >> (-count & 63);
}

/* Lane (x, y) is at x + 5y. */
CRUET_INLINE void keccak_round(uint64_t *restrict out, const uint64_t *restrict in,
                               uint64_t constant) {
    static const uint8_t rho[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                    25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};
    uint64_t parity[5], theta[5], row[5];
    CRUET_UNROLL
    for (unsigned x = 0; x < 5; x++)
        parity[x] = in[x] ^ in[x + 5] ^ in[x + 10] ^ in[x + 15] ^ in[x + 20];
    CRUET_UNROLL
    for (unsigned x = 0; x < 5; x++)
        theta[x] = parity[(x + 4) % 5] ^ keccak_rotate(parity[(x + 1) % 5], 1);
    CRUET_UNROLL
    for (unsigned y = 0; y < 5; y++) {
        CRUET_UNROLL
        for (unsigned x = 0; x < 5; x++) {
            const unsigned column = (x + 3 * y) % 5, source = column + 5 * x;
            row[x] = keccak_rotate(in[source] ^ theta[column], rho[source]);
        }
        CRUET_UNROLL
        for (unsigned x = 0; x < 5; x++)
            out[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    out[0] ^= constant;
}

CRUET_INLINE void keccak_permute(uint64_t lanes[25]) {
    static const uint64_t iota[24] = {
        0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
        0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
        0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
        0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
        0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
        0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
    uint64_t other[25];
    for (unsigned round = 0; round < 24; round += 2) {
        keccak_round(other, lanes, iota[round]);
        keccak_round(lanes, other, iota[round + 1]);
    }
    cruet_wipe(other, sizeof other);
}

#endif
