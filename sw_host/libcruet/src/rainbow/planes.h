/* Bitslicing on 32-bit words. */
#ifndef CRUET_RAINBOW_PLANES_H
#define CRUET_RAINBOW_PLANES_H

#include <stdint.h>

#include "compiler.h"

CRUET_INLINE uint32_t rainbow_load32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

CRUET_INLINE void rainbow_store32(uint8_t *bytes, uint32_t word) {
    CRUET_UNROLL
    for (unsigned i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(word >> 8 * i);
}

/* Takes `count` words, 4 or 8, as fields of `count` bits. In each field, bit i of word k trades
 * places with bit k of word i. */
CRUET_INLINE void rainbow_transpose(uint32_t *words, unsigned count) {
    CRUET_UNROLL
    for (unsigned level = 0; level < 3; level++) {
        const unsigned step = 1u << level;
        const uint32_t mask = UINT32_MAX / ((1u << step) + 1); /* 0x55..., 0x33..., 0x0f... */
        CRUET_UNROLL
        for (unsigned k = 0; k < count; k++) {
            if (k & step || step >= count)
                continue;
            const uint32_t moved = (words[k + step] ^ words[k] >> step) & mask;
            words[k + step] ^= moved;
            words[k] ^= moved << step;
        }
    }
}

#endif
