/* Key generation, a block of rows at a time, so that P1 and P2 are never held whole:
 *
 *     T = P2 + P1 O        P3 = Upper(O^T T)        S = T + P1^T O
 *
 * The columns of O go in groups whose multipliers fit the first-level cache. */
#include <string.h>

#include "algebra.h"

enum {
    MAX_ROWS = 40,
    SHORT_ROW_BYTES = 1024,
    SHORT_SPAN = 4
};

typedef struct {
    const cruet_ctx *ctx;
    cruet_sink *sink;
    const cruet_map *map;
    const uint8_t *oil;
    cruet_bulk math;
    size_t v, o, cell, rows, group;
    size_t span; /* the rows, or columns, of P1 that are held at once */
    uint8_t *p1, *t, *p3, *square_rows, *multipliers;
    cruet_weights whole_oil; /* weighed once, if all of O is one group */
} job;

static size_t column_pitch(const job *j) {
    return j->span * j->cell + 2 * CRUET_SPILL;
}

static job lay_out(cruet_arena *arena, const cruet_alg *alg, const cruet_kernels *kernels) {
    job j = {.v = cruet_vinegars(alg), .o = alg->o, .cell = cruet_cell_bytes(alg)};
    const size_t blocks =
        (j.v - 1) / (j.cell * j.o > SHORT_ROW_BYTES ? MAX_ROWS : 2 * MAX_ROWS) + 1;
    j.rows = (j.v + blocks - 1) / blocks;
    j.group = cruet_oil_group(alg);
    /* A long span only serves to share the cost of weighing each group. */
    j.span = j.group == j.o ? SHORT_SPAN : j.rows;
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

static void keep_basis(uint8_t *cells, size_t bytes) {
    (void)cells;
    (void)bytes;
}

static cruet_bulk choose_math(const cruet_ctx *ctx) {
    const cruet_kernels *kernels = ctx->gf.kernels;
    if (kernels->bulk && ctx->gf.field == &cruet_gf256 && ctx->alg->m >= CRUET_BULK_MIN_WIDTH)
        return *kernels->bulk;
    return (cruet_bulk){keep_basis, keep_basis, cruet_weigh, kernels->combine};
}

/* Rows `top` to `bottom` of the group of O's columns that starts at `column`. */
static cruet_weights weigh_oil(const job *j, size_t top, size_t bottom, size_t column) {
    if (j->whole_oil.multipliers)
        return cruet_skip_terms(j->whole_oil, top);
    return j->math.weigh(&j->ctx->gf, j->multipliers,
                         cruet_oil_scalars(j->ctx->alg, j->oil, top, column), bottom - top,
                         cruet_min(j->group, j->o - column));
}

/* Emits cells from cell `first` of P1 | P2, or of P1 | S, if that key is to be expanded. */
static void emit(const job *j, cruet_key_kind kind, size_t first, const uint8_t *cells,
                 size_t count) {
    const size_t start = kind == CRUET_KEY_SECRET ? cruet_secret_p1_offset(j->ctx->alg) : 0;
    if (j->sink->forms[kind] == CRUET_FORM_EXPANDED)
        cruet_emit(j->sink, kind, start + first * j->cell, cells, count * j->cell);
}

/* `t` is row `top` of T, here and below. */
static void add_p1_times_oil(const job *j, uint8_t *t, size_t top, size_t bottom) {
    const size_t cell = j->cell, first = cruet_cells_above(j->v, top);
    const size_t count = cruet_cells_above(j->v, bottom) - first;
    cruet_map_read(j->ctx, j->map, CRUET_P1, first, count, j->p1);
    emit(j, CRUET_KEY_PUBLIC, first, j->p1, count);
    emit(j, CRUET_KEY_SECRET, first, j->p1, count);
    j->math.enter(j->p1, count * cell);
    for (size_t c = 0; c < j->o; c += j->group) {
        cruet_sum sum = {
            t + c * cell, cell, j->p1, cell, j->v - top, cell, weigh_oil(j, top, j->v, c)};
        for (size_t i = top; i < bottom; i++) {
            j->math.combine(&j->ctx->gf, &sum);
            sum.out += j->o * cell;
            sum.cells += sum.terms-- * cell;
            sum.weights = cruet_skip_terms(sum.weights, 1);
        }
    }
}

/* The stream can seek, so the columns of P1 that meet these rows are made afresh. */
static void add_p1_transposed_times_oil(const job *j, uint8_t *t, size_t top, size_t bottom) {
    const size_t cell = j->cell, pitch = column_pitch(j);
    for (size_t r = 0; r < bottom; r++) {
        const size_t left = cruet_max(r, top);
        uint8_t *cells = j->p1 + r * pitch + (left - top) * cell;
        cruet_map_read(j->ctx, j->map, CRUET_P1, cruet_cells_above(j->v, r) + left - r,
                       bottom - left, cells);
        j->math.enter(cells, (bottom - left) * cell);
    }
    for (size_t c = 0; c < j->o; c += j->group) {
        cruet_sum sum = {
            t + c * cell, cell, j->p1, pitch, top + 1, cell, weigh_oil(j, 0, bottom, c)};
        for (; sum.terms <= bottom; sum.terms++) {
            j->math.combine(&j->ctx->gf, &sum);
            sum.out += j->o * cell;
            sum.cells += cell;
        }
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
        const cruet_sum sum = {j->square_rows, row_bytes, j->t, row_bytes,
                               bottom - top,   row_bytes, oil};
        j->math.combine(&j->ctx->gf, &sum);
        for (size_t a = 0; a < oil.outputs; a++)
            fold_row(j, c + a, j->square_rows + a * row_bytes);
    }
}

static void make_block(const job *j, size_t top, size_t bottom) {
    const size_t row_bytes = j->o * j->cell, count = (bottom - top) * j->o;
    const size_t first = cruet_cells_above(j->v, j->v) + top * j->o;
    cruet_map_read(j->ctx, j->map, CRUET_P2, top * j->o, count, j->t);
    emit(j, CRUET_KEY_PUBLIC, first, j->t, count);
    j->math.enter(j->t, count * j->cell);

    for (size_t i = top; i < bottom; i += j->span)
        add_p1_times_oil(j, j->t + (i - top) * row_bytes, i, cruet_min(i + j->span, bottom));
    if (j->sink->forms[CRUET_KEY_PUBLIC] != CRUET_FORM_NONE)
        add_to_p3(j, top, bottom);
    if (j->sink->forms[CRUET_KEY_SECRET] != CRUET_FORM_EXPANDED)
        return;

    for (size_t i = top; i < bottom; i += j->span)
        add_p1_transposed_times_oil(j, j->t + (i - top) * row_bytes, i,
                                    cruet_min(i + j->span, bottom));
    j->math.leave(j->t, count * j->cell);
    emit(j, CRUET_KEY_SECRET, first, j->t, count);
}

void cruet_make_matrices(const cruet_ctx *ctx, cruet_sink *sink, const cruet_map *map,
                         const uint8_t *oil, uint8_t *scratch) {
    const cruet_alg *alg = ctx->alg;
    cruet_arena arena = {scratch, 0};
    job j = lay_out(&arena, alg, ctx->gf.kernels);
    j.ctx = ctx;
    j.sink = sink;
    j.map = map;
    j.oil = oil;
    j.math = choose_math(ctx);
    if (j.group == j.o)
        j.whole_oil = weigh_oil(&j, 0, j.v, 0);

    j.p3 = cruet_begin_p3(alg, sink, cruet_take(&arena, 0));
    for (size_t top = 0; top < j.v && !sink->failed; top += j.rows)
        make_block(&j, top, cruet_min(top + j.rows, j.v));
    if (sink->forms[CRUET_KEY_PUBLIC] != CRUET_FORM_NONE)
        j.math.leave(j.p3, cruet_p3_bytes(alg));
    cruet_finish_p3(alg, sink, j.p3);
}
