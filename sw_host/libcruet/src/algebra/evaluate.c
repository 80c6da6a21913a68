#include <string.h>

#include "products.h"

typedef struct {
    uint8_t *multipliers, *images, *buffer;
} layout;

static layout lay_out(cruet_arena *arena, const cruet_alg *alg, const cruet_kernels *kernels) {
    const size_t cell = cruet_cell_bytes(alg), scalars = (size_t)alg->n * alg->k;
    layout l;
    l.multipliers = cruet_take(arena, scalars * kernels->multiplier_bytes);
    l.images = cruet_take(arena, scalars * cell);
    l.buffer = cruet_take_buffer(arena, cruet_max(alg->n, cruet_block_rows(alg) * alg->o) * cell);
    return l;
}

size_t cruet_evaluate_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    cruet_arena arena = {0};
    lay_out(&arena, alg, kernels);
    return arena.used;
}

void cruet_evaluate(const cruet_ctx *ctx, uint8_t *forms, const cruet_map *map,
                    cruet_scalars vectors, uint8_t *scratch) {
    const cruet_alg *alg = ctx->alg;
    const size_t cell = cruet_cell_bytes(alg);
    cruet_arena arena = {scratch, 0};
    const layout l = lay_out(&arena, alg, ctx->gf.kernels);
    const cruet_products p = {
        .ctx = ctx,
        .map = map,
        .vectors = cruet_weigh(&ctx->gf, l.multipliers, vectors, alg->n, alg->k),
        .buffer = l.buffer,
        .images = l.images,
        .length = alg->n,
        .public_vector = alg->k == 1 ? vectors.packed : NULL,
    };

    memset(l.images, 0, (size_t)alg->k * alg->n * cell);
    cruet_triangle_times_vectors(&p, CRUET_P1);
    /* P2 enters transposed, which changes no sum forms[a][b] + forms[b][a]. */
    cruet_vectors_times_p2(&p, l.images + cruet_vinegars(alg) * cell, alg->n * cell);
    cruet_triangle_times_vectors(&p, CRUET_P3);
    cruet_vectors_times_images(&p, forms);
}
