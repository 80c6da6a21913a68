/* Key generation, a block of rows at a time, so that P1 and P2 are never held whole:
 *
 *     T = P2 + P1 O        P3 = Upper(O^T T)        S = T + P1^T O
 *
 * The columns of O go in groups whose multipliers fit the first-level cache. */
#include <string.h>

#include "algebra.h"

enum {
    MAX_ROWS = 32
};

typedef struct {
    const cruet_ctx *ctx;
    const cruet_map *map;
    const uint8_t *oil;
    size_t v, o, cell, rows, group;
    uint8_t *p1, *t, *p3, *square_rows, *multipliers;
    cruet_weights whole_oil; /* weighed once, if all of O is one group */
} job;

static size_t column_pitch(const job *j) {
    return j->rows * j->cell + 2 * CRUET_SPILL;
}

static job lay_out(cruet_arena *arena, const cruet_alg *alg, const cruet_kernels *kernels) {
    job j = {.v = cruet_vinegars(alg), .o = alg->o, .cell = cruet_cell_bytes(alg)};
    const size_t blocks = (j.v - 1) / MAX_ROWS + 1;
    j.rows = (j.v + blocks - 1) / blocks;
    j.group = cruet_oil_group(alg);
    j.p1 = cruet_take_buffer(arena, j.v * column_pitch(&j));
    j.t = cruet_take_buffer(arena, j.rows * j.o * j.cell);
    j.square_rows = cruet_take(arena, j.group * j.o * j.cell);
    j.multipliers = cruet_take(arena, cruet_weights_bytes(kernels, alg->field, j.v, j.group));
    return j;
}

size_t cruet_make_matrices_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    cruet_arena arena = {0};
    lay_out(&arena, alg, kernels);
    return arena.used;
}

/* Rows `top` to `bottom` of the group of O's columns that starts at `column`. */
static cruet_weights weigh_oil(const job *j, size_t top, size_t bottom, size_t column) {
    if (j->whole_oil.multipliers)
        return cruet_skip_terms(j->whole_oil, top);
    return cruet_weigh(&j->ctx->gf, j->multipliers,
                       cruet_oil_scalars(j->ctx->alg, j->oil, top, column), bottom - top,
                       cruet_min(j->group, j->o - column));
}

static void add_p1_times_oil(const job *j, size_t top, size_t bottom) {
    for (size_t c = 0; c < j->o; c += j->group) {
        const cruet_weights oil = weigh_oil(j, top, j->v, c);
        const uint8_t *row = j->p1;
        for (size_t i = top; i < bottom; row += (j->v - i) * j->cell, i++)
            cruet_combine(&j->ctx->gf, j->t + ((i - top) * j->o + c) * j->cell, j->cell,
                          cruet_skip_terms(oil, i - top), row, j->cell, j->v - i, j->cell);
    }
}

/* The stream can seek, so the columns of P1 that meet this block are made afresh. */
static void add_p1_transposed_times_oil(const job *j, size_t top, size_t bottom) {
    const size_t pitch = column_pitch(j);
    for (size_t r = 0; r < bottom; r++) {
        const size_t left = cruet_max(r, top);
        cruet_map_read(j->ctx, j->map, CRUET_P1, cruet_cells_above(j->v, r) + left - r,
                       bottom - left, j->p1 + r * pitch + (left - top) * j->cell);
    }
    for (size_t c = 0; c < j->o; c += j->group) {
        const cruet_weights oil = weigh_oil(j, 0, bottom, c);
        for (size_t i = top; i < bottom; i++)
            cruet_combine(&j->ctx->gf, j->t + ((i - top) * j->o + c) * j->cell, j->cell, oil,
                          j->p1 + (i - top) * j->cell, pitch, i + 1, j->cell);
    }
}

/* Adds row `a` of a square matrix to its Upper. */
static void fold_row(const job *j, size_t a, const uint8_t *row) {
    const cruet_kernels *kernels = j->ctx->gf.kernels;
    for (size_t b = 0; b < a; b++)
        kernels->add(j->p3 + (cruet_cells_above(j->o, b) + a - b) * j->cell, row + b * j->cell,
                     j->cell);
    kernels->add(j->p3 + cruet_cells_above(j->o, a) * j->cell, row + a * j->cell,
                 (j->o - a) * j->cell);
}

static void add_to_p3(const job *j, size_t top, size_t bottom) {
    const size_t row_bytes = j->o * j->cell;
    for (size_t c = 0; c < j->o; c += j->group) {
        const cruet_weights oil = weigh_oil(j, top, bottom, c);
        memset(j->square_rows, 0, oil.outputs * row_bytes);
        cruet_combine(&j->ctx->gf, j->square_rows, row_bytes, oil, j->t, row_bytes, bottom - top,
                      row_bytes);
        for (size_t a = 0; a < oil.outputs; a++)
            fold_row(j, c + a, j->square_rows + a * row_bytes);
    }
}

static void make_block(const job *j, cruet_sink *sink, size_t top, size_t bottom) {
    const cruet_alg *alg = j->ctx->alg;
    const size_t p1_first = cruet_cells_above(j->v, top);
    const size_t p1_cells = cruet_cells_above(j->v, bottom) - p1_first;
    const size_t p2_cells = (bottom - top) * j->o;
    const size_t p1_at = p1_first * j->cell, p2_at = cruet_p1_bytes(alg) + top * j->o * j->cell;

    cruet_map_read(j->ctx, j->map, CRUET_P1, p1_first, p1_cells, j->p1);
    cruet_map_read(j->ctx, j->map, CRUET_P2, top * j->o, p2_cells, j->t);
    if (sink->forms[CRUET_KEY_PUBLIC] == CRUET_FORM_EXPANDED) {
        cruet_emit(sink, CRUET_KEY_PUBLIC, p1_at, j->p1, p1_cells * j->cell);
        cruet_emit(sink, CRUET_KEY_PUBLIC, p2_at, j->t, p2_cells * j->cell);
    }
    add_p1_times_oil(j, top, bottom);
    if (sink->forms[CRUET_KEY_PUBLIC] != CRUET_FORM_NONE)
        add_to_p3(j, top, bottom);
    if (sink->forms[CRUET_KEY_SECRET] == CRUET_FORM_EXPANDED) {
        const size_t start = cruet_secret_p1_offset(alg);
        cruet_emit(sink, CRUET_KEY_SECRET, start + p1_at, j->p1, p1_cells * j->cell);
        add_p1_transposed_times_oil(j, top, bottom);
        cruet_emit(sink, CRUET_KEY_SECRET, start + p2_at, j->t, p2_cells * j->cell);
    }
}

void cruet_make_matrices(const cruet_ctx *ctx, cruet_sink *sink, const cruet_map *map,
                         const uint8_t *oil, uint8_t *scratch) {
    const cruet_alg *alg = ctx->alg;
    cruet_arena arena = {scratch, 0};
    job j = lay_out(&arena, alg, ctx->gf.kernels);
    j.ctx = ctx;
    j.map = map;
    j.oil = oil;
    if (j.group == j.o)
        j.whole_oil = weigh_oil(&j, 0, j.v, 0);
    j.p3 = cruet_begin_p3(alg, sink, cruet_take(&arena, 0));
    for (size_t top = 0; top < j.v && !sink->failed; top += j.rows)
        make_block(&j, sink, top, cruet_min(top + j.rows, j.v));
    cruet_finish_p3(alg, sink, j.p3);
}
