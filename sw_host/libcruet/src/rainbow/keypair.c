/* Key generation. One triangle is turned from F into P, or from seven blocks of P into the rest. */
#include "operations.h"
#include "triangle.h"

typedef struct {
    const cruet_ctx *ctx;
    cruet_sink *sink;
    rainbow_shape shape;
    rainbow_triangle map;
    rainbow_linear linear;
    uint8_t *drawn_linear;
    rainbow_generator generator;
    rainbow_reader reader;
} job;

/* A classic map is made in the caller's public key, or else staged after the rest. */
static void lay_out(job *j, cruet_arena *arena, const cruet_alg *alg,
                    const cruet_kernels *kernels) {
    j->shape = cruet_rainbow_shape(alg);
    j->drawn_linear = cruet_take(arena, cruet_rainbow_linear_bytes(&j->shape));
    j->map = cruet_rainbow_lay_out_triangle(arena, &j->shape, kernels);
    j->map.cells = cruet_take(arena, alg->compact_public_key ? alg->expanded_public_key_bytes : 0);
}

size_t cruet_rainbow_keygen_bytes(const cruet_alg *alg, const cruet_kernels *kernels) {
    cruet_arena arena = {0};
    job j;
    lay_out(&j, &arena, alg, kernels);
    return arena.used;
}

size_t cruet_rainbow_staging_bytes(const cruet_alg *alg) {
    return alg->compact_public_key ? 0 : alg->expanded_public_key_bytes;
}

static void begin(job *j, const cruet_ctx *ctx, cruet_sink *sink) {
    cruet_arena arena = {ctx->scratch, 0};
    lay_out(j, &arena, ctx->alg, ctx->gf.kernels);
    j->ctx = ctx;
    j->sink = sink;
    j->map.gf = cruet_rainbow_gf(ctx);
    if (sink->forms[CRUET_KEY_PUBLIC] == CRUET_FORM_EXPANDED && sink->buffers[CRUET_KEY_PUBLIC])
        j->map.cells = sink->buffers[CRUET_KEY_PUBLIC];
}

static cruet_status end(job *j) {
    cruet_wipe(j, sizeof *j);
    return CRUET_OK;
}

static bool wants(const job *j, cruet_key_kind kind, cruet_form form) {
    return j->sink->forms[kind] == form && !j->sink->failed;
}

/* Writes the blocks from `first` up to `end`: those of F to a full secret key, and the other five
 * to a short public key. */
static void emit_blocks(const job *j, size_t first, size_t end) {
    const bool secret = first < RAINBOW_SECRET_BLOCKS;
    const size_t start = RAINBOW_SEED_BYTES + (secret ? cruet_rainbow_linear_bytes(&j->shape) : 0);
    for (size_t block = first; block < end; block++) {
        const size_t offset = start + cruet_rainbow_blocks_bytes(
                                          &j->shape, secret ? 0 : RAINBOW_SECRET_BLOCKS, block);
        rainbow_row row = cruet_rainbow_first_row(&j->shape, block);
        for (; row.left; rainbow_next_row(&row))
            cruet_emit(j->sink, secret ? CRUET_KEY_SECRET : CRUET_KEY_PUBLIC, offset + row.offset,
                       cruet_rainbow_gather(&j->map, &row), rainbow_row_bytes(&row));
    }
}

static void mix_layers(const job *j, size_t first, size_t end) {
    for (size_t block = first; block < end; block++)
        cruet_rainbow_mix_layers(&j->map, &j->linear, block);
}

static void shear(const job *j, size_t layer, rainbow_group oil, unsigned steps) {
    cruet_rainbow_shear(&j->map, &j->linear, layer, oil, steps);
}

/* Turns a layer of F(x) into that of F(T x). The first layer has no terms in the last group. */
static void substitute_t(const job *j, size_t layer) {
    shear(j, layer, RAINBOW_OIL1, RAINBOW_SHEAR | (layer ? RAINBOW_LATER_COLUMNS : 0));
    shear(j, layer, RAINBOW_OIL2, RAINBOW_SHEAR);
}

/* Leaves the generator at the draw after the linear maps. */
static void draw_linear(job *j, const uint8_t *secret_seed) {
    cruet_rainbow_seed(&j->generator, j->ctx, secret_seed, RAINBOW_SEED_BYTES, RAINBOW_SECRET_SEED);
    j->linear = cruet_rainbow_draw_linear(j->map.gf, &j->shape, &j->generator, j->drawn_linear,
                                          j->map.multipliers);
    if (!wants(j, CRUET_KEY_SECRET, CRUET_FORM_EXPANDED))
        return;
    cruet_emit(j->sink, CRUET_KEY_SECRET, 0, secret_seed, RAINBOW_SEED_BYTES);
    cruet_emit(j->sink, CRUET_KEY_SECRET, RAINBOW_SEED_BYTES, j->drawn_linear,
               cruet_rainbow_linear_bytes(&j->shape));
}

/* Fills the map with the generator's next seven draws, and with `five` unless that is null. */
static void draw_map(job *j, const uint8_t *five) {
    cruet_rainbow_read_drawn(&j->reader, &j->shape, &j->generator, five, j->map.buffer);
    cruet_rainbow_load(&j->map, &j->reader, five ? RAINBOW_BLOCKS : RAINBOW_SECRET_BLOCKS);
}

static void draw_public_map(job *j, const uint8_t *public_seed, const uint8_t *five) {
    cruet_rainbow_seed(&j->generator, j->ctx, public_seed, RAINBOW_SEED_BYTES, RAINBOW_PUBLIC_SEED);
    draw_map(j, five);
}

/* Classic: the map holds F. */
static void make_full_public_key(const job *j) {
    substitute_t(j, 0);
    substitute_t(j, 1);
    mix_layers(j, 0, RAINBOW_F_LAYER2);
    mix_layers(j, RAINBOW_SECRET_BLOCKS, RAINBOW_LAST_BLOCK);
    if (!j->sink->buffers[CRUET_KEY_PUBLIC])
        cruet_emit(j->sink, CRUET_KEY_PUBLIC, 0, j->map.cells, j->ctx->alg->public_key_bytes);
}

/* The other two variants. Each layer of S P is F(T x), and the second is also that of P. */
static void make_from_seeds(job *j, const uint8_t *secret_seed, const uint8_t *public_seed) {
    draw_linear(j, secret_seed);
    draw_public_map(j, public_seed, NULL);
    const bool full_secret = wants(j, CRUET_KEY_SECRET, CRUET_FORM_EXPANDED);
    const bool short_public = wants(j, CRUET_KEY_PUBLIC, CRUET_FORM_COMPACT);

    /* The first layer: back to F, whose other blocks are zero, and forward again to fill them. */
    mix_layers(j, 0, RAINBOW_F_LAYER2);
    shear(j, 0, RAINBOW_OIL1, RAINBOW_STEP1 | RAINBOW_STEP3);
    if (full_secret)
        emit_blocks(j, 0, RAINBOW_F_LAYER2);
    if (short_public) {
        substitute_t(j, 0);
        mix_layers(j, RAINBOW_SECRET_BLOCKS, RAINBOW_LAST_BLOCK - 1);
    }

    /* The second: what T^-1 adds to the last block is what P must hold there to cancel it. */
    shear(j, 1, RAINBOW_OIL2, RAINBOW_STEP1 | (short_public ? RAINBOW_STEP2 : 0));
    if (short_public) {
        mix_layers(j, RAINBOW_LAST_BLOCK - 1, RAINBOW_LAST_BLOCK);
        cruet_emit(j->sink, CRUET_KEY_PUBLIC, 0, public_seed, RAINBOW_SEED_BYTES);
        emit_blocks(j, RAINBOW_SECRET_BLOCKS, RAINBOW_BLOCKS);
    }
    if (full_secret) {
        shear(j, 1, RAINBOW_OIL2, RAINBOW_STEP3);
        shear(j, 1, RAINBOW_OIL1, RAINBOW_SHEAR | RAINBOW_LATER_COLUMNS);
        emit_blocks(j, RAINBOW_F_LAYER2, RAINBOW_SECRET_BLOCKS);
    }
    if (wants(j, CRUET_KEY_SECRET, CRUET_FORM_COMPACT)) {
        cruet_emit(j->sink, CRUET_KEY_SECRET, 0, public_seed, RAINBOW_SEED_BYTES);
        cruet_emit(j->sink, CRUET_KEY_SECRET, RAINBOW_SEED_BYTES, secret_seed, RAINBOW_SEED_BYTES);
    }
}

cruet_status cruet_rainbow_keygen(cruet_ctx *ctx, cruet_sink *sink, const uint8_t *random) {
    job j;
    begin(&j, ctx, sink);
    if (ctx->alg->compact_public_key) {
        make_from_seeds(&j, random, random + RAINBOW_SEED_BYTES);
    } else {
        draw_linear(&j, random);
        draw_map(&j, NULL);
        emit_blocks(&j, 0, RAINBOW_SECRET_BLOCKS);
        make_full_public_key(&j);
    }
    return end(&j);
}

cruet_status cruet_rainbow_derive(cruet_ctx *ctx, cruet_sink *sink, const uint8_t *secret_key) {
    const cruet_alg *alg = ctx->alg;
    if (alg->compact_public_key && !alg->compact_secret_key)
        return CRUET_ERROR_UNSUPPORTED; /* a circumzenithal key does not keep the public seed */
    job j;
    begin(&j, ctx, sink);
    const uint8_t *after_seed = secret_key + RAINBOW_SEED_BYTES;
    if (alg->compact_secret_key) {
        make_from_seeds(&j, after_seed, secret_key);
    } else {
        j.linear = cruet_rainbow_linear_at(&j.shape, after_seed);
        cruet_rainbow_read_stored(&j.reader, &j.shape, 0, RAINBOW_SECRET_BLOCKS,
                                  after_seed + cruet_rainbow_linear_bytes(&j.shape));
        cruet_rainbow_load(&j.map, &j.reader, RAINBOW_SECRET_BLOCKS);
        make_full_public_key(&j);
    }
    return end(&j);
}

cruet_status cruet_rainbow_expand_public(cruet_ctx *ctx, cruet_sink *sink,
                                         const uint8_t *public_key) {
    job j;
    begin(&j, ctx, sink);
    draw_public_map(&j, public_key, public_key + RAINBOW_SEED_BYTES);
    return end(&j);
}
