#ifndef CRUET_MAYO_SIGN_H
#define CRUET_MAYO_SIGN_H

#include "context.h"

size_t cruet_mayo_sign_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels);
cruet_status cruet_mayo_sign(cruet_ctx *ctx, uint8_t *signature, const uint8_t *secret_key,
                             bool expanded, const uint8_t *random);

#endif
