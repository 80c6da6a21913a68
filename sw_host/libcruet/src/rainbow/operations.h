/* Rainbow's steps, as cruet_steps describes them, and the scratch that each needs.
 *
 *     full secret key     secret seed | S1 | T1 | T4 | T3 | the seven blocks of F
 *     short secret key    public seed | secret seed
 *     full public key     P as one triangle of whole cells
 *     short public key    public seed | the five blocks of P */
#ifndef CRUET_RAINBOW_OPERATIONS_H
#define CRUET_RAINBOW_OPERATIONS_H

#include "context.h"

size_t cruet_rainbow_keygen_bytes(const cruet_alg *alg, const cruet_kernels *kernels);
size_t cruet_rainbow_staging_bytes(const cruet_alg *alg);
cruet_status cruet_rainbow_keygen(cruet_ctx *ctx, cruet_sink *sink, const uint8_t *random);
cruet_status cruet_rainbow_derive(cruet_ctx *ctx, cruet_sink *sink, const uint8_t *secret_key);
cruet_status cruet_rainbow_expand_public(cruet_ctx *ctx, cruet_sink *sink,
                                         const uint8_t *public_key);

typedef enum {
    RAINBOW_SHORT_KEY,
    RAINBOW_FULL_KEY,
    RAINBOW_PREPARED_KEY /* a full one whose F is bitsliced */
} rainbow_key_form;

size_t cruet_rainbow_sign_bytes(const cruet_alg *alg, const cruet_kernels *kernels);
cruet_status cruet_rainbow_sign(cruet_ctx *ctx, uint8_t *signature, const uint8_t *secret_key,
                                rainbow_key_form form);

size_t cruet_rainbow_verify_bytes(const cruet_alg *alg, const cruet_kernels *kernels);
cruet_status cruet_rainbow_verify(cruet_ctx *ctx, const uint8_t *signature,
                                  const uint8_t *public_key, bool expanded);

#endif
