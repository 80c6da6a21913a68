/* What a MAYO message and salt determine: the target t and, in round 3, the linear term. */
#ifndef CRUET_TARGET_H
#define CRUET_TARGET_H

#include "context.h"

typedef struct {
    uint8_t *digest, *t;
    uint8_t *lambda; /* n cells */
} cruet_target;

cruet_target cruet_target_lay_out(cruet_arena *arena, const cruet_alg *alg);

/* Ends the context's message. */
void cruet_target_digest(cruet_ctx *ctx, const cruet_target *target);

/* Makes t and Lambda from the digest and a public salt. */
void cruet_target_expand(const cruet_ctx *ctx, const cruet_target *target, const uint8_t *salt);

/* For each output of `scalars`, adds to a cell of `out` the first `terms` cells of Lambda weighted
 * by it. `multipliers` has room for the weights. */
void cruet_target_add_linear(const cruet_ctx *ctx, const cruet_target *target, uint8_t *out,
                             cruet_scalars scalars, size_t terms, size_t outputs,
                             uint8_t *multipliers);

#endif
