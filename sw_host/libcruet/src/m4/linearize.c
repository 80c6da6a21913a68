/* Signing in a few kilobytes. With R = P1 w and U = R + P1^T w, a compact key needs no S:
 *
 *     w^T S = w^T P2 + U^T O
 *
 * A block of rows is made, used for R and U, and dropped; only U is held whole. */
#include <string.h>

#include "algebra/algebra.h"
#include "m4.h"

enum {
    OIL_COLUMNS = 4,
    MAYO_ROWS = 12
};

typedef struct {
    const cruet_ctx *ctx;
    const cruet_map *map;
    cruet_weights vinegar;
    size_t v, k, o, cell, rows;
    uint8_t *multipliers;
    uint8_t *r;      /* for each row of the block, k cells */
    uint8_t *u;      /* for each vector, v cells */
    uint8_t *buffer; /* the block; at the end, some columns of O */
    uint8_t *tables;
} job;

static size_t row_pitch(const job *j, size_t cells) {
    return cruet_round_up(cells * j->cell, 4) + CRUET_SPILL;
}

static job lay_out(cruet_arena *arena, const cruet_alg *alg) {
    job j = {.v = cruet_vinegars(alg), .k = alg->k, .o = alg->o, .cell = cruet_cell_bytes(alg)};
    j.rows = j.k == 1 ? 1 : MAYO_ROWS;
    j.multipliers = cruet_take(arena, j.v * j.k);
    j.r = cruet_take(arena, j.rows * j.k * j.cell);
    j.u = cruet_take(arena, j.k * j.v * j.cell);
    j.buffer = cruet_take_buffer(
        arena, cruet_max(j.rows * row_pitch(&j, cruet_max(j.v, j.o)), j.v * OIL_COLUMNS));
    j.tables = cruet_take(arena, j.k == 1 ? CRUET_M4_PRODUCTS : cruet_m4_tables_bytes(j.v));
    return j;
}

size_t cruet_linearize_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    (void)kernels;
    cruet_arena arena = {0};
    lay_out(&arena, alg);
    return arena.used;
}

/* out[a] += the sum of w_a[top + t] times public row t of the buffer. */
static void add_weighted_rows(const job *j, uint8_t *out, size_t out_stride, size_t top,
                              size_t rows, size_t pitch, size_t width) {
    const cruet_weights weights = cruet_skip_terms(j->vinegar, top);
    if (j->k == 1) {
        cruet_m4_tabulate_bytes(&j->ctx->gf, j->tables, *weights.multipliers);
        cruet_m4_add_product(out, j->tables, j->buffer, width);
    } else {
        const cruet_sum sum = {out, out_stride, j->buffer, pitch, rows, width, weights};
        cruet_m4_combine_public(&j->ctx->gf, &sum, j->tables);
    }
}

/* Rows made from the seed are filled out with zeros to a rectangle. */
static void multiply_p1_block(const job *j, uint8_t *forms, size_t top, size_t rows) {
    const cruet_gf *gf = &j->ctx->gf;
    const size_t v = j->v, cell = j->cell, images = j->k * cell, pitch = row_pitch(j, v - top);
    memset(j->r, 0, rows * images);
    for (size_t t = 0, i = top; t < rows; t++, i++) {
        uint8_t *start = j->buffer + t * pitch, *image = j->r + t * images;
        const uint8_t *row = cruet_map_read(j->ctx, j->map, CRUET_P1, cruet_cells_above(v, i),
                                            v - i, start + t * cell);
        const cruet_sum sum = {
            image, cell, row, cell, v - i, cell, cruet_skip_terms(j->vinegar, i)};
        cruet_m4_combine_public(gf, &sum, j->tables);
        if (!j->map->compact)
            continue;
        memset(start, 0, t * cell);
        for (size_t a = 0; a < j->k; a++)
            gf->kernels->add(j->u + (a * v + i) * cell, image + a * cell, cell);
    }
    for (size_t b = 0; b < j->k; b++)
        cruet_combine(gf, forms + b * images, cell, cruet_skip_terms(j->vinegar, top),
                      j->r + b * cell, images, rows, cell);
    if (j->map->compact)
        add_weighted_rows(j, j->u + top * cell, v * cell, top, rows, pitch, (v - top) * cell);
}

static void linear_from_seed(const job *j, uint8_t *linear, const uint8_t *oil) {
    const size_t v = j->v, cell = j->cell, width = j->o * cell;
    for (size_t top = 0; top < v; top += j->rows) {
        const size_t rows = cruet_min(j->rows, v - top);
        cruet_map_read(j->ctx, j->map, CRUET_P2, top * j->o, rows * j->o, j->buffer);
        add_weighted_rows(j, linear, width, top, rows, width, width);
    }
    for (size_t c = 0; c < j->o; c += OIL_COLUMNS) {
        const cruet_weights columns =
            cruet_weigh(&j->ctx->gf, j->buffer, cruet_oil_scalars(j->ctx->alg, oil, 0, c), v,
                        cruet_min(OIL_COLUMNS, j->o - c));
        for (size_t a = 0; a < j->k; a++)
            cruet_combine(&j->ctx->gf, linear + a * width + c * cell, cell, columns,
                          j->u + a * v * cell, cell, v, cell);
    }
}

void cruet_linearize(const cruet_ctx *ctx, uint8_t *forms, uint8_t *linear, const cruet_map *map,
                     const uint8_t *oil, cruet_scalars vinegar, uint8_t *scratch) {
    cruet_arena arena = {scratch, 0};
    job j = lay_out(&arena, ctx->alg);
    j.ctx = ctx;
    j.map = map;
    j.vinegar = cruet_weigh(&ctx->gf, j.multipliers, vinegar, j.v, j.k);
    const size_t width = j.o * j.cell;

    memset(forms, 0, j.k * j.k * j.cell);
    memset(linear, 0, j.k * width);
    if (map->compact)
        memset(j.u, 0, j.k * j.v * j.cell);
    for (size_t top = 0; top < j.v; top += j.rows)
        multiply_p1_block(&j, forms, top, cruet_min(j.rows, j.v - top));
    if (map->compact)
        linear_from_seed(&j, linear, oil);
    else
        cruet_combine(&ctx->gf, linear, width, j.vinegar, map->parts[CRUET_P2], width, j.v, width);
}
