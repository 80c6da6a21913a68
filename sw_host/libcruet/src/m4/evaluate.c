/* Verification. Everything here is public, so values may decide branches and addresses. */
#include <string.h>

#include "algebra/accumulators.h"
#include "algebra/algebra.h"
#include "m4.h"

typedef struct {
    const cruet_ctx *ctx;
    const cruet_map *map;
    cruet_weights vectors;
    size_t cell;
    uint8_t *multipliers, *buffer, *tables;
    uint8_t *images; /* for each variable, k cells: its row of P times each vector */
} job;

static job lay_out(cruet_arena *arena, const cruet_alg *alg) {
    job j = {.cell = cruet_cell_bytes(alg)};
    j.multipliers = cruet_take(arena, (size_t)alg->n * alg->k);
    j.buffer = cruet_take_buffer(arena, alg->n * j.cell);
    j.tables = cruet_take(arena, cruet_m4_tables_bytes(alg->n));
    j.images = cruet_take(arena, (size_t)alg->n * alg->k * j.cell);
    return j;
}

size_t cruet_evaluate_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    if (cruet_uses_accumulators(alg, kernels))
        return cruet_accumulate_scratch_bytes(alg, kernels);
    cruet_arena arena = {0};
    lay_out(&arena, alg);
    return arena.used;
}

/* Adds cells from number `first` of a part, which lie in `row` from `column` to `end`. */
static void add_span(const job *j, cruet_part part, size_t first, size_t row, size_t column,
                     size_t end) {
    const cruet_sum sum = {
        .out = j->images + row * j->vectors.outputs * j->cell,
        .out_stride = j->cell,
        .cells = cruet_map_read(j->ctx, j->map, part, first, end - column, j->buffer),
        .cell_stride = j->cell,
        .terms = end - column,
        .width = j->cell,
        .weights = cruet_skip_terms(j->vectors, column),
    };
    cruet_m4_combine_public(&j->ctx->gf, &sum, j->tables);
}

void cruet_evaluate(const cruet_ctx *ctx, uint8_t *forms, const cruet_map *map,
                    cruet_scalars vectors, uint8_t *scratch) {
    const cruet_alg *alg = ctx->alg;
    if (cruet_uses_accumulators(alg, ctx->gf.kernels)) {
        cruet_accumulate(ctx, forms, map, vectors.packed, scratch);
        return;
    }
    cruet_arena arena = {scratch, 0};
    job j = lay_out(&arena, alg);
    j.ctx = ctx;
    j.map = map;
    j.vectors = cruet_weigh(&ctx->gf, j.multipliers, vectors, alg->n, alg->k);
    const size_t n = alg->n, o = alg->o, v = cruet_vinegars(alg), width = alg->k * j.cell;

    memset(j.images, 0, n * width);
    for (size_t i = 0; i < v; i++) {
        add_span(&j, CRUET_P1, cruet_cells_above(v, i), i, i, v);
        add_span(&j, CRUET_P2, i * o, i, v, n);
    }
    for (size_t i = v; i < n; i++)
        add_span(&j, CRUET_P3, cruet_cells_above(o, i - v), i, i, n);

    memset(forms, 0, alg->k * width);
    const cruet_sum sum = {forms, width, j.images, width, n, width, j.vectors};
    cruet_m4_combine_public(&ctx->gf, &sum, j.tables);
}
