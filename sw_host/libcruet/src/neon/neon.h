/* What the files of the Neon back end share.
 *
 * A multiplier is two TBL tables: the scalar's products with every low nibble, and with every high
 * nibble. Its byte 1 is therefore the scalar itself. A paired multiplier is one table, with a
 * product in each nibble. TBL reads registers, so a secret index makes no address. */
#ifndef CRUET_NEON_H
#define CRUET_NEON_H

#include <arm_neon.h>

#include "backend.h"
#include "compiler.h"

enum {
    VECTOR = 16,
    MULTIPLIER = 2 * VECTOR
};

extern const cruet_kernels cruet_neon_kernels;
cruet_aes_ctr cruet_neon_aes_ctr;

void cruet_neon_setup(cruet_gf *gf);
void cruet_neon_prepare(const cruet_gf *gf, uint8_t *multipliers, const uint8_t *scalars,
                        size_t count);
void cruet_neon_prepare_pairs(const cruet_gf *gf, uint8_t *multipliers, const uint8_t *pairs,
                              size_t count);
void cruet_neon_combine(const cruet_gf *gf, const cruet_sum *sum);
void cruet_neon_spread(const cruet_gf *gf, uint8_t *out, size_t out_stride, size_t outputs,
                       const uint8_t *multipliers, const uint8_t *cell, size_t width);

typedef struct {
    uint8x16_t low, high;
} halves;

CRUET_INLINE halves nibbles_of(uint8x16_t bytes) {
    return (halves){bytes & vdupq_n_u8(15), vshrq_n_u8(bytes, 4)};
}

CRUET_INLINE halves load_multiplier(const uint8_t *multiplier) {
    return (halves){vld1q_u8(multiplier), vld1q_u8(multiplier + VECTOR)};
}

CRUET_INLINE uint8x16_t look_up(halves tables, halves nibbles) {
    return vqtbl1q_u8(tables.low, nibbles.low) ^ vqtbl1q_u8(tables.high, nibbles.high);
}

CRUET_INLINE uint8x16_t lane_numbers(void) {
    return vcombine_u8(vcreate_u8(0x0706050403020100), vcreate_u8(0x0f0e0d0c0b0a0908));
}

/* All ones, but for the first `count` bytes. */
CRUET_INLINE uint8x16_t without_first(size_t count) {
    return vcgeq_u8(lane_numbers(), vdupq_n_u8((uint8_t)count));
}

CRUET_INLINE void add_to(uint8_t *out, uint8x16_t term) {
    vst1q_u8(out, vld1q_u8(out) ^ term);
}

#endif
