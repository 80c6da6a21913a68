/* Verification. Everything here is public, so values may decide branches and addresses.
 *
 * For one vector, each cell is added to the accumulator for the value of its monomial, and the
 * multiplications wait until the end. For MAYO's k vectors, tables are faster. */
#include <string.h>

#include "algebra/algebra.h"
#include "m4.h"

enum {
    WORD = 4,
    PIECE_CELLS = 32
};

typedef struct {
    const cruet_ctx *ctx;
    const cruet_map *map;
    cruet_weights vectors;
    size_t cell, piece;
    uint8_t *multipliers, *buffer;
    uint8_t *sums;   /* one vector: the accumulators; otherwise k cells for each variable */
    uint8_t *tables; /* one vector: cruet_m4_products */
} job;

static job lay_out(cruet_arena *arena, const cruet_alg *alg) {
    const bool single = alg->k == 1;
    job j = {.cell = cruet_cell_bytes(alg), .piece = single ? PIECE_CELLS : alg->n};
    j.multipliers = cruet_take(arena, (size_t)alg->n * alg->k);
    j.buffer = cruet_take_buffer(arena, j.piece * j.cell);
    j.sums = cruet_take(arena, single ? alg->field * cruet_round_up(j.cell, WORD)
                                      : (size_t)alg->n * alg->k * j.cell);
    j.tables =
        cruet_take(arena, single ? sizeof(cruet_m4_products) : cruet_m4_tables_bytes(alg->n));
    return j;
}

size_t cruet_evaluate_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    (void)kernels;
    cruet_arena arena = {0};
    lay_out(&arena, alg);
    return arena.used;
}

/* Takes the `count` cells of row `row` of the whole map that start at `column`. */
typedef void piece_visitor(const job *j, size_t row, size_t column, const uint8_t *cells,
                           size_t count);

static void visit_span(const job *j, piece_visitor *visit, cruet_part part, size_t first,
                       size_t row, size_t column, size_t end) {
    for (size_t count; column < end; column += count, first += count) {
        count = j->map->compact ? cruet_min(j->piece, end - column) : end - column;
        visit(j, row, column, cruet_map_read(j->ctx, j->map, part, first, count, j->buffer), count);
    }
}

static void visit_row(const job *j, piece_visitor *visit, size_t i) {
    const cruet_alg *alg = j->ctx->alg;
    const size_t v = cruet_vinegars(alg);
    if (i < v) {
        visit_span(j, visit, CRUET_P1, cruet_cells_above(v, i), i, i, v);
        visit_span(j, visit, CRUET_P2, i * alg->o, i, v, alg->n);
    } else {
        visit_span(j, visit, CRUET_P3, cruet_cells_above(alg->o, i - v), i, i, alg->n);
    }
}

/* The cell widths of level 1 have unrolled loops in accumulate.S. */
typedef void accumulator(uint8_t *sums, const uint8_t *products, const uint8_t *variables,
                         const uint8_t *cells, size_t count);
accumulator cruet_m4_accumulate32, cruet_m4_accumulate44, cruet_m4_accumulate45;

static void accumulate(const job *j, size_t row, size_t column, const uint8_t *cells,
                       size_t count) {
    (void)row;
    const uint8_t *variables = j->multipliers + column;
    accumulator *unrolled = j->cell == 32   ? cruet_m4_accumulate32
                            : j->cell == 44 ? cruet_m4_accumulate44
                            : j->cell == 45 ? cruet_m4_accumulate45
                                            : NULL;
    if (unrolled) {
        unrolled(j->sums, j->tables, variables, cells, count);
        return;
    }
    const size_t pitch = cruet_round_up(j->cell, WORD);
    for (; count--; cells += j->cell)
        j->ctx->gf.kernels->add(j->sums + j->tables[*variables++] * pitch, cells, j->cell);
}

/* Adds each accumulator times its number. Those with the top bit set are folded onto the others,
 * then summed and multiplied by that bit alone; and so on for the next bit. */
static void weigh_accumulators(const job *j, uint8_t *out) {
    const cruet_gf *gf = &j->ctx->gf;
    const size_t pitch = cruet_round_up(j->cell, WORD);
    for (uint8_t bit = (uint8_t)(j->ctx->alg->field / 2); bit; bit /= 2) {
        uint8_t *upper = j->sums + bit * pitch;
        gf->kernels->add(j->sums, upper, bit * pitch);
        for (size_t half = bit / 2; half; half /= 2)
            gf->kernels->add(upper, upper + half * pitch, half * pitch);
        gf->kernels->spread(gf, out, 0, 1, &bit, upper, j->cell);
    }
}

static void evaluate_one(const job *j, uint8_t *value) {
    const cruet_alg *alg = j->ctx->alg;
    memset(j->sums, 0, alg->field * cruet_round_up(j->cell, WORD));
    for (size_t i = 0; i < alg->n; i++) {
        if (!j->multipliers[i])
            continue;
        cruet_m4_tabulate(j->ctx->gf.field, (void *)j->tables, j->multipliers[i], alg->field);
        visit_row(j, accumulate, i);
    }
    weigh_accumulators(j, value);
}

static void add_to_images(const job *j, size_t row, size_t column, const uint8_t *cells,
                          size_t count) {
    uint8_t *images = j->sums + row * j->vectors.outputs * j->cell;
    const cruet_sum sum = {
        images, j->cell, cells, j->cell, count, j->cell, cruet_skip_terms(j->vectors, column)};
    cruet_m4_combine_public(&j->ctx->gf, &sum, j->tables);
}

static void evaluate_several(const job *j, uint8_t *forms) {
    const size_t n = j->ctx->alg->n, width = j->vectors.outputs * j->cell;
    memset(j->sums, 0, n * width);
    for (size_t i = 0; i < n; i++)
        visit_row(j, add_to_images, i);
    const cruet_sum sum = {forms, width, j->sums, width, n, width, j->vectors};
    cruet_m4_combine_public(&j->ctx->gf, &sum, j->tables);
}

void cruet_evaluate(const cruet_ctx *ctx, uint8_t *forms, const cruet_map *map,
                    cruet_scalars vectors, uint8_t *scratch) {
    const cruet_alg *alg = ctx->alg;
    cruet_arena arena = {scratch, 0};
    job j = lay_out(&arena, alg);
    j.ctx = ctx;
    j.map = map;
    j.vectors = cruet_weigh(&ctx->gf, j.multipliers, vectors, alg->n, alg->k);
    memset(forms, 0, (size_t)alg->k * alg->k * j.cell);
    if (alg->k == 1)
        evaluate_one(&j, forms);
    else
        evaluate_several(&j, forms);
}
