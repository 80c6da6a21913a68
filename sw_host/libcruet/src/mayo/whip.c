#include "whip.h"

#include "words.h"

/* The elements from z^m up: one for each exponent but zero. */
static size_t overflow_bytes(const cruet_alg *alg) {
    return cruet_bytes(alg, cruet_cells_above(alg->k, alg->k) - 1);
}

cruet_whip cruet_whip_lay_out(cruet_arena *arena, const cruet_alg *alg,
                              const cruet_kernels *kernels, size_t count) {
    cruet_whip whip = {.count = count};
    whip.stride = cruet_round_up(cruet_cell_bytes(alg) + overflow_bytes(alg), 8);
    whip.columns = cruet_take(arena, count * whip.stride);
    whip.odd = cruet_take(arena, count * whip.stride);
    whip.overflow = cruet_take(arena, count * whip.stride);
    whip.multipliers = cruet_take(arena, CRUET_MODULUS_TERMS * kernels->multiplier_bytes);
    return whip;
}

void cruet_whip_clear(const cruet_whip *whip) {
    memset(whip->columns, 0, whip->count * whip->stride);
    memset(whip->odd, 0, whip->count * whip->stride);
}

/* Where to add a cell to multiply it by z^exponent. */
static uint8_t *place(const cruet_whip *whip, size_t column, size_t exponent) {
    return (exponent % 2 ? whip->odd : whip->columns) + column * whip->stride + exponent / 2;
}

void cruet_whip_add(const cruet_ctx *ctx, const cruet_whip *whip, size_t column,
                    const uint8_t *cells, size_t count, size_t i, size_t j) {
    ctx->gf.kernels->add(place(whip, column, cruet_alg_pair_exponent(ctx->alg, i, j)), cells,
                         (count - 1) * whip->stride + cruet_cell_bytes(ctx->alg));
}

void cruet_whip_add_forms(const cruet_ctx *ctx, const cruet_whip *whip, size_t column,
                          const uint8_t *forms) {
    const size_t k = ctx->alg->k, cell = cruet_cell_bytes(ctx->alg);
    for (size_t i = 0; i < k; i++)
        for (size_t j = 0; j < k; j++)
            cruet_whip_add(ctx, whip, column, forms + (i * k + j) * cell, 1, i, j);
}

static void merge_odd(const cruet_whip *whip) {
    const size_t bytes = whip->count * whip->stride;
    uint8_t *columns = whip->columns, *odd = whip->odd;
    uint64_t carry = 0;
    for (size_t at = 0; at < bytes; at += 8) {
        const uint64_t word = cruet_load64(odd + at);
        cruet_xor64(columns + at, word << 4 | carry);
        carry = word >> 60;
    }
    memset(odd, 0, bytes);
}

/* One pass is enough: in every set the overflow times f(z) - z^m stays below z^m. */
void cruet_whip_reduce(const cruet_ctx *ctx, const cruet_whip *whip) {
    const cruet_alg *alg = ctx->alg;
    const cruet_kernels *kernels = ctx->gf.kernels;
    const size_t overflow = overflow_bytes(alg);
    merge_odd(whip);
    memset(whip->overflow, 0, whip->count * whip->stride);
    for (size_t at = 0; at < whip->count * whip->stride; at += whip->stride)
        memcpy(whip->overflow + at, whip->columns + at + cruet_cell_bytes(alg), overflow);

    kernels->prepare(&ctx->gf, whip->multipliers, alg->modulus, CRUET_MODULUS_TERMS);
    for (size_t degree = 0; degree < CRUET_MODULUS_TERMS; degree++)
        if (alg->modulus[degree])
            kernels->spread(&ctx->gf, place(whip, 0, degree), 0, 1,
                            whip->multipliers + degree * kernels->multiplier_bytes, whip->overflow,
                            (whip->count - 1) * whip->stride + overflow);
    merge_odd(whip);
}
