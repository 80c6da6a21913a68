#include "accumulators.h"

#include <string.h>

#include "compiler.h"

enum {
    PIECE_CELLS = 32
};

typedef struct {
    const cruet_ctx *ctx;
    const cruet_map *map;
    size_t cell, pitch;
    uint8_t *variables, *products, *multiplier, *buffer, *sums;
} job;

static job lay_out(cruet_arena *arena, const cruet_alg *alg, const cruet_kernels *kernels) {
    job j = {.cell = cruet_cell_bytes(alg)};
    j.pitch = cruet_round_up(j.cell, kernels->accumulator_unit);
    j.variables = cruet_take(arena, alg->n);
    j.products = cruet_take(arena, alg->field);
    j.multiplier = cruet_take(arena, kernels->multiplier_bytes);
    j.buffer = cruet_take_buffer(arena, PIECE_CELLS * j.cell);
    j.sums = cruet_take(arena, alg->field * j.pitch);
    return j;
}

size_t cruet_accumulate_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    cruet_arena arena = {0};
    lay_out(&arena, alg, kernels);
    return arena.used;
}

/* Adds cells from number `first` of a part, whose variables are those from `column` to `end`. */
CRUET_INLINE void add_span(const job *j, cruet_part part, size_t first, size_t column, size_t end) {
    const cruet_kernels *kernels = j->ctx->gf.kernels;
    if (j->map->parts[part]) {
        kernels->accumulate(j->sums, j->products, j->variables + column,
                            j->map->parts[part] + first * j->cell, end - column, j->cell);
        return;
    }
    for (size_t count; column < end; column += count, first += count) {
        count = cruet_min(PIECE_CELLS, end - column);
        kernels->accumulate(j->sums, j->products, j->variables + column,
                            cruet_map_read(j->ctx, j->map, part, first, count, j->buffer), count,
                            j->cell);
    }
}

/* Adds each accumulator times its number. Those with the top bit set are folded onto the others,
 * then summed and multiplied by that bit alone; and so on for the next bit. */
static void weigh_sums(const job *j, uint8_t *value) {
    const cruet_gf *gf = &j->ctx->gf;
    for (uint8_t bit = (uint8_t)(j->ctx->alg->field / 2); bit; bit /= 2) {
        uint8_t *upper = j->sums + bit * j->pitch;
        gf->kernels->add(j->sums, upper, bit * j->pitch);
        for (size_t half = bit / 2; half; half /= 2)
            gf->kernels->add(upper, upper + half * j->pitch, half * j->pitch);
        gf->kernels->prepare(gf, j->multiplier, &bit, 1);
        gf->kernels->spread(gf, value, 0, 1, j->multiplier, upper, j->cell);
    }
}

void cruet_accumulate(const cruet_ctx *ctx, uint8_t *value, const cruet_map *map,
                      const uint8_t *vector, uint8_t *scratch) {
    const cruet_alg *alg = ctx->alg;
    const size_t n = alg->n, o = alg->o, v = cruet_vinegars(alg);
    cruet_arena arena = {scratch, 0};
    job j = lay_out(&arena, alg, ctx->gf.kernels);
    j.ctx = ctx;
    j.map = map;
    for (size_t i = 0; i < n; i++)
        j.variables[i] = cruet_element(ctx->gf.field, vector, i);

    memset(j.sums, 0, alg->field * j.pitch);
    for (size_t i = 0; i < n; i++) {
        if (!j.variables[i])
            continue; /* so this row of a compact key is never made */
        ctx->gf.kernels->tabulate(&ctx->gf, j.products, j.variables[i]);
        if (i < v) {
            add_span(&j, CRUET_P1, cruet_cells_above(v, i), i, v);
            add_span(&j, CRUET_P2, i * o, v, n);
        } else {
            add_span(&j, CRUET_P3, cruet_cells_above(o, i - v), i, n);
        }
    }
    memset(value, 0, j.cell);
    weigh_sums(&j, value);
}
