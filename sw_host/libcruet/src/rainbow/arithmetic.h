/* Rainbow's fields, and the kernels that serve them. The Cortex-M4 has its own, in m4/. */
#ifndef CRUET_RAINBOW_ARITHMETIC_H
#define CRUET_RAINBOW_ARITHMETIC_H

#include "context.h"

extern const cruet_field cruet_tower16, cruet_tower256;

/* Use this in place of ctx->gf. Its multipliers and vectors have the same sizes. */
const cruet_gf *cruet_rainbow_gf(const cruet_ctx *ctx);

/* The same, but its combine takes the bitsliced cells of a prepared key. Null if there is none. */
const cruet_gf *cruet_rainbow_prepared_gf(const cruet_ctx *ctx);

/* Weights with one output, from `count` packed elements. */
static inline cruet_weights rainbow_weigh_vector(const cruet_gf *gf, uint8_t *multipliers,
                                                 const uint8_t *packed, size_t count) {
    return cruet_weigh(gf, multipliers, (cruet_scalars){.packed = packed, .term_step = 1}, count,
                       1);
}

#endif
