#include <string.h>

#include "accumulators.h"
#include "products.h"

typedef struct {
    uint8_t *multipliers, *images, *row_sum, *buffer;
} layout;

static layout lay_out(cruet_arena *arena, const cruet_alg *alg, const cruet_kernels *kernels) {
    const size_t cell = cruet_cell_bytes(alg), scalars = (size_t)alg->n * alg->k;
    layout l;
    l.multipliers = cruet_take(arena, scalars * kernels->multiplier_bytes);
    l.images = cruet_take(arena, scalars * cell);
    l.row_sum = cruet_take(arena, alg->n * cell);
    l.buffer = cruet_take_buffer(arena, cruet_max(alg->n, cruet_block_rows(alg) * alg->o) * cell);
    return l;
}

size_t cruet_evaluate_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    if (cruet_uses_accumulators(alg, kernels))
        return cruet_accumulate_scratch_bytes(alg, kernels);
    cruet_arena arena = {0};
    lay_out(&arena, alg, kernels);
    return arena.used;
}

/* Adds row `i` of the whole map to a row of n cells. */
static void add_row(const cruet_products *p, uint8_t *out, size_t i) {
    const cruet_alg *alg = p->ctx->alg;
    const size_t v = cruet_vinegars(alg), cell = cruet_cell_bytes(alg);
    const size_t side = i < v ? v : alg->o, row = i < v ? i : i - v;
    p->ctx->gf.kernels->add(out + i * cell,
                            cruet_map_read(p->ctx, p->map, i < v ? CRUET_P1 : CRUET_P3,
                                           cruet_cells_above(side, row), side - row, p->buffer),
                            (side - row) * cell);
    if (i < v)
        p->ctx->gf.kernels->add(
            out + v * cell, cruet_map_read(p->ctx, p->map, CRUET_P2, i * alg->o, alg->o, p->buffer),
            alg->o * cell);
}

/* images += s^T P for one public vector over GF(16). The rows where s has the same value are added
 * up and multiplied once, and those where it is zero are never read or made. */
static void add_rows_by_value(const cruet_products *p, cruet_scalars s, uint8_t *row_sum) {
    const cruet_gf *gf = &p->ctx->gf;
    const size_t n = p->length, cell = cruet_cell_bytes(p->ctx->alg);
    uint16_t first[16], next[CRUET_MAX_VARIABLES]; /* a list of rows for each value, ended by n */
    for (unsigned value = 0; value < 16; value++)
        first[value] = (uint16_t)n;
    for (size_t i = n; i--;) {
        const uint8_t value = cruet_element(gf->field, s.packed, s.first + i * s.term_step);
        next[i] = first[value];
        first[value] = (uint16_t)i;
    }
    for (unsigned value = 1; value < 16; value++) {
        const size_t top = first[value], at = top * cell, bytes = (n - top) * cell;
        if (top == n)
            continue;
        memset(row_sum + at, 0, bytes);
        for (size_t i = top; i < n; i = next[i])
            add_row(p, row_sum, i);
        gf->kernels->spread(gf, p->images + at, 0, 1, cruet_skip_terms(p->vectors, top).multipliers,
                            row_sum + at, bytes);
    }
}

void cruet_evaluate(const cruet_ctx *ctx, uint8_t *forms, const cruet_map *map,
                    cruet_scalars vectors, uint8_t *scratch) {
    const cruet_alg *alg = ctx->alg;
    if (cruet_uses_accumulators(alg, ctx->gf.kernels)) {
        cruet_accumulate(ctx, forms, map, vectors.packed, scratch);
        return;
    }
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
    };

    memset(l.images, 0, (size_t)alg->k * alg->n * cell);
    if (alg->k == 1 && alg->field == 16) {
        add_rows_by_value(&p, vectors, l.row_sum);
    } else {
        cruet_triangle_times_vectors(&p, CRUET_P1);
        /* P2 enters transposed, which changes no sum forms[a][b] + forms[b][a]. */
        cruet_vectors_times_p2(&p, l.images + cruet_vinegars(alg) * cell, alg->n * cell);
        cruet_triangle_times_vectors(&p, CRUET_P3);
    }
    cruet_vectors_times_images(&p, forms);
}
