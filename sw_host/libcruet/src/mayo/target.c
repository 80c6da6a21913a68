#include "target.h"

static size_t lambda_blocks(const cruet_alg *alg) {
    const size_t bytes = alg->linear_term ? alg->n * cruet_cell_bytes(alg) : 0;
    return (bytes + CRUET_AES_BLOCK - 1) / CRUET_AES_BLOCK;
}

cruet_target cruet_target_lay_out(cruet_arena *arena, const cruet_alg *alg) {
    cruet_target target;
    target.digest = cruet_take(arena, alg->digest_bytes);
    target.t = cruet_take(arena, cruet_cell_bytes(alg));
    target.lambda = cruet_take(arena, lambda_blocks(alg) * CRUET_AES_BLOCK);
    return target;
}

void cruet_target_digest(cruet_ctx *ctx, const cruet_target *target) {
    cruet_shake_squeeze(&ctx->message.shake, target->digest, ctx->alg->digest_bytes);
}

void cruet_target_expand(const cruet_ctx *ctx, const cruet_target *target, const uint8_t *salt) {
    const cruet_alg *alg = ctx->alg;
    cruet_shake shake;
    cruet_shake_init(&shake, ctx->engine->keccak);
    cruet_shake_absorb(&shake, target->digest, alg->digest_bytes);
    cruet_shake_absorb(&shake, salt, alg->salt_bytes);
    cruet_shake_squeeze(&shake, target->t, cruet_cell_bytes(alg));
    if (!alg->linear_term)
        return;

    uint8_t key_and_iv[2 * CRUET_AES_BLOCK];
    cruet_aes aes;
    cruet_shake_squeeze(&shake, key_and_iv, sizeof key_and_iv);
    cruet_aes_init(&aes, key_and_iv, key_and_iv + CRUET_AES_BLOCK, alg->aes_rounds);
    ctx->engine->aes_ctr(&aes, target->lambda, 0, lambda_blocks(alg));
}

void cruet_target_add_linear(const cruet_ctx *ctx, const cruet_target *target, uint8_t *out,
                             cruet_scalars scalars, size_t terms, size_t outputs,
                             uint8_t *multipliers) {
    const size_t cell = cruet_cell_bytes(ctx->alg);
    const cruet_weights weights = cruet_weigh(&ctx->gf, multipliers, scalars, terms, outputs);
    cruet_combine(&ctx->gf, out, cell, weights, target->lambda, cell, terms, cell);
}
