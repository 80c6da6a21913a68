/* Key generation in a few kilobytes:
 *
 *     T = P2 + P1 O        P3 = Upper(O^T T)        S = T + P1^T O
 *
 * Only a few rows of T are held. P1 is made a short piece at a time, and P3 is summed in place. */
#include <string.h>

#include "algebra/algebra.h"
#include "m4.h"

typedef struct {
    const cruet_ctx *ctx;
    const cruet_map *map;
    const uint8_t *oil;
    cruet_sink *sink;
    size_t v, o, cell;
    size_t rows, piece; /* the most rows of T, and cells of P1, at once; piece >= rows */
    size_t pitch;       /* between cells that are made one by one, each with its spill */
    uint8_t *p1, *t, *p3, *multipliers, *tables;
} job;

static job lay_out(cruet_arena *arena, const cruet_alg *alg) {
    job j = {.v = cruet_vinegars(alg), .o = alg->o, .cell = cruet_cell_bytes(alg)};
    const bool long_rows = alg->scheme == CRUET_SCHEME_UOV;
    j.rows = long_rows ? 4 : 16;
    j.piece = long_rows ? 12 : 48;
    j.pitch = cruet_round_up(j.cell, 4) + CRUET_SPILL;
    j.p1 = cruet_take_buffer(arena, j.piece * j.pitch);
    j.t = cruet_take_buffer(arena, j.rows * j.o * j.cell);
    j.multipliers = cruet_take(arena, j.piece * j.o);
    j.tables = cruet_take(arena, cruet_m4_tables_bytes(j.piece));
    return j;
}

size_t cruet_make_matrices_scratch_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    (void)kernels;
    cruet_arena arena = {0};
    lay_out(&arena, alg);
    return arena.used;
}

/* `at` counts from the start of P1, which both kinds of expanded key hold. */
static void emit_if_expanded(const job *j, cruet_key_kind kind, size_t at, const uint8_t *cells,
                             size_t count) {
    const size_t start = kind == CRUET_KEY_SECRET ? cruet_secret_p1_offset(j->ctx->alg) : 0;
    if (j->sink->forms[kind] == CRUET_FORM_EXPANDED)
        cruet_emit(j->sink, kind, start + at * j->cell, cells, count * j->cell);
}

static cruet_weights weigh_oil(const job *j, size_t top, size_t bottom) {
    return cruet_weigh(&j->ctx->gf, j->multipliers, cruet_oil_scalars(j->ctx->alg, j->oil, top, 0),
                       bottom - top, j->o);
}

static void add_to_t(const job *j, size_t row, cruet_weights oil, size_t stride, size_t terms) {
    const cruet_sum sum = {
        j->t + row * j->o * j->cell, j->cell, j->p1, stride, terms, j->cell, oil};
    cruet_m4_combine_public(&j->ctx->gf, &sum, j->tables);
}

static void add_p1_times_oil(const job *j, size_t top, size_t bottom) {
    for (size_t left = top; left < j->v; left += j->piece) {
        const size_t right = cruet_min(left + j->piece, j->v);
        const cruet_weights oil = weigh_oil(j, left, right);
        for (size_t i = top; i < bottom; i++) {
            const size_t from = cruet_max(i, left), first = cruet_cells_above(j->v, i) + from - i;
            cruet_map_read(j->ctx, j->map, CRUET_P1, first, right - from, j->p1);
            emit_if_expanded(j, CRUET_KEY_PUBLIC, first, j->p1, right - from);
            emit_if_expanded(j, CRUET_KEY_SECRET, first, j->p1, right - from);
            add_to_t(j, i - top, cruet_skip_terms(oil, from - left), j->cell, right - from);
        }
    }
}

/* The stream can seek, so a column of P1 is made afresh, cell by cell. */
static void add_p1_transposed_times_oil(const job *j, size_t top, size_t bottom) {
    for (size_t from = 0; from < bottom; from += j->piece) {
        const cruet_weights oil = weigh_oil(j, from, cruet_min(from + j->piece, bottom));
        for (size_t i = cruet_max(top, from); i < bottom; i++) {
            const size_t terms = cruet_min(j->piece, i + 1 - from);
            for (size_t r = from; r < from + terms; r++)
                cruet_map_read(j->ctx, j->map, CRUET_P1, cruet_cells_above(j->v, r) + i - r, 1,
                               j->p1 + (r - from) * j->pitch);
            add_to_t(j, i - top, oil, j->pitch, terms);
        }
    }
}

/* Row a of P3 takes row a of O^T T from the diagonal on, and column a from below it. */
static void add_to_p3(const job *j, size_t top, size_t bottom) {
    const cruet_weights oil = weigh_oil(j, top, bottom);
    const size_t cell = j->cell, t_stride = j->o * cell;
    for (size_t a = 0; a < j->o; a++) {
        uint8_t *row = j->p3 + cruet_cells_above(j->o, a) * cell;
        const cruet_weights own = {oil.multipliers + a, oil.row_bytes, 1, false};
        const cruet_weights later = {own.multipliers + 1, oil.row_bytes, j->o - a - 1, false};
        cruet_combine(&j->ctx->gf, row, 0, own, j->t + a * cell, t_stride, bottom - top,
                      (j->o - a) * cell);
        cruet_combine(&j->ctx->gf, row + cell, cell, later, j->t + a * cell, t_stride, bottom - top,
                      cell);
    }
}

static void make_block(const job *j, size_t top, size_t bottom) {
    const size_t at = cruet_cells_above(j->v, j->v) + top * j->o, cells = (bottom - top) * j->o;
    cruet_map_read(j->ctx, j->map, CRUET_P2, top * j->o, cells, j->t);
    emit_if_expanded(j, CRUET_KEY_PUBLIC, at, j->t, cells);
    add_p1_times_oil(j, top, bottom);
    if (j->sink->forms[CRUET_KEY_PUBLIC] != CRUET_FORM_NONE)
        add_to_p3(j, top, bottom);
    if (j->sink->forms[CRUET_KEY_SECRET] == CRUET_FORM_EXPANDED)
        add_p1_transposed_times_oil(j, top, bottom);
    emit_if_expanded(j, CRUET_KEY_SECRET, at, j->t, cells);
}

void cruet_make_matrices(const cruet_ctx *ctx, cruet_sink *sink, const cruet_map *map,
                         const uint8_t *oil, uint8_t *scratch) {
    cruet_arena arena = {scratch, 0};
    job j = lay_out(&arena, ctx->alg);
    j.ctx = ctx;
    j.map = map;
    j.oil = oil;
    j.sink = sink;
    j.p3 = cruet_begin_p3(ctx->alg, sink, cruet_take(&arena, 0));
    for (size_t top = 0; top < j.v && !sink->failed; top += j.rows)
        make_block(&j, top, cruet_min(top + j.rows, j.v));
    cruet_finish_p3(ctx->alg, sink, j.p3);
}
