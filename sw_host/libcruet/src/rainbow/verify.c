/* Verification. All of it is public, so a row whose variable is zero is neither read nor drawn.
 *
 * Cells are gathered into sums, and the value is those sums times a scalar each. Where the back end
 * has accumulators there is a sum for each field element, of the cells whose monomial has that
 * value, so a cell costs one addition. Otherwise there is a sum for each row: it times the point.
 */
#include <string.h>

#include "arithmetic.h"
#include "blocks.h"
#include "hash.h"
#include "operations.h"

typedef struct {
    const cruet_ctx *ctx;
    rainbow_shape shape;
    size_t sum_count, pitch;
    cruet_weights sum_weights;
    uint8_t *sums, *multipliers, *variables, *products;
    uint8_t *digest, *difference;
    uint8_t *row_buffer;
    rainbow_generator *generator;
    rainbow_reader *reader;
} verifier;

static size_t pitch_for(const cruet_kernels *kernels, size_t width) {
    return kernels->accumulate ? cruet_round_up(width, kernels->accumulator_unit) : width;
}

static void lay_out(verifier *v, cruet_arena *arena, const cruet_alg *alg,
                    const cruet_kernels *kernels) {
    v->shape = cruet_rainbow_shape(alg);
    v->sum_count = kernels->accumulate ? alg->field : alg->n;
    v->sums = cruet_take(arena, v->sum_count * pitch_for(kernels, v->shape.cell));
    v->multipliers = cruet_take(arena, v->sum_count * kernels->multiplier_bytes);
    v->variables = cruet_take(arena, alg->n);
    v->products = cruet_take(arena, alg->field);
    v->digest = cruet_take(arena, alg->digest_bytes);
    v->difference = cruet_take(arena, v->shape.cell);
    if (!alg->compact_public_key)
        return;
    v->row_buffer = cruet_take(arena, v->shape.row_buffer);
    v->generator = (void *)cruet_take(arena, sizeof(rainbow_generator));
    v->reader = (void *)cruet_take(arena, sizeof(rainbow_reader));
}

size_t cruet_rainbow_verify_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    cruet_arena arena = {0};
    verifier v;
    lay_out(&v, &arena, alg, kernels);
    return arena.used;
}

static void take_point(verifier *v, const uint8_t *point) {
    const cruet_gf *gf = &v->ctx->gf;
    for (size_t i = 0; i < v->shape.n; i++)
        v->variables[i] = cruet_element(gf->field, point, i);
    for (size_t element = 0; element < v->ctx->alg->field; element++)
        v->products[element] = (uint8_t)element;
    gf->kernels->prepare(gf, v->multipliers, gf->kernels->accumulate ? v->products : v->variables,
                         v->sum_count);
    v->sum_weights = (cruet_weights){v->multipliers, gf->kernels->multiplier_bytes, 1, false};
}

static void clear_sums(verifier *v, size_t width) {
    v->pitch = pitch_for(v->ctx->gf.kernels, width);
    memset(v->sums, 0, v->sum_count * v->pitch);
}

static void add_row(const verifier *v, const rainbow_row *row, const uint8_t *cells) {
    const cruet_gf *gf = &v->ctx->gf;
    if (gf->kernels->accumulate) {
        gf->kernels->tabulate(gf, v->products, v->variables[row->index]);
        gf->kernels->accumulate(v->sums, v->products, v->variables + row->column, cells, row->count,
                                row->width);
    } else {
        cruet_combine(gf, v->sums + row->index * v->pitch, 0,
                      cruet_skip_terms(v->sum_weights, row->column), cells, row->width, row->count,
                      row->width);
    }
}

static void add_value(const verifier *v, size_t lane, size_t width) {
    cruet_combine(cruet_rainbow_gf(v->ctx), v->difference + lane, 0, v->sum_weights, v->sums,
                  v->pitch, v->sum_count, width);
}

static void evaluate_full_key(verifier *v, const uint8_t *key) {
    const size_t n = v->shape.n, cell = v->shape.cell;
    clear_sums(v, cell);
    rainbow_row row = {.count = n, .width = cell, .left = n, .triangular = true};
    for (; row.left; rainbow_next_row(&row))
        if (v->variables[row.index])
            add_row(v, &row, key + row.offset);
    add_value(v, 0, cell);
}

static void evaluate_layer(verifier *v, size_t layer) {
    clear_sums(v, v->shape.width[layer]);
    for (size_t block = 0; block < RAINBOW_BLOCKS; block++) {
        if (cruet_rainbow_blocks[block].layer != layer)
            continue;
        rainbow_row row = cruet_rainbow_first_row(&v->shape, block);
        for (; row.left; rainbow_next_row(&row))
            if (v->variables[row.index])
                add_row(v, &row, cruet_rainbow_read(v->reader, &row));
    }
    add_value(v, v->shape.lane[layer], v->shape.width[layer]);
}

static void evaluate_short_key(verifier *v, const uint8_t *key) {
    cruet_rainbow_seed(v->generator, v->ctx, key, RAINBOW_SEED_BYTES, RAINBOW_PUBLIC_SEED);
    cruet_rainbow_read_drawn(v->reader, &v->shape, v->generator, key + RAINBOW_SEED_BYTES,
                             v->row_buffer);
    evaluate_layer(v, 0);
    evaluate_layer(v, 1);
}

cruet_status cruet_rainbow_verify(cruet_ctx *ctx, const uint8_t *signature,
                                  const uint8_t *public_key, bool expanded) {
    const cruet_alg *alg = ctx->alg;
    verifier v = {.ctx = ctx};
    cruet_arena arena = {ctx->scratch, 0};
    lay_out(&v, &arena, alg, ctx->gf.kernels);
    cruet_rainbow_end_message(ctx, v.digest);
    cruet_rainbow_target(ctx, v.difference, v.digest, signature + cruet_bytes(alg, alg->n));
    take_point(&v, signature);
    (expanded ? evaluate_full_key : evaluate_short_key)(&v, public_key);

    for (size_t i = 0; i < v.shape.cell; i++)
        if (v.difference[i])
            return CRUET_ERROR_SIGNATURE;
    return CRUET_OK;
}
