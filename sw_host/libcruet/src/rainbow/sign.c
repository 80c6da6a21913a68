/* Signing: fix the vinegar, and solve for each group of oil variables in turn.
 *
 * A full key gives each linear system straight from F. A short key never builds F. Since
 * F(x) = S P(T^-1 x), it takes the same sums over the public blocks as they are drawn, and then
 * applies the linear maps to the few cells that come out. */
#include <string.h>

#include "blocks.h"
#include "hash.h"
#include "linear.h"
#include "operations.h"
#include "solve.h"

enum {
    MAX_TRIES = 128 /* of both layers together; the try that reaches it fails even if it solves */
};

typedef struct {
    cruet_ctx *ctx;
    const cruet_gf *gf, *block_gf;
    rainbow_shape shape;
    rainbow_linear linear;
    rainbow_reader reader;
    rainbow_generator generator;
    bool from_seeds;
    unsigned tries;

    uint8_t *x, *s;      /* the solution of F, and T^-1 times as much of it as is known */
    uint8_t *systems[2]; /* for each layer, a column for each unknown and then the constant */
    uint8_t *digest, *salt, *target, *right_side, *multipliers;
    uint8_t *row_sums, *column_sums, *solver;
    uint8_t *drawn_linear, *row_buffer;
    rainbow_generator *block_generator;
} signer;

static void lay_out(signer *s, cruet_arena *arena, const cruet_alg *alg,
                    const cruet_kernels *kernels) {
    s->shape = cruet_rainbow_shape(alg);
    const rainbow_shape *shape = &s->shape;
    const size_t o2 = shape->size[RAINBOW_OIL2],
                 sums = shape->start[RAINBOW_OIL2] * shape->width[1];
    s->x = cruet_take(arena, cruet_bytes(alg, shape->n));
    s->s = cruet_take(arena, cruet_bytes(alg, shape->n));
    s->systems[0] = cruet_take(arena, (shape->size[RAINBOW_OIL1] + 1) * shape->width[0]);
    s->systems[1] = cruet_take(arena, (o2 + 1) * shape->width[1]);
    s->digest = cruet_take(arena, alg->digest_bytes);
    s->salt = cruet_take(arena, RAINBOW_SALT_BYTES);
    s->target = cruet_take(arena, shape->cell);
    s->right_side = cruet_take(arena, shape->width[1]);
    s->multipliers = cruet_take(arena, shape->n * kernels->multiplier_bytes);
    s->row_sums = s->solver =
        cruet_take(arena, cruet_max(sums, cruet_solve_scratch_bytes(kernels, o2, shape->width[1])));
    if (!alg->compact_secret_key)
        return;
    s->column_sums = cruet_take(arena, sums);
    s->drawn_linear = cruet_take(arena, cruet_rainbow_linear_bytes(shape));
    s->row_buffer = cruet_take(arena, shape->row_buffer);
    s->block_generator = (void *)cruet_take(arena, sizeof(rainbow_generator));
}

size_t cruet_rainbow_sign_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    cruet_arena arena = {0};
    signer s;
    lay_out(&s, &arena, alg, kernels);
    return arena.used;
}

/* Returns the secret seed. */
static const uint8_t *open_key(signer *s, const uint8_t *key) {
    const uint8_t *after_seed = key + RAINBOW_SEED_BYTES;
    if (!s->from_seeds) {
        s->linear = cruet_rainbow_linear_at(&s->shape, after_seed);
        cruet_rainbow_read_stored(&s->reader, &s->shape, 0, RAINBOW_SECRET_BLOCKS,
                                  after_seed + cruet_rainbow_linear_bytes(&s->shape));
        return key;
    }
    cruet_rainbow_seed(&s->generator, s->ctx, after_seed, RAINBOW_SEED_BYTES, RAINBOW_SECRET_SEED);
    s->linear =
        cruet_rainbow_draw_linear(s->gf, &s->shape, &s->generator, s->drawn_linear, s->multipliers);
    cruet_rainbow_seed(s->block_generator, s->ctx, key, RAINBOW_SEED_BYTES, RAINBOW_PUBLIC_SEED);
    cruet_rainbow_read_drawn(&s->reader, &s->shape, s->block_generator, NULL, s->row_buffer);
    return after_seed;
}

/* out += the known values times the block, whose rows are taken as long cells. */
static void add_block_rows(signer *s, uint8_t *out, cruet_weights known, size_t block) {
    rainbow_row row = cruet_rainbow_first_row(&s->shape, block);
    const size_t bytes = rainbow_row_bytes(&row), together = s->from_seeds ? 1 : row.left;
    while (row.left) {
        cruet_combine(s->block_gf, out, 0, cruet_skip_terms(known, row.index),
                      cruet_rainbow_read(&s->reader, &row), bytes, together, bytes);
        for (size_t i = 0; i < together; i++)
            rainbow_next_row(&row);
    }
}

/* Adds a block between known values, times those values, to the sums of its rows and columns. */
static void add_known_block(signer *s, cruet_weights known, size_t block) {
    rainbow_row row = cruet_rainbow_first_row(&s->shape, block);
    for (; row.left; rainbow_next_row(&row)) {
        const uint8_t *cells = cruet_rainbow_read(&s->reader, &row);
        cruet_combine(s->block_gf, s->row_sums + row.index * row.width, 0,
                      cruet_skip_terms(known, row.column), cells, row.width, row.count, row.width);
        if (s->from_seeds)
            cruet_combine(s->gf, s->column_sums + row.column * row.width, 0,
                          cruet_skip_terms(known, row.index), cells, 0, 1, rainbow_row_bytes(&row));
    }
}

/* columns[c] += the sum over i of matrix[i][c] cells[i]. */
static void add_transposed(const signer *s, uint8_t *columns, const rainbow_matrix *matrix,
                           const uint8_t *cells, size_t width) {
    const rainbow_matrix as_columns = {
        .packed = cells, .columns = matrix->rows, .column_bytes = width};
    for (size_t c = 0; c < matrix->columns; c++)
        cruet_rainbow_apply(s->gf, columns + c * width, &as_columns,
                            matrix->packed + c * matrix->column_bytes, s->multipliers);
}

/* Through T^-1 an oil variable also moves the known ones, where the map's slope is the row sums
 * plus the column sums. */
static void add_slopes(const signer *s, uint8_t *system, rainbow_group oil, size_t width) {
    uint8_t *slopes = s->column_sums;
    s->gf->kernels->add(slopes, s->row_sums, s->shape.start[oil] * width);
    add_transposed(s, system, oil == RAINBOW_OIL1 ? &s->linear.t1 : &s->linear.t4, slopes, width);
    if (oil == RAINBOW_OIL2)
        add_transposed(s, system, &s->linear.t3, slopes + s->linear.t4.rows * width, width);
}

/* Writes the terms of a layer that are linear in one group, and constant, once those before it are
 * known and those after it are zero. */
static void linearize(signer *s, size_t layer, rainbow_group oil) {
    const size_t count = s->shape.start[oil], unknowns = s->shape.size[oil];
    const size_t width = s->shape.width[layer];
    uint8_t *system = s->systems[layer];
    const cruet_weights known =
        rainbow_weigh_vector(s->gf, s->multipliers, s->from_seeds ? s->s : s->x, count);
    memset(system, 0, (unknowns + 1) * width);
    memset(s->row_sums, 0, count * width);
    if (s->from_seeds)
        memset(s->column_sums, 0, count * width);

    for (size_t block = 0; block < RAINBOW_SECRET_BLOCKS; block++) {
        const rainbow_block *b = &cruet_rainbow_blocks[block];
        if (b->layer != layer || b->rows >= oil || b->columns > oil)
            continue;
        if (b->columns == oil)
            add_block_rows(s, system, known, block);
        else
            add_known_block(s, known, block);
    }
    cruet_combine(s->gf, system + unknowns * width, 0, known, s->row_sums, width, count, width);
    if (s->from_seeds)
        add_slopes(s, system, oil, width);
}

static void draw_vinegar(signer *s) {
    const rainbow_shape *shape = &s->shape;
    rainbow_draw(&s->generator, s->x, shape->bytes[RAINBOW_VINEGAR]);
    memcpy(s->s, s->x, shape->bytes[RAINBOW_VINEGAR]);
    linearize(s, 0, RAINBOW_OIL1);
    if (!s->from_seeds)
        return;
    linearize(s, 1, RAINBOW_OIL1);
    for (size_t c = 0; c <= shape->size[RAINBOW_OIL1]; c++)
        cruet_rainbow_apply(s->gf, s->systems[0] + c * shape->width[0], &s->linear.s1,
                            s->systems[1] + c * shape->width[1], s->multipliers);
}

/* A layer's unknowns take as many bytes as its part of a cell, and come in the same order. */
static uint8_t *unknowns_in(const signer *s, uint8_t *vector, size_t layer) {
    return vector + s->shape.bytes[RAINBOW_VINEGAR] + s->shape.lane[layer];
}

static bool solve_layer(const signer *s, size_t layer) {
    const size_t unknowns = s->shape.size[RAINBOW_OIL1 + layer], width = s->shape.width[layer];
    memcpy(s->right_side, s->target + s->shape.lane[layer], width);
    s->gf->kernels->add(s->right_side, s->systems[layer] + unknowns * width, width);
    const cruet_system system = {s->systems[layer], width, unknowns, unknowns, s->right_side};
    if (!cruet_solve(s->gf, unknowns_in(s, s->x, layer), &system, s->solver))
        return false;
    memcpy(unknowns_in(s, s->s, layer), unknowns_in(s, s->x, layer), width);
    return true;
}

/* The salt's draw is left open: if this system is singular, it was not due yet. */
static bool solve_first_layer(signer *s) {
    cruet_rainbow_peek(&s->generator, s->salt, 0, RAINBOW_SALT_BYTES);
    cruet_rainbow_target(s->ctx, s->target, s->digest, s->salt);
    cruet_rainbow_apply(s->gf, s->target, &s->linear.s1, s->target + s->shape.lane[1],
                        s->multipliers);
    if (!solve_layer(s, 0))
        return false;
    memcpy(s->s, s->x, s->shape.bytes[RAINBOW_VINEGAR]);
    cruet_rainbow_apply(s->gf, s->s, &s->linear.t1, unknowns_in(s, s->x, 0), s->multipliers);
    return true;
}

static bool solve_second_layer(signer *s) {
    linearize(s, 1, RAINBOW_OIL2);
    if (!solve_layer(s, 1))
        return false;
    const uint8_t *oil = unknowns_in(s, s->x, 1);
    cruet_rainbow_apply(s->gf, s->s, &s->linear.t4, oil, s->multipliers);
    cruet_rainbow_apply(s->gf, unknowns_in(s, s->s, 0), &s->linear.t3, oil, s->multipliers);
    return true;
}

static bool may_try(signer *s) {
    return ++s->tries < MAX_TRIES;
}

static bool find_solution(signer *s) {
    do {
        if (!may_try(s))
            return false;
        draw_vinegar(s);
    } while (!solve_first_layer(s));

    while (may_try(s)) {
        if (solve_second_layer(s))
            return true;
        cruet_rainbow_end_draw(&s->generator, RAINBOW_SALT_BYTES);
        solve_first_layer(s); /* the same matrix, so it succeeds */
    }
    return false;
}

static void seed_from_message(signer *s, const uint8_t *secret_seed) {
    const size_t h = s->ctx->alg->digest_bytes;
    uint8_t seed[RAINBOW_MAX_DIGEST_BYTES];
    cruet_rainbow_hash(s->ctx, seed, secret_seed, RAINBOW_SEED_BYTES, s->digest, h);
    cruet_rainbow_seed(&s->generator, s->ctx, seed, h, RAINBOW_SECRET_SEED);
    cruet_wipe(seed, sizeof seed);
}

cruet_status cruet_rainbow_sign(cruet_ctx *ctx, uint8_t *signature, const uint8_t *secret_key,
                                rainbow_key_form form) {
    signer s = {.ctx = ctx, .gf = cruet_rainbow_gf(ctx), .from_seeds = form == RAINBOW_SHORT_KEY};
    s.block_gf = form == RAINBOW_PREPARED_KEY ? cruet_rainbow_prepared_gf(ctx) : s.gf;
    cruet_arena arena = {ctx->scratch, 0};
    lay_out(&s, &arena, ctx->alg, ctx->gf.kernels);
    cruet_rainbow_end_message(ctx, s.digest);
    seed_from_message(&s, open_key(&s, secret_key));

    const bool found = find_solution(&s);
    ctx->attempts = s.tries - 1;
    if (found) {
        const size_t vector = cruet_bytes(ctx->alg, s.shape.n);
        memcpy(signature, s.s, vector);
        memcpy(signature + vector, s.salt, RAINBOW_SALT_BYTES);
    }
    cruet_wipe(&s.generator, sizeof s.generator);
    return found ? CRUET_OK : CRUET_ERROR_ATTEMPTS;
}
