/* The steps and key handling that are the same in UOV and MAYO. */
#ifndef CRUET_KEYPAIR_H
#define CRUET_KEYPAIR_H

#include "algebra.h"

enum {
    CRUET_MAX_ATTEMPTS = 256,
    CRUET_PUBLIC_SEED_BYTES = 16
};

typedef struct {
    cruet_map map;
    const uint8_t *seed, *oil;
    uint8_t public_seed[CRUET_PUBLIC_SEED_BYTES]; /* only if the key is compact */
} cruet_secret_key;

/* O of a compact key is expanded into `oil_buffer`. */
void cruet_open_secret_key(const cruet_ctx *ctx, cruet_secret_key *key, const uint8_t *bytes,
                           bool expanded, uint8_t *oil_buffer);

/* The vinegar of one attempt: the output of `prefix` after it absorbs the attempt's number. */
void cruet_draw_vinegar(const cruet_shake *prefix, unsigned attempt, uint8_t *out, size_t len);

size_t cruet_keypair_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels);
cruet_status cruet_keypair_generate(cruet_ctx *ctx, cruet_sink *sink, const uint8_t *random);
cruet_status cruet_keypair_derive(cruet_ctx *ctx, cruet_sink *sink, const uint8_t *secret_key);
cruet_status cruet_keypair_expand_public(cruet_ctx *ctx, cruet_sink *sink,
                                         const uint8_t *public_key);

void cruet_shake_begin_message(cruet_ctx *ctx);
void cruet_shake_absorb_message(cruet_ctx *ctx, const uint8_t *data, size_t len);

#endif
