#include "arithmetic.h"

const cruet_gf *cruet_rainbow_gf(const cruet_ctx *ctx) {
    return &ctx->gf;
}

const cruet_gf *cruet_rainbow_prepared_gf(const cruet_ctx *ctx) {
    (void)ctx;
    return NULL;
}
